package codec

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/host"
)

// This file calls from= functions, each at most once for a call.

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
	returned := state.values[i]
	if state.identity != nil {
		returned.Field = f.path
		*state.identity = append(*state.identity, returned)
	} else if returned.Err != nil {
		state.err = fmt.Errorf("%s: %w", name, returned.Err)
	}
	value, _ = returned.Value.(T) // A nil interface stays nil.
	return value
}

// askHost calls a from= function. A panic counts as its failure, since such a function
// often asserts the type of a value that the context lacks.
func askHost[T any](ctx context.Context, name string, function func(context.Context) (T, error)) (returned host.Value) {
	returned.Function = name
	defer func() {
		if value := recover(); value != nil {
			returned.Err = &runtime.PanicError{Value: value, Stack: debug.Stack()}
		}
	}()
	returned.Value, returned.Err = function(ctx)
	return returned
}
