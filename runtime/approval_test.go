package runtime_test

import (
	"context"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

func withRefund(t testing.TB) *bench { return newBench(t, named("echo"), named("refund").approve()) }

// keysOfTurn returns the key of every call in the open turn, held or not.
func keysOfTurn(t *testing.T, run *runtime.Run) []string {
	var keys []string
	for _, p := range (runtime.Loop{}).Pending(run) {
		require.ErrorIs(t, p.Err, runtime.ErrToolChanged)
		keys = append(keys, p.Call.Key)
	}
	return keys
}

func TestNothingRunsUntilEveryApprovalIsSettled(t *testing.T) {
	b := withRefund(t)
	loop := looping(b.Toolset, calls("echo 0", "refund 1", "refund 2", "refund 3", "refund 4"))
	run, keys := pause(t, loop)
	assert.Equal(t, []runtime.Message{hello}, run.Messages)
	picture := runtime.Output{Text: "by hand", Media: []runtime.Media{{MIMEType: "image/png", Data: []byte{1}}}}
	for i, settle := range []func(key string) error{
		func(key string) error { return run.Approve(key) },
		func(key string) error { return run.Decline(key, "too much") },
		func(key string) error { return run.Supply(key, picture, nil) },
		func(key string) error { return run.Supply(key, picture, io.EOF) },
	} {
		require.ErrorIs(t, loop.Continue(t.Context(), run), runtime.ErrPaused)
		assert.Equal(t, keys[i:], pendingKeys(t, loop, run))
		require.NoError(t, settle(keys[i]))
		run = load(t, save(t, run))
	}
	assert.Empty(t, b.ran())
	assert.Len(t, requests(loop), 1)

	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, []string{"echo 0", "refund 1"}, b.ran())
	assert.Len(t, requests(loop), 2)
	assert.Equal(t, []runtime.Result{
		{Content: "0", Outcome: succeeded},
		{Content: "1", Outcome: succeeded},
		{Content: "Error: the call was declined: too much" + didNotRun, Outcome: notRun},
		{Content: "by hand", Media: picture.Media, Outcome: succeeded},
		{Content: "Error: EOF", Outcome: failed},
	}, results(load(t, save(t, run))))
}

func TestPendingHasTypedArgumentsAndTheReason(t *testing.T) {
	loop := looping(withRefund(t).WithPolicy(always(runtime.Hold("large"))), calls("functions.echo 12"))
	run, _ := pause(t, loop)
	pending := loop.Pending(load(t, save(t, run)))
	require.Len(t, pending, 1)
	assert.Equal(t, &args{"12"}, pending[0].Args)
	assert.Equal(t, "echo", pending[0].Tool.Name)
	assert.Equal(t, "large", pending[0].Reason)
}

func TestYesBelongsToOneCallOfOneRun(t *testing.T) {
	same := calls("refund 1", "refund 1")
	same.Calls[0].ID, same.Calls[1].ID = "reused", "reused"
	b := withRefund(t)
	loop := looping(b.Toolset, same, same)
	run, keys := pause(t, loop)
	other, _ := pause(t, loop)
	require.ErrorContains(t, other.Approve(keys[0]), "no pending call")

	require.NoError(t, run.Approve(keys[0]))
	assert.Equal(t, keys[1:], pendingKeys(t, loop, run))
	require.NoError(t, run.Decline(keys[1], ""))
	require.ErrorIs(t, loop.Continue(t.Context(), run), runtime.ErrPaused)
	require.ErrorContains(t, run.Approve(keys[0]), "no pending call", "the next step repeats the call")
	assert.Len(t, b.ran(), 1)
}

func TestWhatCanBeSettled(t *testing.T) {
	require.ErrorContains(t, new(runtime.Run).Approve(""), "no pending call")

	b := withRefund(t)
	loop := looping(b.Toolset, calls("echo", "refund", "refund"))
	run, _ := pause(t, loop)
	keys := keysOfTurn(t, run)
	require.ErrorContains(t, run.Approve(keys[0]), "does not wait for approval")

	require.NoError(t, run.Approve(keys[1]))
	require.ErrorContains(t, run.Approve(keys[1]), "already approved")
	require.NoError(t, run.Decline(keys[1], "on second thoughts"))
	require.ErrorContains(t, run.Approve(keys[1]), "already declined")
	require.ErrorContains(t, run.Supply(keys[1], runtime.Output{}, nil), "already declined")

	require.NoError(t, run.Supply(keys[2], runtime.Output{Text: "paid"}, nil))
	require.ErrorContains(t, run.Approve(keys[2]), "already supplied")
	require.ErrorContains(t, run.Decline(keys[2], ""), "already supplied")

	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, []string{"echo"}, b.ran())
}

