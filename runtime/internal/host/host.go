// Package host identifies the values that an application fills in through from= functions, so that a paused call
// resumes only for the user it was made for.
package host

import (
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/digest"
)

// Value is what a from= function has returned.
type Value struct {
	Function string
	Field    string // A field that the function fills. It is empty if the generated code does not say.
	Value    any
	Err      error
}

// Name returns the field and its function, for a message to the application.
func (v Value) Name() string { return strings.TrimSpace(v.Field + " from=" + v.Function) }

// Hash returns a salted hash that is the same whenever the values are. Saved runs hold these hashes, so the way in
// which they are made must never change.
func Hash(salt string, values ...Value) string {
	text := []byte("from")
	for _, value := range values {
		text = append(text, " "+value.Function+"="...)
		if value.Err == nil {
			text = appendFingerprint(text, value.Value)
		}
	}
	return digest.Of(salt, string(text))
}
