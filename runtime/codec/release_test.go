package codec_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec/testdata/release"
)

// released has the tools whose code the last release generated.
var released = must(runtime.Merge(release.NewTools(), release.NewEchoTools()))

func TestReleasedCodeGetsItsArguments(t *testing.T) {
	for _, tool := range release.NewEchoTools().Definitions() {
		s := newSubject(tool)
		for seed := range uint64(30) {
			a := newAuthor(s, seed)
			call := a.call(s)
			sent := pick(a.Rand, wrappings(a.write(call, style{syntax: seed%2 == 0})))
			result := released.Dispatch(t.Context(), runtime.Call{Name: s.name, Arguments: sent})
			require.NoError(t, result.Err, sent)
			require.Equal(t, canonical(call), canonical(parse(result.Content)), sent)
		}
	}
}

func TestReleasedCodeRuns(t *testing.T) {
	const refusal = "Error: invalid arguments for "
	for _, c := range []struct{ tool, arguments, want string }{
		{"ping", `[]`, "OK"},
		{"schedule", `{"name":"schedule","arguments":{"day":"2024-02-29"}}`, "2024-02-29T00:00:00Z #1 []"},
		{"register", `{"name":"a","password":"b"}`, `{"name":"a","id":7,"age":0}`},
		{"review", `{"word":"bad"}`, refusal + "review; the tool did not run.\n- word: is bad"},
		{
			"maps", `{"few":{"a":1,"b":2,"c":3}}`,
			refusal + "maps; the tool did not run.\n- few: must have at most 2 fields; got 3",
		},
	} {
		result := released.Dispatch(t.Context(), runtime.Call{Name: c.tool, Arguments: c.arguments})
		assert.Equal(t, c.want, result.Content)
	}
	effective := bound(t, released, "schedule", `{"Day":"2024-02-29"}`).JSON()
	assert.Equal(t, `{"day":"2024-02-29","ticket_id":1}`, string(effective))
}
