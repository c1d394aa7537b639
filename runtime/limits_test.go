package runtime_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func TestTurnWithTooManyCallsRunsNone(t *testing.T) {
	for count, want := range map[int]error{256: nil, 257: runtime.ErrCallLimit} {
		b := withRefund(t)
		turn := calls(slices.Repeat([]string{"echo"}, count)...)
		run, err := looping(b.Toolset, turn).Run(t.Context(), hello)
		require.ErrorIs(t, err, want)
		own, err := runtime.RunCalls(t.Context(), turn.Calls, b.Dispatch)
		require.ErrorIs(t, err, want)
		assert.Len(t, own, len(results(run)))
		assert.Equal(t, want != nil, len(b.ran()) == 0)
	}
}

// returning answers the calls of a turn with these results, in a loop of one's own.
func returning(t *testing.T, whole ...runtime.Result) []runtime.Result {
	next := 0
	cut, err := runtime.RunCalls(t.Context(), make([]runtime.Call, len(whole)),
		func(context.Context, runtime.Call) runtime.Result {
			next++
			whole[next-1].Outcome = succeeded
			return whole[next-1]
		})
	require.NoError(t, err)
	return cut
}

func TestLongResultsShareWhatATurnMayHave(t *testing.T) {
	long := runtime.Result{Content: strings.Repeat("ž", 50_000)}
	cut := returning(t, append(slices.Repeat([]runtime.Result{long}, 16), runtime.Result{Content: "paid"})...)
	assert.Equal(t, "paid", cut[16].Content)
	half := long.Content[:16380]
	assert.Equal(t, "[Result cut: 67240 of its 100000 bytes are missing, at the mark […].]\n"+half+"[…]"+half,
		cut[0].Content)
	whole, ok := errors.AsType[*runtime.CutError](cut[15].Err)
	require.True(t, ok)
	assert.Equal(t, long.Content, whole.Whole)

	assert.Equal(t, long.Content, returning(t, long, long, long, long, long)[4].Content)
}

func TestLongJSONResultKeepsItsCursor(t *testing.T) {
	cut := returning(t, runtime.Result{Content: `{"ids":[` + strings.Repeat("1234567,", 20_000) + `0],"next":"c"}`})
	assert.Equal(t, "[Result cut: \"ids\" has the first 16381 of its 20001 items.]\n"+
		`{"ids":[`+strings.Repeat("1234567,", 16380)+`1234567],"next":"c"}`, cut[0].Content)
}

func TestTurnLimitFollowsARaisedResultLimit(t *testing.T) {
	long := strings.Repeat("a", 600<<10)
	for _, most := range []int{-1, 1 << 20} {
		loop := looping(withRefund(t).Toolset, calls("echo "+long, "echo "+long))
		loop.MaxResultBytes = most
		run, err := loop.Run(t.Context(), hello)
		require.NoError(t, err)
		assert.Len(t, contents(run)[1], len(long))
	}
}

func TestFilesCountTowardsTheLimits(t *testing.T) {
	log := runtime.Media{MIMEType: "Text/Plain; charset=utf-8", Name: "app.log", Data: bytes.Repeat([]byte("ž"), 1<<20)}
	image := runtime.Media{MIMEType: "image/png", Data: make([]byte, 8<<20)}
	empty := runtime.Media{MIMEType: "text/csv"}
	cut := returning(t,
		runtime.Result{Content: "Logs:", Media: []runtime.Media{log, image, log}},
		runtime.Result{Media: []runtime.Media{image, image}},
		runtime.Result{Media: slices.Repeat([]runtime.Media{empty}, 100_000)},
	)
	assert.Equal(t, "[File \"app.log\" cut: 1966162 of its 2097152 bytes are missing, at the mark […].]\n"+
		"[Result cut: 1 of its 3 files did not fit.]\nLogs:", cut[0].Content)
	assert.Len(t, cut[0].Media[0].Data, 130995)
	assert.Len(t, cut[1].Media, 1)
	assert.Len(t, cut[2].Media, 2048)
}

func TestRunCallsStopsAtAnAbortAndSurvivesAPanic(t *testing.T) {
	b := withAsk(t)
	own, err := runtime.RunCalls(t.Context(), calls("panic", "echo", "abort", "echo").Calls,
		func(ctx context.Context, call runtime.Call) runtime.Result {
			if call.Name == "panic" {
				panic("in dispatch")
			}
			return b.Dispatch(ctx, call)
		})
	require.ErrorIs(t, err, runtime.ErrAborted)
	run := &runtime.Run{Messages: []runtime.Message{{Results: own}}}
	assert.Equal(t, []runtime.Outcome{interrupted, succeeded, failed, notRun}, outcomes(run))
}

func TestMalformedCallIsAskedForAgainWithinTheLimits(t *testing.T) {
	rejected := tooltest.Turn{Err: fmt.Errorf("bad call: %w", runtime.ErrMalformedCall), Usage: runtime.Usage{Input: 10}}
	for _, c := range []struct {
		loop     runtime.Loop
		failures int
		requests int
	}{
		{runtime.Loop{}, 2, 3},
		{runtime.Loop{}, 9, 3},
		{runtime.Loop{MaxRepeats: -1, MaxSteps: 5}, 9, 5},
		{runtime.Loop{MaxTokens: 15}, 9, 2},
	} {
		c.loop.Model = looping(nil, slices.Repeat([]tooltest.Turn{rejected}, c.failures)...).Model
		run, restarts := new(runtime.Run), 0
		var last error
		for event, err := range c.loop.Stream(t.Context(), run, hello) {
			if last = err; event.Kind == runtime.TurnRestarted {
				restarts++
			}
		}
		assert.Equal(t, c.failures >= c.requests, errors.Is(last, runtime.ErrMalformedCall))
		assert.Len(t, run.Steps, c.requests)
		assert.Equal(t, c.requests-1, restarts)
		assert.Empty(t, results(run))
	}
}

func TestModelMayHaveNothingToAddToAResult(t *testing.T) {
	run, err := scripted(withRefund(t).Toolset, calls("echo"), tooltest.Turn{}).Run(t.Context(), hello)
	require.NoError(t, err)
	assert.True(t, run.Done())
	assert.Empty(t, run.Text())
}
