package runtime_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func TestConversation(t *testing.T) {
	b := newBench(t, named("echo"), named("fail").fails(io.EOF))
	first := calls("echo a", "fail b", "gone c").AndCall("echo", "{")
	first.Usage = runtime.Usage{Input: 10, Output: 2, Cached: 4, Reasoning: 1}
	loop := looping(b.Toolset, first, tooltest.Turn{Text: "one", Usage: first.Usage})

	run, err := loop.Run(t.Context(), runtime.System("Be brief."), hello)
	require.NoError(t, err)
	assert.Equal(t, "one", run.Text())
	assert.Equal(t, []runtime.Outcome{succeeded, failed, notRun, notRun}, outcomes(run))
	assert.Equal(t, runtime.Usage{Input: 20, Output: 4, Cached: 8, Reasoning: 2}, run.Usage())

	require.NoError(t, loop.Continue(t.Context(), run))
	require.NoError(t, loop.Ask(t.Context(), run))
	require.Len(t, requests(loop), 2, "a run that is done asks nothing")

	require.NoError(t, loop.Continue(t.Context(), run, hello))
	assert.Equal(t, "done", run.Text())
	assert.Len(t, run.Steps, 3)
	assert.Equal(t, []string{"echo a", "fail b"}, b.ran())
	for _, request := range requests(loop) {
		assert.Equal(t, run.Messages[:len(request.Messages)], request.Messages, "the history is append-only")
		assert.Equal(t, b.Definitions(), request.Tools)
	}
}

func TestStepsWithJSONBetween(t *testing.T) {
	loop := looping(newBench(t, keyTool()).Toolset, calls("key", "key"), calls("key"))
	run := &runtime.Run{Messages: []runtime.Message{hello}}
	for !run.Done() {
		require.NoError(t, loop.Ask(t.Context(), run))
		asked := save(t, run)
		run = load(t, asked)
		if !run.Done() {
			require.ErrorContains(t, loop.Ask(t.Context(), run), "call Answer first")
		}
		require.NoError(t, loop.Answer(t.Context(), run))

		retry := load(t, asked)
		require.NoError(t, loop.Answer(t.Context(), retry))
		assert.Equal(t, results(run), results(retry), "a step that is answered again has the same keys")
	}
	keys := map[string]bool{}
	for _, result := range results(run) {
		keys[result.Content] = true
	}
	assert.Len(t, keys, 3, "calls that say the same have different keys")
}

func TestPausedTurnOfTheProviderGoesOn(t *testing.T) {
	loop := looping(
		nil,
		tooltest.Say("old"),
		tooltest.Turn{Text: "well ", Unfinished: true},
		tooltest.Turn{Unfinished: true},
	)
	run, err := loop.Run(t.Context(), hello)
	require.NoError(t, err)
	require.NoError(t, loop.Continue(t.Context(), run, hello))
	assert.Equal(t, "well done", run.Text())

	assistant := runtime.Message{Role: runtime.RoleAssistant, Text: "once"}
	assert.Equal(t, "once", (&runtime.Run{Messages: []runtime.Message{assistant, assistant}}).Text())
	assert.Empty(t, new(runtime.Run).Text())
}

func TestFailedTurnLeavesOnlyItsUsage(t *testing.T) {
	usage := runtime.Usage{Input: 5}
	cutOff := calls("echo")
	cutOff.Usage, cutOff.Err = usage, &runtime.TurnError{Err: runtime.ErrCutOff, Reason: "length", Text: "Let me"}
	service := &runtime.ServiceError{Status: 400, Code: "unsupported_tool", Message: "No tools here", Err: io.EOF}
	for _, c := range []struct {
		turn    tooltest.Turn
		is      error
		message string
	}{
		{cutOff, runtime.ErrCutOff, "the model's turn was cut off (length)"},
		{tooltest.Turn{Text: " \n", Usage: usage}, runtime.ErrEmptyTurn, "the model's turn has neither text nor calls"},
		{tooltest.Turn{Err: service, Usage: usage}, io.EOF, "model service: 400 unsupported_tool: No tools here"},
	} {
		b := newBench(t, named("echo"))
		run, err := looping(b.Toolset, c.turn).Run(t.Context(), hello)
		require.ErrorIs(t, err, c.is)
		require.EqualError(t, err, c.message)
		assert.Equal(t, &runtime.Run{Messages: []runtime.Message{hello}, Steps: []runtime.Usage{usage}}, run)
		assert.Empty(t, b.ran())
	}
}

func TestCancellationShowsThroughAModelsOwnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := runtime.Loop{Model: tooltest.Reply(func(runtime.Request) tooltest.Turn {
		cancel()
		return tooltest.Turn{Err: &runtime.TurnError{Err: runtime.ErrBrokenTurn}}
	})}.Run(ctx, hello)
	require.ErrorIs(t, err, context.Canceled)
	require.ErrorIs(t, err, runtime.ErrBrokenTurn)
}

func TestBadInputLeavesTheRunAlone(t *testing.T) {
	_, err := runtime.Loop{}.Run(t.Context(), hello)
	require.EqualError(t, err, "the loop has no Model")
	loop := looping(nil)
	_, err = loop.Run(t.Context())
	require.EqualError(t, err, "the run has no messages")

	withCall := []runtime.Call{{Name: "a"}}
	answer := runtime.Message{Role: runtime.RoleTool, Results: make([]runtime.Result, 1)}
	for _, bad := range [][]runtime.Message{
		{{Text: "no role"}},
		{answer},
		{{Role: runtime.RoleAssistant, Calls: withCall}},
		{{Role: runtime.RoleAssistant, Calls: withCall}, hello},
		{{Role: runtime.RoleUser, Calls: withCall}, answer},
	} {
		run := &runtime.Run{Messages: []runtime.Message{hello}}
		require.ErrorContains(t, loop.Continue(t.Context(), run, bad...), "invalid history")
		assert.Equal(t, []runtime.Message{hello}, run.Messages)
		require.ErrorContains(t, loop.Ask(t.Context(), &runtime.Run{Messages: bad}), "invalid history")
	}
	assert.Empty(t, requests(loop))
}

func TestRunsBuiltOnOneSliceStayApart(t *testing.T) {
	shared := append(make([]runtime.Message, 0, 10), hello)
	a, b := &runtime.Run{Messages: shared}, &runtime.Run{Messages: shared}
	require.NoError(t, looping(nil, tooltest.Say("a")).Continue(t.Context(), a))
	require.NoError(t, looping(nil, tooltest.Say("b")).Ask(t.Context(), b))
	assert.Equal(t, "a", a.Text())
	assert.Zero(t, shared[:2][1])
	assert.Len(t, a.Messages, cap(a.Messages))
}

