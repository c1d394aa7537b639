package recipes

import (
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/internal/scripted"
	"github.com/toolgen/toolgen/examples/weather/forecast"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitools"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func clientOf(t *testing.T, script func(scripted.Request) scripted.Turn) openai.Client {
	server := scripted.Serve(script)
	t.Cleanup(server.Close)
	return openai.NewClient(option.WithBaseURL(server.URL), option.WithAPIKey("test"), option.WithMaxRetries(0))
}

func TestTheSecondProviderFinishesWhatTheFirstBegan(t *testing.T) {
	for _, end := range []scripted.End{scripted.Unavailable, scripted.Dropped} {
		failing := clientOf(t, func(request scripted.Request) scripted.Turn {
			if len(request.Results) > 0 {
				return scripted.Turn{Text: "It is going to", End: end}
			}
			call := scripted.Call{ID: "a", Name: forecast.ToolGetWeather, Arguments: `{"city":"Prague"}`}
			return scripted.Turn{Calls: []scripted.Call{call}}
		})
		working := clientOf(t, func(request scripted.Request) scripted.Turn {
			assert.Len(t, request.Results, 1)
			return scripted.Turn{Text: "It rains."}
		})
		first := &Metered{Model: openaitools.Responses(failing, responses.ResponseNewParams{Model: "first"})}
		second := &Metered{Model: openaitools.Chat(working, openai.ChatCompletionNewParams{Model: "second"})}
		loop := runtime.Loop{Model: Fallback{first, second}, Tools: forecast.NewTools()}

		var run runtime.Run
		var shown string
		for event, err := range loop.Stream(t.Context(), &run, runtime.User("Will it rain?")) {
			require.NoError(t, err)
			switch event.Kind {
			case runtime.TextDelta:
				shown += event.Text
			case runtime.TurnRestarted:
				shown = ""
			}
		}
		assert.Equal(t, "It rains.", shown)
		assert.EqualValues(t, scripted.InputTokens, first.Input.Load())
		assert.EqualValues(t, scripted.OutputTokens, second.Output.Load())
	}
}

func TestTheTokensOfAFailedTurnCount(t *testing.T) {
	busy := tooltest.Turn{Err: &runtime.ServiceError{Status: 529, Temporary: true}, Usage: runtime.Usage{Input: 10}}
	first := &Metered{Model: tooltest.Script(busy)}
	second := &Metered{Model: tooltest.Script(tooltest.Turn{Text: "Hello.", Usage: runtime.Usage{Input: 5}})}
	run, err := runtime.Loop{Model: Fallback{first, second}}.Run(t.Context(), runtime.User("Hello."))
	require.NoError(t, err)
	assert.Equal(t, []int64{10, 5, 15}, []int64{first.Input.Load(), second.Input.Load(), run.Usage().Input})
}

func TestALastingErrorDoesNotFallBack(t *testing.T) {
	for _, failure := range []error{&runtime.ServiceError{Status: 401}, &runtime.TurnError{Err: runtime.ErrRefused}} {
		second := tooltest.Script(tooltest.Say("Hello."))
		loop := runtime.Loop{Model: Fallback{tooltest.Script(tooltest.Turn{Err: failure}), second}}
		_, err := loop.Run(t.Context(), runtime.User("Hello."))
		require.ErrorIs(t, err, failure)
		assert.Empty(t, second.Requests())
	}
}
