package codec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/host"
)

// Filler stands for one place in a call's arguments while the host fills or checks them.
type Filler struct {
	state    *fillState
	path     string // As in a fault, such as items[1].owner.
	optional string // The path of the innermost optional argument that this place is in, if there is one.
}

type fillState struct {
	ctx    context.Context
	values []host.Value // What each from= function has returned.
	faults []runtime.Remark
	err    error

	// These say what the model has sent. Most calls never need to know, so sent is made on demand.
	binding   generatedBinding
	arguments string
	sent      map[string]bool // The path of each value.

	identity *[]host.Value // Collects the values while [Host.Identify] runs, and is nil otherwise.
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

func (f Filler) item(index int) Filler {
	f.path += "[" + strconv.Itoa(index) + "]"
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
			if !yield(f.item(i), &list[i]) {
				return
			}
		}
	}
}

// FillKeys yields the place and a copy of each key of a map. The keys are sorted, so that
// one call always gives the same result.
func FillKeys[M ~map[K]V, K comparable, V any](f Filler, entries M) iter.Seq2[Filler, *K] {
	return func(yield func(Filler, *K) bool) {
		names := make(map[K]string, len(entries))
		for key := range entries {
			names[key] = fmt.Sprint(key)
		}
		for _, key := range slices.SortedFunc(maps.Keys(names), func(a, b K) int { return cmp.Compare(names[a], names[b]) }) {
			if !yield(f.Field(names[key]), &key) {
				return
			}
		}
	}
}

// FillValues yields the place and a copy of each value of a map, and then stores the copy.
func FillValues[M ~map[K]V, K comparable, V any](f Filler, entries M) iter.Seq2[Filler, *V] {
	return func(yield func(Filler, *V) bool) {
		for f, key := range FillKeys(f, entries) {
			value := entries[*key]
			if !yield(f, &value) {
				return
			}
			entries[*key] = value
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
// The function of each name runs at most once, however many fields it fills.
func FromOrError[T any](f Filler, name string, function func(context.Context) (T, error)) (value T) {
	state := f.state
	if state.err != nil {
		return value
	}
	i := slices.IndexFunc(state.values, func(v host.Value) bool { return v.Function == name })
	if i < 0 {
		i, state.values = len(state.values), append(state.values, askHost(state.ctx, name, function))
	}
	answer := state.values[i]
	if state.identity != nil {
		answer.Field = f.path
		*state.identity = append(*state.identity, answer)
	} else if answer.Err != nil {
		state.err = fmt.Errorf("%s: %w", name, answer.Err)
	}
	value, _ = answer.Value.(T) // A nil interface stays nil.
	return value
}

// askHost calls a from= function. A panic counts as its failure, since such a function
// often asserts the type of a value that the context lacks.
func askHost[T any](ctx context.Context, name string, function func(context.Context) (T, error)) (answer host.Value) {
	answer.Function = name
	defer func() {
		if value := recover(); value != nil {
			answer.Err = &runtime.PanicError{Value: value, Stack: debug.Stack()}
		}
	}()
	answer.Value, answer.Err = function(ctx)
	return answer
}
