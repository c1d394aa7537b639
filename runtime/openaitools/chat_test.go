package openaitools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/forecast"
	"github.com/toolgen/toolgen/runtime/openaitools"
	"github.com/toolgen/toolgen/runtime/provider/providertest"
)

func clientAt(url string, transport *providertest.Replay, options ...option.RequestOption) openai.Client {
	return openai.NewClient(
		append(
			options,
			option.WithBaseURL(url),
			option.WithAPIKey("test"),
			option.WithMaxRetries(0),
			option.WithHTTPClient(transport.Client()),
		)...)
}

func clientOn(transport *providertest.Replay, options ...option.RequestOption) openai.Client {
	return clientAt("http://127.0.0.1/v1", transport, options...)
}

func chatOn(transport *providertest.Replay) runtime.Model {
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
	return providertest.Stream(append(chunks, finish("stop"), "[DONE]")...)
}

func TestChatKeepsBadArgumentsButDoesNotSendThem(t *testing.T) {
	for escaped, want := range map[string]string{
		`{\"s\":\"\ud83d\"}`:         "{\"s\":\"\xed\xa0\xbd\"}",
		`{\"s\":\"\\ud83d\"}`:        `{"s":"\ud83d"}`,
		`{\"s\":\"` + "\xff" + `\"}`: "{\"s\":\"\xff\"}",
		`{\"s\":`:                    `{"s":`,
	} {
		transport := providertest.Replying(ended(piece(`"id":"a"`, "f", escaped)))
		turn, _, err := providertest.Ask(chatOn(transport), true)
		require.NoError(t, err)
		assert.Equal(t, want, turn.Calls[0].Arguments)
		_, _, err = providertest.Ask(chatOn(transport), true, providertest.Answered(turn)...)
		require.NoError(t, err)
		assert.Equal(t, "{}", gjson.Get(transport.Last(), "messages.1.tool_calls.0.function.arguments").Str)
	}
}

func TestChatReadsAHugeEvent(t *testing.T) {
	arguments := strings.Repeat("x", 3<<20)
	turn, _, err := providertest.Ask(chatOn(providertest.Replying(ended(piece("", "f", arguments)))), true)
	require.NoError(t, err)
	assert.Len(t, turn.Calls[0].Arguments, len(arguments))
}

func TestChatImproperTurns(t *testing.T) {
	call := piece(`"id":"a"`, "f", "{}")
	for reply, want := range map[string]error{
		ended(call, finish("length")):                                                              runtime.ErrCutOff,
		ended(call, finish("model_length")):                                                        runtime.ErrCutOff,
		ended(call, finish("content_filter: OTHER")):                                               runtime.ErrRefused,
		ended(call, delta(`"refusal":"No."`)):                                                      runtime.ErrRefused,
		ended(call, finish("error")):                                                               runtime.ErrBrokenTurn,
		ended(call, finish("insufficient_system_resource")):                                        runtime.ErrBrokenTurn,
		ended(finish("tool_calls")):                                                                runtime.ErrMalformedCall,
		ended(call, finish("aborted")):                                                             runtime.ErrBrokenTurn,
		ended(call, `{"choices":[{"native_finish_reason":"MALFORMED_FUNCTION_CALL"}]}`):            runtime.ErrBrokenTurn,
		ended(call, `{"choices":[{"del`):                                                           runtime.ErrBrokenTurn,
		ended(call, strings.Repeat("[", 1<<20)):                                                    runtime.ErrBrokenTurn,
		whole(`"tool_calls":[{"id":"a","type":"custom","custom":{"name":"f","input":"x"}}]`):       runtime.ErrBrokenTurn,
		providertest.Stream(call):                                                                  runtime.ErrBrokenTurn,
		ended(whole(`"content":"H"`), whole(`"content":"i"`)):                                      runtime.ErrBrokenTurn,
		providertest.Stream(delta(`"content":"H"`), inChoice(1, delta(`"content":"i"`)), "[DONE]"): runtime.ErrBrokenTurn,
		"<html>Sign in</html>":                                                                     runtime.ErrBrokenTurn,
		"":                                                                                         runtime.ErrBrokenTurn,
	} {
		turn, _, err := providertest.Ask(chatOn(providertest.Replying(reply)), true)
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
		{200, providertest.Stream(call) + `error: {"message":"Full."}` + "\n\n" + ended(), "", "Full."},
		{200, ended(call, `{"x_groq":{"error":"over capacity"}}`), "", "over capacity"},
	} {
		_, _, err := providertest.Ask(
			chatOn(&providertest.Replay{Statuses: []int{test.status}, Replies: []string{test.reply}}),
			true,
		)
		var failure *runtime.ServiceError
		require.ErrorAs(t, err, &failure, test.reply)
		assert.Equal(t, []any{test.status, test.code, test.message}, []any{failure.Status, failure.Code, failure.Message})
	}
}