func forever(tools *runtime.Toolset, turn tooltest.Turn) runtime.Loop {
	return runtime.Loop{Tools: tools, Model: tooltest.Reply(func(runtime.Request) tooltest.Turn { return turn })}
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct {
		limits runtime.Loop
		turn   tooltest.Turn
		is     error
		steps  int
	}{
		"steps by default":   {runtime.Loop{}, calls("echo"), runtime.ErrStepLimit, 25},
		"steps":              {runtime.Loop{MaxSteps: 2}, calls("echo"), runtime.ErrStepLimit, 2},
		"unfinished turns":   {runtime.Loop{MaxSteps: 2}, tooltest.Turn{Unfinished: true}, runtime.ErrStepLimit, 2},
		"repeats by default": {runtime.Loop{}, calls("echo", "fail"), runtime.ErrRepeatLimit, 3},
		"repeats in a turn":  {runtime.Loop{}, calls("fail", "fail", "fail"), runtime.ErrRepeatLimit, 3},
		"repeated refusals":  {runtime.Loop{MaxRepeats: 2}, calls("gone"), runtime.ErrRepeatLimit, 2},
		"repeats off":        {runtime.Loop{MaxRepeats: -1}, calls("fail"), runtime.ErrStepLimit, 25},
		"changing errors":    {runtime.Loop{}, calls("flaky"), runtime.ErrStepLimit, 25},
		"tokens, steps off":  {runtime.Loop{MaxSteps: -1, MaxTokens: 295}, calls("echo"), runtime.ErrTokenLimit, 30},
	} {
		t.Run(name, func(t *testing.T) {
			flaky := named("flaky").does(func(ctx context.Context, _ string) (string, error) {
				return "", errors.New(runtime.CallID(ctx))
			})
			c.turn.Usage = runtime.Usage{Input: 7, Output: 3}
			loop := c.limits
			loop.Tools, loop.Model = newBench(
				t,
				named("echo"),
				named("fail").fails(io.EOF),
				flaky,
			).Toolset, forever(
				nil,
				c.turn,
			).Model
			run, err := loop.Run(t.Context(), hello)
			require.ErrorIs(t, err, c.is)
			assert.Len(t, run.Steps, c.steps)
			requireSendable(t, run.Messages)

			require.ErrorIs(t, loop.Continue(t.Context(), run, hello), c.is)
			if errors.Is(c.is, runtime.ErrTokenLimit) {
				assert.Len(t, run.Steps, c.steps, "tokens count over the whole run")
			} else {
				assert.Len(t, run.Steps, 2*c.steps, "a new message starts the count again")
			}
		})
	}
}

func TestLongResultIsCutForTheModelAlone(t *testing.T) {
	b := newBench(t, named("echo"), named("fail").fails(fmt.Errorf("%w and more", io.EOF)))
	loop := looping(b.Toolset, calls("echo Иркутск", "fail", "echo 1234567890"))
	loop.MaxResultBytes = 10
	run, err := loop.Run(t.Context(), hello)
	require.NoError(t, err)
	got := results(run)
	assert.Equal(t, "[Result cut: 10 of its 14 bytes are missing, at the mark […].]\nИ[…]к", got[0].Content)
	assert.Equal(t, []runtime.Outcome{succeeded, failed, succeeded}, outcomes(run))
	var cut *runtime.CutError
	require.ErrorAs(t, got[0].Err, &cut)
	assert.Equal(t, "Иркутск", cut.Whole)
	require.ErrorIs(t, got[1].Err, runtime.ErrResultLimit)
	require.ErrorIs(t, got[1].Err, io.EOF)
	assert.Equal(t, runtime.Result{Content: "1234567890", Outcome: succeeded}, got[2])

	long := strings.Repeat("a", 128<<10+1)
	run, err = looping(b.Toolset, calls("echo "+long)).Run(t.Context(), hello)
	require.NoError(t, err)
	assert.Contains(t, results(run)[0].Content, "6 of its 131073 bytes are missing")
	assert.Len(t, b.Dispatch(t.Context(), call("echo", long)).Content, len(long))
}

func TestAbortEndsTheRunAndSkipsLaterCalls(t *testing.T) {
	b := newBench(t, named("echo"), named("abort").fails(runtime.Abort(io.EOF)))
	loop := looping(b.Toolset, calls("echo a", "abort", "echo b"))
	run, err := loop.Run(t.Context(), hello)
	require.ErrorIs(t, err, runtime.ErrAborted)
	require.ErrorIs(t, err, io.EOF)
	assert.Equal(t, []runtime.Outcome{succeeded, failed, notRun}, outcomes(run))
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, []string{"echo a", "abort"}, b.ran())
}

func TestToolThatEndsItsGoroutine(t *testing.T) {
	exit := named("exit").does(func(context.Context, string) (string, error) { goruntime.Goexit(); return "", nil })
	run, err := looping(newBench(t, exit, named("echo")).Toolset, calls("exit", "echo")).Run(t.Context(), hello)
	require.NoError(t, err)
	assert.Equal(t, []runtime.Outcome{interrupted, succeeded}, outcomes(run))
}

