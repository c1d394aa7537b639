package runtime_test

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func TestStreamEvents(t *testing.T) {
	turn := tooltest.Turn{
		Reasoning: "Hm",
		Text:      "One moment",
		Usage:     runtime.Usage{Input: 3},
	}.AndCall("echo", text("hello")).
		AndCall("gone", "{}")
	loop := looping(newBench(t, named("echo")).Toolset, turn, tooltest.Turn{Text: "It", Err: io.EOF})
	loop.MaxResultBytes = 2
	var seen []string
	for event, err := range loop.Stream(t.Context(), new(runtime.Run), hello) {
		switch {
		case err != nil:
			seen = append(seen, err.Error())
		case event.Kind == runtime.StepFinished:
			seen = append(seen, fmt.Sprint(event.Kind, " ", event.Text, " ", event.Usage.Total()))
		case event.Kind == runtime.CallStarted, event.Kind == runtime.CallFinished:
			seen = append(seen, fmt.Sprintf("%s %d %s %.5s", event.Kind, event.Position, event.Call.Name, event.Result.Content))
		default:
			seen = append(seen, fmt.Sprint(event.Kind, " ", event.Text))
		}
	}
	assert.Equal(t, []string{
		"reasoning_delta Hm", "text_delta One ", "text_delta moment",
		`arguments_delta {"text":`, `arguments_delta "hello"}`, "arguments_delta {}",
		"step_finished One moment 3",
		"call_started 0 echo ", "call_finished 0 echo hello",
		"call_started 1 gone ", "call_finished 1 gone Error",
		"text_delta It", "EOF",
	}, seen)
}

func TestLeavingAStreamCancelsAndAwaitsItsTools(t *testing.T) {
	for _, panicking := range []bool{false, true} {
		var returned atomic.Bool
		started := make(chan struct{})
		b := newBench(
			t,
			named("echo").parallel(),
			named("wait").parallel().does(func(ctx context.Context, _ string) (string, error) {
				defer returned.Store(true)
				close(started)
				return waits(ctx, "")
			}),
		)
		run := new(runtime.Run)
		listen := func() {
			for event, err := range looping(b.Toolset, calls("wait", "echo", "echo")).Stream(t.Context(), run, hello) {
				require.NoError(t, err)
				if event.Kind == runtime.CallStarted && event.Position == 1 {
					if <-started; panicking {
						panic("in the interface")
					}
					break
				}
			}
		}
		want := []runtime.Outcome{interrupted, notRun, notRun}
		if panicking {
			require.PanicsWithValue(t, "in the interface", listen)
			want[1] = interrupted // From its CallStarted until it has a result.
		} else {
			listen()
		}
		assert.True(t, returned.Load())
		assert.Equal(t, want, outcomes(run))
		assert.Equal(t, []string{"wait"}, b.ran())
	}
}

func TestRunSavedAtAnEventClaimsNoMoreThanItKnows(t *testing.T) {
	var seen [][]runtime.Outcome
	run := new(runtime.Run)
	loop := looping(newBench(t, named("echo")).Toolset, calls("echo", "echo"))
	for event, err := range loop.Stream(t.Context(), run, hello) {
		require.NoError(t, err)
		if event.Kind == runtime.CallStarted || event.Kind == runtime.CallFinished {
			seen = append(seen, outcomes(load(t, save(t, run))))
		}
	}
	assert.Equal(
		t,
		[][]runtime.Outcome{{interrupted, notRun}, {succeeded, notRun}, {succeeded, interrupted}, {succeeded, succeeded}},
		seen,
	)
}

func TestHeldCallsHaveAnEventEachTimeTheRunPauses(t *testing.T) {
	b := withRefund(t)
	loop := looping(b.WithPolicy(func(_ context.Context, c runtime.BoundCall) runtime.Decision {
		if c.Args.(*args).Text == "big" {
			return runtime.Hold("too big")
		}
		return runtime.Allow()
	}), calls("echo", "refund", "echo big"))
	run := &runtime.Run{Messages: []runtime.Message{hello}}
	for _, want := range [][]string{{"1 refund: ", "2 echo: too big"}, {"2 echo: too big"}} {
		var seen, keys []string
		for event, err := range loop.Stream(t.Context(), run) {
			if err != nil {
				require.ErrorIs(t, err, runtime.ErrPaused)
			} else if event.Kind == runtime.CallHeld {
				seen, keys = append(
					seen,
					fmt.Sprintf("%d %s: %s", event.Position, event.Call.Name, event.Text),
				), append(
					keys,
					event.Call.Key,
				)
				assert.True(t, load(t, save(t, run)).Paused())
			}
		}
		require.Equal(t, want, seen)
		require.NoError(t, run.Approve(keys[0]))
	}
	assert.Empty(t, b.ran())
}

func TestProgressIsAnEventOfItsCall(t *testing.T) {
	var heard atomic.Int64
	ctx := runtime.WithProgress(t.Context(), func(runtime.Progress) { heard.Add(1) })
	b := newBench(t, named("work").parallel().does(func(ctx context.Context, name string) (string, error) {
		runtime.ReportProgress(ctx, runtime.Progress{Done: 1, Message: name})
		runtime.ReportProgress(ctx, runtime.Progress{Done: 2, Message: name})
		return "", nil
	}))
	seen := make([]string, 2)
	for event, err := range looping(b.Toolset, calls("work a", "work b")).Stream(ctx, new(runtime.Run), hello) {
		require.NoError(t, err)
		switch event.Kind {
		case runtime.CallProgress:
			seen[event.Position] += fmt.Sprint(event.Progress.Message, event.Progress.Done, " ")
		case runtime.CallFinished:
			seen[event.Position] += "end"
		}
	}
	assert.Equal(t, []string{"a1 a2 end", "b1 b2 end"}, seen)
	assert.EqualValues(t, 4, heard.Load())
}

func TestToolNeverWaitsForTheReader(t *testing.T) {
	const reports = 1000
	returned := make(chan struct{})
	b := newBench(t, named("work").does(func(ctx context.Context, _ string) (string, error) {
		defer close(returned)
		for i := range reports {
			runtime.ReportProgress(ctx, runtime.Progress{Done: float64(i + 1)})
		}
		return "", nil
	}))
	var seen []float64
	for event, err := range looping(b.Toolset, calls("work")).Stream(t.Context(), new(runtime.Run), hello) {
		require.NoError(t, err)
		if event.Kind == runtime.CallProgress {
			<-returned
			seen = append(seen, event.Progress.Done)
		}
	}
	assert.IsIncreasing(t, seen)
	assert.Less(t, len(seen), reports)
	assert.Contains(t, seen, float64(reports))
}
