package openaitools_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitools"
	"github.com/toolgen/toolgen/runtime/provider/providertest"
)

func responsesOn(transport *providertest.Replay) runtime.Model {
	return openaitools.Responses(clientOn(transport), responses.ResponseNewParams{Model: "m"})
}

func event(kind, members string) string {
	return `{"type":"response.` + kind + `","output_index":0,` + members + `}`
}

func created(id string) string { return event("created", `"response":{"id":"`+id+`"}`) }

func completed(output string) string {
	return event("completed", `"response":{"status":"completed","error":null,"output":[`+output+`]}`)
}

const (
	emptyCall = `{"type":"function_call","id":"fc_1","call_id":"a","name":"f","arguments":""}`
	wholeCall = `{"type":"function_call","id":"fc_1","call_id":"a","name":"f","arguments":"{\"n\":1}"}`
)

var (
	callAdded = event("output_item.added", `"item":`+emptyCall)
	otherCall = strings.NewReplacer("fc_1", "fc_0", `"a"`, `"z"`).Replace
	callDone  = event("output_item.done", `"item":`+wholeCall)

	// Gateways leave out different events. Each of these streams holds wholeCall.
	responsesStreams = map[string]string{
		"only the end":    providertest.Stream(completed(wholeCall)),
		"only the item":   providertest.Stream(callDone, completed("")),
		"the item twice":  providertest.Stream(callAdded, callDone, callDone, completed(wholeCall)),
		"announced twice": providertest.Stream(callAdded, callAdded, callDone, completed("")),
		"finished twice": providertest.Stream(
			callDone,
			strings.Replace(callDone, `"id"`, `"status":"completed","id"`, 1),
			completed(""),
		),
		"resent": providertest.Stream(callAdded, callDone, callAdded, callDone, completed("")),
		"restarted": providertest.Stream(
			created("1"), otherCall(callAdded), otherCall(callDone), created("2"), callAdded, callDone, completed("")),
		"restarted silently": providertest.Stream(otherCall(callDone), callDone, completed(wholeCall)),
		"only deltas": providertest.Stream(
			callAdded,
			event("function_call_arguments.delta", `"delta":"{\"n\""`),
			event("function_call_arguments.delta", `"delta":":1}"`),
			completed(""),
		),
		"only the arguments": providertest.Stream(
			callAdded,
			event("function_call_arguments.done", `"arguments":"{\"n\":1}"`),
			event("output_item.done", `"item":`+emptyCall),
			completed(emptyCall),
		),
	}
)

func TestResponsesAssemblesACall(t *testing.T) {
	for name, reply := range responsesStreams {
		deltas := ""
		emit := func(event runtime.Event) {
			if event.Kind == runtime.TurnRestarted {
				deltas = ""
			} else if event.Position == 0 {
				deltas += event.Text
			}
		}
		turn, _, err := responsesOn(providertest.Replying(reply)).Respond(t.Context(), runtime.Request{Emit: emit})
		require.NoError(t, err, name)
		assert.Equal(t, `{"n":1}`, deltas, name)
		assert.Equal(t, []string{`a f {"n":1}`}, callsOf(turn), name)
	}
}

func TestResponsesKeepsInterleavedCallsApart(t *testing.T) {
	second := strings.NewReplacer("fc_1", "fc_2", `"a"`, `"b"`, ":1}", ":2}").Replace
	head := event("function_call_arguments.delta", `"item_id":"fc_1","delta":"{\"n\""`)
	tail := event("function_call_arguments.delta", `"item_id":"fc_1","delta":":1}"`)
	deltas := []string{callAdded, second(callAdded), head, second(head), tail, second(tail)}
	both := completed(wholeCall + "," + second(wholeCall))
	for _, ending := range [][]string{{completed("")}, {callDone, second(callDone), both}} {
		oneIndex := providertest.Stream(append(deltas, ending...)...)
		for _, reply := range []string{oneIndex, strings.ReplaceAll(oneIndex, `"output_index":0,`, "")} {
			turn, _, err := providertest.Ask(responsesOn(providertest.Replying(reply)), true)
			require.NoError(t, err)
			assert.Equal(t, []string{`a f {"n":1}`, `b f {"n":2}`}, callsOf(turn))
		}
	}
}

