package runtime_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

func TestMiddlewareResultsStayTrue(t *testing.T) {
	type result = runtime.Result
	for name, c := range map[string]struct {
		tool    string
		next    bool
		returns result
		outcome runtime.Outcome
		content string
		is      error
	}{
		"answers itself":    {"echo", false, result{Content: "cached"}, succeeded, "cached", nil},
		"refuses":           {"echo", false, result{Err: io.EOF}, notRun, "Error: EOF" + didNotRun, io.EOF},
		"returns nothing":   {"echo", false, result{}, notRun, "Error: the call was skipped" + didNotRun, nil},
		"rewords a success": {"echo", true, result{Content: "new"}, succeeded, "new", nil},
		"rejects a success": {"echo", true, result{Err: io.EOF}, failed, "Error: EOF", io.EOF},
		"rewords a failure": {"fail", true, result{Content: "new"}, failed, "new", io.EOF},
		"drops a failure":   {"fail", true, result{}, failed, "Error: EOF", io.EOF},
		"has a fallback":    {"fail", true, result{Content: "stale", Outcome: succeeded}, succeeded, "stale", nil},
		"rewords an abort":  {"abort", true, result{Content: "new"}, failed, "new", runtime.ErrAborted},
		"rewords a refusal": {"gone", true, result{Content: "new", Err: io.EOF}, notRun, "new", io.EOF},
		"aborts on a refusal": {
			"gone", true, result{Err: runtime.Abort(nil)}, notRun,
			"Error: the run was aborted" + didNotRun, runtime.ErrAborted,
		},
		"answers a refusal": {
			"refund", false, result{Content: "cached", Outcome: succeeded},
			notRun, "Error: refund needs approval, which was not given" + didNotRun, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(
				t,
				named("echo"),
				named("fail").fails(io.EOF),
				named("abort").fails(runtime.Abort(nil)),
				named("refund").approve(),
			)
			got := b.WithMiddleware(func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) result {
				if c.next {
					next(ctx)
				}
				return c.returns
			}).Dispatch(t.Context(), call(c.tool, "hi"))
			assert.Equal(t, c.outcome, got.Outcome)
			assert.Equal(t, c.content, got.Content)
			assert.Equal(t, c.outcome == succeeded, got.Err == nil)
			if c.is != nil {
				assert.ErrorIs(t, got.Err, c.is)
			}
		})
	}
}

func TestMiddlewareOrderAndRefusedCalls(t *testing.T) {
	var trail []any
	mark := func(name string) runtime.Middleware {
		return func(ctx context.Context, c runtime.BoundCall, next runtime.Next) runtime.Result {
			trail = append(trail, name, c.Call.Name, c.Args)
			return next(ctx)
		}
	}
	tools := newBench(t, named("echo")).WithMiddleware(mark("inner")).WithMiddleware(mark("outer"))
	tools.Dispatch(t.Context(), call("echo", "hi"))
	tools.Dispatch(t.Context(), call("gone", "hi"))
	assert.Equal(
		t,
		[]any{"outer", "echo", &args{"hi"}, "inner", "echo", &args{"hi"}, "outer", "gone", nil, "inner", "gone", nil},
		trail,
	)
}

func TestMiddlewareThatPanicsAfterTheToolIsStillLogged(t *testing.T) {
	var log bytes.Buffer
	result := newBench(
		t,
		named("echo"),
	).WithMiddleware(func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
		panic(next(ctx).Content)
	}).
		WithMiddleware(runtime.LogCalls(slog.New(slog.NewTextHandler(&log, nil)))).
		Dispatch(t.Context(), call("echo", "secret"))
	assert.Equal(t, "Error: an internal error occurred"+unknown, result.Content)
	assert.Contains(t, log.String(), "outcome=interrupted")
	assert.Contains(t, log.String(), `level=ERROR msg="tool call panicked"`)
}

func TestMiddlewareThatStopsWaitingLeavesTheOutcomeUnknown(t *testing.T) {
	started, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	result := newBench(t, named("slow").does(func(context.Context, string) (string, error) {
		close(started)
		<-release
		return "", nil
	})).WithMiddleware(func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
		go next(ctx)
		<-started
		return runtime.Result{Err: context.DeadlineExceeded}
	}).Dispatch(t.Context(), call("slow", ""))
	require.ErrorIs(t, result.Err, context.DeadlineExceeded)
	assert.Equal(t, interrupted, result.Outcome)
}

func TestRetryThatCannotStartDoesNotDenyTheFirstTry(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	b := newBench(t, named("pay").does(func(ctx context.Context, _ string) (string, error) {
		cancel()
		return "", ctx.Err()
	}))
	result := b.WithMiddleware(func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
		next(ctx)
		return next(ctx)
	}).Dispatch(ctx, call("pay", ""))
	assert.Len(t, b.ran(), 1)
	assert.Equal(t, "Error: context canceled"+unknown, result.Content)
	assert.Equal(t, interrupted, result.Outcome)
}

func TestRetriesInMiddlewareShareOneKey(t *testing.T) {
	retry := func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
		first, second := next(ctx), next(context.WithoutCancel(ctx))
		assert.NotEmpty(t, first.Content)
		assert.Equal(t, first.Content, second.Content)
		return second
	}
	require.NoError(t, newBench(t, keyTool()).WithMiddleware(retry).Dispatch(t.Context(), call("key", "")).Err)
}

func TestErrorThatMiddlewareWordsLosesItsCredentials(t *testing.T) {
	b := newBench(t, named("query").fails(errors.New("redis://:secret@cache:6379 is down")))
	result := b.WithMiddleware(func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
		return runtime.Result{Content: "Sorry: " + next(ctx).Err.Error()}
	}).Dispatch(t.Context(), call("query", ""))
	assert.Equal(t, "Sorry: redis://cache:6379 is down", result.Content)
}
