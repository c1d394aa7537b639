package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/sjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/tracker"
)

// This file tests that a saved turn holds all that was decided.

// savesOf continues a run, and returns it as it was saved at each event of a call.
func savesOf(t *testing.T, loop runtime.Loop, run *runtime.Run) (saves []*runtime.Run) {
	for event, err := range loop.Stream(t.Context(), run) {
		if err != nil {
			require.ErrorIs(t, err, runtime.ErrPaused)
		}
		if event.Kind == runtime.CallStarted || event.Kind == runtime.CallFinished {
			saves = append(saves, load(t, save(t, run)))
		}
	}
	return saves
}

// watching returns the tools with middleware that notes the error of each call.
func watching(tools *runtime.Toolset, errs *[]error) *runtime.Toolset {
	return tools.WithMiddleware(func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
		result := next(ctx)
		*errs = append(*errs, result.Err)
		return result
	})
}

func TestRefusedCallStaysRefusedWhoeverResumes(t *testing.T) {
	b := newBench(t, named("refund").approve(), named("erase"), named("move"), named("later"))
	offered := b.Filter(func(d runtime.Definition) bool { return d.Name != "later" })
	limited := narrow(t, offered, "move", "text", "mine").
		WithPolicy(func(_ context.Context, call runtime.BoundCall) runtime.Decision {
			if call.Tool.Name == "erase" {
				return runtime.Decline("administrators only")
			}
			return runtime.Allow()
		})
	loop := looping(limited, calls("refund", "erase", "move theirs", "later"))
	run, keys := pause(t, loop)
	require.NoError(t, run.Approve(keys[0]))

	var errs []error
	run, loop.Tools = load(t, save(t, run)), watching(b.Toolset, &errs)
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, []string{"refund"}, b.ran())
	assert.Equal(t, "Error: the call was declined: administrators only"+didNotRun, contents(run)[1])
	require.ErrorIs(t, errs[1], runtime.ErrDeclined)
	require.ErrorAs(t, errs[2], new(*runtime.ArgumentsError))
	require.ErrorIs(t, errs[3], runtime.ErrUnknownTool)
	assert.True(t, results(run)[2].Invalid)
}

func TestSuspensionIsSavedFromTheMomentItHappens(t *testing.T) {
	b := withAsk(t)
	loop := looping(b.Toolset, calls("ask size?", "echo 1"))
	run := &runtime.Run{Messages: []runtime.Message{hello}}
	saves := savesOf(t, loop, run)
	require.Len(t, saves, 4)
	for _, saved := range append(saves[1:], run) {
		supply(t, saved, pendingKeys(t, loop, saved)[0], "large")
	}
	require.NoError(t, loop.Continue(t.Context(), saves[2]))
	assert.Equal(t, []runtime.Outcome{succeeded, interrupted}, outcomes(saves[2]))
	for _, other := range []*runtime.Run{saves[1], saves[3], run} {
		require.ErrorIs(t, loop.Continue(t.Context(), other), runtime.ErrClaimed)
	}
	assert.Equal(t, []string{"ask size?", "echo 1"}, b.ran())
}

func TestAmendmentAndSuppliedResultAreInEverySave(t *testing.T) {
	loop := looping(watching(withRefund(t).Toolset, new([]error)), calls("refund much", "refund cash"))
	run, keys := pause(t, loop)
	require.NoError(t, loop.Amend(run, keys[0], text("little")))
	supply(t, run, keys[1], "paid by hand")
	saves := savesOf(t, loop, run)
	require.Len(t, saves, 4)
	for _, saved := range saves {
		assert.Contains(t, contents(saved)[0], "An approver changed")
		assert.Equal(t, text("little"), results(saved)[0].Arguments)
		assert.Equal(t, "paid by hand", contents(saved)[1])
	}
}

func TestAnswerIsFinalAtItsLastEvent(t *testing.T) {
	run, done := new(runtime.Run), false
	for event, err := range tracker.TriageAnswer.Stream(t.Context(), scripted(nil, answering(urgentJSON)), run, hello) {
		require.NoError(t, err)
		done = event.Kind == runtime.CallFinished && load(t, save(t, run)).Done()
	}
	assert.True(t, done)
}

