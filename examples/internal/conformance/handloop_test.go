package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/examples/internal/scripted"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/anthropictools"
	"github.com/toolgen/toolgen/runtime/geminitools"
	"github.com/toolgen/toolgen/runtime/openaitools"
)

func chatLoop(t *testing.T, url string, tools *runtime.Toolset) error {
	definitions, err := openaitools.ChatTools(tools)
	require.NoError(t, err)
	client, params := openaiClient(url), openai.ChatCompletionNewParams{Model: "m", Tools: definitions}
	for {
		completion, err := client.Chat.Completions.New(t.Context(), params)
		require.NoError(t, err)
		messages, err := openaitools.ChatResults(t.Context(), tools, completion)
		if err != nil || len(messages) == 0 {
			return err
		}
		params.Messages = append(params.Messages, messages...)
	}
}

func responsesLoop(t *testing.T, url string, tools *runtime.Toolset) error {
	definitions, err := openaitools.ResponsesTools(tools)
	require.NoError(t, err)
	client, params := openaiClient(url), responses.ResponseNewParams{Model: "m", Tools: definitions}
	for {
		response, err := client.Responses.New(t.Context(), params)
		require.NoError(t, err)
		items, err := openaitools.ResponsesResults(t.Context(), tools, response)
		if err != nil || len(items) == 0 {
			return err
		}
		params.Input.OfInputItemList = append(params.Input.OfInputItemList, items...)
	}
}

func anthropicLoop(t *testing.T, url string, tools *runtime.Toolset) error {
	definitions, err := anthropictools.Tools(tools)
	require.NoError(t, err)
	client, params := anthropicClient(url), anthropic.MessageNewParams{Model: "m", MaxTokens: 100, Tools: definitions}
	for {
		message, err := client.Messages.New(t.Context(), params)
		require.NoError(t, err)
		messages, err := anthropictools.Results(t.Context(), tools, message)
		if err != nil || len(messages) == 0 {
			return err
		}
		params.Messages = append(params.Messages, messages...)
	}
}

func geminiLoop(t *testing.T, url string, tools *runtime.Toolset) error {
	config, err := geminitools.Config(nil, tools)
	require.NoError(t, err)
	client, history := geminiClient(t, url), genai.Text("Go.")
	for {
		response, err := client.Models.GenerateContent(t.Context(), "m", history, config)
		require.NoError(t, err)
		contents, err := geminitools.Results(t.Context(), tools, response)
		if err != nil || len(contents) == 0 {
			return err
		}
		history = append(history, contents...)
	}
}

// byHand runs a scenario on a hand-written loop for each API.
func byHand(t *testing.T, scenario func(t *testing.T, s *scene, play func(...scripted.Turn) error)) {
	for _, api := range apis {
		t.Run(api.name, func(t *testing.T) {
			s := newScene(t, api, false)
			scenario(t, s, func(turns ...scripted.Turn) error {
				s.script(turns...)
				return s.handLoop(t, s.url, s.loop.Tools)
			})
		})
	}
}

func TestHandLoopAnswersEachCall(t *testing.T) {
	byHand(t, func(t *testing.T, s *scene, play func(...scripted.Turn) error) {
		first := thoughtful(
			call("a", "echo", `{"zebra":"Иркутск"}`),
			call("b", "fail", `{"apple":1}`),
			call("c", "draw", `{"apple":2}`),
			call("d", "refund", `{"apple":3}`),
		)
		require.NoError(t, play(first))
		sent := s.last()
		assert.Equal(t, first.Calls, sent.Calls)
		assert.Equal(
			t,
			[]scripted.Result{
				{ID: "a", Text: first.Calls[0].Arguments},
				{ID: "b", Text: "Error: out of stock", IsError: s.flagsErrors},
			},
			sent.Results[:2],
		)
		assert.Contains(t, sent.Results[3].Text, "needs approval")
		const picture, document = "cGljdHVyZQ==", "ZG9jdW1lbnQ="
		for _, text := range []string{signature, first.Reasoning, first.Text, picture, document, properties, bound} {
			assert.Contains(t, sent.Body.Raw, text)
		}
	})
}

func TestHandLoopNeverRoundsAnInteger(t *testing.T) {
	byHand(t, func(t *testing.T, s *scene, play func(...scripted.Turn) error) {
		const largestSafe, huge = `{"apple":9007199254740991}`, `{"apple":-9007199254740993}`
		require.NoError(t, play(calling(call("a", "echo", largestSafe), call("b", "echo", huge))))
		if s.name == "gemini" {
			assert.Equal(t, []string{largestSafe}, s.ran)
			assert.Contains(t, s.last().Results[1].Text, "may have been rounded")
			return
		}
		assert.Equal(t, []string{largestSafe, huge}, s.ran)
		assert.Equal(t, huge, s.last().Calls[1].Arguments)
	})
}

func TestHandLoopKeysDiffer(t *testing.T) {
	byHand(t, func(t *testing.T, s *scene, play func(...scripted.Turn) error) {
		same := call("call_0", "echo", `{}`)
		require.NoError(t, play(calling(same, same), calling(same)))
		require.Len(t, s.keys, 3)
		assert.Len(t, map[string]bool{s.keys[0]: true, s.keys[1]: true, s.keys[2]: true}, 3)
	})
}

