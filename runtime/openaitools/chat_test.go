package openaitools_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adaptertest"
	"github.com/toolgen/toolgen/runtime/openaitools"
)

func clientAt(url string, transport *adaptertest.Transport, options ...option.RequestOption) openai.Client {
	return openai.NewClient(append(options, option.WithBaseURL(url), option.WithAPIKey("test"), option.WithMaxRetries(0), option.WithHTTPClient(transport.Client()))...)
}

func clientOn(transport *adaptertest.Transport, options ...option.RequestOption) openai.Client {
	return clientAt("http://127.0.0.1/v1", transport, options...)
}

func chatOn(transport *adaptertest.Transport) runtime.Model {
	return openaitools.Chat(clientOn(transport), openai.ChatCompletionNewParams{Model: "m"})
}

func delta(members string) string { return `{"choices":[{"delta":{` + members + `}}]}` }

func finish(reason string) string { return `{"choices":[{"finish_reason":"` + reason + `"}]}` }

func whole(members string) string { return `{"choices":[{"message":{` + members + `}}]}` }

// piece is a chunk with one entry of tool_calls. The arguments are already escaped.
func piece(members, name, arguments string) string {
	if members != "" {
		members += ","
	}
	return delta(fmt.Sprintf(`"tool_calls":[{%s"function":{"name":%q,"arguments":"%s"}}]`, members, name, arguments))
}

// inChoice moves a chunk to another choice.
func inChoice(index int, chunk string) string {
	return strings.Replace(chunk, `"choices":[{`, fmt.Sprintf(`"choices":[{"index":%d,`, index), 1)
}

const oneCall = `"tool_calls":[{"id":"a","function":{"name":"f","arguments":"{}"}}]`

func ended(chunks ...string) string {
	return adaptertest.Stream(append(chunks, finish("stop"), "[DONE]")...)
}

