package peers

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitools"
	"github.com/toolgen/toolgen/testdata/peers/many"
)

// replies is a transport that answers from memory, in turn and round again.
type replies struct {
	contentType string
	bodies      []string
	next        int
}

func (r *replies) RoundTrip(request *http.Request) (*http.Response, error) {
	_, err := io.Copy(io.Discard, request.Body)
	body := r.bodies[r.next%len(r.bodies)]
	r.next++
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {r.contentType}},
		Body: io.NopCloser(strings.NewReader(body)), Request: request,
	}, err
}

func (r *replies) client() openai.Client {
	return openai.NewClient(
		option.WithBaseURL("https://127.0.0.1/v1"),
		option.WithAPIKey("unused"),
		option.WithHTTPClient(&http.Client{Transport: r}),
	)
}

// checked runs work once to check it, then times it.
func checked[T any](want T, work func(b *testing.B) T) func(*testing.B) {
	return func(b *testing.B) {
		require.Equal(b, want, work(b))
		b.ReportAllocs()
		for b.Loop() {
			work(b)
		}
	}
}

const envelope = `"id":"chatcmpl-0123456789abcdefghijklmnopqrs","created":1700000000,"model":"m-2026-01-01",` +
	`"service_tier":"default","system_fingerprint":"fp_0123456789"`

func BenchmarkStream(b *testing.B) {
	chunk := func(call, reason string) string {
		return `data: {` + envelope + `,"object":"chat.completion.chunk","choices":[{"index":0,` +
			`"delta":{"tool_calls":[{"index":0,` +
			call + `}]},"logprobs":null,"finish_reason":` + reason + `}],"usage":null}` + "\n\n"
	}
	client := (&replies{contentType: "text/event-stream", bodies: []string{
		chunk(`"id":"a","type":"function","function":{"name":"save","arguments":"{\"content\":\""}`, "null") +
			strings.Repeat(chunk(`"function":{"arguments":" word"}`, "null"), 2000) +
			chunk(`"function":{"arguments":"\"}"}`, `"tool_calls"`) + "data: [DONE]\n\n",
	}}).client()
	want, params := `{"content":"`+strings.Repeat(" word", 2000)+`"}`, openai.ChatCompletionNewParams{Model: "m"}

	model := openaitools.Chat(client, params)
	b.Run("input=2000-chunks/with=toolgen", checked(want, func(b *testing.B) string {
		turn, _, err := model.Respond(
			b.Context(),
			runtime.Request{Messages: []runtime.Message{runtime.User("Go.")}, Emit: func(runtime.Event) {}},
		)
		require.NoError(b, err)
		return turn.Calls[0].Arguments
	}))
	b.Run("input=2000-chunks/with=sdk", checked(want, func(b *testing.B) string {
		var turn openai.ChatCompletionAccumulator
		stream := client.Chat.Completions.NewStreaming(b.Context(), params)
		for stream.Next() {
			turn.AddChunk(stream.Current())
		}
		require.NoError(b, stream.Err())
		return turn.Choices[0].Message.ToolCalls[0].Function.Arguments
	}))
}

// conversation returns a client whose model calls a tool in all but its last step.
func conversation(steps int) openai.Client {
	transport := &replies{contentType: "application/json"}
	for step := 1; step <= steps; step++ {
		message := fmt.Sprintf(
			`"tool_calls":[{"id":"call_%d","type":"function","function":{"name":"echo007","arguments":"{\"text\":\"hello\"}"}}]`,
			step,
		)
		if step == steps {
			message = `"content":"Done."`
		}
		transport.bodies = append(
			transport.bodies,
			`{`+envelope+`,"choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant",`+message+`}}]}`,
		)
	}
	return transport.client()
}

func BenchmarkLoop(b *testing.B) {
	tools := many.NewTools().Filter(func(d runtime.Definition) bool { return d.Name <= many.ToolEcho050 })
	var typed []openai.ChatCompletionToolUnionParam
	for _, definition := range tools.Definitions() {
		function := openai.FunctionDefinitionParam{Name: definition.Name, Description: openai.String(definition.Description)}
		require.NoError(b, json.Unmarshal(definition.Parameters, &function.Parameters))
		typed = append(typed, openai.ChatCompletionFunctionTool(function))
	}
	for _, steps := range []int{20, 200} {
		client := conversation(steps)
		loop := runtime.Loop{
			Model:    openaitools.Chat(client, openai.ChatCompletionNewParams{Model: "m"}),
			Tools:    tools,
			MaxSteps: steps,
		}
		b.Run(fmt.Sprintf("input=%d-steps/with=toolgen", steps), checked(2*steps, func(b *testing.B) int {
			run, err := loop.Run(b.Context(), runtime.User("Go."))
			require.NoError(b, err)
			require.Equal(b, "hello", run.Messages[2].Results[0].Content)
			return len(run.Messages)
		}))
		b.Run(fmt.Sprintf("input=%d-steps/with=sdk", steps), checked(2*steps, func(b *testing.B) int {
			params := openai.ChatCompletionNewParams{
				Model:    "m",
				Tools:    typed,
				Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage("Go.")},
			}
			for {
				completion, err := client.Chat.Completions.New(b.Context(), params)
				require.NoError(b, err)
				message := completion.Choices[0].Message
				if params.Messages = append(params.Messages, message.ToParam()); len(message.ToolCalls) == 0 {
					return len(params.Messages)
				}
				for _, call := range message.ToolCalls {
					result := tools.Dispatch(
						b.Context(),
						runtime.Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments},
					)
					params.Messages = append(params.Messages, openai.ToolMessage(result.Content, call.ID))
				}
			}
		}))
	}
}
