package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

// asking is a tool that suspends, with its text as the note.
func asking() tool {
	return named("ask").does(func(_ context.Context, question string) (string, error) {
		return "", fmt.Errorf("asking: %w", runtime.Suspend(question))
	})
}

func withAsk(t testing.TB) *bench {
	return newBench(t, named("echo"), asking(), named("refund").approve(), named("abort").fails(runtime.Abort(nil)))
}

func supply(t testing.TB, run *runtime.Run, key, text string) {
	require.NoError(t, run.Supply(key, runtime.Output{Text: text}, nil))
}

func contents(run *runtime.Run) []string {
	var all []string
	for _, result := range results(run) {
		all = append(all, result.Content)
	}
	return all
}

func TestSuspendedCallsWaitAndNothingRunsTwice(t *testing.T) {
	b := withAsk(t)
	turn := calls("echo 1", "ask size?", "refund 2", "ask colour?")
	turn.Text = "Two questions."
	loop := looping(b.Toolset, turn)
	loop.Claims = runtime.DirClaimer(t.TempDir())
	run, keys := pause(t, loop)
	require.NoError(t, run.Approve(keys[0]))
	require.ErrorIs(t, loop.Continue(t.Context(), run), runtime.ErrPaused)

	run = load(t, save(t, run))
	assert.True(t, run.Paused())
	assert.Equal(t, []runtime.Message{hello}, run.Messages)
	open, ok := run.OpenTurn()
	require.True(t, ok)
	assert.Equal(t, "Two questions.", open.Text)
	assert.Len(t, open.Calls, 4)

	pending := loop.Pending(run)
	require.Len(t, pending, 2)
	assert.True(t, pending[0].Suspended)
	assert.Equal(t, "size?", pending[0].Reason)
	assert.Equal(t, &args{"size?"}, pending[0].Args)
	require.ErrorContains(t, run.Approve(pending[0].Call.Key), "is suspended")
	require.ErrorContains(t, loop.Amend(run, pending[0].Call.Key, "{}"), "is suspended")
	require.ErrorContains(t, run.Decline(open.Calls[0].Key, ""), "already finished")

	supply(t, run, pending[0].Call.Key, "large")
	require.ErrorIs(t, loop.Continue(t.Context(), run), runtime.ErrPaused)
	require.NoError(t, run.Decline(pending[1].Call.Key, "no preference"))
	copied := load(t, save(t, run))
	require.NoError(t, loop.Continue(t.Context(), run))
	require.ErrorIs(t, loop.Continue(t.Context(), copied), runtime.ErrClaimed)

	assert.Equal(t, []string{"echo 1", "ask size?", "refund 2", "ask colour?"}, b.ran())
	assert.Equal(t, []string{"1", "large", "2", "Error: the call was declined: no preference"}, contents(run))
	assert.Equal(t, []runtime.Outcome{succeeded, succeeded, succeeded, failed}, outcomes(run))
	_, ok = run.OpenTurn()
	assert.False(t, ok)
}

func TestSuppliedResultPassesThroughMiddlewareOnce(t *testing.T) {
	var seen []string
	tools := withAsk(t).WithMiddleware(func(ctx context.Context, c runtime.BoundCall, next runtime.Next) runtime.Result {
		result := next(ctx)
		seen = append(seen, fmt.Sprint(c.Args.(*args).Text, " ", result.Outcome))
		result.Content = strings.ReplaceAll(result.Content, "secret", "***")
		return result
	})
	loop := looping(tools, calls("echo 1", "ask pin?"), calls("refund 2"))
	run, keys := pause(t, loop)
	supply(t, run, keys[0], "secret")
	for _, err := range loop.Stream(t.Context(), run) {
		if err == nil {
			assert.NotContains(t, string(save(t, run)), "secret")
		}
	}
	supply(t, run, pendingKeys(t, loop, run)[0], "secret cash")
	require.NoError(t, loop.Continue(t.Context(), run))

	assert.Equal(t, []string{"1", "***", "*** cash"}, contents(run))
	assert.Equal(t, []string{"1 succeeded", "pin? suspended", "pin? succeeded", "2 succeeded"}, seen)
}

func TestSuspendedCallOutlivesItsTool(t *testing.T) {
	loop := looping(withAsk(t).Toolset, calls("ask when?"))
	run, _ := pause(t, loop)
	loop.Tools = nil
	supply(t, run, pendingKeys(t, loop, run)[0], "now")
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, []string{"now"}, contents(run))
}

func TestNewMessageEndsTheWaitForASuspendedCall(t *testing.T) {
	b := withAsk(t)
	loop := looping(b.Toolset, calls("echo 1", "ask size?"))
	run, _ := pause(t, loop)
	abandoned := load(t, save(t, run))
	require.NoError(t, loop.Continue(t.Context(), run, runtime.User("Never mind")))
	assert.Equal(t, []runtime.Outcome{succeeded, interrupted}, outcomes(run))
	assert.Len(t, b.ran(), 2)

	abandoned.Abandon()
	assert.Equal(t, []runtime.Outcome{succeeded, interrupted}, outcomes(abandoned))
}

