package anthropictools_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/anthropictools"
	"github.com/toolgen/toolgen/runtime/internal/adaptertest"
)

func clientOn(transport *adaptertest.Transport, options ...option.RequestOption) anthropic.Client {
	return anthropic.NewClient(append(options, option.WithBaseURL("http://127.0.0.1"), option.WithAPIKey("test"), option.WithMaxRetries(0), option.WithHTTPClient(transport.Client()))...)
}

func modelOn(transport *adaptertest.Transport) runtime.Model {
	return anthropictools.Messages(clientOn(transport), anthropic.MessageNewParams{Model: "m", MaxTokens: 100})
}

func start(index int, block string) string {
	return fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":{%s}}`, index, block)
}

func delta(index int, kind, members string) string {
	return fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":{"type":"%s_delta",%s}}`, index, kind, members)
}

func stop(reason string) string {
	return `{"type":"message_delta","delta":{"stop_reason":"` + reason + `"}}`
}

const callBlock = `"type":"tool_use","id":"a","name":"f","input":{}`

var everyBlock = adaptertest.Stream(
	`{"type":"message_start","message":{"id":"m","content":[],"usage":{"input_tokens":1,"cache_creation_input_tokens":2,"cache_read_input_tokens":4,"output_tokens":1}}}`,
	start(0, `"type":"thinking","thinking":"","signature":""`), delta(0, "signature", `"signature":"sig"`),
	start(1, `"type":"redacted_thinking","data":"hidden"`), `{"type":"ping"}`, `{"type":"new_event"}`,
	start(2, `"type":"server_tool_use","id":"s","name":"web_search","input":{}`), delta(2, "input_json", `"partial_json":"{\"q\":1}"`),
	start(3, `"type":"text","text":""`),
	start(4, `"type":"text","text":""`), delta(4, "citations", `"citation":{"url":"u"}`), delta(4, "text", `"text":"\ud83d"`), delta(4, "text", `"text":"\ude42"`),
	start(5, callBlock), delta(5, "input_json", `"partial_json":""`),
	start(6, `"type":"tool_use","id":"b","name":"f","input":{},"caller":{"type":"direct"}`), delta(6, "input_json", `"partial_json":"{\"cut\":"`),
	`{"type":"message_delta","delta":{"stop_reason":"tool_use","container":{"id":"box"}},"usage":{"input_tokens":null,"output_tokens":9}}`,
	`{"type":"message_stop"}`,
)

func TestBlocksGoBackInOrder(t *testing.T) {
	transport := adaptertest.Replying(everyBlock)
	turn, usage, err := adaptertest.Ask(modelOn(transport), true)
	require.NoError(t, err)
	assert.Equal(t, []string{"a f {}", `b f {"cut":`}, adaptertest.Calls(turn))
	assert.Equal(t, runtime.Usage{Input: 7, Cached: 4, Output: 9}, usage)
	assert.Equal(t, "127.0.0.1/v1/messages m", turn.Echo.Provider)

	_, _, err = adaptertest.Ask(modelOn(transport), true, adaptertest.Answered(turn)...)
	require.NoError(t, err)
	assert.JSONEq(t, `[{"type":"thinking","thinking":"","signature":"sig"},{"type":"redacted_thinking","data":"hidden"},
		{"type":"server_tool_use","id":"s","name":"web_search","input":{"q":1}},{"type":"text","text":"🙂","citations":[{"url":"u"}]},
		{`+callBlock+`},{"type":"tool_use","id":"b","name":"f","input":{},"caller":{"type":"direct"}}]`, transport.Last().Get("messages.1.content").Raw)
	assert.Equal(t, "box", transport.Last().Get("container").Str)
}

func TestAPausedTurnGoesOn(t *testing.T) {
	const paused = `{"stop_reason":"pause_turn","content":[{"type":"server_tool_use","id":"s","name":"web_search","input":{}}]}`
	transport := adaptertest.Replying(paused, `{"stop_reason":"end_turn","content":[{"type":"text","text":"Found."}]}`)
	run, err := runtime.Loop{Model: modelOn(transport)}.Run(t.Context(), runtime.User("Go."))
	require.NoError(t, err)
	assert.Equal(t, "Found.", run.Text())
	assert.Equal(t, "server_tool_use", transport.Last().Get("messages.1.content.0.type").Str)

	var message anthropic.Message
	require.NoError(t, json.Unmarshal([]byte(paused), &message))
	messages, err := anthropictools.Results(t.Context(), nil, &message)
	require.NoError(t, err)
	require.Len(t, messages, 1)
	assert.NotNil(t, messages[0].OfAssistant)
}

func TestImproperTurns(t *testing.T) {
	for last, want := range map[string]string{
		stop("model_context_window_exceeded"): "cut off (model_context_window_exceeded)",
		`{"type":"message_delta","delta":{"stop_reason":"refusal","stop_details":{"explanation":"Not that."}}}`:                           "refused or filtered (refusal: Not that.)",
		`{"type":"error","error":{"type":"rate_limit_error","message":"Spent.","details":{"error_code":"enforced_spend_limit_reached"}}}`: "enforced_spend_limit_reached: Spent.",
		delta(0, "input_json", `"partial_json":"{"`) + "\n\ndata: " + start(0, callBlock):                                                 "a call started twice",
		delta(7, "input_json", `"partial_json":"{}"`):                                                                                     "a block that had not started",
		`{"type":"message_start","message":{"id":"other"}}`:                                                                               "a second message started",
	} {
		_, _, err := adaptertest.Ask(modelOn(adaptertest.Replying(adaptertest.Stream(start(0, callBlock), last, stop("tool_use")))), true)
		require.ErrorContains(t, err, want)
	}
}

