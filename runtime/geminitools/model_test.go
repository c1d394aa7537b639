package geminitools_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/geminitools"
	"github.com/toolgen/toolgen/runtime/internal/testtools/forecast"
	"github.com/toolgen/toolgen/runtime/provider/providertest"
)

func clientOn(t *testing.T, transport *providertest.Replay, config genai.ClientConfig) *genai.Client {
	config.HTTPClient, config.HTTPOptions.BaseURL = transport.Client(), "http://127.0.0.1"
	if config.Project == "" {
		config.Backend, config.APIKey = genai.BackendGeminiAPI, "test"
	}
	client, err := genai.NewClient(t.Context(), &config)
	require.NoError(t, err)
	return client
}

func modelOn(t *testing.T, transport *providertest.Replay, config *genai.GenerateContentConfig) runtime.Model {
	return geminitools.GenerateContent(clientOn(t, transport, genai.ClientConfig{}), "m", config)
}

func parts(list string) string {
	return `{"candidates":[{"content":{"role":"model","parts":[` + list + `]}}]}`
}

func finish(reason string) string { return `{"candidates":[{"finishReason":"` + reason + `"}]}` }

func partial(pieces string) string {
	return parts(`{"functionCall":{"willContinue":true,"partialArgs":[` + pieces + `]}}`)
}

var (
	everyPart = providertest.Stream(
		parts(
			`{"text":"Hm","thought":true}`,
		),
		parts(`{"text":"H"}`),
		parts(`{"text":"i"},{"text":"","thoughtSignature":"b25l"},{"text":"!"}`),
		parts(`{"executableCode":{"code":"1"}},{"functionCall":{"name":"f"},"thoughtSignature":"dHdv"}`),
		parts(`{"functionCall":{"id":"b","name":"g","args":{"z":9007199254740993,"a":1.50}}},{"text":""}`),
		finish("STOP"),
	)
	opening           = parts(`{"functionCall":{"name":"f","willContinue":true},"thoughtSignature":"c2ln"}`)
	streamedArguments = providertest.Stream(
		opening,
		partial(
			`{"jsonPath":"$.z","stringValue":"Pra","willContinue":true}`,
		),
		partial(`{"jsonPath":"$.z","stringValue":"gue"}`),
		partial(`{"jsonPath":"$.rows[0].n","numberValue":9007199254740993},`+
			`{"jsonPath":"$.rows[1]['a.b']","boolValue":false}`),
		partial(`{"jsonPath":"$[\"none\"]","nullValue":null},{"jsonPath":"$.empty"}`),
		parts(`{"functionCall":{}}`),
		parts(`{"functionCall":{"name":"g"}}`),
		finish("STOP"),
	)
)

func TestPartsGoBackWithTheirOwnSignatures(t *testing.T) {
	transport := providertest.Replying(everyPart)
	turn, _, err := providertest.Ask(modelOn(t, transport, nil), true)
	require.NoError(t, err)
	assert.Equal(t, "Hi!", turn.Text)
	assert.Equal(t, []string{"f {}", `b g {"z":9007199254740993,"a":1.50}`}, callsOf(turn))
	assert.Equal(t, "127.0.0.1/generateContent", turn.Echo.Provider)

	_, _, err = providertest.Ask(modelOn(t, transport, nil), true, providertest.Answered(turn)...)
	require.NoError(t, err)
	assert.Equal(t, `[{"text":"Hm","thought":true},{"text":"Hi"},`+
		`{"text":"","thoughtSignature":"b25l"},{"text":"!"},{"executableCode":{"code":"1"}},`+
		`{"functionCall":{"name":"f","args":{}},"thoughtSignature":"dHdv"},`+
		`{"functionCall":{"id":"b","name":"g","args":{"z":9007199254740993,"a":1.50}}}]`,
		gjson.Get(transport.Last(), "contents.1.parts").Raw)
	assert.JSONEq(t, `[{"functionResponse":{"name":"f","response":{"output":"ok"}}},
		{"functionResponse":{"id":"b","name":"g","response":{"output":"ok"}}}]`,
		gjson.Get(transport.Last(), "contents.2.parts").Raw)
}

func TestVertexStreamsArguments(t *testing.T) {
	transport := providertest.Replying(streamedArguments)
	client := clientOn(t, transport, genai.ClientConfig{Backend: genai.BackendVertexAI, Project: "p", Location: "l"})
	turn, _, err := providertest.Ask(geminitools.GenerateContent(client, "m", nil), true)
	require.NoError(t, err)
	assert.Equal(
		t,
		[]string{`f {"z":"Prague","rows":[{"n":9007199254740993},{"a.b":false}],"none":null,"empty":""}`, "g {}"},
		callsOf(turn),
	)
	assert.JSONEq(t, `{"parts":[{"functionCall":{},"thoughtSignature":"c2ln"},{"functionCall":{}}]}`, turn.Echo.Data)
	assert.Contains(
		t,
		transport.Requests[0].URL.Path,
		"/projects/p/locations/l/publishers/google/models/m:streamGenerateContent",
	)
}