func TestMessageAfterATurnWaitsWithItsSuspendedCall(t *testing.T) {
	loop := looping(withAsk(t).Toolset, calls("refund 1", "ask size?"))
	run, keys := pause(t, loop)
	require.NoError(t, run.Approve(keys[0]))
	require.ErrorIs(t, loop.Continue(t.Context(), run, runtime.User("Hurry")), runtime.ErrPaused)
	run = load(t, save(t, run))
	supply(t, run, pendingKeys(t, loop, run)[0], "large")
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, "Hurry", run.Messages[3].Text)
}

func TestAbortBesideASuspendedCallIsNotTakenForAPause(t *testing.T) {
	loop := looping(withAsk(t).Toolset, calls("ask size?", "abort", "echo"))
	run, err := loop.Run(t.Context(), hello)
	require.ErrorIs(t, err, runtime.ErrAborted)
	require.NotErrorIs(t, err, runtime.ErrPaused)
	supply(t, run, pendingKeys(t, loop, run)[0], "large")
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, []runtime.Outcome{succeeded, failed, notRun}, outcomes(run))
}

func TestSuspendInPlainDispatch(t *testing.T) {
	result := withAsk(t).Dispatch(t.Context(), call("ask", "job 7"))
	assert.Equal(t, runtime.Suspended, result.Outcome)
	assert.NotContains(t, result.Content, "job 7")
	suspension, ok := errors.AsType[*runtime.SuspendError](result.Err)
	require.True(t, ok)
	assert.Equal(t, "job 7", suspension.Note)
}

func TestPauseOfANestedLoopEndsTheOuterRun(t *testing.T) {
	inner := withRefund(t)
	outer := newBench(t, named("delegate").does(func(ctx context.Context, _ string) (string, error) {
		_, err := looping(inner.Toolset, calls("refund")).Run(ctx, hello)
		return "", errors.Join(io.EOF, err)
	}))
	_, err := looping(outer.Toolset, calls("delegate")).Run(t.Context(), hello)
	require.ErrorIs(t, err, runtime.ErrAborted)
	require.ErrorIs(t, err, io.EOF)
	require.ErrorContains(t, err, "a tool's own run paused")
	require.NotErrorIs(t, err, runtime.ErrPaused, "the outer run has no call that anyone could settle")
	assert.Empty(t, inner.ran())
}

func TestMiddlewareThatRetriesErrorsDoesNotRepeatASuspendedCall(t *testing.T) {
	b := withAsk(t)
	tools := b.WithMiddleware(func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
		if result := next(ctx); result.Err == nil {
			return result
		}
		return next(ctx)
	})
	loop := looping(tools, calls("ask size?"))
	run, _ := pause(t, loop)
	assert.Equal(t, "size?", loop.Pending(run)[0].Reason)
	assert.Equal(t, []string{"ask size?"}, b.ran())
}

func TestCallThatMiddlewareSuspendsCanBeAnswered(t *testing.T) {
	b := withAsk(t)
	loop := looping(b.WithMiddleware(func(context.Context, runtime.BoundCall, runtime.Next) runtime.Result {
		return runtime.Result{Err: runtime.Suspend("for the browser")}
	}), calls("echo 1"))

	run, keys := pause(t, loop)
	supply(t, run, keys[0], "clicked")
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, []string{"clicked"}, contents(run))

	run, _ = pause(t, loop)
	require.NoError(t, loop.Continue(t.Context(), run, runtime.User("Never mind")))
	assert.Equal(t, []runtime.Outcome{interrupted}, outcomes(run))
	assert.Empty(t, b.ran())
}

func TestMiddlewareThatWithholdsASuppliedResultDoesNotDenyTheWork(t *testing.T) {
	b := withAsk(t)
	loop := looping(b.Toolset, calls("ask size?"))
	run, keys := pause(t, loop)
	supply(t, run, keys[0], "large")
	loop.Tools = b.WithMiddleware(func(context.Context, runtime.BoundCall, runtime.Next) runtime.Result {
		return runtime.Result{Err: errors.New("too many calls")}
	})
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, []runtime.Outcome{interrupted}, outcomes(run))
	assert.NotContains(t, contents(run)[0], "did not run")
}

func TestSupplyCanGiveASuspendedCallANewNote(t *testing.T) {
	loop := looping(withAsk(t).Toolset, calls("ask size?"))
	run, keys := pause(t, loop)
	require.NoError(t, run.Supply(keys[0], runtime.Output{}, runtime.Suspend("asked twice")))
	run = load(t, save(t, run))
	require.ErrorIs(t, loop.Continue(t.Context(), run), runtime.ErrPaused)
	assert.Equal(t, "asked twice", loop.Pending(run)[0].Reason)
	supply(t, run, keys[0], "large")
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, []string{"large"}, contents(run))
}