func TestResponsesEchoesItemsInOrder(t *testing.T) {
	const before = `{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"whole"},` +
		`{"type":"web_search_call","id":"ws_1","status":"completed"},` +
		`{"type":"message","role":"assistant","phase":"commentary",` +
		`"content":[{"type":"output_text","text":"Hi","annotations":[]}]},`
	transport := providertest.Replying(`{"status":"completed","output":[` + before + wholeCall + `]}`)
	turn, _, err := providertest.Ask(responsesOn(transport), false)
	require.NoError(t, err)
	assert.Equal(t, "127.0.0.1/v1/responses m", turn.Echo.Provider)
	assert.JSONEq(t, `{"output":[`+before+`{"type":"function_call","id":"fc_1"}]}`, turn.Echo.Data)
	_, _, err = providertest.Ask(responsesOn(transport), false, providertest.Answered(turn)...)
	require.NoError(t, err)
	assert.JSONEq(
		t,
		`[{"type":"message","role":"user","content":"Go."},`+before+wholeCall+
			`,{"type":"function_call_output","call_id":"a","output":"ok"}]`,
		gjson.Get(transport.Last(), "input").Raw,
	)
}

func TestCommentaryIsNoPartOfAnAnswerInJSON(t *testing.T) {
	message := func(phase, text string) string {
		return `{"type":"message","phase":"` + phase + `","content":[{"type":"output_text","text":"` + text + `"}]}`
	}
	for answer, want := range map[string]string{`{\"ok\":true}`: `{"ok":true}`, "Fine.": "Checking. Fine."} {
		transport := providertest.Replying(
			`{"output":[` + message("commentary", "Checking. ") + "," + message("final_answer", answer) + `]}`)
		turn, _, err := providertest.Ask(responsesOn(transport), false)
		require.NoError(t, err)
		assert.Equal(t, want, turn.Text)
		_, _, err = providertest.Ask(responsesOn(transport), false, turn, runtime.User("More."))
		require.NoError(t, err)
		assert.Equal(t, `["commentary","final_answer"]`, gjson.Get(transport.Last(), "input.#.phase").Raw)
	}
}

func TestResponsesImproperTurns(t *testing.T) {
	for reply, want := range map[string]error{
		`{"status":"incomplete","incomplete_details":{"reason":"new"}}`:                          runtime.ErrCutOff,
		`{"status":"incomplete","incomplete_details":{"reason":"steered"}}`:                      runtime.ErrBrokenTurn,
		`{"status":"queued","output":[` + wholeCall + `]}`:                                       runtime.ErrBrokenTurn,
		`{"output":[{"type":"function_call","name":"f","status":"incomplete"}]}`:                 runtime.ErrCutOff,
		`{"output":[{"type":"message","content":[{"type":"refusal","refusal":"No."}]}]}`:         runtime.ErrRefused,
		`{"output":[{"type":"mcp_approval_request"},` + wholeCall + `]}`:                         runtime.ErrBrokenTurn,
		`{"output":[{"type":"shell_call","environment":{"type":"local"}}]}`:                      runtime.ErrBrokenTurn,
		providertest.Stream(callAdded, completed("")):                                            runtime.ErrBrokenTurn,
		`{"output":[{"type":"custom_tool_call","name":"sql"}]}`:                                  nil,
		providertest.Stream(callDone, "[DONE]"):                                                  runtime.ErrBrokenTurn,
		providertest.Stream(callDone, event("failed", `"response":{}`)):                          runtime.ErrBrokenTurn,
		providertest.Stream(callDone, event("incomplete", `"response":{"status":"incomplete"}`)): runtime.ErrCutOff,
	} {
		_, _, err := providertest.Ask(responsesOn(providertest.Replying(reply)), true)
		require.ErrorIs(t, err, want, reply)
	}
	for _, last := range []string{
		`{"type":"error","code":"server_error","message":"Oops."}`,
		event("failed", `"response":{"status":"failed","error":{"code":"server_error","message":"Oops."}}`),
	} {
		_, _, err := providertest.Ask(responsesOn(providertest.Replying(providertest.Stream(callDone, last))), true)
		require.EqualError(t, err, "model service: 200 server_error: Oops.")
	}
}

func TestResponsesRefusesWhatALoopCannotHonour(t *testing.T) {
	for name, params := range map[string]responses.ResponseNewParams{
		"background":   {Background: openai.Bool(true)},
		"conversation": {Conversation: responses.ResponseNewParamsConversationUnion{OfString: openai.String("conv_1")}},
	} {
		transport := providertest.Replying("")
		_, _, err := providertest.Ask(openaitools.Responses(clientOn(transport), params), false)
		require.ErrorContains(t, err, "the parameter "+name)
		assert.Empty(t, transport.Requests)
	}
}