func TestOnlyTheFirstCandidateCounts(t *testing.T) {
	const reply = `{"candidates":[{"index":1,"content":{"parts":[{"text":"B"}]},"finishReason":"SAFETY"},
		{"content":{"parts":[{"text":"A"}]},"finishReason":"STOP"}]}`
	turn, _, err := providertest.Ask(modelOn(t, providertest.Replying(reply), nil), true)
	require.NoError(t, err)
	assert.Equal(t, "A", turn.Text)
}

func TestAStreamSentAsAList(t *testing.T) {
	chunks := "[" + parts(`{"text":"H"}`) + ",\r\n" + parts(`{"text":"i"}`)
	turn, _, err := providertest.Ask(modelOn(t, providertest.Replying(chunks+","+finish("STOP")+"]"), nil), true)
	require.NoError(t, err)
	assert.Equal(t, "Hi", turn.Text)
	_, _, err = providertest.Ask(modelOn(t, providertest.Replying(chunks+"]"), nil), true)
	require.ErrorIs(t, err, runtime.ErrBrokenTurn)
}

func TestImproperTurns(t *testing.T) {
	call, closing, stop := parts(`{"functionCall":{"name":"f"}}`), parts(`{"functionCall":{}}`), finish("STOP")
	unended := partial(`{"jsonPath":"$.a","willContinue":true}`)
	const bareError = `{
		"error": {"status": "INTERNAL", "message": "Oops."}
	}`
	for want, chunks := range map[string][]string{
		"malformed call (MALFORMED_FUNCTION_CALL)": {call, finish("MALFORMED_FUNCTION_CALL")},
		"refused or filtered (RECITATION)":         {call, finish("RECITATION")},
		"not known to be a proper end":             {call, finish("ON_HOLD")},
		"the stream stopped":                       {call, finish("FINISH_REASON_UNSPECIFIED")},
		"INTERNAL: Oops.":                          {call + "\n\n" + bareError},
		"the prompt was blocked: SAFETY":           {`{"promptFeedback":{"blockReason":"SAFETY"}}`},
		"arguments did not end":                    {opening, stop},
		"stopped after its name":                   {opening, call, stop},
		`its path "$.a[999999999]"`:                {opening, partial(`{"jsonPath":"$.a[999999999]"}`), closing, stop},
		`its path "$.a.b"`:                         {opening, partial(`{"jsonPath":"$.a"},{"jsonPath":"$.a.b"}`), closing},
		"ended inside a string":                    {opening, unended, closing, stop},
	} {
		_, _, err := providertest.Ask(modelOn(t, providertest.Replying(providertest.Stream(chunks...)), nil), true)
		require.ErrorContains(t, err, want)
	}
}

func TestAStreamThatStartsOver(t *testing.T) {
	call := func(id string, n int) string {
		return `{"responseId":"` + id + `",` + parts(fmt.Sprintf(`{"functionCall":{"name":"f","args":{"n":%d}}}`, n))[1:]
	}
	stop := func(id string) string { return `{"responseId":"` + id + `",` + finish("STOP")[1:] }
	for want, chunks := range map[string][]string{
		`f {"n":1}`:            {call("a", 1), call("b", 1), stop("c")},
		`f {"n":2}`:            {call("a", 1), call("b", 2), stop("b")},
		`f {"n":3}`:            {call("a", 1), call("a", 2), call("b", 3), finish("STOP")},
		`f {"n":1}, f {"n":1}`: {call("a", 1), call("a", 1), stop("b")},
		`f {"n":1}, f {"n":2}`: {call("a", 1), call("b", 2), stop("c")},
	} {
		turn, _, err := providertest.Ask(modelOn(t, providertest.Replying(providertest.Stream(chunks...)), nil), true)
		require.NoError(t, err)
		assert.Equal(t, want, strings.Join(callsOf(turn), ", "))
	}
}