var chatCalls = map[string]struct {
	reply string
	want  []string
}{
	"interleaved":          {ended(piece(`"index":0,"id":"a"`, "f", "{"), piece(`"index":1,"id":"b"`, "g", "["), piece(`"index":0`, "", "}"), piece(`"index":1`, "", "]")), []string{"a f {}", "b g []"}},
	"no index":             {ended(piece(`"id":"a"`, "f", "{"), piece(`"id":"b"`, "f", "["), piece(`"id":"a"`, "", "}"), piece(`"id":"b"`, "", "1"), piece("", "", "]")), []string{"a f {}", "b f [1]"}},
	"one index":            {ended(piece(`"index":0,"id":"a"`, "f", "{}"), piece(`"index":0,"id":"b"`, "f", "{"), piece(`"index":0`, "", "}")), []string{"a f {}", "b f {}"}},
	"odd indexes":          {ended(piece(`"index":-1,"id":"a"`, "f", "{}"), piece(`"index":900000000000,"id":"b"`, "g", "{}")), []string{"a f {}", "b g {}"}},
	"one id":               {ended(piece(`"index":0,"id":"a"`, "f", "{}"), piece(`"index":1,"id":"a"`, "f", "{}")), []string{"a f {}", "a f {}"}},
	"no index or id":       {ended(piece("", "f", `{\"n\":1}`), piece("", "f", `{\"n\":2}`), piece("", "g", "")), []string{`f {"n":1}`, `f {"n":2}`, "g"}},
	"name repeated":        {ended(piece(`"index":0,"id":"a"`, "f", `{\"s\":\"}`), piece(`"index":0`, "f", `{\"}`), piece(`"index":0,"id":"a"`, "f", "")), []string{`a f {"s":"}{"}`}},
	"call repeated":        {ended(piece(`"index":0,"id":"a"`, "f", "{"), piece(`"index":0`, "", "}"), piece(`"index":0,"id":"a"`, "f", "{}")), []string{"a f {}"}},
	"fresh ids":            {ended(piece(`"index":0,"id":"a"`, "f", "{"), piece(`"index":0,"id":"b"`, "", "}")), []string{"a f {}"}},
	"late name and id":     {ended(piece(`"index":0`, "", "{"), piece(`"index":0,"id":"a"`, "f", "}")), []string{"a f {}"}},
	"name in pieces":       {ended(piece(`"index":0,"id":"a"`, "delete", ""), piece(`"index":0`, "_draft", "{"), piece(`"index":0`, "", "}")), []string{"a delete_draft {}"}},
	"two choices":          {ended(piece(`"id":"a"`, "f", "{"), inChoice(1, piece(`"id":"b"`, "f", "[")), piece("", "", "}"), inChoice(1, finish("length"))), []string{"a f {}"}},
	"two whole choices":    {`{"choices":[{"finish_reason":"stop","message":{"content":"No."}},{"index":1,"message":{` + oneCall + `}}]}`, nil},
	"split into choices":   {`{"choices":[{"finish_reason":"tool_calls","message":{"content":"Wait."}},{"message":{` + oneCall + `}}]}`, []string{"a f {}"}},
	"calls in choice 1":    {adaptertest.Stream(delta(`"content":"Wait."`), inChoice(1, delta(oneCall)), finish("tool_calls")), []string{"a f {}"}},
	"end in choice 1":      {adaptertest.Stream(delta(`"content":"Wait."`), inChoice(1, delta(oneCall)), inChoice(1, finish("tool_calls")), "[DONE]"), []string{"a f {}"}},
	"message after deltas": {ended(delta(oneCall), whole(oneCall)), []string{"a f {}"}},
	"nulls":                {`{"error":null,"usage":null,"choices":[{"index":null,"delta":null,"finish_reason":null,"message":{"content":null,"refusal":null,"function_call":null,` + oneCall + `}}]}`, []string{"a f {}"}},
	"empty entry":          {ended(piece(`"index":0,"id":"a"`, "f", "{}"), piece(`"index":1`, "", "")), []string{"a f {}"}},
	"empty chunks":         {ended(`{"choices":[]}`, `{"choices":[{"delta":null}],"error":null}`, piece(`"id":"a"`, "f", "{}")), []string{"a f {}"}},
	"no finish reason":     {adaptertest.Stream(piece(`"id":"a"`, "f", "{}"), "[DONE]"), []string{"a f {}"}},
	"unknown reason":       {adaptertest.Stream(piece(`"id":"a"`, "f", "{}"), finish("eos"), finish("eos")), []string{"a f {}"}},
	"untidy framing":       {"\uFEFFdata:" + piece(`"id":"a"`, "f", "{}") + "\r\n\r\n: waiting\r\n\r\ndata: " + finish("stop"), []string{"a f {}"}},
	"split pair":           {ended(piece(`"id":"a"`, "f", `\ud83d`), piece("", "", ""), piece("", "", `\ude42`)), []string{"a f 🙂"}},
	"split character":      {ended(piece(`"id":"a"`, "f", "\xd0"), piece("", "", "\x98")), []string{"a f И"}},
	"object":               {whole(`"tool_calls":[{"id":7,"function":{"name":"f","arguments":{"n":9007199254740993}}}]`), []string{`7 f {"n":9007199254740993}`}},
	"equal and whole":      {whole(`"tool_calls":[{"function":{"name":"f"}},{"function":{"name":"f"}}]`), []string{"f", "f"}},
	"old form":             {whole(`"function_call":{"name":"f","arguments":"{}"}`), []string{"f {}"}},
	"empty old form":       {whole(`"content":"Hi","function_call":{"name":"","arguments":""}`), nil},
}

func TestChatAssemblesCalls(t *testing.T) {
	for name, test := range chatCalls {
		t.Run(name, func(t *testing.T) {
			turn, _, err := adaptertest.Ask(chatOn(adaptertest.Replying(test.reply)), true)
			require.NoError(t, err)
			assert.Equal(t, test.want, adaptertest.Calls(turn))
		})
	}
}

func TestChatKeepsBadArgumentsButDoesNotSendThem(t *testing.T) {
	for escaped, want := range map[string]string{
		`{\"s\":\"\ud83d\"}`:         "{\"s\":\"\xed\xa0\xbd\"}",
		`{\"s\":\"\\ud83d\"}`:        `{"s":"\ud83d"}`,
		`{\"s\":\"` + "\xff" + `\"}`: "{\"s\":\"\xff\"}",
		`{\"s\":`:                    `{"s":`,
	} {
		transport := adaptertest.Replying(ended(piece(`"id":"a"`, "f", escaped)))
		turn, _, err := adaptertest.Ask(chatOn(transport), true)
		require.NoError(t, err)
		assert.Equal(t, want, turn.Calls[0].Arguments)
		_, _, err = adaptertest.Ask(chatOn(transport), true, adaptertest.Answered(turn)...)
		require.NoError(t, err)
		assert.Equal(t, "{}", transport.Last().Get("messages.1.tool_calls.0.function.arguments").Str)
	}
}