func TestChatUsage(t *testing.T) {
	const counts = `"prompt_tokens":10,"completion_tokens":5,`
	const reasoning = `"completion_tokens_details":{"reasoning_tokens":`
	for _, test := range []struct {
		more string
		want runtime.Usage
	}{
		{reasoning + `3},"total_tokens":15`, runtime.Usage{Input: 10, Output: 5, Reasoning: 3}},
		{reasoning + `3},"total_tokens":18`, runtime.Usage{Input: 10, Output: 8, Reasoning: 3}},
		{reasoning + `9},"total_tokens":15`, runtime.Usage{Input: 10, Output: 14, Reasoning: 9}},
		{`"total_tokens":19`, runtime.Usage{Input: 10, Output: 9, Reasoning: 4}},
		{`"prompt_cache_hit_tokens":4`, runtime.Usage{Input: 10, Output: 5, Cached: 4}},
		{`"num_cached_tokens":4`, runtime.Usage{Input: 10, Output: 5, Cached: 4}},
		{`"cached_tokens":4,"prompt_tokens_details":{"cached_tokens":4}`, runtime.Usage{Input: 10, Output: 5, Cached: 4}},
		{`"prompt_tokens_details":{"cache_write_tokens":6}`, runtime.Usage{Input: 10, Output: 5, CacheWrite: 6}},
		{`"cache_read_input_tokens":90`, runtime.Usage{Input: 100, Output: 5, Cached: 90}},
	} {
		usage := `{"usage":{` + counts + test.more + `}}`
		for _, chunk := range []string{usage, `{"x_groq":` + usage + `}`, `{"choices":[` + usage + `]}`} {
			reply := ended(chunk, `{"usage":{}}`, `{"usage":null}`)
			_, got, err := providertest.Ask(chatOn(providertest.Replying(reply)), true)
			require.NoError(t, err)
			assert.Equal(t, test.want, got, chunk)
		}
	}
}

func TestChatEcho(t *testing.T) {
	const (
		call            = `"tool_calls":[{"id":"a","type":"function","function":{"name":"f","arguments":"{}"}`
		extra           = `"extra_content":{"google":{"thought_signature":"c2ln"}}`
		signedCall      = `"content":null,` + call + `,` + extra + `}]`
		thinking        = `{"type":"thinking","thinking":[{"type":"text","text":"a"}]}`
		text, encrypted = `"type":"reasoning.text","index":0,`, `"type":"reasoning.encrypted","index":0,`
		images          = `"images":[{"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA"}}]`
	)
	detail := func(members string) string { return delta(`"reasoning_details":[{` + members + `}]`) }
	for _, test := range []struct{ reply, want string }{
		{
			ended(delta(`"reasoning_content":"a"`), delta(`"reasoning_content":"b","content":"Hi"`)),
			`"content":"Hi","reasoning_content":"ab"`,
		},
		{
			whole(`"content":"Hi","reasoning_content":"","reasoning":null,"provider_metadata":{}`),
			`"content":"Hi","reasoning_content":""`,
		},
		{whole(`"content":"Hi","reasoning":"a",` + extra), `"content":"Hi","reasoning":"a",` + extra},
		{
			ended(delta(`"content":[`+thinking+`,{"type":"text","text":"H"}]`), delta(`"content":"i"`)),
			`"content":[` + thinking + `,{"type":"text","text":"Hi"}]`,
		},
		{
			ended(detail(text+`"text":"a","signature":null`), detail(text+`"text":"b"`), detail(text+`"signature":"s"`),
				detail(text+`"text":"c"`), detail(encrypted+`"data":"x"`), detail(encrypted+`"data":"y"`),
				delta(`"content":"Hi"`)),
			`"content":"Hi","reasoning_details":[{` + text + `"text":"ab","signature":"s"},{` + text + `"text":"c"},
				{` + encrypted + `"data":"x"},{` + encrypted + `"data":"y"}]`,
		},
		{ended(delta(call+`}]`), delta(`"tool_calls":[{`+extra+`}]`)), signedCall},
		{ended(delta(call+`,"index":0}]`), delta(`"tool_calls":[{"index":1,`+extra+`}]`)), signedCall},
		{ended(delta(`"tool_calls":[{"index":0,`+extra+`}]`), delta(call+`,"index":0}]`), finish("")), signedCall},
		{whole(images), `"content":"[This turn also held a file of type image/png, 3 bytes.]",` + images},
	} {
		transport := providertest.Replying(test.reply)
		turn, _, err := providertest.Ask(chatOn(transport), true)
		require.NoError(t, err)
		assert.Equal(t, "127.0.0.1/v1/chat/completions m", turn.Echo.Provider)
		_, _, err = providertest.Ask(chatOn(transport), true, providertest.Answered(turn)...)
		require.NoError(t, err)
		assert.JSONEq(t, `{"role":"assistant",`+test.want+`}`, gjson.Get(transport.Last(), "messages.1").Raw)
	}
}

