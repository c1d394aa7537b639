package codec_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

// layouts returns ways to write a call. Most of them leave the decoder in the
// middle of something.
func layouts(a author, call any) []string {
	compact := marshal(call)
	var indented bytes.Buffer
	if err := json.Indent(&indented, []byte(compact), "", " "); err != nil {
		panic(err)
	}
	spoiled := []byte(compact)
	spoiled[a.IntN(len(spoiled))] = pick(a.Rand, []byte(`{}[]",: nA`))
	members := compact[1 : len(compact)-1]
	return []string{
		compact, indented.String(), string(spoiled), compact[:a.IntN(len(compact))],
		"{" + members + "," + members + "}", "{," + members + "}",
		strings.ReplaceAll(compact, `":`, `": `), strings.ReplaceAll(compact, `,"`, `"`),
		marshal(a.mutate(call)), a.write(call, style{}), a.write(call, style{true, true}), pick(a.Rand, wrappings(compact)),
	}
}

func TestEarlierCallsChangeNoOutcome(t *testing.T) {
	type call struct{ tool, arguments, want string }
	outcome := func(c call) string {
		result := dispatch(c.tool, c.arguments)
		return result.Content + "\n" + strings.Join(lines(result.Repairs), "\n")
	}
	var calls []call
	for _, s := range subjects() {
		for seed := range uint64(20) {
			a := newAuthor(s, seed)
			for _, arguments := range layouts(a, a.call(s)) {
				c := call{tool: s.name, arguments: arguments}
				c.want = outcome(c)
				calls = append(calls, c)
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 4 {
		for _, c := range calls {
			require.Equal(t, c.want, outcome(c), "%s %q", c.tool, c.arguments)
		}
		random.Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
	}
}

func TestResultsShareNoListOfMedia(t *testing.T) {
	stored := []runtime.Media{{Name: "first"}, {Name: "second"}}
	for _, count := range []int{0, 1} {
		listed, plain := returning(t, "anything", stored[:count]), dispatch("review", `{}`)
		_ = append(listed.Media, runtime.Media{Name: "added"})
		_ = append(plain.Media, runtime.Media{Name: "added"})
		require.Equal(t, []runtime.Media{{Name: "first"}, {Name: "second"}}, stored)
	}
}