func TestResponsesWithStoreOff(t *testing.T) {
	const reference = `{"type":"reasoning","id":"rs_1"}`
	const encrypted = `{"type":"reasoning","id":"rs_1","encrypted_content":"x"}`
	streamed := event("output_item.done", `"item":`+reference)
	for _, test := range []struct{ model, reasoning, wantInclude, wantIDs string }{
		{"gpt-5.2", encrypted, `["file_search_call.results","reasoning.encrypted_content"]`, `["rs_1","fc_1"]`},
		{"gpt-4.1", reference, `["file_search_call.results"]`, `[]`},
	} {
		transport := providertest.Replying(providertest.Stream(streamed, callDone, completed(test.reasoning+","+wholeCall)))
		model := openaitools.Responses(clientOn(transport), responses.ResponseNewParams{
			Model: test.model, Store: openai.Bool(false), Include: []responses.ResponseIncludable{"file_search_call.results"},
		})
		turn, _, err := providertest.Ask(model, true)
		require.NoError(t, err)
		_, _, err = providertest.Ask(model, true, providertest.Answered(turn)...)
		require.NoError(t, err)
		assert.Equal(t, test.wantInclude, gjson.Get(transport.Last(), "include").Raw)
		assert.Equal(t, test.wantIDs, gjson.Get(transport.Last(), "input.#.id").Raw)
	}
}

func TestResponsesServerSideItems(t *testing.T) {
	const caller = `{"type":"program","caller_id":"p"}`
	transport := providertest.Replying(`{"status":"completed","output":[
		{"type":"custom_tool_call","call_id":"xs_1","name":"x_search"},
		{"type":"image_generation_call","action":"generate","result":"AAAA"},
		{"caller":` + caller + `,` + wholeCall[1:] + `]}`)
	turn, _, err := providertest.Ask(responsesOn(transport), false)
	require.NoError(t, err)
	assert.Equal(t, []runtime.Media{{MIMEType: "image/png", Data: []byte{0, 0, 0}}}, turn.Media)
	_, _, err = providertest.Ask(responsesOn(transport), false, providertest.Answered(turn)...)
	require.NoError(t, err)
	assert.JSONEq(t, `[{"type":"function_call_output","call_id":"a","output":"ok","caller":`+caller+`}]`,
		gjson.Get(transport.Last(), `input.#(type%"*_output")#`).Raw)
	assert.JSONEq(t, `{"type":"image_generation_call","result":"AAAA"}`, gjson.Get(transport.Last(), "input.2").Raw)

	params := responses.ResponseNewParams{Tools: []responses.ToolUnionParam{responses.ToolParamOfCustom("x_search")}}
	_, _, err = providertest.Ask(openaitools.Responses(clientOn(transport), params), false)
	require.ErrorContains(t, err, "custom_tool_call, which a toolset cannot answer")
}

func TestResponsesSendsOneSystemPrompt(t *testing.T) {
	transport := providertest.Replying(`{"output":[]}`)
	params := responses.ResponseNewParams{Model: "qwen", Instructions: openai.String("First.")}
	_, _, err := providertest.Ask(openaitools.Responses(clientOn(transport), params), false, runtime.System("Second."))
	require.NoError(t, err)
	assert.JSONEq(t, `["First.\n\nSecond.",["user"]]`, gjson.Get(transport.Last(), "[instructions,input.#.role]").Raw)
}

func TestResponsesResultsKeepWhatTheServiceWantsBack(t *testing.T) {
	const caller = `{"type":"program","caller_id":"p"}`
	var response responses.Response
	require.NoError(t, json.Unmarshal([]byte(`{"status":"completed","store":false,"output":[{"type":"reasoning","id":"rs"},
		{"type":"custom_tool_call","call_id":"xs_1"},{"caller":`+caller+`,`+wholeCall[1:]+`]}`), &response))
	items, err := openaitools.ResponsesResults(t.Context(), nil, &response)
	require.NoError(t, err)
	sent, err := json.Marshal(items)
	require.NoError(t, err)
	assert.Equal(t, `["custom_tool_call","function_call","function_call_output"]`, gjson.GetBytes(sent, "#.type").Raw)
	assert.JSONEq(t, caller, gjson.GetBytes(sent, "2.caller").Raw)
}

