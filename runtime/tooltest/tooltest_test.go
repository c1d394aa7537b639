package tooltest_test

import (
	"context"
	"errors"
	"io"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// after returns a request whose history has n turns of the model.
func after(n int) runtime.Request {
	messages := []runtime.Message{runtime.User("Hello")}
	for range n {
		messages = append(messages, runtime.Message{Role: runtime.RoleAssistant, Text: "Yes?"}, runtime.User("Go on"))
	}
	return runtime.Request{Messages: messages}
}

func TestScriptFindsItsPlaceFromTheHistory(t *testing.T) {
	model := tooltest.Script(tooltest.Say("one"), tooltest.Turn{Err: io.EOF}, tooltest.Say("two"), tooltest.Say("three"))
	for _, step := range []struct {
		taken     int
		text, err string
	}{
		{taken: 2, text: "three"}, // As in a process that resumes a run.
		{taken: 0, text: "one"},
		{taken: 0, text: "one"},
		{taken: 1, err: "EOF"},
		{taken: 1, text: "two"},
		{taken: 3, err: "tooltest: turn 4 was asked for, but the script has 3; " +
			"a script starts at the history's first turn, also for a resumed run"},
	} {
		message, _, err := model.Respond(t.Context(), after(step.taken))
		if step.err != "" {
			require.EqualError(t, err, step.err)
		}
		assert.Equal(t, step.text, message.Text)
	}
	require.Len(t, model.Requests(), 6)
	assert.Equal(t, after(2), model.Requests()[0])
}

func TestLastErrorRepeatsAndKeepsItsUsage(t *testing.T) {
	model := tooltest.Script(tooltest.Turn{Err: io.EOF, Usage: runtime.Usage{Input: 7}})
	for range 2 {
		_, usage, err := model.Respond(t.Context(), after(0))
		require.ErrorIs(t, err, io.EOF)
		assert.EqualValues(t, 7, usage.Input)
	}
}

func TestCallsGetIDs(t *testing.T) {
	turn := tooltest.Call("a", "{}").AndCall("b", "{")
	turn.Calls[0].ID = "mine"
	message, _, err := tooltest.Script(turn).Respond(t.Context(), after(0))
	require.NoError(t, err)
	assert.Equal(
		t,
		[]runtime.Call{{ID: "mine", Name: "a", Arguments: "{}"}, {ID: "call_1_2", Name: "b", Arguments: "{"}},
		message.Calls,
	)
	assert.Empty(t, turn.Calls[1].ID, "the script is left alone")
}

func TestDeltasJoinUpToTheTurn(t *testing.T) {
	turn := tooltest.Turn{
		Text:      "Let me  look. ",
		Reasoning: "It may rain",
		Err:       io.ErrUnexpectedEOF,
	}.AndCall(
		"a",
		`{"city":"Иркутск"}`,
	)
	joined, count := map[runtime.EventKind]string{}, 0
	request := after(0)
	request.Emit = func(event runtime.Event) {
		assert.True(t, utf8.ValidString(event.Text))
		joined[event.Kind] += event.Text
		count++
	}
	_, _, err := tooltest.Script(turn).Respond(t.Context(), request)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.Equal(t, map[runtime.EventKind]string{
		runtime.TextDelta: turn.Text, runtime.ReasoningDelta: turn.Reasoning, runtime.ArgumentsDelta: turn.Calls[0].Arguments,
	}, joined)
	assert.Equal(t, 10, count)
}

func TestCancellationStopsAStream(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	request, count := after(0), 0
	request.Emit = func(runtime.Event) { count++; cancel() }
	_, _, err := tooltest.Script(tooltest.Say("a b c")).Respond(ctx, request)
	assert.True(t, errors.Is(err, context.Canceled))
	assert.Equal(t, 1, count)
}
