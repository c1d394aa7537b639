// Package ledger records what has been decided about the calls of one turn, and
// lets only one copy of that record take effect.
package ledger

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/runtime/internal/digest"
)

// Status is how far a call has got. Only a held call can be approved, and
// Declined and Supplied are final.
type Status string

// The statuses of a call.
const (
	Open     Status = "open"
	Held     Status = "held"
	Approved Status = "approved"
	Declined Status = "declined"
	Supplied Status = "supplied"
)

// Final reports whether the call has its answer, so that its tool is not needed.
func (s Status) Final() bool { return s == Declined || s == Supplied }

// Ledger has an entry for each call, by position. R is the type of a result.
// Its JSON is part of the format of saved runs.
type Ledger[R any] struct {
	ID       string     `json:"id"` // Random, so that copies of a run that diverge share no key.
	Entries  []Entry[R] `json:"calls"`
	PausedBy string     `json:"paused_by,omitempty"` // The process that paused it, if any did.
}

// Entry is the state of one call.
type Entry[R any] struct {
	Key    string `json:"key"`
	Schema string `json:"schema"` // A hash of the tool's parameters when it was called.
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"` // Why it is held, or why it was declined.
	Result *R     `json:"result,omitempty"` // Only if it is Supplied.
}

// Add makes an entry for the next call, and returns its key.
func (l *Ledger[R]) Add(name, arguments, schema string) string {
	if l.ID == "" {
		l.ID = rand.Text()
	}
	key := l.Key(len(l.Entries), name, arguments)
	l.Entries = append(l.Entries, Entry[R]{Key: key, Schema: schema, Status: Open})
	return key
}

// Key ties a key to the turn, the call's position, and what the call says.
func (l *Ledger[R]) Key(position int, name, arguments string) string {
	// A name is hashed as it reads back from JSON, which replaces invalid UTF-8.
	return digest.Of(l.ID, strconv.Itoa(position), string([]rune(name)), arguments)
}

// Pause marks the turn as one that must be claimed before it goes on.
func (l *Ledger[R]) Pause() { l.PausedBy = cmp.Or(l.PausedBy, thisProcess) }

// Paused reports whether the turn has ever been paused.
func (l *Ledger[R]) Paused() bool { return l.PausedBy != "" }

// Settle records the answer for the call with this key.
func (l *Ledger[R]) Settle(key string, status Status, reason string, result *R) error {
	i := slices.IndexFunc(l.Entries, func(e Entry[R]) bool { return e.Key == key })
	if i < 0 {
		return fmt.Errorf("no pending call of this run has the key %q", key)
	}
	entry := &l.Entries[i]
	switch {
	case entry.Status.Final() || entry.Status == status:
		return fmt.Errorf("the call with the key %q is already %s", key, entry.Status)
	case status == Approved && entry.Status != Held:
		return fmt.Errorf("the call with the key %q does not wait for approval", key)
	}
	entry.Status, entry.Reason, entry.Result = status, reason, result
	l.Pause()
	return nil
}

// Check reports a ledger that could not have been written for calls with these keys.
func (l *Ledger[R]) Check(keys []string) error {
	if len(keys) == 0 || len(keys) != len(l.Entries) {
		return fmt.Errorf("the open turn has %d calls and the state of %d", len(keys), len(l.Entries))
	}
	for i, entry := range l.Entries {
		switch {
		case entry.Key != keys[i]:
			return fmt.Errorf("call %d of the open turn does not match its key", i)
		case !slices.Contains([]Status{Open, Held, Approved, Declined, Supplied}, entry.Status):
			return fmt.Errorf("call %d of the open turn has the unknown status %q", i, entry.Status)
		case (entry.Status == Supplied) != (entry.Result != nil):
			return fmt.Errorf("call %d of the open turn has a status that does not match its result", i)
		case entry.Status != Open && !l.Paused():
			return errors.New("the open turn was paused, but does not say by which process")
		}
	}
	return nil
}