func TestHandLoopRunsNothingOfAnImproperTurn(t *testing.T) {
	byHand(t, func(t *testing.T, s *scene, play func(...scripted.Turn) error) {
		calls := []scripted.Call{call("a", "echo", `{}`)}
		require.ErrorIs(t, play(scripted.Turn{Calls: calls, End: scripted.CutOff}), runtime.ErrCutOff)
		require.ErrorIs(t, play(scripted.Turn{Calls: calls, End: scripted.Refused}), runtime.ErrRefused)
		require.ErrorIs(t, play(scripted.Turn{}), runtime.ErrEmptyTurn)
		assert.Empty(t, s.ran)
	})
}

func TestHandLoopStopsAtAnAbort(t *testing.T) {
	byHand(t, func(t *testing.T, s *scene, play func(...scripted.Turn) error) {
		require.ErrorIs(t, play(calling(call("a", "abort", `{}`), call("b", "echo", `{"apple":1}`))), runtime.ErrAborted)
		assert.Equal(t, []string{`{}`}, s.ran)
	})
}

// Each SDK's own way of collecting a stream can feed a hand-written loop, and a
// stream that stopped must not pass for a whole turn.
func TestHandLoopOnAStream(t *testing.T) {
	collectors := map[string]func(*scene) (int, error){
		"chat": func(s *scene) (int, error) {
			var turn openai.ChatCompletionAccumulator
			client := openaiClient(s.url)
			for stream := client.Chat.Completions.NewStreaming(t.Context(), openai.ChatCompletionNewParams{}); stream.Next(); {
				turn.AddChunk(stream.Current())
			}
			messages, err := openaitools.ChatResults(t.Context(), s.loop.Tools, &turn.ChatCompletion)
			return len(messages), err
		},
		"chat chunks": func(s *scene) (int, error) {
			var chunks []openai.ChatCompletionChunk
			client := openaiClient(s.url)
			for stream := client.Chat.Completions.NewStreaming(t.Context(), openai.ChatCompletionNewParams{}); stream.Next(); {
				chunks = append(chunks, stream.Current())
			}
			messages, err := openaitools.ChatStreamResults(t.Context(), s.loop.Tools, chunks...)
			return len(messages), err
		},
		"anthropic events": func(s *scene) (int, error) {
			messages, err := anthropictools.StreamResults(t.Context(), s.loop.Tools, anthropicEvents(s)...)
			return len(messages), err
		},
		"anthropic": func(s *scene) (int, error) {
			var turn anthropic.Message
			for _, event := range anthropicEvents(s) {
				require.NoError(t, turn.Accumulate(event))
			}
			require.NoError(t, turn.Accumulate(anthropic.MessageStreamEventUnion{Type: "message_stop"}))
			messages, err := anthropictools.Results(t.Context(), s.loop.Tools, &turn)
			return len(messages), err
		},
		"gemini": func(s *scene) (int, error) {
			var chunks []*genai.GenerateContentResponse
			models := geminiClient(t, s.url).Models
			for chunk, err := range models.GenerateContentStream(t.Context(), "m", genai.Text("Go."), nil) {
				require.NoError(t, err)
				chunks = append(chunks, chunk)
			}
			contents, err := geminitools.Results(t.Context(), s.loop.Tools, chunks...)
			return len(contents), err
		},
	}
	// A stream of Responses needs no collector, since it ends with the whole response.
	for name, collect := range collectors {
		api := apis[slices.IndexFunc(apis, func(api api) bool { return strings.HasPrefix(name, api.name) })]
		s, calls := newScene(t, api, true), []scripted.Call{call("a", "echo", `{"zebra":"a long enough text"}`)}
		s.script(scripted.Turn{Calls: calls, End: scripted.Dropped}, thoughtful(calls...))
		_, err := collect(s)
		require.ErrorIs(t, err, runtime.ErrBrokenTurn, name)
		count, err := collect(s)
		require.NoError(t, err, api.name)
		assert.Equal(t, 2, count, api.name)
		assert.Equal(t, []string{calls[0].Arguments}, s.ran, api.name)
	}
}

func anthropicEvents(s *scene) (events []anthropic.MessageStreamEventUnion) {
	client := anthropicClient(s.url)
	for stream := client.Messages.NewStreaming(s.t.Context(), anthropic.MessageNewParams{}); stream.Next(); {
		events = append(events, stream.Current())
	}
	return events
}

func TestHandLoopOnAnthropicsEventsRefusesBrokenArguments(t *testing.T) {
	s := newScene(t, apis[2], true)
	s.script(calling(call("a", "echo", `{"apple":1}`)))
	events := slices.DeleteFunc(anthropicEvents(s), func(event anthropic.MessageStreamEventUnion) bool {
		return strings.HasSuffix(event.Delta.PartialJSON, "}")
	})
	messages, err := anthropictools.StreamResults(t.Context(), s.loop.Tools, events...)
	require.NoError(t, err)
	assert.Empty(t, s.ran)
	assert.True(t, messages[1].OfUser.Content[0].OfToolResult.IsError.Value)
}

func TestHandLoopsShareNoKeyWhereAServiceReusesItsIDs(t *testing.T) {
	for _, api := range apis {
		var keys []string
		for range 2 { // Each scene's service starts its ids over.
			s := newScene(t, api, false)
			s.script(calling(call("call_0", "echo", `{}`)))
			require.NoError(t, s.handLoop(t, s.url, s.loop.Tools))
			keys = append(keys, s.keys...)
		}
		assert.NotEqual(t, keys[0], keys[1], api.name)
	}
}
