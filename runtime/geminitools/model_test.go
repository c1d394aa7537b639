package geminitools_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/geminitools"
	"github.com/toolgen/toolgen/runtime/internal/adaptertest"
)

func clientOn(t *testing.T, transport *adaptertest.Transport, config genai.ClientConfig) *genai.Client {
	config.HTTPClient, config.HTTPOptions.BaseURL = transport.Client(), "http://127.0.0.1"
	if config.Project == "" {
		config.Backend, config.APIKey = genai.BackendGeminiAPI, "test"
	}
	client, err := genai.NewClient(t.Context(), &config)
	require.NoError(t, err)
	return client
}

func modelOn(t *testing.T, transport *adaptertest.Transport, config *genai.GenerateContentConfig) runtime.Model {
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
	everyPart = adaptertest.Stream(
		parts(`{"text":"Hm","thought":true}`), parts(`{"text":"H"}`), parts(`{"text":"i"},{"text":"","thoughtSignature":"b25l"},{"text":"!"}`),
		parts(`{"executableCode":{"code":"1"}},{"functionCall":{"name":"f"},"thoughtSignature":"dHdv"}`),
		parts(`{"functionCall":{"id":"b","name":"g","args":{"z":9007199254740993,"a":1.50}}},{"text":""}`), finish("STOP"))
	opening           = parts(`{"functionCall":{"name":"f","willContinue":true},"thoughtSignature":"c2ln"}`)
	streamedArguments = adaptertest.Stream(opening,
		partial(`{"jsonPath":"$.z","stringValue":"Pra","willContinue":true}`), partial(`{"jsonPath":"$.z","stringValue":"gue"}`),
		partial(`{"jsonPath":"$.rows[0].n","numberValue":9007199254740993},{"jsonPath":"$.rows[1]['a.b']","boolValue":false}`),
		partial(`{"jsonPath":"$[\"none\"]","nullValue":null},{"jsonPath":"$.empty"}`), parts(`{"functionCall":{}}`),
		parts(`{"functionCall":{"name":"g"}}`), finish("STOP"))
)

func TestPartsGoBackWithTheirOwnSignatures(t *testing.T) {
	transport := adaptertest.Replying(everyPart)
	turn, _, err := adaptertest.Ask(modelOn(t, transport, nil), true)
	require.NoError(t, err)
	assert.Equal(t, "Hi!", turn.Text)
	assert.Equal(t, []string{"f {}", `b g {"z":9007199254740993,"a":1.50}`}, adaptertest.Calls(turn))
	assert.Equal(t, "127.0.0.1/generateContent", turn.Echo.Provider)

	_, _, err = adaptertest.Ask(modelOn(t, transport, nil), true, adaptertest.Answered(turn)...)
	require.NoError(t, err)
	assert.Equal(t, `[{"text":"Hm","thought":true},{"text":"Hi"},{"text":"","thoughtSignature":"b25l"},{"text":"!"},{"executableCode":{"code":"1"}},`+
		`{"functionCall":{"name":"f","args":{}},"thoughtSignature":"dHdv"},{"functionCall":{"id":"b","name":"g","args":{"z":9007199254740993,"a":1.50}}}]`,
		transport.Last().Get("contents.1.parts").Raw)
	assert.JSONEq(t, `[{"functionResponse":{"name":"f","response":{"output":"ok"}}},{"functionResponse":{"id":"b","name":"g","response":{"output":"ok"}}}]`,
		transport.Last().Get("contents.2.parts").Raw)
}

func TestVertexStreamsArguments(t *testing.T) {
	transport := adaptertest.Replying(streamedArguments)
	client := clientOn(t, transport, genai.ClientConfig{Backend: genai.BackendVertexAI, Project: "p", Location: "l"})
	turn, _, err := adaptertest.Ask(geminitools.GenerateContent(client, "m", nil), true)
	require.NoError(t, err)
	assert.Equal(t, []string{`f {"z":"Prague","rows":[{"n":9007199254740993},{"a.b":false}],"none":null,"empty":""}`, "g {}"}, adaptertest.Calls(turn))
	assert.JSONEq(t, `{"parts":[{"functionCall":{},"thoughtSignature":"c2ln"},{"functionCall":{}}]}`, turn.Echo.Data)
	assert.Contains(t, transport.Requests[0].URL.Path, "/projects/p/locations/l/publishers/google/models/m:streamGenerateContent")
}

