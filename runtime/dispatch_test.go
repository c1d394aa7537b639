package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

const (
	didNotRun = "\nThe tool did not run."
	unknown   = "\nThe tool was interrupted; whether it took effect is unknown."
)

func panics(context.Context, string) (string, error) { panic("secret") }

func waits(ctx context.Context, _ string) (string, error) {
	<-ctx.Done()
	return "", ctx.Err()
}

func (t tool) timeout() tool { t.Timeout = 20 * time.Millisecond; return t }

func TestDispatch(t *testing.T) {
	request := &url.Error{Op: "Get", URL: "https://ann:pw@shop.test/orders?key=secret", Err: io.EOF}
	tools := []tool{
		named("echo"),
		named("fail").fails(io.EOF),
		named("fetch").fails(request),
		named("abort").fails(fmt.Errorf("secret: %w", runtime.Abort(io.EOF))),
		named("panic").does(panics),
		named("slow").timeout().does(waits),
		named(
			"slow_eof",
		).timeout().
			does(func(ctx context.Context, _ string) (string, error) { <-ctx.Done(); return "", io.EOF }),
		named(
			"slow_abort",
		).timeout().
			does(func(ctx context.Context, _ string) (string, error) { <-ctx.Done(); return "", runtime.Abort(io.EOF) }),
		named(
			"slow_ok",
		).timeout().
			does(func(ctx context.Context, _ string) (string, error) { <-ctx.Done(); return "late", nil }),
		named("refund").approve(),
	}
	for _, c := range []struct {
		name, arguments string
		outcome         runtime.Outcome
		content         string
		is              []error
	}{
		{"echo", text("hi"), succeeded, "hi", nil},
		{"functions.echo", text("hi"), succeeded, "hi", nil},
		{"echo<|channel|>commentary", text("hi"), succeeded, "hi", nil},
		{
			"echo", `{"text":`, notRun,
			"Error: invalid arguments for echo; the tool did not run.\n- text: must be a string", nil,
		},
		{
			"Echo", "{}", notRun,
			`Error: unknown tool "Echo"; did you mean "echo"?` + didNotRun, []error{runtime.ErrUnknownTool},
		},
		{"fail", "{}", failed, "Error: EOF", []error{io.EOF}},
		{"fetch", "{}", failed, `Error: Get "https://shop.test/orders": EOF`, []error{request}},
		{"abort", "{}", failed, "Error: the run was aborted", []error{runtime.ErrAborted, io.EOF}},
		{"panic", "{}", interrupted, "Error: an internal error occurred" + unknown, nil},
		{"slow", "{}", interrupted, "Error: context deadline exceeded" + unknown, []error{context.DeadlineExceeded}},
		{
			"slow_eof", "{}", interrupted,
			"Error: context deadline exceeded: EOF" + unknown, []error{context.DeadlineExceeded, io.EOF},
		},
		{
			"slow_abort", "{}", interrupted,
			"Error: the run was aborted" + unknown, []error{context.DeadlineExceeded, runtime.ErrAborted},
		},
		{"slow_ok", "{}", succeeded, "late", nil},
		{"refund", "{}", notRun, "Error: refund needs approval, which was not given" + didNotRun, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t, tools...)
			result := b.Dispatch(t.Context(), runtime.Call{Name: c.name, Arguments: c.arguments})
			assert.Equal(t, c.outcome, result.Outcome)
			assert.Equal(t, c.content, result.Content)
			assert.Equal(t, c.outcome == succeeded, result.Err == nil)
			assert.Equal(t, c.outcome == notRun, len(b.ran()) == 0)
			for _, target := range c.is {
				assert.ErrorIs(t, result.Err, target)
			}
		})
	}
}

func TestHostGetsFaultsAndStacks(t *testing.T) {
	b := newBench(t, named("echo"), named("panic").does(panics))
	var invalid *runtime.ArgumentsError
	require.ErrorAs(t, b.Dispatch(t.Context(), runtime.Call{Name: "echo", Arguments: "["}).Err, &invalid)
	assert.Equal(t, []runtime.Remark{{Path: "text", Message: "must be a string"}}, invalid.Faults)

	var panicked *runtime.PanicError
	require.ErrorAs(t, b.Dispatch(t.Context(), call("panic", "")).Err, &panicked)
	assert.EqualError(t, panicked, "panic: secret")
	assert.Contains(t, string(panicked.Stack), "runtime_test.panics")
}

