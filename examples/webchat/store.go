package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/toolgen/toolgen/runtime"
)

// chat is what is kept between requests.
type chat struct {
	Version int         `json:"version"` // How many of the user's actions it has taken.
	Run     runtime.Run `json:"run"`
}

// chatKey names a chat. The user is part of it, so that nobody can reach another's chat.
type chatKey struct{ user, id string }

// store keeps each chat in a file.
type store struct {
	dir    string
	locked sync.Map // Has the chatKey of each chat that a request is working on.
}

// tryLock reports whether the caller now has the sole right to change a chat.
func (s *store) tryLock(key chatKey) bool {
	_, taken := s.locked.LoadOrStore(key, true)
	return !taken
}

func (s *store) unlock(key chatKey) { s.locked.Delete(key) }

func (s *store) isLocked(key chatKey) bool {
	_, locked := s.locked.Load(key)
	return locked
}

// path hashes the key, whose text comes from a request and so must not become a path.
func (s *store) path(key chatKey) string {
	return filepath.Join(s.dir, fmt.Sprintf("%x.json", sha256.Sum256(fmt.Appendf(nil, "%q %q", key.user, key.id))))
}

// load returns an empty chat if none has been saved.
func (s *store) load(key chatKey) (*chat, error) {
	c := new(chat)
	data, err := os.ReadFile(s.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return nil, err
	}
	return c, json.Unmarshal(data, c)
}

// save replaces the file in one step, so that neither a reader nor a crash finds half of it. It needs the lock.
func (s *store) save(key chatKey, c *chat) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(s.path(key)+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), s.path(key))
}