func TestOnlyTheFirstCandidateCounts(t *testing.T) {
	const reply = `{"candidates":[{"index":1,"content":{"parts":[{"text":"B"}]},"finishReason":"SAFETY"},{"content":{"parts":[{"text":"A"}]},"finishReason":"STOP"}]}`
	turn, _, err := adaptertest.Ask(modelOn(t, adaptertest.Replying(reply), nil), true)
	require.NoError(t, err)
	assert.Equal(t, "A", turn.Text)
}

func TestAStreamSentAsAList(t *testing.T) {
	chunks := "[" + parts(`{"text":"H"}`) + ",\r\n" + parts(`{"text":"i"}`)
	turn, _, err := adaptertest.Ask(modelOn(t, adaptertest.Replying(chunks+","+finish("STOP")+"]"), nil), true)
	require.NoError(t, err)
	assert.Equal(t, "Hi", turn.Text)
	_, _, err = adaptertest.Ask(modelOn(t, adaptertest.Replying(chunks+"]"), nil), true)
	require.ErrorIs(t, err, runtime.ErrBrokenTurn)
}

func TestImproperTurns(t *testing.T) {
	call, closing := parts(`{"functionCall":{"name":"f"}}`), parts(`{"functionCall":{}}`)
	for reply, want := range map[string]string{
		adaptertest.Stream(call, finish("MALFORMED_FUNCTION_CALL")):                                             "did not end properly (MALFORMED_FUNCTION_CALL)",
		adaptertest.Stream(call, finish("RECITATION")):                                                          "refused or filtered (RECITATION)",
		adaptertest.Stream(call, finish("FINISH_REASON_UNSPECIFIED")):                                           "the stream stopped",
		adaptertest.Stream(call) + "{\n  \"error\": {\"status\": \"INTERNAL\", \"message\": \"Oops.\"}\n}":      "INTERNAL: Oops.",
		`{"promptFeedback":{"blockReason":"SAFETY"}}`:                                                           "the prompt was blocked: SAFETY",
		adaptertest.Stream(opening, finish("STOP")):                                                             "arguments did not end",
		adaptertest.Stream(opening, partial(`{"jsonPath":"$.a[999999999]"}`), closing, finish("STOP")):          "does not fit its path",
		adaptertest.Stream(opening, partial(`{"jsonPath":"$.a"},{"jsonPath":"$.a.b"}`), closing):                "does not fit its path",
		adaptertest.Stream(opening, partial(`{"jsonPath":"$.a","willContinue":true}`), closing, finish("STOP")): "ended inside a string",
	} {
		_, _, err := adaptertest.Ask(modelOn(t, adaptertest.Replying(reply), nil), true)
		require.ErrorContains(t, err, want)
	}
}

func TestContinuation(t *testing.T) {
	const usage = `"usageMetadata":{"promptTokenCount":10,"candidatesTokenCount":1}`
	replies := []string{
		`{"candidates":[{"content":{"parts":[{"text":"H"}]},"finishReason":"CONTINUATION","continuationToken":"bW9yZQ=="}],` + usage + `}`,
		`{"candidates":[{"content":{"parts":[{"text":"i"}]},"finishReason":"STOP"}],` + usage + `}`,
	}
	_, _, err := adaptertest.Ask(modelOn(t, adaptertest.Replying(replies...), nil), false)
	require.ErrorIs(t, err, runtime.ErrCutOff)

	transport := adaptertest.Replying(replies...)
	turn, used, err := adaptertest.Ask(modelOn(t, transport, &genai.GenerateContentConfig{AutomaticContinuation: new(true)}), false)
	require.NoError(t, err)
	assert.Equal(t, "Hi", turn.Text)
	assert.Equal(t, runtime.Usage{Input: 20, Output: 2}, used)
	assert.Equal(t, "bW9yZQ==", transport.Last().Get("continuationToken").Str)
}