func TestResponsesWhichCallsMayRun(t *testing.T) {
	for _, test := range []struct {
		response, call string // Members of each.
		want           error
	}{
		{`"status":"completed"`, `"status":"completed"`, nil},
		{`"status":"completed"`, `"namespace":"f"`, nil},
		{`"status":"completed"`, `"namespace":"crm"`, runtime.ErrBrokenTurn},
		{`"status":"completed"`, `"status":"failed"`, runtime.ErrBrokenTurn},
		{`"status":"completed","incomplete_details":{"reason":"new"}`, `"status":null`, runtime.ErrCutOff},
		{`"status":"on_hold"`, `"status":null`, runtime.ErrBrokenTurn},
		{`"status":null`, `"status":null`, runtime.ErrBrokenTurn},
	} {
		reply := `{` + test.response + `,"output":[{` + test.call + `,` + wholeCall[1:] + `]}`
		for _, reply := range []string{reply, providertest.Stream(event("done", `"response":`+reply))} {
			_, _, err := providertest.Ask(responsesOn(providertest.Replying(reply)), true)
			require.ErrorIs(t, err, test.want, reply)
		}
		var response responses.Response
		require.NoError(t, json.Unmarshal([]byte(reply), &response))
		_, err := openaitools.ResponsesResults(t.Context(), nil, &response)
		require.ErrorIs(t, err, test.want, reply)
	}

	var response responses.Response
	require.NoError(t, json.Unmarshal([]byte(`{"status":"completed","tools":[{"type":"namespace","name":"f"}],
		"output":[{"namespace":"f",`+wholeCall[1:]+`]}`), &response))
	_, err := openaitools.ResponsesResults(t.Context(), nil, &response)
	require.ErrorContains(t, err, `it calls "f" in the namespace "f"`)
}

func TestResponsesCallsHaveTheNamespaceThatTheirToolHasNow(t *testing.T) {
	transport := providertest.Replying(`{"status":"completed","output":[{"namespace":"f",` + wholeCall[1:] + `]}`)
	model := openaitools.Responses(clientOn(transport), responses.ResponseNewParams{}, openaitools.WithDeferredLoading())
	turn, _, err := providertest.Ask(model, false)
	require.NoError(t, err)
	search := providertest.Answered(runtime.Message{Role: runtime.RoleAssistant, Calls: []runtime.Call{{Name: "search"}}})
	search[1].Results[0].Found = []string{"f"}
	schema := json.RawMessage(`{"type":"object"}`)
	found := runtime.Definition{Name: "f", Parameters: schema, Deferred: true}
	namespaces := func(messages ...[]runtime.Message) string {
		_, _, err := model.Respond(t.Context(), runtime.Request{
			Messages: slices.Concat(messages...),
			Tools:    []runtime.Definition{{Name: "search", Parameters: schema}, found},
			Deferred: []runtime.Definition{found},
		})
		require.NoError(t, err)
		return gjson.Get(transport.Last(), "input.#.namespace").Raw
	}
	assert.Equal(t, `[]`, namespaces(providertest.Answered(turn)), "without its search the tool is in the list")
	turn.Echo = runtime.Echo{}
	assert.Equal(t, `["f"]`, namespaces(search, providertest.Answered(turn)))
}

func TestResponsesLeavesOutRefusedReasoning(t *testing.T) {
	thinking := func(content string) string {
		return `{"status":"completed","output":[{"type":"reasoning","id":"rs_1","encrypted_content":"` + content + `"},
			{"type":"web_search_call","id":"ws_1"},` + wholeCall + `]}`
	}
	transport := &providertest.Replay{Statuses: []int{200, 400}, Replies: []string{
		thinking("old"), `{"error":{"code":"invalid_encrypted_content","message":"No."}}`, thinking("new"),
		providertest.Stream(completed("")),
	}}
	_, err := runtime.Loop{Model: responsesOn(transport)}.Run(t.Context(), runtime.User("Go."))
	require.NoError(t, err)
	var sent []string
	for _, body := range transport.Bodies[1:] {
		sent = append(sent, gjson.Get(body, "input.#.[id,encrypted_content]|@flatten").Raw)
	}
	assert.Equal(t, []string{`["rs_1","old","ws_1","fc_1"]`, `[]`, `["rs_1","new","ws_1","fc_1"]`}, sent)
}