func TestChatFitsAForeignHistoryToTheService(t *testing.T) {
	foreign := runtime.Message{
		Role:  runtime.RoleAssistant,
		Calls: []runtime.Call{{ID: "call_1", Name: "functions.f<|channel|>", Arguments: "{}"}},
		Echo:  runtime.Echo{Provider: "elsewhere", Data: `{"reasoning_content":"secret"}`},
	}
	for _, test := range []struct{ host, path, want string }{
		{"api.groq.com", "messages.1.reasoning_content", `^$`},
		{"api.groq.com", "messages.1.tool_calls.0.id", `^"call_1"$`},
		{"api.groq.com", "stream_options.include_usage", "true"},
		{"api.deepseek.com", "messages.1.reasoning_content", `^""$`},
		{"api.deepseek.com", "messages.1.tool_calls.0.function.name", `^"f"$`},
		{"api.mistral.ai", "messages.2.tool_call_id", `^"[A-Za-z0-9]{9}"$`},
		{"api.mistral.ai", "stream_options", `^$`},
		{"generativelanguage.googleapis.com", "messages.1.tool_calls.0.extra_content", "skip_thought_signature_validator"},
	} {
		transport := providertest.Replying(ended())
		model := openaitools.Chat(clientAt("https://"+test.host, transport), openai.ChatCompletionNewParams{})
		_, _, err := providertest.Ask(model, true, providertest.Answered(foreign)...)
		require.NoError(t, err)
		assert.Regexp(t, test.want, gjson.Get(transport.Last(), test.path).Raw, test)
	}
}

func TestChatOrdersRolesForTheModelsTemplate(t *testing.T) {
	const refusal = `{"object":"error","message":"Unexpected role 'user' after role 'tool'","code":"3230"}`
	history := slices.Concat(
		[]runtime.Message{runtime.System("Second."), runtime.User("Go.")},
		providertest.Answered(runtime.Message{Role: runtime.RoleAssistant, Calls: []runtime.Call{{Name: "f"}}}),
		[]runtime.Message{{Role: runtime.RoleAssistant}, runtime.System("Late."), runtime.User("More.")})
	for _, test := range []struct {
		model   string
		refuses bool
		want    string
	}{
		{"gpt-6", false, `["developer","system","user","assistant","tool","system","user"]`},
		{"gpt-oss-20b", false, `["developer","user","assistant","tool","user"]`},
		{"Devstral-2", false, `["developer","user","assistant","tool","assistant","user"]`},
		{"local", true, `["developer","user","assistant","tool","assistant","user"]`},
	} {
		transport := providertest.Replying(ended())
		if test.refuses {
			transport = &providertest.Replay{Statuses: []int{400}, Replies: []string{refusal, ended()}}
		}
		model := openaitools.Chat(clientOn(transport), openai.ChatCompletionNewParams{
			Model: test.model, Messages: []openai.ChatCompletionMessageParamUnion{openai.DeveloperMessage("First.")},
		})
		for range 2 {
			_, _, err := model.Respond(t.Context(), runtime.Request{Messages: history})
			require.NoError(t, err)
		}
		assert.Len(t, transport.Bodies, len(transport.Replies)+1, "a refusal is remembered")
		assert.Equal(t, test.want, gjson.Get(transport.Last(), "messages.#.role").Raw, test.model)
		assert.Regexp(t, `First\..*Second\..*Go\..*Late\..*More\.`, transport.Last())
	}
}

