package tooltest_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/shop"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func TestReplayPlaysEveryTurnUpToThePause(t *testing.T) {
	slip := tooltest.Call("order_status", `{"order":"12"}`)
	slip.Usage = runtime.Usage{Input: 7, Output: 2}
	converse := func(model runtime.Model) *runtime.Run {
		loop := runtime.Loop{Model: model, Tools: shop.NewTools()}
		run, err := loop.Run(t.Context(), runtime.User("Where is it?"))
		require.NoError(t, err)
		require.ErrorIs(t, loop.Continue(t.Context(), run, runtime.User("Refund it.")), runtime.ErrPaused)
		return run
	}
	recorded := converse(tooltest.Script(slip, tooltest.Turn{Text: "It has ", Unfinished: true},
		tooltest.Say("arrived."), tooltest.Call("refund", `{"order":12,"cents":5}`)))
	replayed := converse(tooltest.Replay(recorded))

	assert.Equal(t, recorded.Steps, replayed.Steps)
	assert.Equal(t, recorded.Messages[2:], replayed.Messages[2:])
	then, now := recorded.Messages[1].Calls[0], replayed.Messages[1].Calls[0]
	assert.Equal(t, then.Arguments, now.Arguments)
	assert.NotEqual(t, then.Key, now.Key)
	open, _ := replayed.OpenTurn()
	assert.Equal(t, "refund", open.Calls[0].Name)
}

func TestReplayKeepsItsPlaceInAShortenedHistory(t *testing.T) {
	status := tooltest.Call("order_status", `{"order":12}`)
	loop := runtime.Loop{
		Model: tooltest.Script(status, tooltest.Call("order_status", `{"order":13}`), status, tooltest.Say("Both.")),
		Tools: shop.NewTools(),
	}
	recorded, err := loop.Run(t.Context(), runtime.User("Where are they?"))
	require.NoError(t, err)

	loop.Model = tooltest.Replay(recorded)
	loop.Prepare = func(_ context.Context, step *runtime.NextStep) error {
		step.Messages = slices.Delete(step.Messages, 1, max(len(step.Messages)-2, 1))
		return nil
	}
	replayed, err := loop.Run(t.Context(), recorded.Messages[0])
	require.NoError(t, err)
	assert.Len(t, replayed.Messages, len(recorded.Messages))
	assert.Equal(t, "Both.", replayed.Text())
}

func TestReplayKeepsImagesAndGuessesNoUsage(t *testing.T) {
	drawing := runtime.Message{Role: runtime.RoleAssistant, Media: []runtime.Media{{MIMEType: "image/png"}}}
	recorded := &runtime.Run{
		Messages: []runtime.Message{runtime.User("Draw it."), drawing},
		Steps:    []runtime.Usage{{Input: 1}, {Input: 2}}, // One request failed.
	}
	run, err := runtime.Loop{Model: tooltest.Replay(recorded)}.Run(t.Context(), recorded.Messages[0])
	require.NoError(t, err)
	assert.Equal(t, recorded.Messages, run.Messages)
	assert.Zero(t, run.Usage())
}