func TestACallThatComesAgainRunsOnce(t *testing.T) {
	const (
		text   = `{"text":"Paying."}`
		call   = `{"functionCall":{"name":"f","args":{"n":1}}}`
		signed = `{"functionCall":{"name":"f","args":{"n":1}},"thoughtSignature":"c2ln"}`
	)
	under := func(id, list string) string { return `{"responseId":"` + id + `",` + parts(list)[1:] }
	for name, chunks := range map[string][]string{
		"after text in its chunk":    {under("a", text+","+call), under("b", text+","+call)},
		"after an empty first chunk": {under("a", text), under("a", call), under("b", `{"text":""}`), under("b", call)},
		"with its signature":         {parts(signed), parts(signed)},
	} {
		stream := providertest.Stream(append(chunks, finish("STOP"))...)
		turn, _, err := providertest.Ask(modelOn(t, providertest.Replying(stream), nil), true)
		require.NoError(t, err)
		assert.Equal(t, []string{`f {"n":1}`}, callsOf(turn), name)
	}
}

func TestAnImageIsAnAnswer(t *testing.T) {
	const image = `{"inlineData":{"mimeType":"image/png","data":"AAAA"},"thoughtSignature":"c2ln"}`
	transport := providertest.Replying(parts(image))
	loop := runtime.Loop{Model: modelOn(t, transport, nil)}
	run, err := loop.Run(t.Context(), runtime.User("Draw."))
	require.NoError(t, err)
	assert.Equal(t, []runtime.Media{{MIMEType: "image/png", Data: []byte{0, 0, 0}}}, run.Messages[1].Media)
	require.NoError(t, loop.Continue(t.Context(), run, runtime.User("Again.")))
	assert.JSONEq(t, "["+image+"]", gjson.Get(transport.Last(), "contents.1.parts").Raw)
}

func TestNothingThatACacheHoldsIsSentBesideIt(t *testing.T) {
	transport := providertest.Replying(finish("STOP"))
	config := &genai.GenerateContentConfig{CachedContent: "c", SystemInstruction: genai.NewContentFromText("First.", "")}
	_, _, err := providertest.Ask(modelOn(t, transport, config), false, runtime.System("Second."))
	require.NoError(t, err)
	assert.Equal(t, "[]", gjson.Get(transport.Last(), "[tools,toolConfig,systemInstruction]").Raw)
	assert.JSONEq(t, `[["First.","Second."],["Go."]]`, gjson.Get(transport.Last(), "contents.#.parts.#.text").Raw)

	config, err = geminitools.Config(config, forecast.NewTools())
	require.NoError(t, err)
	assert.Empty(t, config.Tools)

	config.ToolConfig = new(genai.ToolConfig)
	_, _, err = providertest.Ask(modelOn(t, transport, config), false)
	require.ErrorContains(t, err, "put them in the cache")
}

func TestContinuation(t *testing.T) {
	const usage = `"usageMetadata":{"promptTokenCount":10,"candidatesTokenCount":1}`
	replies := []string{
		`{"candidates":[{"content":{"parts":[{"text":"H"}]},"finishReason":"CONTINUATION",
			"continuationToken":"bW9yZQ=="}],` + usage + `}`,
		`{"candidates":[{"content":{"parts":[{"text":"i"}]},"finishReason":"STOP"}],` + usage + `}`,
	}
	_, _, err := providertest.Ask(modelOn(t, providertest.Replying(replies...), nil), false)
	require.ErrorIs(t, err, runtime.ErrCutOff)

	transport, automatic := providertest.Replying(
		replies...), &genai.GenerateContentConfig{
		AutomaticContinuation: new(true),
	}
	turn, used, err := providertest.Ask(modelOn(t, transport, automatic), false)
	require.NoError(t, err)
	assert.Equal(t, "Hi", turn.Text)
	assert.Equal(t, runtime.Usage{Input: 20, Output: 2}, used)
	assert.Equal(t, "bW9yZQ==", gjson.Get(transport.Last(), "continuationToken").Str)

	transport = providertest.Replying(replies[0])
	_, _, err = providertest.Ask(modelOn(t, transport, automatic), false)
	require.ErrorIs(t, err, runtime.ErrReplyLimit)
	assert.Len(t, transport.Requests, 33)
}

func TestResultsAreValuesUnlessThatWouldHarmThem(t *testing.T) {
	for content, want := range map[string]string{
		`{"id":"9007199254740993","n":-1.5}`: `{"id":"9007199254740993","n":-1.5}`,
		`[{"id":9007199254740993}]`:          `"[{\"id\":9007199254740993}]"`,
		`{"items":{"$ref":"#/$defs/Row"}}`:   `"{\"items\":{\"$ref\":\"#/$defs/Row\"}}"`,
		`12`:                                 `"12"`,
		`[note] text`:                        `"[note] text"`,
	} {
		history := providertest.Answered(runtime.Message{Role: runtime.RoleAssistant, Calls: []runtime.Call{{Name: "f"}}})
		history[1].Results[0].Content = content
		transport := providertest.Replying(finish("STOP"))
		_, _, err := providertest.Ask(modelOn(t, transport, nil), false, history...)
		require.NoError(t, err)
		assert.Equal(t, want, gjson.Get(transport.Last(), "contents.2.parts.0.functionResponse.response.output").Raw)
	}
}