func TestSuppliedErrorKeepsItsMeaningAcrossASave(t *testing.T) {
	for _, cause := range []error{
		runtime.Abort(io.EOF), runtime.ErrInterrupted, runtime.ErrDeclined, context.DeadlineExceeded, io.EOF,
	} {
		var errs []error
		var runs []*runtime.Run
		loop := looping(watching(withRefund(t).Toolset, &errs), calls("refund", "echo"))
		for _, saves := range []int{0, 2} {
			run, keys := pause(t, loop)
			require.NoError(t, run.Supply(keys[0], runtime.Output{}, fmt.Errorf("the bank: %w", cause)))
			for range saves {
				run = load(t, save(t, run))
			}
			errs, runs = nil, append(runs, run)
			err := loop.Continue(t.Context(), run)
			assert.Equal(t, errors.Is(cause, runtime.ErrAborted), errors.Is(err, runtime.ErrAborted), cause)
			require.ErrorContains(t, errs[0], cause.Error())
			if !errors.Is(cause, io.EOF) {
				require.ErrorIs(t, errs[0], cause)
			}
		}
		assert.Equal(t, contents(runs[0]), contents(runs[1]))
		assert.Equal(t, outcomes(runs[0]), outcomes(runs[1]))
	}
}

func TestAbortThatVersion2SavedEndsTheRun(t *testing.T) {
	loop := looping(withRefund(t).Toolset, calls("refund"))
	run, keys := pause(t, loop)
	require.NoError(t, run.Supply(keys[0], runtime.Output{}, runtime.Abort(io.EOF)))
	data, _ := sjson.DeleteBytes(save(t, run), "turn.calls.0.error")
	data, _ = sjson.SetBytes(data, "version", 2)
	require.ErrorIs(t, loop.Continue(t.Context(), load(t, data)), runtime.ErrAborted)
}

func TestTurnDoesNotSurviveAnEditOfItsMessage(t *testing.T) {
	for name, edit := range map[string]func(run *runtime.Run){
		"in place": func(run *runtime.Run) { run.Messages[0].Text = "No refund" },
		"appended": func(run *runtime.Run) { run.Messages = append(run.Messages, runtime.User("No refund")) },
	} {
		b := withRefund(t)
		loop := looping(b.Toolset, calls("refund 1", "refund 2"))
		run, keys := pause(t, loop)
		require.NoError(t, run.Approve(keys[0]))
		edit(run)
		for _, run := range []*runtime.Run{load(t, save(t, run)), run} {
			require.ErrorContains(t, run.Approve(keys[1]), "Run.Abandon", name)
			require.ErrorContains(t, loop.Pending(run)[0].Err, "Run.Abandon", name)
			require.ErrorContains(t, loop.Continue(t.Context(), run, hello), "Run.Abandon", name)
			run.Abandon()
			assert.Equal(t, "No refund", run.Messages[len(run.Messages)-1].Text, name)
			assert.False(t, run.Paused())
		}
		assert.Empty(t, b.ran())
	}
}

func TestTurnSurvivesAnEditOfEarlierMessages(t *testing.T) {
	loop := looping(withRefund(t).Toolset, calls("refund"))
	run, err := loop.Run(t.Context(), runtime.User("Not UTF-8: \xff\xfe"))
	require.ErrorIs(t, err, runtime.ErrPaused)
	run = load(t, save(t, run))
	run.Messages = append([]runtime.Message{runtime.System("Be brief.")}, run.Messages...)
	require.NoError(t, run.Approve(pendingKeys(t, loop, run)[0]))
	require.NoError(t, loop.Continue(t.Context(), run))
}

func TestCopyThatLostItsClaimCannotBeSaved(t *testing.T) {
	loop := looping(withRefund(t).Toolset, calls("refund"))
	run, keys := pause(t, loop)
	require.NoError(t, run.Approve(keys[0]))
	loser := load(t, save(t, run))
	require.NoError(t, loop.Continue(t.Context(), run))
	require.ErrorIs(t, loop.Continue(t.Context(), loser), runtime.ErrClaimed)

	_, err := json.Marshal(*loser)
	require.ErrorIs(t, err, runtime.ErrClaimed)
	loser.Abandon()
	assert.Equal(t, []runtime.Outcome{interrupted}, outcomes(load(t, save(t, loser))))
}
