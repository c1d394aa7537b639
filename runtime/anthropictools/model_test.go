package anthropictools_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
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
	"github.com/toolgen/toolgen/runtime/profile"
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
		"too long for the model": {stop("model_context_window_exceeded")},
		"refused or filtered (refusal: Not that.)": {
			`{"type":"message_delta","delta":{"stop_reason":"refusal","stop_details":{"explanation":"Not that."}}}`,
		},
		"enforced_spend_limit_reached: Spent.": {
			`{"type":"error","error":{"message":"Spent.","details":{"error_code":"enforced_spend_limit_reached"}}}`,
		},
		"a call started twice":                       {delta(0, "input_json", `"partial_json":"{"`), start(0, callBlock)},
		"a block that had not started":               {delta(7, "input_json", `"partial_json":"{}"`)},
		"calls and no finish reason":                 {`{"type":"message_stop"}`},
		"cut off (server_timeout)":                   {stop("server_timeout")},
		"malformed call (schema_enforcement_failed)": {stop("schema_enforcement_failed")},
		"not known to be a proper end":               {stop("on_hold")},
	} {
		reply := providertest.Stream(start(0, callBlock)) + providertest.Stream(append(events, stop("tool_use"))...)
		_, _, err := providertest.Ask(modelOn(providertest.Replying(reply)), true)
		require.ErrorContains(t, err, want)
	}
}

// askEveryWay gives a turn to the loop's model and to the functions for a loop of one's own, whole and streamed. It
// returns each one's error, and the blocks that each would send back.
func askEveryWay(t *testing.T, reason string, blocks ...string) (sent []string, errs []error) {
	whole := `{"stop_reason":"` + reason + `","content":[{` + strings.Join(blocks, "},{") + `}]}`
	var data []string
	for i, block := range blocks {
		data = append(data, start(i, block))
	}
	data = append(data, stop(reason), `{"type":"message_stop"}`)
	for _, reply := range []string{whole, providertest.Stream(data...)} {
		transport := providertest.Replying(reply)
		turn, _, err := providertest.Ask(modelOn(transport), true)
		if errs = append(errs, err); err == nil {
			_, _, _ = providertest.Ask(modelOn(transport), true, providertest.Answered(turn)...)
			sent = append(sent, gjson.Get(transport.Last(), "messages.1.content").Raw)
		}
	}
	note := func(messages []anthropic.MessageParam, err error) {
		if errs = append(errs, err); err == nil {
			encoded, err := json.Marshal(messages)
			require.NoError(t, err)
			sent = append(sent, gjson.GetBytes(encoded, "0.content").Raw)
		}
	}
	var message anthropic.Message
	require.NoError(t, json.Unmarshal([]byte(whole), &message))
	note(anthropictools.Results(t.Context(), nil, &message))
	var events []anthropic.MessageStreamEventUnion
	require.NoError(t, json.Unmarshal([]byte("["+strings.Join(data, ",")+"]"), &events))
	note(anthropictools.StreamResults(t.Context(), nil, events...))
	return sent, errs
}

func TestWhichCallsMayRun(t *testing.T) {
	for _, test := range []struct {
		reason, block string
		want          error
	}{
		{"tool_use", callBlock, nil},
		{"end_turn", callBlock, nil},
		{"", callBlock, runtime.ErrBrokenTurn},
		{"on_hold", callBlock, runtime.ErrBrokenTurn},
		{"stop_sequence", callBlock, runtime.ErrCutOff},
		{"model_context_window_exceeded", callBlock, runtime.ErrContextLimit},
		{"tool_use", callBlock + `,"toolset_name":"computer"`, runtime.ErrBrokenTurn},
		{"tool_use", callBlock + `,"toolset_name":null`, nil},
	} {
		_, errs := askEveryWay(t, test.reason, test.block)
		for i, err := range errs {
			assert.ErrorIs(t, err, test.want, "%s, %s, way %d", test.reason, test.block, i)
		}
	}
}

