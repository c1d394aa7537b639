package codec

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/toolgen/toolgen/runtime"
)

// Vouch has a check= function vouch for a value that the model chose, and reports its
// error under the value's path.
func Vouch[T any](f Filler, check func(context.Context, T) error, value T) {
	if !f.isValid() || f.optional != "" && isEmpty(value) && !f.state.wasSent(f.optional) {
		return
	}
	if err := check(f.state.ctx, value); errors.Is(err, runtime.ErrAborted) {
		f.state.err = err // The model is not told why a run was aborted.
	} else if err != nil {
		f.fault(err)
	}
}

// Optional marks the place as that of an argument that may be left out. If the model left the argument out, [Vouch]
// checks only the values inside it that a default or a Validate method has set.
func (f Filler) Optional() Filler {
	f.optional = f.path
	return f
}

// isEmpty reports whether a value is its type's zero value, or points to that.
func isEmpty(value any) bool {
	v := reflect.Indirect(reflect.ValueOf(value))
	return !v.IsValid() || v.IsZero()
}

// wasSent reports whether the call has a value other than null at a path.
func (s *fillState) wasSent(path string) bool {
	if s.sent == nil {
		var arguments any
		// The only error is for a number that no float64 holds, and such a value is not empty.
		_ = json.Unmarshal(s.binding.sentArguments(s.arguments), &arguments)
		s.sent = map[string]bool{}
		Filler{state: s}.noteSent(arguments)
	}
	return s.sent[path]
}

func (f Filler) noteSent(value any) {
	f.state.sent[f.path] = value != nil
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			f.Field(name).noteSent(member)
		}
	case []any:
		for i, item := range value {
			f.item(i).noteSent(item)
		}
	}
}

// sentArguments returns the JSON of the text that was bound, with its repairs and without defaults.
func (c *decoded[A]) sentArguments(arguments string) json.RawMessage {
	return c.reread(arguments, noDefaults).json
}