func TestPanicBeforeTheToolRunsNothing(t *testing.T) {
	b := newBench(t, named("echo"))
	inBind, err := runtime.NewToolset(
		b.Definitions(),
		func(string, string) (runtime.Binding, []runtime.Remark, []runtime.Remark) { panic("secret") },
	)
	require.NoError(t, err)
	for name, tools := range map[string]*runtime.Toolset{
		"bind":   inBind,
		"policy": b.WithPolicy(func(context.Context, runtime.BoundCall) runtime.Decision { panic("secret") }),
		"middleware": b.WithMiddleware(func(context.Context, runtime.BoundCall, runtime.Next) runtime.Result {
			panic("secret")
		}),
	} {
		result := tools.Dispatch(t.Context(), call("echo", ""))
		assert.Equal(t, "Error: an internal error occurred"+didNotRun, result.Content, name)
		assert.Equal(t, notRun, result.Outcome, name)
	}
	assert.Empty(t, b.ran())
}

func TestDispatchRunsNothingOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	b := newBench(t, named("echo"))
	result := b.Dispatch(ctx, call("echo", ""))
	require.ErrorIs(t, result.Err, context.Canceled)
	assert.Equal(t, notRun, result.Outcome)
	assert.Empty(t, b.ran())
}

func TestRemarksStopAtTwenty(t *testing.T) {
	many := make([]runtime.Remark, 20)
	tools, err := runtime.NewToolset(
		[]runtime.Definition{{Name: "a"}},
		func(_, arguments string) (runtime.Binding, []runtime.Remark, []runtime.Remark) {
			return constant{}, many, many[:len(arguments)]
		},
	)
	require.NoError(t, err)
	assert.Len(t, tools.Dispatch(t.Context(), runtime.Call{Name: "functions.a"}).Repairs, 20)
	var invalid *runtime.ArgumentsError
	require.ErrorAs(t, tools.Exact().Dispatch(t.Context(), runtime.Call{Name: "a", Arguments: "bad"}).Err, &invalid)
	assert.Len(t, invalid.Faults, 20)
}

func TestPrintedContextHasNoArguments(t *testing.T) {
	b := newBench(
		t,
		named("print").does(func(ctx context.Context, _ string) (string, error) { return fmt.Sprint(ctx), nil }),
	)
	assert.Equal(t, `context.Background.WithCall("id")`, b.Dispatch(context.Background(), call("print", "secret")).Content)
}

func keyTool() tool {
	return named("key").does(func(ctx context.Context, _ string) (string, error) {
		var keys [2]string
		var wg sync.WaitGroup
		for i := range keys {
			wg.Go(func() { keys[i] = runtime.IdempotencyKey(ctx) })
		}
		if wg.Wait(); keys[0] != keys[1] {
			return "", errors.New("one call has two keys")
		}
		return keys[0], nil
	})
}

func TestIdempotencyKey(t *testing.T) {
	var b *bench
	b = newBench(t, keyTool(), named("relay").does(func(ctx context.Context, id string) (string, error) {
		result := b.Dispatch(ctx, runtime.Call{ID: id, Name: "key"})
		return result.Content, result.Err
	}))
	key := func(call runtime.Call) string {
		result := b.Dispatch(t.Context(), call)
		require.NoError(t, result.Err)
		return result.Content
	}
	assert.Empty(t, runtime.IdempotencyKey(t.Context()))
	assert.Equal(t, "mine", key(runtime.Call{Name: "key", Key: "mine"}))

	first, again := key(call("key", "a")), key(call("key", "a"))
	assert.NotEqual(t, first, again, "providers reuse ids")

	first, again = key(runtime.Call{Name: "key"}), key(runtime.Call{Name: "key"})
	assert.NotEqual(t, first, again, "calls without an id are not taken for one")

	for _, id := range []string{"", "1"} {
		nested := func(outer string) string { return key(runtime.Call{Name: "relay", Arguments: text(id), Key: outer}) }
		first, again = nested("a"), nested("a")
		assert.Equal(t, first, again)
		assert.NotEqual(t, first, nested("b"))
	}
}

func TestCallIDAndProgress(t *testing.T) {
	b := newBench(t, named("id").does(func(ctx context.Context, _ string) (string, error) {
		runtime.ReportProgress(ctx, runtime.Progress{Done: 1, Total: 2})
		return runtime.CallID(ctx), nil
	}))
	assert.Empty(t, runtime.CallID(t.Context()))
	assert.Equal(t, "id", b.Dispatch(t.Context(), call("id", "")).Content)

	var heard []runtime.Progress
	b.Dispatch(runtime.WithProgress(t.Context(), func(p runtime.Progress) { heard = append(heard, p) }), call("id", ""))
	assert.Equal(t, []runtime.Progress{{Done: 1, Total: 2}}, heard)
}
