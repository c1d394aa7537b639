package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/toolgen/toolgen/runtime/internal/redact"
)

// errorResult words err for the model, which learns nothing of a panic or of
// why a run was aborted.
func errorResult(outcome Outcome, err error) Result {
	_, panicked := errors.AsType[*PanicError](err)
	if outcome == Failed && (panicked || errors.Is(err, ErrInterrupted)) {
		outcome = Interrupted
	}
	var text string
	switch {
	case errors.Is(err, ErrAborted):
		text = ErrAborted.Error()
	case panicked:
		text = "an internal error occurred"
	default:
		text = redact.Text(err)
	}
	if _, saysSo := errors.AsType[*ArgumentsError](err); outcome == NotRun && !saysSo {
		text += "\nThe tool did not run."
	} else if outcome == Interrupted {
		text += "\nThe tool was interrupted; whether it took effect is unknown."
		if !errors.Is(err, ErrInterrupted) { // A tool that returns this error inherits the outcome.
			err = fmt.Errorf("%w: %w", ErrInterrupted, err)
		}
	}
	return Result{Content: "Error: " + text, Outcome: outcome, Err: err}
}

// toolFailure is the result of a tool that returned err.
func toolFailure(ctx context.Context, err error) Result {
	// An ApprovalError is about a call that the tool dispatched. Taken for this
	// call's, it would have the tool approved and run again.
	err = redact.Hide[*ApprovalError](err)
	if ctx.Err() != nil {
		return errorResult(Interrupted, withContextError(ctx, err))
	}
	return errorResult(Failed, err)
}

// withContextError makes err, which may be nil, match the error of a done ctx.
func withContextError(ctx context.Context, err error) error {
	if ctx.Err() == nil || err == nil || errors.Is(err, ctx.Err()) {
		return cmp.Or(err, ctx.Err())
	}
	return fmt.Errorf("%w: %w", ctx.Err(), err)
}

// catch, when deferred, turns a panic into an error.
func catch(err *error) {
	if value := recover(); value != nil {
		*err = &PanicError{value, debug.Stack()}
	}
}

// catchResult, when deferred, turns a panic into a result.
func catchResult(result *Result) {
	if value := recover(); value != nil {
		*result = errorResult(Interrupted, &PanicError{value, debug.Stack()})
	}
}
