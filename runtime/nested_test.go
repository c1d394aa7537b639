package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

func TestErrorOfANestedCall(t *testing.T) {
	inner := newBench(t, named("refund").approve(), named("panic").does(panics), named("abort").fails(runtime.Abort(nil)))
	outer := newBench(t, named("relay").approve().does(func(ctx context.Context, name string) (string, error) {
		return "", fmt.Errorf("relaying: %w", inner.Dispatch(ctx, call(name, "")).Err)
	}))

	result := outer.DispatchApproved(t.Context(), call("relay", "refund"))
	assert.Equal(t, "Error: relaying: refund needs approval, which was not given", result.Content)
	assert.Empty(t, inner.ran(), "a yes does not reach the calls that a tool makes")
	_, asksForApproval := errors.AsType[*runtime.ApprovalError](result.Err)
	assert.False(t, asksForApproval, "a host would approve the outer tool and run it again")

	result = outer.DispatchApproved(t.Context(), call("relay", "panic"))
	assert.Equal(t, "Error: an internal error occurred"+unknown, result.Content)
	assert.Equal(t, interrupted, result.Outcome)

	assert.ErrorIs(t, outer.DispatchApproved(t.Context(), call("relay", "abort")).Err, runtime.ErrAborted)
}

// dispatchInside returns the result of a tool that dispatches a call to inner,
// and returns that call's error through wrap.
func dispatchInside(t *testing.T, inner tool, wrap func(error) error) runtime.Result {
	tools := newBench(t, inner)
	return newBench(t, named("outer").does(func(ctx context.Context, _ string) (string, error) {
		return "", wrap(tools.Dispatch(ctx, call(inner.Name, "")).Err)
	})).Dispatch(t.Context(), call("outer", ""))
}

func TestInnerApprovalErrorIsHiddenAndNothingElse(t *testing.T) {
	for _, c := range []struct {
		beside  error
		outcome runtime.Outcome
	}{
		{&fs.PathError{Err: io.EOF}, failed},
		{runtime.ErrAborted, failed},
		{runtime.ErrInterrupted, interrupted},
		{&runtime.PanicError{Value: "secret"}, interrupted},
	} {
		result := dispatchInside(t, named("refund").approve(), func(err error) error { return errors.Join(err, c.beside) })
		assert.NotErrorAs(t, result.Err, new(*runtime.ApprovalError), "the outer tool would be approved and run again")
		assert.ErrorIs(t, result.Err, c.beside)
		assert.Equal(t, c.outcome, result.Outcome, c.beside)
		assert.NotContains(t, result.Content, "secret")
	}
}

func TestInnerTimeoutLeavesTheOuterEffectUnknown(t *testing.T) {
	slow := named("slow").does(waits)
	slow.Timeout = time.Millisecond
	result := dispatchInside(t, slow, func(err error) error { return err })
	require.ErrorIs(t, result.Err, context.DeadlineExceeded)
	assert.Equal(t, interrupted, result.Outcome)
}
