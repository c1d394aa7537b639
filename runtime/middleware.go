package runtime

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"github.com/toolgen/toolgen/runtime/internal/redact"
)

// Next runs the rest of a call: the inner middleware, then the tool.
type Next func(ctx context.Context) Result

// Middleware runs around a call, to observe it or to reword its result. It also sees results that were supplied, and
// calls that were refused, but it cannot make a refused call succeed. An empty Outcome, or an error's empty Content, is
// filled in from what happened.
type Middleware func(ctx context.Context, call BoundCall, next Next) Result

// runInMiddleware has a value receiver because its closures move the job to the heap, and calls without middleware
// should not pay for that.
func (j job) runInMiddleware(ctx context.Context) Result {
	// Every attempt that middleware makes shares one identity, and so one idempotency key.
	identity := withCall(ctx, &j.call)
	// The tool's latest result is atomic because middleware may call next on another goroutine.
	var latest atomic.Pointer[Result]
	j.showToServer(ctx, &latest)
	next := func(ctx context.Context) Result {
		if earlier := latest.Load(); earlier != nil && earlier.Outcome == Suspended {
			return *earlier // Middleware that retries errors must not start the work a second time.
		}
		earlier := latest.Swap(&Result{Outcome: Interrupted, Err: errStopped})
		result := j.attempt(context.WithValue(ctx, callKey{}, identity))
		if result.Outcome == NotRun && earlier != nil {
			result = *earlier // A retry that cannot start must not say that the tool never ran.
		}
		latest.Store(&result)
		return result
	}
	call := j.boundCall()
	for _, middleware := range j.tool.middleware {
		inner := next
		next = func(ctx context.Context) (result Result) {
			defer func() { result = j.complete(result, latest.Load()) }()
			defer catch(&result.Err)
			result = middleware(ctx, call, inner)
			if j.supplied != nil && (result.Outcome == Suspended || isSuspension(result.Err)) {
				// This middleware suspends the call by itself, and cannot know that the result has come.
				return inner(ctx)
			}
			return result
		}
	}
	return next(ctx)
}

// attempt runs the tool once, and turns its panic into a result that middleware can see.
func (j *job) attempt(ctx context.Context) (result Result) {
	defer catchResult(&result)
	j.run(ctx, &result)
	return result
}

// complete fills in what middleware left out of a result, and keeps it from claiming that a refused call ran. The
// tool's own result is nil if the middleware did not call next.
func (j *job) complete(result Result, own *Result) Result {
	switch {
	case j.refusal != nil && result.Err == nil:
		return errorResult(NotRun, j.refusal)
	case j.refusal != nil:
		result.Outcome = NotRun
	case result.Outcome != "":
	case own != nil && own.Outcome == Succeeded && result.Err != nil:
		result.Outcome = Failed
	case own != nil:
		result.Outcome, result.Err = own.Outcome, cmp.Or(result.Err, own.Err)
	case result.Err == nil && (result.Content != "" || len(result.Media) > 0):
		result.Outcome = Succeeded // The middleware answered by itself, as a cache does.
	case isSuspension(result.Err):
		result.Outcome = Suspended
	default:
		result.Outcome, result.Err = NotRun, cmp.Or(result.Err, errors.New("the call was skipped"))
	}
	if j.supplied != nil && result.Outcome == NotRun {
		result.Outcome = Interrupted // The work was done, so the model must not be told that it can safely ask again.
	}
	if own != nil && result.Outcome == Succeeded && result.Found == nil {
		result.Found = own.Found
	}
	if result.Content == "" && result.Err != nil {
		return errorResult(result.Outcome, result.Err)
	}
	// The tool's own error has already lost its credentials.
	isOwnError := own != nil && own.Outcome != Succeeded && result.Content == own.Content
	if result.Outcome != Succeeded && !isOwnError {
		result.Content = redact.String(result.Content)
	}
	return result
}