func TestPoliciesAreAskedAgainOnResuming(t *testing.T) {
	b := withRefund(t)
	loop := looping(b.Toolset, calls("echo", "refund"))
	resume := func(decision runtime.Decision, approve bool) (*runtime.Run, error) {
		run, keys := pause(t, loop)
		if approve {
			require.NoError(t, run.Approve(keys[0]))
		}
		later := loop
		later.Tools = b.WithPolicy(always(decision))
		return run, later.Continue(t.Context(), run)
	}
	run, err := resume(runtime.Decline("closed"), true)
	require.NoError(t, err)
	assert.Equal(t, []runtime.Outcome{notRun, notRun}, outcomes(run))

	run, err = resume(runtime.Hold(""), true)
	require.ErrorIs(t, err, runtime.ErrPaused)
	assert.Equal(t, keysOfTurn(t, run)[:1], pendingKeys(t, loop, run))

	_, err = resume(runtime.Approve(), false)
	require.ErrorIs(t, err, runtime.ErrPaused, "a question that was put to someone needs their answer")
	assert.Empty(t, b.ran())
}

func TestNewMessageRunsATurnWholeOrNotAtAll(t *testing.T) {
	none := []runtime.Outcome{notRun, notRun, notRun}
	for name, c := range map[string]struct {
		approvals int
		later     func(*bench) *runtime.Toolset
		want      []runtime.Outcome
	}{
		"none settled":       {0, nil, none},
		"one of two settled": {1, nil, none},
		"all settled":        {2, nil, []runtime.Outcome{succeeded, succeeded, succeeded}},
		"newly held":         {2, func(b *bench) *runtime.Toolset { return b.WithPolicy(always(runtime.Hold(""))) }, none},
		"a tool gone":        {2, func(b *bench) *runtime.Toolset { return only(b.Toolset, "refund") }, none},
	} {
		t.Run(name, func(t *testing.T) {
			b := withRefund(t)
			loop := looping(b.Toolset, calls("echo", "refund", "refund"))
			run, keys := pause(t, loop)
			for _, key := range keys[:c.approvals] {
				require.NoError(t, run.Approve(key))
			}
			if c.later != nil {
				loop.Tools = c.later(b)
			}
			require.NoError(t, loop.Continue(t.Context(), run, runtime.User("Wait")))
			assert.Equal(t, c.want, outcomes(run))
			assert.Equal(t, c.want[0] == notRun, len(b.ran()) == 0)
			assert.Equal(t, "Wait", run.Messages[3].Text)
		})
	}
}

func TestNewMessageCancelsATurnThatWasOnlyAsked(t *testing.T) {
	b := withRefund(t)
	loop, run := looping(b.Toolset, calls("echo")), &runtime.Run{Messages: []runtime.Message{hello}}
	require.NoError(t, loop.Ask(t.Context(), run))
	require.NoError(t, loop.Continue(t.Context(), run, hello))
	assert.Equal(t, "Error: a new message arrived before the call could run"+didNotRun, results(run)[0].Content)
	assert.Empty(t, b.ran())
}

func TestNewMessageOutlivesAnAbort(t *testing.T) {
	loop := looping(newBench(t, named("refund").approve().fails(runtime.Abort(nil))).Toolset, calls("refund"))
	run, keys := pause(t, loop)
	require.NoError(t, run.Approve(keys[0]))
	require.ErrorIs(t, loop.Continue(t.Context(), run, runtime.User("Thanks")), runtime.ErrAborted)
	assert.Equal(t, "Thanks", run.Messages[3].Text)
}