func TestChatEchoStaysWithTheModelsFamily(t *testing.T) {
	transport := providertest.Replying(whole(`"content":"Hi","reasoning_content":"Hm"`))
	model := func(name string) runtime.Model {
		return openaitools.Chat(clientOn(transport), openai.ChatCompletionNewParams{Model: name})
	}
	turn, _, err := providertest.Ask(model("deepseek-reasoner"), false)
	require.NoError(t, err)
	for name, want := range map[string]string{"deepseek-chat": "Hm", "mistral-large": ""} {
		_, _, err = providertest.Ask(model(name), false, turn, runtime.User("More."))
		require.NoError(t, err)
		assert.Equal(t, want, gjson.Get(transport.Last(), "messages.1.reasoning_content").Str, name)
	}
}

func TestChatToolChoiceAfterTheFirstStep(t *testing.T) {
	const subset = `{"type":"allowed_tools","allowed_tools":{"mode":%q,
		"tools":[{"type":"function","function":{"name":"f"}}]}}`
	for choice, want := range map[string]string{
		`"auto"`: `"auto"`, `"none"`: `"none"`, `"required"`: `"auto"`, `"any"`: `"auto"`,
		fmt.Sprintf(subset, "required"): fmt.Sprintf(subset, "auto"),
	} {
		params := openai.ChatCompletionNewParams{ParallelToolCalls: openai.Bool(false)}
		params.SetExtraFields(map[string]any{"tool_choice": json.RawMessage(choice)})
		transport := providertest.Replying(whole(`"tool_calls":[{"function":{"name":"f"}}]`))
		model := openaitools.Chat(clientOn(transport), params)
		turn, _, err := providertest.Ask(model, false)
		require.NoError(t, err)
		assert.JSONEq(t, choice, gjson.Get(transport.Last(), "tool_choice").Raw)
		_, _, err = providertest.Ask(model, false, providertest.Answered(turn)...)
		require.NoError(t, err)
		assert.JSONEq(t, want, gjson.Get(transport.Last(), "tool_choice").Raw)
		assert.Equal(t, "false", gjson.Get(transport.Last(), "parallel_tool_calls").Raw)
	}
}

func TestChatHonoursTheClientsOptions(t *testing.T) {
	transport, seen := providertest.Replying(whole(`"content":"Hi"`)), 0
	client := clientOn(
		transport,
		option.WithJSONSet("provider.require_parameters", true),
		option.WithQuery("key", "secret"),
		option.WithMiddleware(func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
			seen++
			return next(request)
		}),
	)
	turn, _, err := providertest.Ask(
		openaitools.Chat(client, openai.ChatCompletionNewParams{Model: "m", Temperature: openai.Float(0)}),
		false,
	)
	require.NoError(t, err)
	assert.JSONEq(t, `["m",0,[{"role":"user","content":"Go."}],{"require_parameters":true}]`,
		gjson.Get(transport.Last(), "[model,temperature,messages,provider]").Raw)
	assert.Equal(t, "Bearer test", transport.Requests[0].Header.Get("Authorization"))
	assert.Equal(t, 1, seen, "middleware sees only real requests")
	assert.NotContains(t, turn.Echo.Provider, "secret")
}

func TestChatRefusesBeforeSending(t *testing.T) {
	tool := runtime.Definition{Name: "f", Parameters: json.RawMessage(`{"type":"object"}`)}
	given := []openai.ChatCompletionToolUnionParam{
		openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: "f"}),
	}
	var oldForm openai.ChatCompletionNewParams
	oldForm.SetExtraFields(map[string]any{"functions": json.RawMessage(`[{"name":"f"}]`)})
	for want, test := range map[string]struct {
		params openai.ChatCompletionNewParams
		tools  []runtime.Definition
	}{
		"parameter n":         {params: openai.ChatCompletionNewParams{N: openai.Int(2)}},
		"parameter functions": {params: oldForm},
		"two tools are named": {tools: []runtime.Definition{tool, tool}},
		"one in the toolset":  {openai.ChatCompletionNewParams{Tools: given}, []runtime.Definition{tool}},
		`"a b"`:               {tools: []runtime.Definition{{Name: "a b", Parameters: tool.Parameters}}},
	} {
		transport := providertest.Replying("")
		_, _, err := openaitools.Chat(clientOn(transport), test.params).
			Respond(t.Context(), runtime.Request{Tools: test.tools})
		require.ErrorContains(t, err, want)
		assert.Empty(t, transport.Requests)
	}
}