func TestAToolWithoutArgumentsHasNoSchema(t *testing.T) {
	transport := providertest.Replying(finish("STOP"))
	tools := []runtime.Definition{
		{Name: "now", Parameters: json.RawMessage(`{"type":"object","properties":{},"additionalProperties":false}`)},
	}
	_, _, err := modelOn(
		t,
		transport,
		nil,
	).Respond(t.Context(), runtime.Request{Messages: []runtime.Message{runtime.User("Go.")}, Tools: tools})
	require.NoError(t, err)
	assert.JSONEq(t, `[{"functionDeclarations":[{"name":"now"}]}]`, gjson.Get(transport.Last(), "tools").Raw)
}

func TestTheClientAndTheConfigApply(t *testing.T) {
	t.Setenv("GOOGLE_CLOUD_PROJECT", "unrelated")
	transport := providertest.Replying(finish("STOP"))
	client := clientOn(
		t,
		transport,
		genai.ClientConfig{HTTPOptions: genai.HTTPOptions{ExtrasRequestProvider: func(body map[string]any) map[string]any {
			body["extra"] = true
			return body
		}}},
	)
	calling := &genai.FunctionCallingConfig{
		Mode:                 genai.FunctionCallingConfigModeAny,
		AllowedFunctionNames: []string{"f", "g"},
	}
	config := &genai.GenerateContentConfig{
		Seed:       new(int32(7)),
		ToolConfig: &genai.ToolConfig{FunctionCallingConfig: calling},
	}
	history := providertest.Answered(runtime.Message{Role: runtime.RoleAssistant, Calls: []runtime.Call{{Name: "f"}}})
	_, _, err := providertest.Ask(geminitools.GenerateContent(client, "m", config), false, history...)
	require.NoError(t, err)
	assert.Equal(t, "test", transport.Requests[0].Header.Get("X-Goog-Api-Key"))
	assert.JSONEq(
		t,
		`[true,7,{"mode":"VALIDATED","allowedFunctionNames":["f","g"]}]`,
		gjson.Get(transport.Last(), "[extra,generationConfig.seed,toolConfig.functionCallingConfig]").Raw,
	)
	assert.Equal(t, genai.FunctionCallingConfigModeAny, calling.Mode)
	assert.Nil(t, config.HTTPOptions)

	_, _, err = providertest.Ask(modelOn(t, transport, &genai.GenerateContentConfig{CandidateCount: 2}), false)
	require.ErrorContains(t, err, "CandidateCount")
}