func TestLateInstructionsLeaveTheSystemPromptAlone(t *testing.T) {
	transport := adaptertest.Replying(`{"content":[]}`)
	_, _, err := adaptertest.Ask(modelOn(transport), false, runtime.System("Early."), runtime.Message{Role: runtime.RoleAssistant, Text: "Hi."}, runtime.System("Late."))
	require.NoError(t, err)
	assert.JSONEq(t, `[{"type":"text","text":"Early."}]`, transport.Last().Get("system").Raw)
	assert.JSONEq(t, `{"role":"user","content":[{"type":"text","text":"Late."}]}`, transport.Last().Get("messages.2").Raw)
}

func TestTheClientAndTheParametersApply(t *testing.T) {
	for _, stream := range []bool{false, true} {
		transport := adaptertest.Replying(`{"content":[]}`)
		client := clientOn(transport, option.WithJSONSet("metadata.user_id", "u"))
		_, _, err := adaptertest.Ask(anthropictools.Messages(client, anthropic.MessageNewParams{MaxTokens: 100, WorkspaceID: anthropic.String("w")}), stream)
		require.NoError(t, err)
		require.Len(t, transport.Requests, 1)
		assert.Equal(t, "w", transport.Requests[0].Header.Get("Anthropic-Workspace-Id"))
		assert.Equal(t, "u", transport.Last().Get("metadata.user_id").Str)
		assert.Equal(t, stream, transport.Last().Get("stream").Bool())
	}
	for maxTokens, want := range map[int64]string{0: "MaxTokens must be set", 100000: "streaming"} {
		_, _, err := adaptertest.Ask(anthropictools.Messages(clientOn(adaptertest.Replying("")), anthropic.MessageNewParams{MaxTokens: maxTokens}), false)
		require.ErrorContains(t, err, want)
	}
}

func TestARepeatedStartIsOneCall(t *testing.T) {
	reply := adaptertest.Stream(start(0, callBlock), start(0, callBlock), delta(0, "input_json", `"partial_json":"{\"n\":1}"`), stop("tool_use"))
	turn, _, err := adaptertest.Ask(modelOn(adaptertest.Replying(reply)), true)
	require.NoError(t, err)
	assert.Equal(t, []string{`a f {"n":1}`}, adaptertest.Calls(turn))
}

func TestASystemPromptSetAsTextIsKept(t *testing.T) {
	params, transport := anthropic.MessageNewParams{MaxTokens: 100}, adaptertest.Replying(`{"content":[]}`)
	params.SetExtraFields(map[string]any{"system": "First."})
	_, _, err := adaptertest.Ask(anthropictools.Messages(clientOn(transport), params), false, runtime.System("Second."))
	require.NoError(t, err)
	assert.JSONEq(t, `["First.","Second."]`, transport.Last().Get("system.#.text").Raw)
}

func TestAReplyThatBreaksOffIsRetried(t *testing.T) {
	const reply = `{"stop_reason":"end_turn","content":[{"type":"text","text":"Hi"}]}`
	var attempts atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(reply)))
		_, _ = io.WriteString(w, reply[:len(reply)*int(attempts.Add(1))/2])
	}))
	defer server.Close()
	client := anthropic.NewClient(option.WithBaseURL(server.URL), option.WithAPIKey("test"), option.WithMaxRetries(1))
	turn, _, err := adaptertest.Ask(anthropictools.Messages(client, anthropic.MessageNewParams{MaxTokens: 100}), false)
	require.NoError(t, err)
	assert.Equal(t, "Hi", turn.Text)
}

func TestTheSDKsSpanHasThePlainTurnsUsage(t *testing.T) {
	spans := tracetest.NewSpanRecorder()
	otel.SetTracerProvider(sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans)))
	defer otel.SetTracerProvider(noop.NewTracerProvider())
	_, _, err := adaptertest.Ask(modelOn(adaptertest.Replying(`{"content":[],"usage":{"output_tokens":9}}`)), false)
	require.NoError(t, err)
	require.Len(t, spans.Ended(), 1)
	assert.Contains(t, spans.Ended()[0].Attributes(), attribute.Int("gen_ai.usage.output_tokens", 9))
}

// FuzzReplies checks that whatever the reader accepts can be sent back.
func FuzzReplies(f *testing.F) {
	f.Add(everyBlock)
	f.Add(`{"content":[{"type":"text","text":"Hi"},{` + callBlock + `}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		transport := adaptertest.Replying(reply)
		if turn, _, err := adaptertest.Ask(modelOn(transport), true); err == nil {
			_, _, err = adaptertest.Ask(modelOn(transport), true, adaptertest.Answered(turn)...)
			require.NoError(t, err)
			sent := transport.Last().Raw
			require.True(t, json.Valid([]byte(sent)) && utf8.ValidString(sent), sent)
		}
	})
}
