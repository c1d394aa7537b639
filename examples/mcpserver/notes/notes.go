// Package notes serves a notebook over MCP, in which each signed-in user has notes of their own.
package notes

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

//go:generate go tool toolgen

// UserID identifies a user.
type UserID string

// signedIn fills in each tool's user, which the model neither sees nor sets.
func signedIn(ctx context.Context) (UserID, error) {
	token := auth.TokenInfoFromContext(ctx)
	if token == nil || token.UserID == "" {
		return "", errors.New("nobody is signed in")
	}
	return UserID(token.UserID), nil
}

// Notebook holds every user's notes. The zero value is empty.
type Notebook struct {
	mu    sync.Mutex
	notes map[UserID][]string
}

// ListNotes returns the user's notes, oldest first.
//
//toolgen:tool readonly openWorld=false
//toolgen:param user from=signedIn
func (n *Notebook) ListNotes(user UserID) []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.notes[user])
}

// AddNote saves a note for the user.
//
//toolgen:tool destructive=false openWorld=false
//toolgen:param user from=signedIn
//toolgen:param text minLength=1
func (n *Notebook) AddNote(user UserID, text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.notes == nil {
		n.notes = map[UserID][]string{}
	}
	n.notes[user] = append(n.notes[user], text)
}

// ClearNotes deletes all of the user's notes.
//
//toolgen:tool approve destructive openWorld=false
//toolgen:param user from=signedIn
func (n *Notebook) ClearNotes(user UserID) {
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.notes, user)
}
