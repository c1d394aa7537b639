package codec

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
)

// WithFill adds the step that sets a call's from= fields to a binding from [Bind] or
// [BindMethod]. The runtime takes that step after decoding, with the call's context.
func WithFill[A any](binding runtime.Binding, fill func(Filler, *A)) runtime.Binding {
	return &filledCall[A]{binding.(generatedBinding), fill}
}

// generatedBinding has the methods that the runtime looks for on a generated binding.
type generatedBinding interface {
	runtime.Binding
	EffectiveArguments(arguments string) json.RawMessage
	EnvelopeName() string
}

type filledCall[A any] struct {
	generatedBinding
	fill func(Filler, *A)
}

// Fill sets the from= fields, and runs the validation that waits for them. It returns
// a text that is the same whenever the values are.
func (c *filledCall[A]) Fill(ctx context.Context) (values string, faults []runtime.Remark, err error) {
	state := &fillState{ctx: ctx}
	c.fill(Filler{state: state}, c.Args().(*A))
	if state.err != nil {
		return "", nil, state.err
	}
	text := []byte("from") // A call may have no value to fill, as when a list is empty.
	for _, filled := range state.values {
		text = appendFingerprint(append(text, " "+filled.function+"="...), filled.value)
	}
	return string(text), state.faults, nil
}

// Filler stands for one place in a call's arguments while the host fills them.
type Filler struct {
	state *fillState
	path  string // As in a fault, such as items[1].owner.
}

type fillState struct {
	ctx    context.Context
	values []hostValue
	faults []runtime.Remark
	err    error
}

// hostValue is what a from= function has returned.
type hostValue struct {
	function string
	value    any
}

// Field returns the place of an object's member.
func (f Filler) Field(name string) Filler {
	switch {
	case !isPlainKey(name):
		f.path += "[" + spell.Quote(name) + "]"
	case f.path == "":
		f.path = name
	default:
		f.path += "." + name
	}
	return f
}

// Validate calls the Validate method of a value that has been filled, unless
// something inside it is wrong, and reports its error under the value's path.
func (f Filler) Validate(validate func() error) {
	if !f.isValid() {
		return
	}
	if err := validate(); err != nil {
		f.state.faults = append(f.state.faults, runtime.Remark{Path: f.path, Message: errorMessage(err)})
	}
}

// isValid reports whether all is well so far with the value and all that is inside it.
func (f Filler) isValid() bool {
	isInside := func(fault runtime.Remark) bool {
		rest, ok := strings.CutPrefix(fault.Path, f.path)
		return ok && (f.path == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
	}
	return f.state.err == nil && len(f.state.faults) < maxRemarks && !slices.ContainsFunc(f.state.faults, isInside)
}

// FillItems yields the place and the address of each item of a list.
func FillItems[S ~[]E, E any](f Filler, list S) iter.Seq2[Filler, *E] {
	return func(yield func(Filler, *E) bool) {
		for i := range list {
			if !yield(Filler{f.state, f.path + "[" + strconv.Itoa(i) + "]"}, &list[i]) {
				return
			}
		}
	}
}

// FillValues yields the place and a copy of each value of a map, and then stores the
// copy. The keys are sorted, so that one call always gives the same result.
func FillValues[M ~map[K]V, K comparable, V any](f Filler, entries M) iter.Seq2[Filler, *V] {
	return func(yield func(Filler, *V) bool) {
		names := make(map[K]string, len(entries))
		for key := range entries {
			names[key] = fmt.Sprint(key)
		}
		for _, key := range slices.SortedFunc(maps.Keys(names), func(a, b K) int { return cmp.Compare(names[a], names[b]) }) {
			value := entries[key]
			if !yield(f.Field(names[key]), &value) {
				return
			}
			entries[key] = value
		}
	}
}

// From returns the value of a from= function that cannot fail.
func From[T any](f Filler, name string, function func(context.Context) T) T {
	return FromOrError(f, name, func(ctx context.Context) (T, error) { return function(ctx), nil })
}

// FromIfOK returns the value of a from= function that fails by returning false.
func FromIfOK[T any](f Filler, name string, function func(context.Context) (T, bool)) T {
	return FromOrError(f, name, func(ctx context.Context) (T, error) {
		value, ok := function(ctx)
		if !ok {
			return value, errors.New("it has no value for this context")
		}
		return value, nil
	})
}

// FromOrError returns the value of a from= function that fails by returning an error.
// The function of each name runs at most once for a call, however many fields it fills.
func FromOrError[T any](f Filler, name string, function func(context.Context) (T, error)) (value T) {
	state := f.state
	if state.err != nil {
		return value
	}
	if i := slices.IndexFunc(state.values, func(v hostValue) bool { return v.function == name }); i >= 0 {
		value, _ = state.values[i].value.(T) // A nil interface stays nil.
		return value
	}
	value, err := function(state.ctx)
	if err != nil {
		state.err = fmt.Errorf("%s: %w", name, err)
	}
	state.values = append(state.values, hostValue{name, value})
	return value
}