func TestChangedToolRunsNothingUntilItsCallIsDeclined(t *testing.T) {
	for name, later := range map[string][]tool{
		"changed": {named("echo"), named("refund").approve().changed()},
		"gone":    {named("echo")},
	} {
		t.Run(name, func(t *testing.T) {
			loop := looping(withRefund(t).Toolset, calls("echo", "refund"))
			run, keys := pause(t, loop)
			require.NoError(t, run.Approve(keys[0]))
			b := newBench(t, later...)
			loop.Tools = b.Toolset

			err := loop.Continue(t.Context(), run)
			require.ErrorIs(t, err, runtime.ErrToolChanged)
			require.ErrorContains(t, err, `"refund"`)
			assert.Empty(t, b.ran())

			pending := loop.Pending(run)
			require.Len(t, pending, 1)
			require.ErrorIs(t, pending[0].Err, runtime.ErrToolChanged)
			assert.Nil(t, pending[0].Args)
			require.NoError(t, run.Decline(pending[0].Call.Key, "the tool has changed"))
			require.NoError(t, loop.Continue(t.Context(), run))
			assert.Equal(t, []string{"echo"}, b.ran())
		})
	}
}

func TestOnlyTheChangedCallHasAnError(t *testing.T) {
	loop := looping(withRefund(t).Toolset, calls("echo", "refund 1"))
	run, _ := pause(t, loop)
	loop.Tools = newBench(t, named("refund").approve()).Toolset
	pending := loop.Pending(run)
	require.Len(t, pending, 2)
	require.ErrorIs(t, pending[0].Err, runtime.ErrToolChanged)
	require.NoError(t, pending[1].Err)
	assert.Equal(t, &args{"1"}, pending[1].Args)
}

func TestTurnStoppedOnlyByAChangedToolResumesOnce(t *testing.T) {
	loop, run := looping(
		newBench(t, named("echo"), named("old")).Toolset,
		calls("echo", "old"),
	), &runtime.Run{
		Messages: []runtime.Message{hello},
	}
	require.NoError(t, loop.Ask(t.Context(), run))
	b := newBench(t, named("echo"))
	loop.Tools = b.Toolset
	require.ErrorIs(t, loop.Answer(t.Context(), run), runtime.ErrToolChanged)
	require.NoError(t, run.Decline(keysOfTurn(t, run)[1], ""))

	data := save(t, run)
	require.NoError(t, loop.Continue(t.Context(), load(t, data)))
	require.ErrorIs(t, loop.Continue(t.Context(), load(t, data)), runtime.ErrClaimed)
	assert.Len(t, b.ran(), 1)
}

func TestCancelledResumeKeepsItsClaim(t *testing.T) {
	b := withRefund(t)
	loop := looping(b.Toolset, calls("refund"))
	run, keys := pause(t, loop)
	require.NoError(t, run.Approve(keys[0]))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, loop.Continue(ctx, run), context.Canceled)
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Len(t, b.ran(), 1)
}

func TestAbandonFreesARunWhoseClaimWasLost(t *testing.T) {
	b := withRefund(t)
	loop := looping(b.Toolset, calls("refund 1"))
	run, keys := pause(t, loop)
	require.NoError(t, run.Approve(keys[0]))
	stranded := load(t, save(t, run))
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.False(t, run.Paused())
	require.ErrorIs(t, loop.Continue(t.Context(), stranded), runtime.ErrClaimed)
	assert.True(t, stranded.Paused())

	stranded.Abandon()
	assert.False(t, stranded.Paused())
	require.NoError(t, loop.Continue(t.Context(), stranded))
	assert.Equal(t, []string{"refund 1"}, b.ran())
	assert.Equal(t, []runtime.Result{
		{
			Content: "Error: the run stopped\nThe tool was interrupted; whether it took effect is unknown.",
			Outcome: runtime.Interrupted,
		},
	}, results(load(t, save(t, stranded))))
}

func TestAnUnknownEffectIsReportedAsInterrupted(t *testing.T) {
	loop := looping(withRefund(t).Toolset, calls("refund 1"))
	run, keys := pause(t, loop)
	require.NoError(t, run.Supply(keys[0], runtime.Output{}, fmt.Errorf("the bank hung up: %w", runtime.ErrInterrupted)))
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, runtime.Interrupted, results(run)[0].Outcome)
	assert.Contains(t, results(run)[0].Content, "whether it took effect is unknown")
}