// FuzzReplies checks that whatever the reader accepts can be sent back.
func FuzzReplies(f *testing.F) {
	f.Add(everyPart)
	f.Add(streamedArguments)
	f.Fuzz(func(t *testing.T, reply string) {
		transport := providertest.Replying(reply)
		model := modelOn(t, transport, nil)
		if turn, _, err := providertest.Ask(model, true); err == nil {
			_, _, err = providertest.Ask(model, true, providertest.Answered(turn)...)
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

func TestCallsNeedAKnownFinishReason(t *testing.T) {
	for reason, want := range map[string]error{"STOP": nil, "ON_HOLD": runtime.ErrBrokenTurn, "": runtime.ErrBrokenTurn} {
		reply := `{"candidates":[{"finishReason":"` + reason + `","content":{"parts":[{"functionCall":{"name":"f"}}]}}]}`
		_, _, err := providertest.Ask(modelOn(t, providertest.Replying(reply), nil), false)
		require.ErrorIs(t, err, want, reason)
		var response genai.GenerateContentResponse
		require.NoError(t, json.Unmarshal([]byte(reply), &response))
		_, err = geminitools.Results(t.Context(), nil, &response)
		require.ErrorIs(t, err, want, reason)
	}
}

func TestTheStandInSignature(t *testing.T) {
	const standIn = `"c2tpcF90aG91Z2h0X3NpZ25hdHVyZV92YWxpZGF0b3I="`
	const refusal = `{"error":{"code":400,"status":"INVALID_ARGUMENT","message":"Corrupted thought signature."}}`
	const unsigned = `{"functionCall":{"name":"f"}},{"functionCall":{"name":"g"}}`
	const signed = `{"text":"","thoughtSignature":"b25l"},{"functionCall":{"name":"f"},"thoughtSignature":"dHdv"}`
	for _, test := range []struct {
		model, parts string
		refuses      bool
		want         string
	}{
		{"gemini-2.0-flash", unsigned, false, `[]`},
		{"gemini-3-flash", unsigned, false, `[` + standIn + `]`},
		{"gemini-3-flash", signed, false, `["b25l","dHdv"]`},
		{"gemini-3-flash", signed, true, `[` + standIn + `]`},
		{"tuned", unsigned, true, `[` + standIn + `]`},
	} {
		transport := providertest.Replying(providertest.Stream(parts(test.parts), finish("STOP")), finish("STOP"))
		if test.refuses {
			transport.Statuses, transport.Replies = []int{200, 400}, slices.Insert(transport.Replies, 1, refusal)
		}
		model := geminitools.GenerateContent(clientOn(t, transport, genai.ClientConfig{}), test.model, nil)
		_, err := runtime.Loop{Model: model}.Run(t.Context(), runtime.User("Go."))
		require.NoError(t, err)
		assert.Equal(t, test.want, gjson.Get(transport.Last(), "contents.1.parts.#.thoughtSignature").Raw, test)
	}
}

func TestTheToolConfigBesideABuiltInTool(t *testing.T) {
	config := &genai.GenerateContentConfig{
		Tools: []*genai.Tool{{GoogleSearch: &genai.GoogleSearch{}}},
		ToolConfig: &genai.ToolConfig{
			FunctionCallingConfig: &genai.FunctionCallingConfig{Mode: genai.FunctionCallingConfigModeAny},
			RetrievalConfig:       &genai.RetrievalConfig{LanguageCode: "cs"},
		},
	}
	const retrieval, calling = `"retrievalConfig":{"languageCode":"cs"}`, `,"functionCallingConfig":{"mode":"ANY"}`
	const combined = `,"includeServerSideToolInvocations":true`
	vertex := genai.ClientConfig{Backend: genai.BackendVertexAI, Project: "p", Location: "l"}
	tools := []runtime.Definition{{Name: "f", Parameters: json.RawMessage(`{"type":"object"}`)}}
	for _, test := range []struct {
		client genai.ClientConfig
		model  string
		tools  []runtime.Definition
		want   string
	}{
		{genai.ClientConfig{}, "gemini-3-flash", nil, retrieval},
		{genai.ClientConfig{}, "gemini-flash-latest", tools, retrieval + calling + combined},
		{genai.ClientConfig{}, "gemini-2.5-flash", tools, retrieval + calling},
		{vertex, "gemini-3-flash", tools, retrieval + calling},
	} {
		transport := providertest.Replying(finish("STOP"))
		model := geminitools.GenerateContent(clientOn(t, transport, test.client), test.model, config)
		_, _, err := model.Respond(t.Context(), runtime.Request{Tools: test.tools})
		require.NoError(t, err)
		assert.JSONEq(t, "{"+test.want+"}", gjson.Get(transport.Last(), "toolConfig").Raw, test.model)
	}

	own, err := geminitools.Config(config, nil)
	require.NoError(t, err)
	assert.Equal(t, &genai.ToolConfig{RetrievalConfig: config.ToolConfig.RetrievalConfig}, own.ToolConfig)
}

func TestComputerUseIsRefusedBeforeSending(t *testing.T) {
	config := &genai.GenerateContentConfig{Tools: []*genai.Tool{{ComputerUse: &genai.ComputerUse{}}}}
	_, _, err := providertest.Ask(modelOn(t, providertest.Replying(""), config), false)
	require.ErrorContains(t, err, "ComputerUse cannot be used")
	_, err = geminitools.Config(config, nil)
	require.ErrorContains(t, err, "ComputerUse cannot be used")
}

func TestCombinedToolsNeverHaveTheModeAuto(t *testing.T) {
	calling := &genai.FunctionCallingConfig{Mode: genai.FunctionCallingConfigModeAuto}
	transport := providertest.Replying(finish("STOP"))
	model := geminitools.GenerateContent(clientOn(t, transport, genai.ClientConfig{}), "gemini-3-flash",
		&genai.GenerateContentConfig{
			Tools:      []*genai.Tool{{GoogleSearch: &genai.GoogleSearch{}}},
			ToolConfig: &genai.ToolConfig{FunctionCallingConfig: calling},
		})
	_, _, err := providertest.Ask(model, false)
	require.NoError(t, err)
	assert.Equal(t, "VALIDATED", gjson.Get(transport.Last(), "toolConfig.functionCallingConfig.mode").Str)
	assert.Equal(t, genai.FunctionCallingConfigModeAuto, calling.Mode)
}