func TestChatReadsAHugeEvent(t *testing.T) {
	arguments := strings.Repeat("x", 3<<20)
	turn, _, err := adaptertest.Ask(chatOn(adaptertest.Replying(ended(piece("", "f", arguments)))), true)
	require.NoError(t, err)
	assert.Len(t, turn.Calls[0].Arguments, len(arguments))
}

func TestChatImproperTurns(t *testing.T) {
	call := piece(`"id":"a"`, "f", "{}")
	for reply, want := range map[string]error{
		ended(call, finish("length")):                                                             runtime.ErrCutOff,
		ended(call, finish("model_length")):                                                       runtime.ErrCutOff,
		ended(call, finish("content_filter: OTHER")):                                              runtime.ErrRefused,
		ended(call, delta(`"refusal":"No."`)):                                                     runtime.ErrRefused,
		ended(call, finish("error")):                                                              runtime.ErrBrokenTurn,
		ended(call, finish("insufficient_system_resource")):                                       runtime.ErrBrokenTurn,
		ended(call, finish("aborted")):                                                            runtime.ErrBrokenTurn,
		ended(call, `{"choices":[{"native_finish_reason":"MALFORMED_FUNCTION_CALL"}]}`):           runtime.ErrBrokenTurn,
		ended(call, `{"choices":[{"del`):                                                          runtime.ErrBrokenTurn,
		ended(call, strings.Repeat("[", 1<<20)):                                                   runtime.ErrBrokenTurn,
		whole(`"tool_calls":[{"id":"a","type":"custom","custom":{"name":"f","input":"x"}}]`):      runtime.ErrBrokenTurn,
		adaptertest.Stream(call):                                                                  runtime.ErrBrokenTurn,
		ended(whole(`"content":"H"`), whole(`"content":"i"`)):                                     runtime.ErrBrokenTurn,
		adaptertest.Stream(delta(`"content":"H"`), inChoice(1, delta(`"content":"i"`)), "[DONE]"): runtime.ErrBrokenTurn,
		"<html>Sign in</html>":                                                                    runtime.ErrBrokenTurn,
		"":                                                                                        runtime.ErrBrokenTurn,
	} {
		turn, _, err := adaptertest.Ask(chatOn(adaptertest.Replying(reply)), true)
		require.ErrorIs(t, err, want, "%.200s", reply)
		assert.Empty(t, turn.Calls)
	}
}

func TestChatServiceErrors(t *testing.T) {
	call := piece(`"id":"a"`, "f", "{}")
	for _, test := range []struct {
		status               int
		reply, code, message string
	}{
		{400, `{"error":{"code":"unsupported_tool","type":"bad","message":"No tools."}}`, "unsupported_tool", "No tools."},
		{404, `{"error":"No such model."}`, "", "No such model."},
		{400, `[{"error":{"code":400,"status":"INVALID_ARGUMENT","message":"Bad."}}]`, "INVALID_ARGUMENT", "Bad."},
		{422, `{"object":"error","type":"invalid","message":{"detail":"Extra."}}`, "invalid", `{"detail":"Extra."}`},
		{429, `{"error":{"code":429,"message":"Upstream","metadata":{"raw":"slow down"}}}`, "429", "Upstream: slow down"},
		{502, "<html>Bad gateway</html>", "", "<html>Bad gateway</html>"},
		{503, "", "", "Service Unavailable"},
		{200, `{"error":{"code":503,"message":"Busy."}}`, "503", "Busy."},
		{200, ended(call, `{"error":{"message":"Busy."},"choices":[{"finish_reason":"error"}]}`), "", "Busy."},
		{200, ended(call, `{"choices":[{"error":{"message":"Busy."}}]}`), "", "Busy."},
		{200, ended(call, `{"object":"error","message":"Busy."}`), "", "Busy."},
		{200, ended(call, `{"x_groq":{"error":"over capacity"}}`), "", "over capacity"},
	} {
		_, _, err := adaptertest.Ask(chatOn(&adaptertest.Transport{Status: test.status, Replies: []string{test.reply}}), true)
		var failure *runtime.ServiceError
		require.ErrorAs(t, err, &failure, test.reply)
		assert.Equal(t, []any{test.status, test.code, test.message}, []any{failure.Status, failure.Code, failure.Message})
	}
}

