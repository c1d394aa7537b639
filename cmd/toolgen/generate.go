package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/toolgen/toolgen/generator"
)

// generate writes the generated files, or with -check compares them.
func generate(ctx context.Context, inv *invocation) error {
	result, err := generator.Generate(ctx, inv.config())
	if err != nil {
		return err
	}
	stale := slices.DeleteFunc(slices.Clone(result.Files), isCurrent)
	if inv.check {
		return check(inv, result, stale)
	}
	if err := inv.report(inv.stderr, result.Diagnostics); err != nil {
		return err
	}
	if result.Failed() {
		return fmt.Errorf("%w, so nothing was written", errMistakes)
	}
	if len(result.Files) == 0 && len(result.Diagnostics) == 0 {
		fmt.Fprintln(inv.stderr, noToolsFound)
	}
	return write(ctx, stale)
}

var errStale = errors.New("generated code is stale; run go generate")

// check prints how each stale file differs from what it should be. In JSON, each stale file is a diagnostic.
func check(inv *invocation, result generator.Result, stale []generator.File) error {
	diagnostics := result.Diagnostics
	for _, file := range stale {
		if inv.format == "json" {
			position := token.Position{Filename: file.Path, Line: 1, Column: 1}
			diagnostics = append(diagnostics, generator.Diagnostic{Position: position, Message: errStale.Error()})
			continue
		}
		path := filepath.ToSlash(relative(file.Path))
		changes := diff.Diff(path, existing(file), path+" (generated)", file.Content)
		_, changes, _ = bytes.Cut(changes, []byte("\n")) // The first line only repeats the names.
		fmt.Fprintf(inv.stdout, "%s", changes)
	}
	err := inv.report(inv.stderr, diagnostics)
	switch {
	case err != nil:
		return err
	case result.Failed():
		return errMistakes
	case len(stale) > 0:
		return errStale
	}
	return nil
}

// existing returns what a file holds now, without the byte order mark and the line endings
// that git or an editor may have given it on Windows.
func existing(file generator.File) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(file.Existing, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
}

func isCurrent(file generator.File) bool {
	return file.Content != nil && bytes.Equal(existing(file), file.Content)
}

// write brings stale files up to date. Each is first written to a temporary file beside it, so that a full disk, a
// read-only directory or a signal leaves every file as it was.
func write(ctx context.Context, stale []generator.File) error {
	var commits []func() error
	for i, file := range stale {
		if err := ctx.Err(); err != nil {
			return err
		}
		if file.Content == nil {
			commits = append(commits, func() error { return os.Remove(file.Path) })
			continue
		}
		// The go command ignores a name that starts with a dot.
		temporary := filepath.Join(filepath.Dir(file.Path), fmt.Sprintf(".toolgen-%d-%d.tmp", os.Getpid(), i))
		defer func() { _ = os.Remove(temporary) }() // It is already gone if all went well.
		if err := os.WriteFile(temporary, file.Content, 0o666); err != nil {
			return err
		}
		commits = append(commits, func() error { return os.Rename(temporary, file.Path) })
	}
	for _, commit := range commits {
		if err := commit(); err != nil {
			return err
		}
	}
	return nil
}