func TestSupportsTools(t *testing.T) {
	const models = `[{"id":"yes","supported_parameters":["seed","tools"]},
		{"id":"no","supported_parameters":["tool_choice"],"capabilities":{"tools":true}},
		{"id":"silent","supported_parameters":null,"capabilities":{"tools":true}}]`
	for _, catalogue := range []string{`{"data":` + models + `}`, models} {
		for model, want := range map[string]openaitools.Support{
			"yes": "yes", "no": "no", "silent": "unknown", "absent": "unknown",
		} {
			support, err := openaitools.SupportsTools(t.Context(), clientOn(providertest.Replying(catalogue)), model)
			require.NoError(t, err)
			assert.Equal(t, want, support, model)
		}
	}
	support, err := openaitools.SupportsTools(
		t.Context(),
		clientOn(&providertest.Replay{Statuses: []int{401}, Replies: []string{`{"error":{"message":"Bad key."}}`}}),
		"yes",
	)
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
	f.Add(
		ended(
			delta(
				`"reasoning_details":[{"type":"reasoning.text","text":"a"}],"extra_content":{},` +
					`"content":[{"type":"thinking","thinking":"b"},{"text":"c"}]`,
			),
		),
	)
	f.Fuzz(func(t *testing.T, reply string) {
		transport := providertest.Replying(reply)
		for _, model := range []runtime.Model{chatOn(transport), responsesOn(transport)} {
			if turn, _, err := providertest.Ask(model, true); err == nil {
				_, _, err = providertest.Ask(model, true, providertest.Answered(turn)...)
				require.NoError(t, err)
				sent := transport.Last()
				require.True(t, json.Valid([]byte(sent)) && utf8.ValidString(sent), sent)
			}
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

func TestChatResultsOrderRolesForTheModelsTemplate(t *testing.T) {
	picture := []runtime.Media{{MIMEType: "image/gif", Data: []byte("GIF89a")}}
	tools := forecast.NewTools().WithMiddleware(func(context.Context, runtime.BoundCall, runtime.Next) runtime.Result {
		return runtime.Result{Outcome: runtime.Succeeded, Media: picture}
	})
	for model, want := range map[string]string{
		"gpt-6": `["assistant","tool","user"]`, "pixtral": `["assistant","tool","assistant","user"]`,
	} {
		var completion openai.ChatCompletion
		const call = `{"id":"a","function":{"name":"get_weather","arguments":{"city":"Oslo"}}}`
		reply := `{"model":"` + model + `",` + whole(`"tool_calls":[` + call + `]`)[1:]
		require.NoError(t, json.Unmarshal([]byte(reply), &completion))
		messages, err := openaitools.ChatResults(t.Context(), tools, &completion)
		require.NoError(t, err)
		encoded, err := json.Marshal(messages)
		require.NoError(t, err)
		assert.Equal(t, want, gjson.GetBytes(encoded, "#.role").Raw)
	}
}

func TestEachRequestHasItsOwnTools(t *testing.T) {
	transport := providertest.Replying(whole(`"content":"Done."`))
	model := chatOn(transport)
	for _, tool := range []struct{ name, description, kind string }{
		{"f", "One.", "string"},
		{"f", "One.", "string"},
		{"f", "One.", "integer"},
		{"f", "Two.", "integer"},
		{"g", "Two.", "integer"},
	} {
		schema := json.RawMessage(`{"properties":{"n":{"type":"` + tool.kind + `"}}}`)
		_, _, err := model.Respond(t.Context(), runtime.Request{
			Messages: []runtime.Message{runtime.User("Go.")},
			Tools:    []runtime.Definition{{Name: tool.name, Description: tool.description, Parameters: schema}},
		})
		require.NoError(t, err)
		assert.Equal(t, fmt.Sprintf("[%q,%q,%q]", tool.name, tool.description, tool.kind),
			gjson.Get(transport.Last(), "tools.0.function.[name,description,parameters.properties.n.type]").Raw)
	}
}

func TestChatLeavesOutRefusedReasoning(t *testing.T) {
	const signed = `"reasoning_details":[{"type":"reasoning.encrypted","data":"old"}],
		"tool_calls":[{"id":"a","function":{"name":"f"},"extra_content":{"google":{"thought_signature":"old"}}}]`
	transport := &providertest.Replay{Statuses: []int{200, 400}, Replies: []string{
		whole(signed), `{"error":{"message":"Corrupted thought signature."}}`, ended(),
	}}
	_, err := runtime.Loop{Model: chatOn(transport)}.Run(t.Context(), runtime.User("Go."))
	require.NoError(t, err)
	assert.NotContains(t, transport.Last(), `"old"`)
	assert.Contains(t, transport.Last(), "skip_thought_signature_validator")
}