func TestChatUsage(t *testing.T) {
	const counts = `"prompt_tokens":10,"completion_tokens":5`
	for chunk, want := range map[string]runtime.Usage{
		`{"usage":{` + counts + `,"completion_tokens_details":{"reasoning_tokens":3},"total_tokens":15}}`: {Input: 10, Output: 5, Reasoning: 3},
		`{"usage":{` + counts + `,"completion_tokens_details":{"reasoning_tokens":3},"total_tokens":18}}`: {Input: 10, Output: 8, Reasoning: 3},
		`{"usage":{` + counts + `,"completion_tokens_details":{"reasoning_tokens":9},"total_tokens":15}}`: {Input: 10, Output: 14, Reasoning: 9},
		`{"usage":{` + counts + `,"total_tokens":19}}`:                                                    {Input: 10, Output: 9, Reasoning: 4},
		`{"x_groq":{"usage":{` + counts + `,"prompt_cache_hit_tokens":4}}}`:                               {Input: 10, Output: 5, Cached: 4},
	} {
		_, usage, err := adaptertest.Ask(chatOn(adaptertest.Replying(ended(chunk, `{"usage":{}}`, `{"usage":null}`))), true)
		require.NoError(t, err)
		assert.Equal(t, want, usage, chunk)
	}
}

