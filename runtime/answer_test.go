package runtime_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/tracker"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

const urgentJSON = `{"priority":"high","summary":"Site is down"}`

var urgent = tracker.Triage{Priority: tracker.High, Summary: "Site is down"}

func answering(arguments string) tooltest.Turn { return tooltest.Call(runtime.AnswerTool, arguments) }

func TestWaysToAnAnswer(t *testing.T) {
	good := answering(urgentJSON)
	for name, c := range map[string]struct {
		turns    []tooltest.Turn
		lastRead string // In the last message that the model was sent.
	}{
		"a call":             {[]tooltest.Turn{good}, "Hello"},
		"a repaired call":    {[]tooltest.Turn{answering(`{'priority':'HIGH','summary':'Site is down'}`)}, "Hello"},
		"text":               {[]tooltest.Turn{tooltest.Say("```json\n" + urgentJSON + "\n```")}, "Hello"},
		"after a tool":       {[]tooltest.Turn{calls("echo seen"), good}, "seen"},
		"beside a tool":      {[]tooltest.Turn{good.AndCall("echo", "{}")}, "Hello"},
		"twice the same":     {[]tooltest.Turn{good.AndCall(runtime.AnswerTool, urgentJSON)}, "Hello"},
		"an invalid call":    {[]tooltest.Turn{answering(`{"priority":"now"}`), good}, "priority: must be one of"},
		"invalid text":       {[]tooltest.Turn{tooltest.Say(`{"priority":"now"}`), good}, "priority: must be one of"},
		"prose":              {[]tooltest.Turn{tooltest.Say("It is urgent."), good}, "by calling final_answer"},
		"null":               {[]tooltest.Turn{tooltest.Say("null"), good}, "by calling final_answer"},
		"silence":            {[]tooltest.Turn{calls("echo"), {}, good}, "by calling final_answer"},
		"beside a failure":   {[]tooltest.Turn{answering("{}").AndCall("gone", "{}"), good}, "answer again"},
		"different answers":  {[]tooltest.Turn{answering("{}").AndCall(runtime.AnswerTool, urgentJSON), good}, "give one"},
		"valid and mistaken": {[]tooltest.Turn{answering(`{"x":1}`).AndCall(runtime.AnswerTool, urgentJSON)}, "Hello"},
	} {
		t.Run(name, func(t *testing.T) {
			loop := scripted(withRefund(t).Toolset, c.turns...)
			triage, run, err := tracker.TriageAnswer.Run(t.Context(), loop, hello)
			require.NoError(t, err)
			assert.Equal(t, urgent, triage)
			assert.True(t, run.Done())
			requireSendable(t, run.Messages)

			again, err := tracker.TriageAnswer.Continue(t.Context(), loop, load(t, save(t, run)))
			require.NoError(t, err)
			assert.Equal(t, urgent, again)

			sent := requests(loop)
			require.Len(t, sent, len(c.turns))
			last := sent[len(sent)-1]
			assert.Equal(t, []string{"echo", "refund", runtime.AnswerTool}, namesOf(last.Tools))
			assert.Contains(t, fmt.Sprint(last.Messages[len(last.Messages)-1]), c.lastRead)
		})
	}
}

func TestNoAnswerIsAnErrorWithinTheLimits(t *testing.T) {
	for name, c := range map[string]struct {
		turn     func(step int) tooltest.Turn
		want     error
		requests int
	}{
		"the same prose": {func(int) tooltest.Turn { return tooltest.Say("No.") }, runtime.ErrRepeatLimit, 3},
		"new prose":      {func(i int) tooltest.Turn { return tooltest.Say(fmt.Sprint(i)) }, runtime.ErrStepLimit, 5},
		"invalid calls":  {func(int) tooltest.Turn { return answering(`{"x":1}`) }, runtime.ErrRepeatLimit, 3},
		"a refusal": {
			func(int) tooltest.Turn { return tooltest.Turn{Err: &runtime.TurnError{Err: runtime.ErrRefused}} },
			runtime.ErrRefused, 1,
		},
	} {
		steps := 0
		loop := runtime.Loop{MaxSteps: 5, Model: tooltest.Reply(func(runtime.Request) tooltest.Turn {
			steps++
			return c.turn(steps)
		})}
		_, run, err := tracker.TriageAnswer.Run(t.Context(), loop, hello)
		require.ErrorIs(t, err, c.want, name)
		assert.Equal(t, c.requests, steps, name)
		assert.False(t, run.Done(), name)
	}
}

