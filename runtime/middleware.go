package runtime

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
)

// Next runs the rest of a call: the inner middleware, then the tool.
type Next func(ctx context.Context) Result

// Middleware runs around a call, to observe it or to reword its result. It also
// sees the calls that were refused, but it cannot make those succeed. An empty
// Outcome, or an error's empty Content, is filled in from what happened.
type Middleware func(ctx context.Context, call BoundCall, next Next) Result

// runInMiddleware takes a copy, so that calls without middleware keep their job
// off the heap.
func (j job) runInMiddleware(ctx context.Context) (result Result) {
	defer catchResult(&result)
	var inner atomic.Pointer[Result] // Middleware may call next on another goroutine.
	next := func(ctx context.Context) (result Result) {
		earlier := inner.Swap(&Result{Outcome: Interrupted, Err: errStopped})
		if j.run(ctx, &result); result.Outcome == NotRun && earlier != nil {
			result = *earlier // A retry that cannot start must not say that the tool never ran.
		}
		inner.Store(&result)
		return result
	}
	for _, middleware := range j.tool.middleware {
		call, rest := j.bound(), next
		next = func(ctx context.Context) (result Result) {
			defer func() { result = j.complete(result, inner.Load()) }()
			defer catch(&result.Err)
			return middleware(ctx, call, rest)
		}
	}
	return next(ctx)
}

// complete makes a middleware's result whole and true. The tool's own is inner,
// which is nil if next was not called.
func (j *job) complete(result Result, inner *Result) Result {
	switch {
	case j.refusal != nil && result.Err == nil:
		return errorResult(NotRun, j.refusal)
	case j.refusal != nil:
		result.Outcome = NotRun
	case result.Outcome != "":
	case inner != nil && inner.Outcome == Succeeded && result.Err != nil:
		result.Outcome = Failed
	case inner != nil:
		result.Outcome, result.Err = inner.Outcome, cmp.Or(result.Err, inner.Err)
	case result.Err == nil && (result.Content != "" || len(result.Media) > 0):
		result.Outcome = Succeeded // As from a cache.
	default:
		result.Outcome, result.Err = NotRun, cmp.Or(result.Err, errors.New("the call was skipped"))
	}
	if result.Content == "" && result.Err != nil {
		return errorResult(result.Outcome, result.Err)
	}
	return result
}