func TestChatEcho(t *testing.T) {
	detail := func(members string) string { return delta(`"reasoning_details":[{` + members + `}]`) }
	const call, extra = `"tool_calls":[{"id":"a","type":"function","function":{"name":"f","arguments":"{}"}`, `"extra_content":{"google":{"thought_signature":"c2ln"}}`
	for reply, want := range map[string]string{
		ended(delta(`"reasoning_content":"a"`), delta(`"reasoning_content":"b","content":"Hi"`)): `"content":"Hi","reasoning_content":"ab"`,
		whole(`"content":"Hi","reasoning_content":"","reasoning":null,"provider_metadata":{}`):   `"content":"Hi","reasoning_content":""`,
		whole(`"content":"Hi","reasoning":"a",` + extra):                                         `"content":"Hi","reasoning":"a",` + extra,
		ended(delta(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"a"}]},{"type":"text","text":"H"}]`), delta(`"content":"i"`)): `"content":[
			{"type":"thinking","thinking":[{"type":"text","text":"a"}]},{"type":"text","text":"Hi"}]`,
		ended(
			detail(`"type":"reasoning.text","index":0,"text":"a","signature":null`), detail(`"type":"reasoning.text","index":0,"text":"b"`),
			detail(`"type":"reasoning.text","index":0,"signature":"s"`), detail(`"type":"reasoning.text","index":0,"text":"c"`),
			detail(`"type":"reasoning.encrypted","index":0,"data":"x"`), detail(`"type":"reasoning.encrypted","index":0,"data":"y"`), delta(`"content":"Hi"`),
		): `"content":"Hi","reasoning_details":[{"type":"reasoning.text","index":0,"text":"ab","signature":"s"},{"type":"reasoning.text","index":0,"text":"c"},
			{"type":"reasoning.encrypted","index":0,"data":"x"},{"type":"reasoning.encrypted","index":0,"data":"y"}]`,
		ended(delta(call+`}]`), delta(`"tool_calls":[{`+extra+`}]`)):                                 `"content":null,` + call + `,` + extra + `}]`,
		ended(delta(call+`,"index":0}]`), delta(`"tool_calls":[{"index":1,`+extra+`}]`)):             `"content":null,` + call + `,` + extra + `}]`,
		ended(delta(`"tool_calls":[{"index":0,`+extra+`}]`), delta(call+`,"index":0}]`), finish("")): `"content":null,` + call + `,` + extra + `}]`,
	} {
		transport := adaptertest.Replying(reply)
		turn, _, err := adaptertest.Ask(chatOn(transport), true)
		require.NoError(t, err)
		assert.Equal(t, "127.0.0.1/v1/chat/completions m", turn.Echo.Provider)
		_, _, err = adaptertest.Ask(chatOn(transport), true, adaptertest.Answered(turn)...)
		require.NoError(t, err)
		assert.JSONEq(t, `{"role":"assistant",`+want+`}`, transport.Last().Get("messages.1").Raw)
	}
}

func TestChatFitsAForeignHistoryToTheService(t *testing.T) {
	foreign := runtime.Message{
		Role: runtime.RoleAssistant, Calls: []runtime.Call{{ID: "call_1", Name: "functions.f<|channel|>", Arguments: "{}"}},
		Echo: runtime.Echo{Provider: "elsewhere", Data: `{"reasoning_content":"secret"}`},
	}
	for host, want := range map[string]map[string]string{
		"api.groq.com":                      {"messages.1.reasoning_content": `^$`, "messages.1.tool_calls.0.id": `^"call_1"$`, "stream_options.include_usage": "true"},
		"api.deepseek.com":                  {"messages.1.reasoning_content": `^""$`, "messages.1.tool_calls.0.function.name": `^"f"$`},
		"api.mistral.ai":                    {"messages.2.tool_call_id": `^"[A-Za-z0-9]{9}"$`, "stream_options": `^$`},
		"generativelanguage.googleapis.com": {"messages.1.tool_calls.0.extra_content.google.thought_signature": "skip_thought_signature_validator"},
	} {
		transport := adaptertest.Replying(ended())
		model := openaitools.Chat(clientAt("https://"+host, transport), openai.ChatCompletionNewParams{})
		_, _, err := adaptertest.Ask(model, true, adaptertest.Answered(foreign)...)
		require.NoError(t, err)
		for path, pattern := range want {
			assert.Regexp(t, pattern, transport.Last().Get(path).Raw, "%s %s", host, path)
		}
	}
}

func TestChatEchoStaysWithTheModelsFamily(t *testing.T) {
	transport := adaptertest.Replying(whole(`"content":"Hi","reasoning_content":"Hm"`))
	model := func(name string) runtime.Model {
		return openaitools.Chat(clientOn(transport), openai.ChatCompletionNewParams{Model: name})
	}
	turn, _, err := adaptertest.Ask(model("deepseek-reasoner"), false)
	require.NoError(t, err)
	for name, want := range map[string]string{"deepseek-chat": "Hm", "mistral-large": ""} {
		_, _, err = adaptertest.Ask(model(name), false, turn, runtime.User("More."))
		require.NoError(t, err)
		assert.Equal(t, want, transport.Last().Get("messages.1.reasoning_content").Str, name)
	}
}

func TestChatToolChoiceAfterTheFirstStep(t *testing.T) {
	const subset = `{"type":"allowed_tools","allowed_tools":{"mode":%q,"tools":[{"type":"function","function":{"name":"f"}}]}}`
	for choice, want := range map[string]string{
		`"auto"`: `"auto"`, `"none"`: `"none"`, `"required"`: `"auto"`, `"any"`: `"auto"`,
		fmt.Sprintf(subset, "required"): fmt.Sprintf(subset, "auto"),
	} {
		params := openai.ChatCompletionNewParams{ParallelToolCalls: openai.Bool(false)}
		params.SetExtraFields(map[string]any{"tool_choice": json.RawMessage(choice)})
		transport := adaptertest.Replying(whole(`"tool_calls":[{"function":{"name":"f"}}]`))
		model := openaitools.Chat(clientOn(transport), params)
		turn, _, err := adaptertest.Ask(model, false)
		require.NoError(t, err)
		assert.JSONEq(t, choice, transport.Last().Get("tool_choice").Raw)
		_, _, err = adaptertest.Ask(model, false, adaptertest.Answered(turn)...)
		require.NoError(t, err)
		assert.JSONEq(t, want, transport.Last().Get("tool_choice").Raw)
		assert.Equal(t, "false", transport.Last().Get("parallel_tool_calls").Raw)
	}
}

func TestChatHonoursTheClientsOptions(t *testing.T) {
	transport, seen := adaptertest.Replying(whole(`"content":"Hi"`)), 0
	client := clientOn(transport, option.WithJSONSet("provider.require_parameters", true), option.WithQuery("key", "secret"),
		option.WithMiddleware(func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
			seen++
			return next(request)
		}))
	turn, _, err := adaptertest.Ask(openaitools.Chat(client, openai.ChatCompletionNewParams{Model: "m", Temperature: openai.Float(0)}), false)
	require.NoError(t, err)
	assert.JSONEq(t, `{"model":"m","temperature":0,"messages":[{"role":"user","content":"Go."}],"provider":{"require_parameters":true}}`, transport.Last().Raw)
	assert.Equal(t, "Bearer test", transport.Requests[0].Header.Get("Authorization"))
	assert.Equal(t, 1, seen, "middleware sees only real requests")
	assert.NotContains(t, turn.Echo.Provider, "secret")
}

func TestChatRefusesBeforeSending(t *testing.T) {
	tool := runtime.Definition{Name: "f", Parameters: json.RawMessage(`{"type":"object"}`)}
	given := openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: "f"})
	for want, test := range map[string]struct {
		params openai.ChatCompletionNewParams
		tools  []runtime.Definition
	}{
		"parameter n":         {params: openai.ChatCompletionNewParams{N: openai.Int(2)}},
		"parameter functions": {params: openai.ChatCompletionNewParams{Functions: []openai.ChatCompletionNewParamsFunction{{Name: "f"}}}}, //nolint:staticcheck // That is the point.
		"two tools are named": {tools: []runtime.Definition{tool, tool}},
		"one in the toolset":  {openai.ChatCompletionNewParams{Tools: []openai.ChatCompletionToolUnionParam{given}}, []runtime.Definition{tool}},
		`"a b"`:               {tools: []runtime.Definition{{Name: "a b", Parameters: tool.Parameters}}},
	} {
		transport := adaptertest.Replying("")
		_, _, err := openaitools.Chat(clientOn(transport), test.params).Respond(t.Context(), runtime.Request{Tools: test.tools})
		require.ErrorContains(t, err, want)
		assert.Empty(t, transport.Requests)
	}
}

func TestSupportsTools(t *testing.T) {
	const models = `[{"id":"yes","supported_parameters":["seed","tools"]},{"id":"no","supported_parameters":["tool_choice"],"capabilities":{"tools":true}},
		{"id":"silent","supported_parameters":null,"capabilities":{"tools":true}}]`
	for _, catalogue := range []string{`{"data":` + models + `}`, models} {
		for model, want := range map[string]openaitools.Support{"yes": "yes", "no": "no", "silent": "unknown", "absent": "unknown"} {
			support, err := openaitools.SupportsTools(t.Context(), clientOn(adaptertest.Replying(catalogue)), model)
			require.NoError(t, err)
			assert.Equal(t, want, support, model)
		}
	}
	support, err := openaitools.SupportsTools(t.Context(), clientOn(&adaptertest.Transport{Status: 401, Replies: []string{`{"error":{"message":"Bad key."}}`}}), "yes")
	require.EqualError(t, err, "model service: 401: Bad key.")
	assert.Equal(t, openaitools.SupportUnknown, support)
}

// FuzzReplies checks that whatever either API's reader accepts can be sent back.
func FuzzReplies(f *testing.F) {
	for _, test := range chatCalls {
		f.Add(test.reply)
	}
	for _, reply := range responsesStreams {
		f.Add(reply)
	}
	f.Add(ended(delta(`"reasoning_details":[{"type":"reasoning.text","text":"a"}],"extra_content":{},"content":[{"type":"thinking","thinking":"b"},{"text":"c"}]`)))
	f.Fuzz(func(t *testing.T, reply string) {
		transport := adaptertest.Replying(reply)
		for _, model := range []runtime.Model{chatOn(transport), responsesOn(transport)} {
			if turn, _, err := adaptertest.Ask(model, true); err == nil {
				_, _, err = adaptertest.Ask(model, true, adaptertest.Answered(turn)...)
				require.NoError(t, err)
				sent := transport.Last().Raw
				require.True(t, json.Valid([]byte(sent)) && utf8.ValidString(sent), sent)
			}
		}
	})
}
