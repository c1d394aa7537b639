package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/toolgen/toolgen/runtime/internal/redact"
	"github.com/toolgen/toolgen/runtime/internal/rpcstatus"
)

// The reasons why the loop itself keeps a call from its result.
var (
	errOvertaken  = errors.New("a new message arrived before the call could run")
	errNoResult   = errors.New("a new message arrived before the call's result")
	errStopped    = errors.New("the run stopped")
	errAfterAbort = errors.New("an earlier call ended the run")
)

// errorResult returns the result of a call that ended with err.
func errorResult(outcome Outcome, err error) Result {
	if outcome == Failed {
		outcome = outcomeOf(err)
	}
	content := "Error: " + textForModel(err)
	switch outcome {
	case NotRun:
		if _, saysSo := errors.AsType[*ArgumentsError](err); !saysSo {
			content += "\nThe tool did not run."
		}
	case Interrupted:
		content += "\nThe tool was interrupted; whether it took effect is unknown."
		if !errors.Is(err, ErrInterrupted) { // A tool that passes this error on is then interrupted too.
			err = fmt.Errorf("%w: %w", ErrInterrupted, err)
		}
	case Suspended:
		content = "The tool has started, but its result is not available yet. Do not call it again for the same thing."
	}
	return Result{Content: content, Outcome: outcome, Err: err}
}

// outcomeOf returns the outcome of a tool that ran and returned err.
func outcomeOf(err error) Outcome {
	if _, panicked := errors.AsType[*PanicError](err); panicked || errors.Is(err, ErrInterrupted) {
		return Interrupted
	}
	if isSuspension(err) {
		return Suspended
	}
	return Failed
}

// textForModel returns as much of an error as the model may know.
func textForModel(err error) string {
	if errors.Is(err, ErrAborted) {
		return ErrAborted.Error()
	}
	if _, ok := errors.AsType[*PanicError](err); ok {
		return "an internal error occurred"
	}
	if _, ok := errors.AsType[*fillError](err); ok {
		return fillFailed
	}
	if _, ok := errors.AsType[*hostChange](err); ok {
		return ErrHostChanged.Error()
	}
	return redact.Text(rpcstatus.WithFieldFaults(err))
}

func isSuspension(err error) bool {
	_, ok := errors.AsType[*SuspendError](err)
	return ok && !errors.Is(err, ErrAborted)
}

func isInvalidCall(refusal error) bool {
	_, ok := errors.AsType[*ArgumentsError](refusal)
	return ok || errors.Is(refusal, ErrUnknownTool)
}

// lateError is how generated code reports an iterator that failed after some items.
type lateError interface {
	Unwrap() error
	ResultSoFar() string
}

// toolFailure returns the result of a tool that returned err.
func toolFailure(ctx context.Context, err error) Result {
	if late, ok := err.(lateError); ok {
		result := toolFailure(ctx, late.Unwrap())
		result.Content += "\nBefore that, the tool gave: " + late.ResultSoFar()
		return result
	}
	if errors.Is(err, ErrPaused) {
		// Nobody can settle the calls of a run that only this tool knew of, so the outer run must not go on as if
		// all were well.
		err = Abort(fmt.Errorf("a tool's own run paused; have the tool store it and return Suspend: %w",
			&nestedError{err}))
	} else if _, ok := errors.AsType[*ApprovalError](err); ok {
		err = &nestedError{err}
	}
	if ctx.Err() != nil && !isSuspension(err) {
		return errorResult(Interrupted, withContextError(ctx, err))
	}
	return errorResult(Failed, err)
}

// nestedError is an error from a call or a run that a tool started itself. It matches all that its cause does, except
// [ApprovalError] and [ErrPaused]: a host would take those to be about the outer call, and approve and run it again.
// It has no Unwrap method, which would let package errors look past it.
type nestedError struct{ cause error }

// Error is redacted here, since nothing else can reach the cause.
func (e *nestedError) Error() string { return redact.Text(e.cause) }

func (e *nestedError) Is(target error) bool {
	return target != ErrPaused && errors.Is(e.cause, target)
}

func (e *nestedError) As(target any) bool {
	_, wantsApproval := target.(**ApprovalError)
	return !wantsApproval && errors.As(e.cause, target)
}

const fillFailed = "the application could not supply a value that the tool needs"

// fillError is the failure of a from= function. Its cause is for the host alone.
type fillError struct{ cause error }

func (e *fillError) Error() string { return fillFailed + ": " + e.cause.Error() }

func (e *fillError) Unwrap() error { return e.cause }

// withContextError makes err, which may be nil, match the error of ctx if that is done.
func withContextError(ctx context.Context, err error) error {
	if ctx.Err() == nil || err == nil || errors.Is(err, ctx.Err()) {
		return cmp.Or(err, ctx.Err())
	}
	return fmt.Errorf("%w: %w", ctx.Err(), err)
}

// catch, when deferred, turns a panic into an error.
func catch(err *error) {
	if value := recover(); value != nil {
		*err = &PanicError{Value: value, Stack: debug.Stack()}
	}
}

// catchResult, when deferred, turns a panic into a result.
func catchResult(result *Result) {
	if value := recover(); value != nil {
		*result = errorResult(Interrupted, &PanicError{Value: value, Stack: debug.Stack()})
	}
}
