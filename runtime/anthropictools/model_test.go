package anthropictools_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/anthropictools"
	"github.com/toolgen/toolgen/runtime/provider/providertest"
)

func clientOn(transport *providertest.Replay, options ...option.RequestOption) anthropic.Client {
	return anthropic.NewClient(
		append(
			options,
			option.WithBaseURL("http://127.0.0.1"),
			option.WithAPIKey("test"),
			option.WithMaxRetries(0),
			option.WithHTTPClient(transport.Client()),
		)...)
}

func modelOn(transport *providertest.Replay) runtime.Model {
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

var everyBlock = providertest.Stream(
	`{"type":"message_start","message":{"id":"m","content":[],"usage":{"input_tokens":1,`+
		`"cache_creation_input_tokens":2,"cache_read_input_tokens":4,"output_tokens":1}}}`,
	start(0, `"type":"thinking","thinking":"","signature":""`),
	delta(0, "signature", `"signature":"sig"`),
	start(1, `"type":"redacted_thinking","data":"hidden"`),
	`{"type":"ping"}`,
	`{"type":"new_event"}`,
	start(
		2,
		`"type":"server_tool_use","id":"s","name":"web_search","input":{}`,
	),
	delta(2, "input_json", `"partial_json":"{\"q\":1}"`),
	start(3, `"type":"text","text":""`),
	start(
		4,
		`"type":"text","text":""`,
	),
	delta(4, "citations", `"citation":{"url":"u"}`),
	delta(4, "text", `"text":"\ud83d"`),
	delta(4, "text", `"text":"\ude42"`),
	start(5, callBlock),
	delta(5, "input_json", `"partial_json":""`),
	start(
		6,
		`"type":"tool_use","id":"b","name":"f","input":{},"caller":{"type":"direct"}`,
	),
	delta(6, "input_json", `"partial_json":"{\"cut\":"`),
	`{"type":"message_delta","delta":{"stop_reason":"tool_use","container":{"id":"box"}},`+
		`"usage":{"input_tokens":null,"output_tokens":9}}`,
	`{"type":"message_stop"}`,
)

func TestBlocksGoBackInOrder(t *testing.T) {
	transport := providertest.Replying(everyBlock)
	turn, usage, err := providertest.Ask(modelOn(transport), true)
	require.NoError(t, err)
	assert.Equal(t, []string{"a f {}", `b f {"cut":`}, callsOf(turn))
	assert.Equal(t, runtime.Usage{Input: 7, Cached: 4, CacheWrite: 2, Output: 9}, usage)
	assert.Equal(t, "127.0.0.1/v1/messages m", turn.Echo.Provider)

	_, _, err = providertest.Ask(modelOn(transport), true, providertest.Answered(turn)...)
	require.NoError(t, err)
	assert.JSONEq(t, `[{"type":"thinking","thinking":"","signature":"sig"},
		{"type":"redacted_thinking","data":"hidden"},
		{"type":"server_tool_use","id":"s","name":"web_search","input":{"q":1}},
		{"type":"text","text":"🙂","citations":[{"url":"u"}]},
		{`+callBlock+`},{"type":"tool_use","id":"b","name":"f","input":{},"caller":{"type":"direct"}}]`,
		gjson.Get(transport.Last(), "messages.1.content").Raw)
	assert.Equal(t, "box", gjson.Get(transport.Last(), "container").Str)
}

func TestAPausedTurnGoesOn(t *testing.T) {
	const paused = `{"stop_reason":"pause_turn",
		"content":[{"type":"server_tool_use","id":"s","name":"web_search","input":{}}]}`
	transport := providertest.Replying(paused, `{"stop_reason":"end_turn","content":[{"type":"text","text":"Found."}]}`)
	run, err := runtime.Loop{Model: modelOn(transport)}.Run(t.Context(), runtime.User("Go."))
	require.NoError(t, err)
	assert.Equal(t, "Found.", run.Text())
	assert.Equal(t, "server_tool_use", gjson.Get(transport.Last(), "messages.1.content.0.type").Str)

	var message anthropic.Message
	require.NoError(t, json.Unmarshal([]byte(paused), &message))
	messages, err := anthropictools.Results(t.Context(), nil, &message)
	require.NoError(t, err)
	require.Len(t, messages, 1)
	assert.NotNil(t, messages[0].OfAssistant)
}

func TestImproperTurns(t *testing.T) {
	for want, events := range map[string][]string{
		"cut off (model_context_window_exceeded)": {stop("model_context_window_exceeded")},
		"refused or filtered (refusal: Not that.)": {
			`{"type":"message_delta","delta":{"stop_reason":"refusal","stop_details":{"explanation":"Not that."}}}`,
		},
		"enforced_spend_limit_reached: Spent.": {
			`{"type":"error","error":{"message":"Spent.","details":{"error_code":"enforced_spend_limit_reached"}}}`,
		},
		"a call started twice":         {delta(0, "input_json", `"partial_json":"{"`), start(0, callBlock)},
		"a block that had not started": {delta(7, "input_json", `"partial_json":"{}"`)},
		"the stream stopped":           {`{"type":"message_stop"}`},
	} {
		reply := providertest.Stream(start(0, callBlock)) + providertest.Stream(append(events, stop("tool_use"))...)
		_, _, err := providertest.Ask(modelOn(providertest.Replying(reply)), true)
		require.ErrorContains(t, err, want)
	}
}

func TestACallNeedsItsArgumentsOrAStopReason(t *testing.T) {
	const blockStop = `{"type":"content_block_stop","index":0}`
	ask := func(events ...string) error {
		stream := providertest.Stream(start(0, callBlock)) + providertest.Stream(append(events, `{"type":"message_stop"}`)...)
		_, _, err := providertest.Ask(modelOn(providertest.Replying(stream)), true)
		return err
	}
	require.ErrorIs(t, ask(blockStop), runtime.ErrBrokenTurn)
	require.NoError(t, ask(blockStop, stop("tool_use")))
	require.NoError(t, ask(delta(0, "input_json", `"partial_json":"{}"`), blockStop))
}

func TestALargeMaxTokensIsStreamed(t *testing.T) {
	transport := providertest.Replying(everyBlock)
	model := anthropictools.Messages(clientOn(transport), anthropic.MessageNewParams{MaxTokens: 64000})
	turn, _, err := providertest.Ask(model, false)
	require.NoError(t, err)
	assert.Equal(t, "🙂", turn.Text)
	assert.JSONEq(t, "[64000,true]", gjson.Get(transport.Last(), "[max_tokens,stream]").Raw)
}

func TestUsageCountsEveryIteration(t *testing.T) {
	const reply = `{"content":[],"usage":{"input_tokens":20,"output_tokens":1,"iterations":[
		{"type":"compaction","input_tokens":300,"cache_creation_input_tokens":4000,"output_tokens":50},
		{"type":"message","input_tokens":20,"output_tokens":1}]}}`
	_, usage, err := providertest.Ask(modelOn(providertest.Replying(reply)), false)
	require.NoError(t, err)
	assert.Equal(t, runtime.Usage{Input: 4320, CacheWrite: 4000, Output: 51}, usage)
}

func TestCacheControlMarksTheLastBlock(t *testing.T) {
	transport := providertest.Replying(everyBlock)
	params := anthropic.MessageNewParams{MaxTokens: 100, CacheControl: anthropic.CacheControlEphemeralParam{TTL: "1h"}}
	model := anthropictools.Messages(clientOn(transport), params)
	turn, _, err := providertest.Ask(model, true)
	require.NoError(t, err)
	_, _, err = providertest.Ask(model, true, providertest.Answered(turn)...)
	require.NoError(t, err)
	for i, path := range []string{"messages.0.content.0", "messages.2.content.1"} {
		assert.JSONEq(t, `{"type":"ephemeral","ttl":"1h"}`, gjson.Get(transport.Bodies[i], path+".cache_control").Raw)
		assert.Equal(t, 1, strings.Count(transport.Bodies[i], "cache_control"))
	}
}

func TestTheCacheIsFoundBehindATurnOfManyCalls(t *testing.T) {
	mark := anthropic.NewCacheControlEphemeralParam()
	turn := runtime.Message{Role: runtime.RoleAssistant, Calls: make([]runtime.Call, 12)}
	for ownMarks, want := range map[int]bool{0: true, 2: true, 3: false} {
		transport := providertest.Replying(everyBlock)
		params := anthropic.MessageNewParams{MaxTokens: 100, CacheControl: mark}
		for range ownMarks {
			params.System = append(params.System, anthropic.TextBlockParam{Text: "Be brief.", CacheControl: mark})
		}
		model := anthropictools.Messages(clientOn(transport), params)
		_, _, err := providertest.Ask(model, true, providertest.Answered(turn)...)
		require.NoError(t, err)
		assert.Equal(t, want, gjson.Get(transport.Last(), "messages.0.content.0.cache_control").Exists())
		assert.LessOrEqual(t, strings.Count(transport.Last(), "cache_control"), 4)
	}
}

func TestStaleThinkingIsDroppedOnce(t *testing.T) {
	thinking := func(signature string) string {
		return `{"content":[{"type":"thinking","thinking":"","signature":"` + signature + `"},{` + callBlock + `}]}`
	}
	const refusal = `{"type":"error","error":{"type":"invalid_request_error",
		"message":"messages.1.content.0: Invalid signature in thinking block"}}`
	transport := &providertest.Replay{
		Statuses: []int{200, 400},
		Replies:  []string{thinking("old"), refusal, thinking("new"), `{"content":[{"type":"text","text":"Done."}]}`},
	}
	_, err := runtime.Loop{Model: modelOn(transport)}.Run(t.Context(), runtime.User("Go."))
	require.NoError(t, err)
	var signatures []string
	for _, body := range transport.Bodies {
		signatures = append(signatures, gjson.Get(body, "messages.#.content.#.signature|@flatten").Raw)
	}
	assert.Equal(t, []string{"[]", `["old"]`, "[]", `["new"]`}, signatures)
}

func TestCallsFromCodeGetOnlyText(t *testing.T) {
	transport := providertest.Replying(`{"container":{"id":"box"},"content":[{"type":"server_tool_use","id":"s"},
		{` + callBlock + `,"caller":{"type":"code_execution_20260120","tool_id":"s"}}]}`)
	turn, _, err := providertest.Ask(modelOn(transport), false)
	require.NoError(t, err)
	history := providertest.Answered(turn)
	history[1].Results[0].Media = []runtime.Media{{MIMEType: "image/gif", Data: []byte("GIF89a")}}
	_, _, err = providertest.Ask(modelOn(transport), false, history...)
	require.NoError(t, err)
	assert.JSONEq(
		t,
		`["box",["text"]]`,
		gjson.Get(transport.Last(), "[container,messages.2.content.0.content.#.type]").Raw,
	)

	_, _, err = providertest.Ask(modelOn(transport), false, append(history, runtime.User("Stop."))...)
	require.NoError(t, err)
	assert.JSONEq(t, `[{`+callBlock+`}]`, gjson.Get(transport.Last(), "messages.1.content").Raw)
}

func TestLateInstructionsLeaveTheSystemPromptAlone(t *testing.T) {
	transport := providertest.Replying(`{"content":[]}`)
	_, _, err := providertest.Ask(
		modelOn(transport),
		false,
		runtime.System("Early."),
		runtime.Message{Role: runtime.RoleAssistant, Text: "Hi."},
		runtime.System("Late."),
	)
	require.NoError(t, err)
	assert.JSONEq(t, `[{"type":"text","text":"Early."}]`, gjson.Get(transport.Last(), "system").Raw)
	assert.JSONEq(
		t,
		`{"role":"user","content":[{"type":"text","text":"Late."}]}`,
		gjson.Get(transport.Last(), "messages.2").Raw,
	)
}

func TestTheClientAndTheParametersApply(t *testing.T) {
	for _, stream := range []bool{false, true} {
		transport := providertest.Replying(`{"content":[]}`)
		client := clientOn(transport, option.WithJSONSet("metadata.user_id", "u"))
		_, _, err := providertest.Ask(
			anthropictools.Messages(client, anthropic.MessageNewParams{MaxTokens: 100, WorkspaceID: anthropic.String("w")}),
			stream,
		)
		require.NoError(t, err)
		require.Len(t, transport.Requests, 1)
		assert.Equal(t, "w", transport.Requests[0].Header.Get("Anthropic-Workspace-Id"))
		assert.Equal(t, "u", gjson.Get(transport.Last(), "metadata.user_id").Str)
		assert.Equal(t, stream, gjson.Get(transport.Last(), "stream").Bool())
	}
	_, _, err := providertest.Ask(
		anthropictools.Messages(clientOn(providertest.Replying("")), anthropic.MessageNewParams{}),
		false,
	)
	require.ErrorContains(t, err, "MaxTokens must be set")
}

func TestARepeatedStartIsOneCall(t *testing.T) {
	reply := providertest.Stream(
		start(0, callBlock),
		start(0, callBlock),
		delta(0, "input_json", `"partial_json":"{\"n\":1}"`),
		stop("tool_use"),
	)
	turn, _, err := providertest.Ask(modelOn(providertest.Replying(reply)), true)
	require.NoError(t, err)
	assert.Equal(t, []string{`a f {"n":1}`}, callsOf(turn))
}

func TestASystemPromptSetAsTextIsKept(t *testing.T) {
	params, transport := anthropic.MessageNewParams{MaxTokens: 100}, providertest.Replying(`{"content":[]}`)
	params.SetExtraFields(map[string]any{"system": "First."})
	_, _, err := providertest.Ask(anthropictools.Messages(clientOn(transport), params), false, runtime.System("Second."))
	require.NoError(t, err)
	assert.JSONEq(t, `["First.","Second."]`, gjson.Get(transport.Last(), "system.#.text").Raw)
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
	turn, _, err := providertest.Ask(anthropictools.Messages(client, anthropic.MessageNewParams{MaxTokens: 100}), false)
	require.NoError(t, err)
	assert.Equal(t, "Hi", turn.Text)
}

func TestTheSDKsSpanHasThePlainTurnsUsage(t *testing.T) {
	spans := tracetest.NewSpanRecorder()
	otel.SetTracerProvider(sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans)))
	defer otel.SetTracerProvider(noop.NewTracerProvider())
	_, _, err := providertest.Ask(modelOn(providertest.Replying(`{"content":[],"usage":{"output_tokens":9}}`)), false)
	require.NoError(t, err)
	require.Len(t, spans.Ended(), 1)
	assert.Contains(t, spans.Ended()[0].Attributes(), attribute.Int("gen_ai.usage.output_tokens", 9))
}

// FuzzReplies checks that whatever the reader accepts can be sent back.
func FuzzReplies(f *testing.F) {
	f.Add(everyBlock)
	f.Add(`{"content":[{"type":"text","text":"Hi"},{` + callBlock + `}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		transport := providertest.Replying(reply)
		if turn, _, err := providertest.Ask(modelOn(transport), true); err == nil {
			_, _, err = providertest.Ask(modelOn(transport), true, providertest.Answered(turn)...)
			require.NoError(t, err)
			sent := transport.Last()
			require.True(t, json.Valid([]byte(sent)) && utf8.ValidString(sent), sent)
		}
	})
}

// callsOf returns each of a turn's calls as its id, name and arguments.
func callsOf(turn runtime.Message) (calls []string) {
	for _, call := range turn.Calls {
		calls = append(calls, strings.TrimSpace(call.ID+" "+call.Name+" "+call.Arguments))
	}
	return calls
}
