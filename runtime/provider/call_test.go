package provider

import (
	"encoding/json"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

// streamCall returns the arguments and the joined deltas of a call that came in pieces.
func streamCall(pieces ...string) (arguments, deltas string) {
	reply := &Reply{streamed: true, emit: func(delta runtime.Event) { deltas += delta.Text }}
	call := reply.AddCall("a", "f")
	for _, piece := range pieces {
		encoded, _ := json.Marshal(piece)
		call.AddJSON(string(encoded))
	}
	call.reportRest()
	return call.Arguments(), deltas
}

func TestPlaceholdersAndRepeatsAreNotArguments(t *testing.T) {
	const want = `{"a":{},"s":"}{\"}"}`
	for name, pieces := range map[string][]string{
		"an empty object inside":   {`{"a":`, "{}", `,"s":"}`, `{\"}"}`},
		"placeholder, then whole":  {"{}", want},
		"placeholder, then pieces": {"", "{}", want[:3], want[3:]},
		"whole again":              {want[:3], want[3:], want},
		"again in pieces":          {want, want[:3], want[3:]},
		"again, spaced otherwise":  {want, `{"a": {}, "s": "}{\"}"}`},
		"placeholder at the end":   {want, "{}"},
	} {
		arguments, deltas := streamCall(pieces...)
		assert.Equal(t, want, arguments, name)
		assert.Equal(t, want, deltas, name)
	}
	arguments, deltas := streamCall("{}", "{}")
	assert.Equal(t, []string{"{}", "{}"}, []string{arguments, deltas})
}

func TestArgumentsThatDisagreeStayInvalid(t *testing.T) {
	for _, pieces := range [][2]string{{`{"a":1}`, `{"a":2}`}, {"{}", `{"a":`}, {`{"a":1}`, `{"a"`}, {"{}", `x{"a":1}`}} {
		arguments, _ := streamCall(pieces[0], pieces[1])
		assert.Equal(t, pieces[0]+pieces[1], arguments)
	}
}

func TestCallsLeaveOutWhatAStreamResent(t *testing.T) {
	reply := &Reply{streamed: true}
	reply.AddCall("a", "purge")
	for range 2 {
		call := reply.AddCall("a", "purge")
		for _, piece := range []string{"{", `"`, `days"`, ":", "null", "}"} {
			call.Add(piece)
		}
	}
	reply.AddCall("b", "purge").Add("{}")
	assert.Equal(t, []runtime.Call{
		{ID: "a", Name: "purge", Arguments: `{"days":null}`}, {ID: "b", Name: "purge", Arguments: "{}"},
	}, reply.Calls())
}

// FuzzCall checks that valid arguments never change, wherever a stream cuts them.
func FuzzCall(f *testing.F) {
	f.Add(`{"a":{"b":"\\"},`, `"c":"}{"}`)
	f.Add(`[{},`, `{}]`)
	f.Fuzz(func(t *testing.T, first, second string) {
		if arguments, _ := streamCall(first, second); Sendable(first+second) && Sendable(strconv.QuoteToASCII(first)) {
			require.Equal(t, first+second, arguments)
		}
	})
}