func TestARefusedTryIsNeitherRunNorSentBack(t *testing.T) {
	const (
		text     = `"type":"text","text":"Paying."`
		search   = `"type":"server_tool_use","id":"s1"`
		found    = `"type":"web_search_tool_result","tool_use_id":"s1"`
		fallback = `"type":"fallback","to":{"model":"other"}`
	)
	refused := strings.Replace(callBlock, `"a"`, `"refused"`, 1)
	sent, errs := askEveryWay(t, "tool_use", `"type":"thinking","signature":"x"`, text, search, found, refused, fallback,
		`"type":"server_tool_use","id":"s2"`, refused, fallback, callBlock)
	require.NoError(t, errors.Join(errs...))
	for _, blocks := range sent {
		assert.JSONEq(t, "[{"+strings.Join([]string{text, search, found, fallback, fallback, callBlock}, "},{")+"}]", blocks)
	}

	var shown []string
	reply := providertest.Stream(`{"type":"message_start","message":{"usage":{"input_tokens":5}}}`,
		start(0, text), start(1, refused), delta(1, "input_json", `"partial_json":"{\"n\":1}"`), start(2, fallback),
		start(3, callBlock), delta(3, "input_json", `"partial_json":"{\"n\":2}"`), stop("tool_use"))
	_, usage, err := modelOn(providertest.Replying(reply)).Respond(t.Context(), runtime.Request{
		Emit: func(event runtime.Event) {
			if shown = append(shown, fmt.Sprint(event.Position, event.Text)); event.Kind == runtime.TurnRestarted {
				shown = nil
			}
		},
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"0Paying.", `0{"n":2}`}, shown)
	assert.Equal(t, runtime.Usage{Input: 5}, usage)
}

func TestServerCallsGoBackOnlyInPairs(t *testing.T) {
	const (
		search   = `{"type":"server_tool_use","id":"s"}`
		found    = `{"type":"web_search_tool_result","tool_use_id":"s"}`
		call     = `{` + callBlock + `}`
		fromCode = `{` + callBlock + `,"caller":{"type":"code_execution_20260120","tool_id":"s"}}`
		text     = `{"type":"text","text":"Hi"}`
		user     = "the user speaks"
		edit     = "the first turn is edited"
	)
	for name, test := range map[string]struct {
		history []string
		want    string // For each of the model's turns, the types of its blocks and the callers that they name.
	}{
		"waiting": {[]string{search + "," + call}, "server_tool_use tool_use"},
		"answered": {
			[]string{search + "," + call, found + "," + text, user}, "server_tool_use tool_use | web_search_tool_result text",
		},
		"interrupted":       {[]string{search + "," + call, user}, "tool_use"},
		"passed over":       {[]string{search + "," + call, text}, "tool_use | text"},
		"interrupted later": {[]string{search + "," + call, user, found + "," + text}, "tool_use | text"},
		"interrupted pause": {[]string{`{"type":"thinking"},` + search, user}, ""},
		"edited":            {[]string{search + "," + call, found + "," + text, edit}, "text tool_use | text"},
		"code that waits":   {[]string{search + "," + fromCode, fromCode}, "server_tool_use tool_use s | tool_use s"},
		"code, interrupted": {[]string{search + "," + fromCode, fromCode, user}, "tool_use | tool_use"},
		"one id, used again": {
			[]string{search + "," + call, user, search + "," + found}, "tool_use | server_tool_use web_search_tool_result",
		},
	} {
		var history []runtime.Message
		for _, entry := range test.history {
			switch entry {
			case user:
				history = append(history, runtime.System("Be brief."))
			case edit:
				history[0].Text = "Edited."
			default:
				reply := `{"stop_reason":"pause_turn","content":[` + entry + `]}`
				turn, _, err := providertest.Ask(modelOn(providertest.Replying(reply)), false)
				require.NoError(t, err)
				history = append(history, providertest.Answered(turn)...)
			}
		}
		transport := providertest.Replying(`{"stop_reason":"end_turn"}`)
		_, _, err := providertest.Ask(modelOn(transport), false, history...)
		require.NoError(t, err)
		var turns []string
		for _, content := range gjson.Get(transport.Last(), `messages.#(role=="assistant")#.content`).Array() {
			var words []string
			for _, word := range content.Get("#.[type,caller.tool_id]|@flatten").Array() {
				words = append(words, word.Str)
			}
			turns = append(turns, strings.Join(words, " "))
		}
		assert.Equal(t, test.want, strings.Join(turns, " | "), name)
	}
}