func TestResultsAreValuesUnlessThatWouldHarmThem(t *testing.T) {
	for content, want := range map[string]string{
		`{"id":"9007199254740993","n":-1.5}`: `{"id":"9007199254740993","n":-1.5}`,
		`[{"id":9007199254740993}]`:          `"[{\"id\":9007199254740993}]"`,
		`{"items":{"$ref":"#/$defs/Row"}}`:   `"{\"items\":{\"$ref\":\"#/$defs/Row\"}}"`,
		`12`:                                 `"12"`,
		`[note] text`:                        `"[note] text"`,
	} {
		history := adaptertest.Answered(runtime.Message{Role: runtime.RoleAssistant, Calls: []runtime.Call{{Name: "f"}}})
		history[1].Results[0].Content = content
		transport := adaptertest.Replying(finish("STOP"))
		_, _, err := adaptertest.Ask(modelOn(t, transport, nil), false, history...)
		require.NoError(t, err)
		assert.Equal(t, want, transport.Last().Get("contents.2.parts.0.functionResponse.response.output").Raw)
	}
}

func TestAToolWithoutArgumentsHasNoSchema(t *testing.T) {
	transport := adaptertest.Replying(finish("STOP"))
	tools := []runtime.Definition{{Name: "now", Parameters: json.RawMessage(`{"type":"object","properties":{},"additionalProperties":false}`)}}
	_, _, err := modelOn(t, transport, nil).Respond(t.Context(), runtime.Request{Messages: []runtime.Message{runtime.User("Go.")}, Tools: tools})
	require.NoError(t, err)
	assert.JSONEq(t, `[{"functionDeclarations":[{"name":"now"}]}]`, transport.Last().Get("tools").Raw)
}

func TestTheClientAndTheConfigApply(t *testing.T) {
	t.Setenv("GOOGLE_CLOUD_PROJECT", "unrelated")
	transport := adaptertest.Replying(finish("STOP"))
	client := clientOn(t, transport, genai.ClientConfig{HTTPOptions: genai.HTTPOptions{ExtrasRequestProvider: func(body map[string]any) map[string]any {
		body["extra"] = true
		return body
	}}})
	calling := &genai.FunctionCallingConfig{Mode: genai.FunctionCallingConfigModeAny, AllowedFunctionNames: []string{"f", "g"}}
	config := &genai.GenerateContentConfig{Seed: new(int32(7)), ToolConfig: &genai.ToolConfig{FunctionCallingConfig: calling}}
	history := adaptertest.Answered(runtime.Message{Role: runtime.RoleAssistant, Calls: []runtime.Call{{Name: "f"}}})
	_, _, err := adaptertest.Ask(geminitools.GenerateContent(client, "m", config), false, history...)
	require.NoError(t, err)
	assert.Equal(t, "test", transport.Requests[0].Header.Get("X-Goog-Api-Key"))
	assert.JSONEq(t, `[true,7,{"mode":"VALIDATED","allowedFunctionNames":["f","g"]}]`, transport.Last().Get("[extra,generationConfig.seed,toolConfig.functionCallingConfig]").Raw)
	assert.Equal(t, genai.FunctionCallingConfigModeAny, calling.Mode)
	assert.Nil(t, config.HTTPOptions)

	_, _, err = adaptertest.Ask(modelOn(t, transport, &genai.GenerateContentConfig{CandidateCount: 2}), false)
	require.ErrorContains(t, err, "CandidateCount")
}

// FuzzReplies checks that whatever the reader accepts can be sent back.
func FuzzReplies(f *testing.F) {
	f.Add(everyPart)
	f.Add(streamedArguments)
	f.Fuzz(func(t *testing.T, reply string) {
		transport := adaptertest.Replying(reply)
		model := modelOn(t, transport, nil)
		if turn, _, err := adaptertest.Ask(model, true); err == nil {
			_, _, err = adaptertest.Ask(model, true, adaptertest.Answered(turn)...)
			require.NoError(t, err)
			sent := transport.Last().Raw
			require.True(t, json.Valid([]byte(sent)) && utf8.ValidString(sent), sent)
		}
	})
}