func TestOnlyNeighbouringParallelCallsOverlap(t *testing.T) {
	turn := calls("fetch 3s", "fetch 1s", "fetch 1s", "write 1s", "write 1s", "fetch 1s", "fetch 2s")
	for _, c := range []struct {
		width  int
		turn   tooltest.Turn
		starts []int // Seconds on the simulated clock, by position.
	}{
		{-1, turn, []int{0, 0, 0, 3, 4, 5, 5}},
		{2, turn, []int{0, 0, 1, 3, 4, 5, 5}},
		{1, turn, []int{0, 3, 4, 5, 6, 7, 8}},
		{0, calls(slices.Repeat([]string{"fetch 1s"}, 9)...), []int{0, 0, 0, 0, 0, 0, 0, 0, 1}},
	} {
		synctest.Test(t, func(t *testing.T) {
			begin := time.Now()
			sleep := func(_ context.Context, length string) (string, error) {
				start := time.Since(begin)
				duration, err := time.ParseDuration(length)
				time.Sleep(duration)
				return fmt.Sprint(start.Seconds()), err
			}
			loop := looping(newBench(t, named("fetch").parallel().does(sleep), named("write").does(sleep)).Toolset, c.turn)
			loop.MaxParallel = c.width
			run, err := loop.Run(t.Context(), hello)
			require.NoError(t, err)
			for i, start := range c.starts {
				assert.Equal(t, fmt.Sprint(start), results(run)[i].Content, "width %d, call %d", c.width, i)
			}
		})
	}
}

func TestLogKeepsContentAtDebug(t *testing.T) {
	logAt := func(level slog.Level) string {
		var log bytes.Buffer
		turn := calls("echo secret", "fail")
		turn.Usage.Input = 7
		loop := looping(newBench(t, named("echo"), named("fail").fails(errors.New("no secret"))).Toolset, turn)
		loop.Logger = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: level}))
		_, err := loop.Run(t.Context(), hello)
		require.NoError(t, err)
		return log.String()
	}
	info := logAt(slog.LevelInfo)
	assert.Contains(t, info, "step=1 calls=2 input_tokens=7")
	assert.Contains(t, info, "tool=echo id=call_1_1 outcome=succeeded duration=")
	assert.Contains(t, info, "tool=fail id=call_1_2 outcome=failed duration=")
	assert.NotContains(t, info, "secret")
	assert.Contains(t, logAt(slog.LevelDebug), `arguments="{\"text\":\"secret\"}" result=secret`)
}

func TestThousandConcurrentRunsStayApart(t *testing.T) {
	b := newBench(t, named("fetch").parallel(), named("refund").approve())
	loop := runtime.Loop{Tools: b.Toolset, Model: tooltest.Reply(func(request runtime.Request) tooltest.Turn {
		last := request.Messages[len(request.Messages)-1]
		if last.Role == runtime.RoleUser {
			return calls("fetch a"+last.Text, "fetch b"+last.Text, "refund c"+last.Text)
		}
		return tooltest.Say(last.Results[0].Content + last.Results[1].Content + last.Results[2].Content)
	})}
	var wg sync.WaitGroup
	start := make(chan struct{})
	for i := range 1000 {
		wg.Go(func() {
			<-start
			run, err := loop.Run(t.Context(), runtime.User(fmt.Sprint(i)))
			assert.ErrorIs(t, err, runtime.ErrPaused)
			if pending := loop.Pending(run); assert.Len(t, pending, 1) {
				assert.NoError(t, run.Approve(pending[0].Call.Key))
			}
			assert.NoError(t, loop.Continue(t.Context(), run))
			assert.Equal(t, fmt.Sprintf("a%db%[1]dc%[1]d", i), run.Text())
		})
	}
	close(start)
	wg.Wait()
	assert.Len(t, b.ran(), 3000)
}