func TestTheParametersHaveTheFirstClaimOnTheStrictBudget(t *testing.T) {
	optional := func(count int) json.RawMessage {
		properties := map[string]any{}
		for i := range count {
			properties[fmt.Sprint("p", i)] = map[string]string{"type": "string"}
		}
		schema, err := json.Marshal(map[string]any{"type": "object", "properties": properties, "additionalProperties": false})
		require.NoError(t, err)
		return schema
	}
	params := anthropic.MessageNewParams{MaxTokens: 100}
	params.SetExtraFields(map[string]any{
		"output_config": map[string]any{"format": map[string]any{"type": "json_schema", "schema": optional(10)}},
		"tools": []map[string]any{
			{"name": "strict", "strict": true, "input_schema": optional(10)}, {"name": "loose", "input_schema": optional(10)},
		},
	})
	transport := providertest.Replying(`{"content":[]}`)
	model := anthropictools.Messages(clientOn(transport), params, anthropictools.WithProfile(profile.AnthropicStrict))
	_, _, err := model.Respond(t.Context(), runtime.Request{Tools: []runtime.Definition{
		{Name: "five", Parameters: optional(5)}, {Name: "four", Parameters: optional(4)},
	}})
	require.NoError(t, err)
	assert.JSONEq(t, `["strict","four"]`, gjson.Get(transport.Last(), "tools.#(strict==true)#.name").Raw)
}

// silentService sends a stream's first event, and the rest after a silence.
type silentService time.Duration

func (s silentService) RoundTrip(request *http.Request) (*http.Response, error) {
	body, stream := io.Pipe()
	go func() {
		_, _ = io.WriteString(stream, providertest.Stream(start(0, `"type":"text","text":"Hi"`)))
		select {
		case <-request.Context().Done():
		case <-time.After(time.Duration(s)):
			_, _ = io.WriteString(stream, providertest.Stream(stop("end_turn")))
		}
		stream.CloseWithError(request.Context().Err())
	}()
	return &http.Response{StatusCode: http.StatusOK, Body: body, Request: request}, nil
}

func TestTheLimitOnSilenceIsTheAdaptersOwn(t *testing.T) {
	for silence, want := range map[time.Duration]error{9 * time.Minute: nil, 11 * time.Minute: runtime.ErrReplyLimit} {
		synctest.Test(t, func(t *testing.T) {
			client := anthropic.NewClient(option.WithBaseURL("http://127.0.0.1"), option.WithAPIKey("test"),
				option.WithHTTPClient(&http.Client{Transport: silentService(silence)}))
			_, _, err := providertest.Ask(anthropictools.Messages(client, anthropic.MessageNewParams{MaxTokens: 100}), true)
			assert.ErrorIs(t, err, want)
		})
	}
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
		return `{"stop_reason":"tool_use",
			"content":[{"type":"thinking","thinking":"","signature":"` + signature + `"},{` + callBlock + `}]}`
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
	transport := providertest.Replying(`{"stop_reason":"tool_use","container":{"id":"box"},
		"content":[{"type":"server_tool_use","id":"s"},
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

func TestASearchsTextWaitsForAServerCall(t *testing.T) {
	const call = `{"type":"tool_use","id":"a","name":"search","input":{}}`
	transport := providertest.Replying(
		`{"stop_reason":"tool_use","content":[{"type":"server_tool_use","id":"s","name":"web_search","input":{}},`+call+`]}`,
		`{"stop_reason":"tool_use","content":[{"type":"web_search_tool_result","tool_use_id":"s","content":[]},`+call+`]}`)
	params := anthropic.MessageNewParams{Model: "m", MaxTokens: 100}
	model := anthropictools.Messages(clientOn(transport), params, anthropictools.WithDeferredLoading())
	schema := json.RawMessage(`{"type":"object"}`)
	request := runtime.Request{
		Messages: []runtime.Message{runtime.User("Go.")},
		Tools:    []runtime.Definition{{Name: "search", Parameters: schema}},
		Deferred: []runtime.Definition{{Name: "f", Parameters: schema, Deferred: true}},
	}
	for _, result := range []runtime.Result{{Content: "Or ask for g.", Found: []string{"f"}}, {Content: "ok"}, {}} {
		turn, _, err := model.Respond(t.Context(), request)
		require.NoError(t, err)
		request.Messages = append(request.Messages, turn,
			runtime.Message{Role: runtime.RoleTool, Results: []runtime.Result{result}})
	}
	messages := gjson.Get(transport.Last(), "messages")
	assert.JSONEq(t, `[[{"type":"tool_reference","tool_name":"f"}]]`, messages.Get("2.content.#.content").Raw)
	assert.JSONEq(t, `["tool_result"]`, messages.Get("2.content.#.type").Raw)
	assert.Contains(t, messages.Get("4.content.1.text").Str, "search call a:\nOr ask for g.")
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
	f.Add(`{"stop_reason":"tool_use","content":[{"type":"text","text":"Hi"},{` + callBlock + `}]}`)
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
