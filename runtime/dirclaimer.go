package runtime

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// DirClaimer is a [Claimer] for processes that share a directory, which the string names. Each claim is an empty file,
// which must outlive the saved run.
type DirClaimer string

// Claim creates the file for id, unless it exists.
func (dir DirClaimer) Claim(_ context.Context, id string) error {
	return dir.write(id, os.O_EXCL, "")
}

// StoreID returns the directory's id, which it keeps in the file "store-id" and makes on first use.
func (dir DirClaimer) StoreID(context.Context) (string, error) {
	// The name does not start with a dot, so that "rm *" takes the id away together with the claims.
	path, fresh := filepath.Join(string(dir), "store-id"), rand.Text()
	if ids, err := os.ReadFile(path); err == nil && len(ids) >= len(fresh) {
		// A job that deletes old claims must not take the id of a store that is in use.
		_ = os.Chtimes(path, time.Now(), time.Now())
		return string(ids[:len(fresh)]), nil
	}
	// Processes that start together each append an id, and all take the first. That needs no locks or links, which
	// some shared file systems lack.
	if err := dir.write("store-id", os.O_APPEND, fresh); err != nil {
		return "", err
	}
	ids, err := os.ReadFile(path)
	return string(ids[:min(len(ids), len(fresh))]), err
}

// write opens a file of the directory with one more flag, creating both if need be, and puts content on the disk.
func (dir DirClaimer) write(name string, flag int, content string) error {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(string(dir), name), os.O_WRONLY|os.O_CREATE|flag, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return ErrClaimed
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Sync(), file.Close())
}
