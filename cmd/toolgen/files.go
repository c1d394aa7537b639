package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"github.com/toolgen/toolgen/generator"
)

// committed returns a file's existing content, less what git or an editor may
// have done to it on Windows.
func committed(file generator.File) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(file.Existing, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
}

func isCurrent(file generator.File) bool {
	return file.Content != nil && bytes.Equal(committed(file), file.Content)
}

// check prints how each stale file differs from what it should be.
func check(files []generator.File, stdout io.Writer) (err error) {
	for _, file := range files {
		if !isCurrent(file) {
			path := filepath.ToSlash(relative(file.Path))
			fmt.Fprint(stdout, udiff.Unified(path, path+" (generated)", string(committed(file)), string(file.Content)))
			err = errors.New("generated code is stale; run go generate")
		}
	}
	return err
}

// write brings the files up to date. All are first written beside their places,
// so that a full disk, a read-only directory or a signal leaves every one as it was.
func write(ctx context.Context, files []generator.File) error {
	var commits []func() error
	for _, file := range files {
		if file.Content == nil {
			commits = append(commits, func() error { return os.Remove(file.Path) })
		} else if !isCurrent(file) {
			// The go command ignores a name that starts with a dot.
			staged := filepath.Join(filepath.Dir(file.Path), fmt.Sprintf(".toolgen-%d.tmp", os.Getpid()))
			defer func() { _ = os.Remove(staged) }() // It is already gone if all went well.
			if err := os.WriteFile(staged, file.Content, 0o666); err != nil {
				return err
			}
			commits = append(commits, func() error { return os.Rename(staged, file.Path) })
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, commit := range commits {
		if err := commit(); err != nil {
			return err
		}
	}
	return nil
}