func TestAnswerAcrossAPauseAndAgainLater(t *testing.T) {
	b := withAsk(t)
	early := answering(`{"summary":"Too early"}`).AndCall("refund", "{}").AndCall("ask", "{}")
	loop := scripted(b.Toolset, early, answering(urgentJSON), answering("{}"))
	_, run, err := tracker.TriageAnswer.Run(t.Context(), loop, hello)
	require.ErrorIs(t, err, runtime.ErrPaused)
	keys := pendingKeys(t, loop, run)
	require.Len(t, keys, 1)
	require.NoError(t, run.Approve(keys[0]))
	_, err = tracker.TriageAnswer.Continue(t.Context(), loop, run)
	require.ErrorIs(t, err, runtime.ErrPaused)
	run = load(t, save(t, run))
	supply(t, run, pendingKeys(t, loop, run)[0], "yes")

	triage, err := tracker.TriageAnswer.Continue(t.Context(), loop, run)
	require.NoError(t, err)
	assert.Equal(t, urgent, triage, "the answer that was given beside the question is not final")
	triage, err = tracker.TriageAnswer.Continue(t.Context(), loop, run, runtime.User("And now?"))
	require.NoError(t, err)
	assert.Equal(t, tracker.Triage{Priority: tracker.Low}, triage)
	assert.Equal(t, []string{"refund", "ask"}, b.ran())
}

func TestAnswerIsOfferedWhateverPrepareDoesAndPassesNoPolicy(t *testing.T) {
	loop := scripted(nil, answering(urgentJSON))
	loop.Prepare = func(_ context.Context, step *runtime.NextStep) error {
		step.Tools = withRefund(t).WithPolicy(always(runtime.Decline("")))
		return nil
	}
	triage, _, err := tracker.TriageAnswer.Run(t.Context(), loop, hello)
	require.NoError(t, err)
	assert.Equal(t, urgent, triage)
}

func TestOwnToolNamedLikeTheAnswer(t *testing.T) {
	loop := looping(newBench(t, named(runtime.AnswerTool)).Toolset, answering("{}"))
	run, err := loop.Run(t.Context(), hello)
	require.NoError(t, err)
	assert.Equal(t, "done", run.Text(), "in a plain run it is a tool like any other")

	_, _, err = tracker.TriageAnswer.Run(t.Context(), loop, hello)
	require.ErrorContains(t, err, `two tools are named "final_answer"`)
}

func TestStreamedAnswerCanBeShownAsItComes(t *testing.T) {
	run, loop := new(runtime.Run), scripted(nil, answering(urgentJSON))
	var sofar string
	var summaries []string
	for event, err := range tracker.TriageAnswer.Stream(t.Context(), loop, run, hello) {
		require.NoError(t, err)
		if event.Kind == runtime.ArgumentsDelta {
			sofar += event.Text
			summaries = append(summaries, tracker.TriageAnswer.Partial(sofar).Summary)
		}
	}
	assert.Equal(t, ",,,Si,Site is do,Site is down", strings.Join(summaries, ","))
	assert.JSONEq(t, urgentJSON, run.Text())
}

func TestAnswerFollowsAThinkBlock(t *testing.T) {
	const thoughts = "\n<think>Perhaps {\"priority\":\"low\"}?"
	triage, err := tracker.TriageAnswer.Decode(thoughts + "</think>\n```json\n" + urgentJSON + "\n```")
	require.NoError(t, err)
	assert.Equal(t, urgent, triage)
	assert.Equal(t, "Si", tracker.TriageAnswer.Partial(thoughts+`</think>{"summary":"Si`).Summary)
	for _, reply := range []string{thoughts, thoughts + "</think>"} {
		_, err := tracker.TriageAnswer.Decode(reply)
		require.ErrorAs(t, err, new(*runtime.ArgumentsError))
		assert.Zero(t, tracker.TriageAnswer.Partial(reply))
	}
}
