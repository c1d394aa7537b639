package openaitools_test

import (
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adaptertest"
	"github.com/toolgen/toolgen/runtime/openaitools"
)

func responsesOn(transport *adaptertest.Transport) runtime.Model {
	return openaitools.Responses(clientOn(transport), responses.ResponseNewParams{Model: "m"})
}

func event(kind, members string) string {
	return `{"type":"response.` + kind + `","output_index":0,` + members + `}`
}

func completed(output string) string {
	return event("completed", `"response":{"status":"completed","error":null,"output":[`+output+`]}`)
}

const (
	emptyCall = `{"type":"function_call","id":"fc_1","call_id":"a","name":"f","arguments":""}`
	wholeCall = `{"type":"function_call","id":"fc_1","call_id":"a","name":"f","arguments":"{\"n\":1}"}`
)

var (
	callAdded = event("output_item.added", `"item":`+emptyCall)
	callDone  = event("output_item.done", `"item":`+wholeCall)

	// Gateways leave out different events. Each of these streams holds wholeCall.
	responsesStreams = map[string]string{
		"only the end":       adaptertest.Stream(completed(wholeCall)),
		"only the item":      adaptertest.Stream(callDone, completed("")),
		"the item twice":     adaptertest.Stream(callAdded, callDone, callDone, completed(wholeCall)),
		"announced twice":    adaptertest.Stream(callAdded, callAdded, callDone, completed("")),
		"finished twice":     adaptertest.Stream(callDone, strings.Replace(callDone, `"id"`, `"status":"completed","id"`, 1), completed("")),
		"only deltas":        adaptertest.Stream(callAdded, event("function_call_arguments.delta", `"delta":"{\"n\""`), event("function_call_arguments.delta", `"delta":":1}"`), completed("")),
		"only the arguments": adaptertest.Stream(callAdded, event("function_call_arguments.done", `"arguments":"{\"n\":1}"`), event("output_item.done", `"item":`+emptyCall), completed(emptyCall)),
	}
)

func TestResponsesAssemblesACall(t *testing.T) {
	for name, reply := range responsesStreams {
		deltas := ""
		turn, _, err := responsesOn(adaptertest.Replying(reply)).Respond(t.Context(), runtime.Request{Emit: func(event runtime.Event) { deltas += event.Text }})
		require.NoError(t, err, name)
		assert.Equal(t, `{"n":1}`, deltas, name)
		assert.Equal(t, []string{`a f {"n":1}`}, adaptertest.Calls(turn), name)
	}
}

func TestResponsesKeepsInterleavedCallsApart(t *testing.T) {
	second := strings.NewReplacer("fc_1", "fc_2", `"a"`, `"b"`, ":1}", ":2}").Replace
	head := event("function_call_arguments.delta", `"item_id":"fc_1","delta":"{\"n\""`)
	tail := event("function_call_arguments.delta", `"item_id":"fc_1","delta":":1}"`)
	deltas := []string{callAdded, second(callAdded), head, second(head), tail, second(tail)}
	for _, ending := range [][]string{{completed("")}, {callDone, second(callDone), completed(wholeCall + "," + second(wholeCall))}} {
		oneIndex := adaptertest.Stream(append(deltas, ending...)...)
		for _, reply := range []string{oneIndex, strings.ReplaceAll(oneIndex, `"output_index":0,`, "")} {
			turn, _, err := adaptertest.Ask(responsesOn(adaptertest.Replying(reply)), true)
			require.NoError(t, err)
			assert.Equal(t, []string{`a f {"n":1}`, `b f {"n":2}`}, adaptertest.Calls(turn))
		}
	}
}

func TestResponsesEchoesItemsInOrder(t *testing.T) {
	const before = `{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"whole"},{"type":"web_search_call","id":"ws_1","status":"completed"},` +
		`{"type":"message","role":"assistant","phase":"commentary","content":[{"type":"output_text","text":"Hi","annotations":[]}]},`
	transport := adaptertest.Replying(`{"status":"completed","output":[` + before + wholeCall + `]}`)
	turn, _, err := adaptertest.Ask(responsesOn(transport), false)
	require.NoError(t, err)
	assert.Equal(t, runtime.Echo{Provider: "127.0.0.1/v1/responses m", Data: `{"output":[` + before + `{"type":"function_call","id":"fc_1"}]}`}, turn.Echo)
	_, _, err = adaptertest.Ask(responsesOn(transport), false, adaptertest.Answered(turn)...)
	require.NoError(t, err)
	assert.JSONEq(t, `[{"type":"message","role":"user","content":"Go."},`+before+wholeCall+`,{"type":"function_call_output","call_id":"a","output":"ok"}]`,
		transport.Last().Get("input").Raw)
}

func TestResponsesImproperTurns(t *testing.T) {
	for reply, want := range map[string]error{
		`{"status":"incomplete","incomplete_details":{"reason":"new"}}`:                         runtime.ErrCutOff,
		`{"status":"incomplete","incomplete_details":{"reason":"steered"}}`:                     runtime.ErrBrokenTurn,
		`{"status":"queued","output":[` + wholeCall + `]}`:                                      runtime.ErrBrokenTurn,
		`{"output":[{"type":"function_call","name":"f","status":"incomplete"}]}`:                runtime.ErrCutOff,
		`{"output":[{"type":"message","content":[{"type":"refusal","refusal":"No."}]}]}`:        runtime.ErrRefused,
		`{"output":[{"type":"mcp_approval_request"},` + wholeCall + `]}`:                        runtime.ErrBrokenTurn,
		`{"output":[{"type":"shell_call","environment":{"type":"local"}}]}`:                     runtime.ErrBrokenTurn,
		adaptertest.Stream(callDone, "[DONE]"):                                                  runtime.ErrBrokenTurn,
		adaptertest.Stream(callDone, event("failed", `"response":{}`)):                          runtime.ErrBrokenTurn,
		adaptertest.Stream(callDone, event("incomplete", `"response":{"status":"incomplete"}`)): runtime.ErrCutOff,
	} {
		_, _, err := adaptertest.Ask(responsesOn(adaptertest.Replying(reply)), true)
		require.ErrorIs(t, err, want, reply)
	}
	for _, last := range []string{
		`{"type":"error","code":"server_error","message":"Oops."}`,
		event("failed", `"response":{"status":"failed","error":{"code":"server_error","message":"Oops."}}`),
	} {
		_, _, err := adaptertest.Ask(responsesOn(adaptertest.Replying(adaptertest.Stream(callDone, last))), true)
		require.EqualError(t, err, "model service: 200 server_error: Oops.")
	}
}

func TestResponsesRefusesWhatALoopCannotHonour(t *testing.T) {
	for name, params := range map[string]responses.ResponseNewParams{
		"background":   {Background: openai.Bool(true)},
		"conversation": {Conversation: responses.ResponseNewParamsConversationUnion{OfString: openai.String("conv_1")}},
	} {
		transport := adaptertest.Replying("")
		_, _, err := adaptertest.Ask(openaitools.Responses(clientOn(transport), params), false)
		require.ErrorContains(t, err, "the parameter "+name)
		assert.Empty(t, transport.Requests)
	}
}
