package openaitools_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider/providertest"
)

// at is a piece with an index, and with an id unless that is empty.
func at(index int, id, name, arguments string) string {
	return piece(fmt.Sprintf(`"index":%d,"id":%q`, index, id), name, arguments)
}

// withID is a piece with an id and no index.
func withID(id, name, arguments string) string { return piece(`"id":"`+id+`"`, name, arguments) }

// of gives a chunk the id of a response.
func of(response, chunk string) string { return `{"id":"` + response + `",` + chunk[1:] }

// withRole names the role in a chunk.
func withRole(chunk string) string {
	return strings.Replace(chunk, `"delta":{`, `"delta":{`+role+`,`, 1)
}

const (
	n1, n2 = `{\"n\":1}`, `{\"n\":2}`
	role   = `"role":"assistant"`
)

var (
	opening = delta(role + `,"content":""`)
	waiting = delta(`"content":"Wait."`)
)

// chatCalls holds replies, and the calls in each as their ids, names and arguments.
var chatCalls = map[string]struct{ want, reply string }{
	"interleaved": {
		"a f {}, b g []",
		ended(at(0, "a", "f", "{"), at(1, "b", "g", "["), at(0, "", "", "}"), at(1, "", "", "]")),
	},
	"no index": {"a f {}, b f [1]", ended(
		withID("a", "f", "{"), withID("b", "f", "["), withID("a", "", "}"), withID("b", "", "1"), piece("", "", "]"))},
	"one index":      {"a f {}, b f {}", ended(at(0, "a", "f", "{}"), at(0, "b", "f", "{"), at(0, "", "", "}"))},
	"odd indexes":    {"a f {}, b g {}", ended(at(-1, "a", "f", "{}"), at(900000000, "b", "g", "{}"))},
	"one id":         {`a f {"n":1}, a f {"n":2}`, ended(at(0, "a", "f", n1), at(1, "a", "f", n2))},
	"no index or id": {`f {"n":1}, f {"n":2}, g`, ended(piece("", "f", n1), piece("", "f", n2), piece("", "g", ""))},
	"name repeated": {
		`a f {"s":"}{"}`,
		ended(at(0, "a", "f", `{\"s\":\"}`), at(0, "", "f", `{\"}`), at(0, "a", "f", "")),
	},
	"fresh ids":        {"a f {}", ended(at(0, "a", "f", "{"), at(0, "b", "", "}"))},
	"fresh ids, names": {`a f {"n":1}`, ended(at(0, "a", "f", ""), at(0, "b", "f", `{\"n\"`), at(0, "c", "f", ":1}"))},
	"late name and id": {"a f {}", ended(at(0, "", "", "{"), at(0, "a", "f", "}"))},
	"name in pieces": {
		"a delete_draft {}",
		ended(at(0, "a", "delete", ""), at(0, "", "_draft", "{"), at(0, "", "", "}")),
	},

	"resent":                {"a f {}", ended(at(0, "a", "f", "{"), at(0, "", "", "}"), at(0, "a", "f", "{}"))},
	"resent without a name": {`a f {"n":1}`, ended(at(0, "a", "f", n1), at(0, "", "", n1))},
	"resent without an id":  {`f {"n":1}`, ended(at(0, "", "f", n1), at(0, "", "f", n1))},
	"resent at a new index": {`a f {"n":1}`, ended(at(0, "a", "f", n1), at(1, "a", "f", n1))},
	"placeholder":           {`a f {"n":1}`, ended(at(0, "a", "f", "{}"), at(0, "", "", n1))},
	"placeholder, no id":    {`f {"n":1}`, ended(at(0, "", "f", "{}"), at(0, "", "f", n1))},

	"restart": {`b f {"n":2}`, ended(
		of("1", opening), of("1", at(0, "a", "f", n1)), of("2", opening), of("2", at(0, "b", "f", n2)))},
	"restart after a name": {`b f {"n":2}`, ended(
		of("1", at(0, "a", "f", "")), of("2", opening), of("2", at(0, "b", "f", n2)))},
	"restart without a role": {`b f {"n":2}`, ended(
		of("1", at(0, "a", "f", "")), of("1", at(0, "", "", "{")), of("2", at(0, "b", "f", n2)))},
	"restart with the same call id": {`a f {"n":2}`, ended(
		of("1", at(0, "a", "f", "")), of("1", at(0, "", "", "{")), of("2", at(0, "a", "f", n2)))},
	"restart without ids": {`b f {"n":1}`, ended(opening, at(0, "a", "f", n1), opening, at(0, "b", "f", n1))},
	"restart under the same id": {`b f {"n":1}`, ended(
		of("1", withRole(at(0, "a", "f", ""))), of("1", at(0, "", "", n1)),
		of("1", withRole(at(0, "b", "f", ""))), of("1", at(0, "", "", n1)))},
	"restart under the same id, after a name": {`b f {"n":1}`, ended(
		of("1", withRole(at(0, "a", "f", ""))), of("1", withRole(at(0, "b", "f", ""))), of("1", at(0, "", "", n1)))},
	"the role with each call": {`a f {"n":1}, b f {"n":1}`, ended(
		of("1", withRole(at(0, "a", "f", ""))), of("1", at(0, "", "", n1)),
		of("1", withRole(at(1, "b", "f", ""))), of("1", at(1, "", "", n1)))},
	"the role in every chunk, one index": {`a f {"n":1}, b f {"n":2}`, ended(
		of("1", withRole(at(0, "a", "f", n1))), of("1", withRole(at(0, "b", "f", n2))))},
	"the role again": {
		`a f {"n":1}, b f {"n":1}`,
		ended(opening, at(0, "a", "f", n1), opening, at(1, "b", "f", n1)),
	},
	"restart in single chunks": {`b f {"n":1}`, ended(of("1", at(0, "a", "f", n1)), of("2", at(0, "b", "f", n1)))},
	"restart after the end": {"", ended(
		of("1", at(0, "a", "f", n1)), of("1", finish("tool_calls")), of("2", opening), of("2", waiting))},
	"restart, an id for each chunk": {`b f {"n":2}`, ended(
		of("1", opening), of("2", at(0, "a", "f", n1)), of("3", opening), of("4", at(0, "b", "f", n2)))},
	"an id for each chunk": {`a f {"n":1}, b f {"n":2}, c f {"n":1}`, ended(
		of("1", opening), of("2", at(0, "a", "f", n1)), of("3", at(0, "b", "f", n2)), of("4", at(1, "c", "f", n1)))},
	"a new id for the usage": {`a f {"n":1}`, ended(
		of("1", opening), of("1", at(0, "a", "f", n1)), of("2", `{"usage":{},`+opening[1:]))},

	"two choices": {"a f {}", ended(
		withID("a", "f", "{"), inChoice(1, withID("b", "f", "[")), piece("", "", "}"), inChoice(1, finish("length")))},
	"two whole choices": {"", `{"choices":[{"finish_reason":"stop","message":{"content":"No."}},
		{"index":1,"message":{` + oneCall + `}}]}`},
	"split into choices": {"a f {}", `{"choices":[{"finish_reason":"tool_calls","message":{"content":"Wait."}},
		{"message":{` + oneCall + `}}]}`},
	"calls in choice 1": {"a f {}", providertest.Stream(waiting, inChoice(1, delta(oneCall)), finish("tool_calls"))},
	"end in choice 1": {"a f {}", providertest.Stream(
		waiting, inChoice(1, delta(oneCall)), inChoice(1, finish("tool_calls")), "[DONE]")},
	"message after deltas": {"a f {}", ended(delta(oneCall), whole(oneCall))},

	"nulls": {"a f {}", `{"error":null,"usage":null,"choices":[{"index":null,"delta":null,"finish_reason":null,
		"message":{"content":null,"refusal":null,"function_call":null,` + oneCall + `}}]}`},
	"empty entry":      {"a f {}", ended(at(0, "a", "f", "{}"), at(1, "", "", ""))},
	"empty chunks":     {"a f {}", ended(`{"choices":[]}`, `{"choices":[{"delta":null}],"error":null}`, delta(oneCall))},
	"no finish reason": {"a f {}", providertest.Stream(delta(oneCall), "[DONE]")},
	"unknown reason":   {"a f {}", providertest.Stream(delta(oneCall), finish("eos"), finish("eos"))},
	"untidy framing":   {"a f {}", "\uFEFFdata:" + delta(oneCall) + "\r\n\r\n: waiting\r\n\r\ndata: " + finish("stop")},
	"split pair":       {"a f 🙂", ended(withID("a", "f", `\ud83d`), piece("", "", ""), piece("", "", `\ude42`))},
	"split character":  {"a f И", ended(withID("a", "f", "\xd0"), piece("", "", "\x98"))},
	"object": {`7 f {"n":9007199254740993}`,
		whole(`"tool_calls":[{"id":7,"function":{"name":"f","arguments":{"n":9007199254740993}}}]`)},
	"equal and whole": {"f, f", whole(`"tool_calls":[{"function":{"name":"f"}},{"function":{"name":"f"}}]`)},
	"old form":        {"f {}", whole(`"function_call":{"name":"f","arguments":"{}"}`)},
	"empty old form":  {"", whole(`"content":"Hi","function_call":{"name":"","arguments":""}`)},
}

func TestChatAssemblesCalls(t *testing.T) {
	for name, test := range chatCalls {
		t.Run(name, func(t *testing.T) {
			turn, _, err := providertest.Ask(chatOn(providertest.Replying(test.reply)), true)
			require.NoError(t, err)
			assert.Equal(t, test.want, strings.Join(callsOf(turn), ", "))
		})
	}
}

func TestChatKeepsTextWhenOnlyTheIDChanges(t *testing.T) {
	word := delta(role + `,"content":"a"`)
	turn, _, err := providertest.Ask(
		chatOn(providertest.Replying(ended(of("1", word), of("1", word), of("2", word)))),
		true,
	)
	require.NoError(t, err)
	assert.Equal(t, "aaa", turn.Text)
}

func TestChatCallsThatStopShortDoNotRun(t *testing.T) {
	for _, arguments := range []string{"", `{\"n\":`} {
		reply := providertest.Stream(at(0, "a", "f", n1), at(1, "b", "f", arguments), "[DONE]")
		_, _, err := providertest.Ask(chatOn(providertest.Replying(reply)), true)
		require.ErrorIs(t, err, runtime.ErrBrokenTurn)
	}
}
