package openaitools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider/providertest"
)

// words are tokens as they appear inside the arguments of a chunk, escaped twice.
var words = []string{" the", " weather", ",", ` \\\"Prague\\\"`, `\\n`, " Иркутск", " 1024", " {", "}", " 東京"}

func BenchmarkStreamGrowth(b *testing.B) {
	const envelope = `{"id":"chatcmpl-0123456789abcdefghijklmnopqrs","object":"chat.completion.chunk",` +
		`"created":1700000000,"model":"m-2026-01-01","service_tier":"default","system_fingerprint":"fp_0123456789",`
	random := rand.New(rand.NewPCG(1, 2))
	for _, scale := range []int{1, 10} {
		chunks := []string{at(0, "a", "f", `{\"s\":\"`)}
		for range 2000 * scale {
			chunks = append(chunks, envelope+at(0, "", "", words[random.IntN(len(words))])[1:])
		}
		model := chatOn(providertest.Replying(ended(append(chunks, at(0, "", "", `\"}`))...)))
		b.Run(fmt.Sprint("input=chunks/with=x", scale), func(b *testing.B) {
			for b.Loop() {
				turn, _, err := providertest.Ask(model, true)
				require.NoError(b, err)
				require.True(b, json.Valid([]byte(turn.Calls[0].Arguments)))
			}
		})
	}
}

type echo string

func (e echo) Args() any { return e }

func (e echo) Run(context.Context) (string, []runtime.Media, error) { return string(e), nil, nil }

// BenchmarkRunGrowth grows faster than its steps, because every request holds the whole history.
func BenchmarkRunGrowth(b *testing.B) {
	const schema = `{"type":"object","properties":{"city":{"type":"string","description":"The name of a city."},` +
		`"days":{"type":"integer","minimum":1,"maximum":%d}},"required":["city"],"additionalProperties":false}`
	var definitions []runtime.Definition
	for i := range 50 {
		definitions = append(definitions, runtime.Definition{
			Name:        fmt.Sprint("tool_", i),
			Description: "Returns the forecast for a city. Use it for any question about the weather.",
			Parameters:  fmt.Appendf(nil, schema, 14+i),
		})
	}
	bind := func(_, arguments string) (runtime.Binding, []runtime.Remark, []runtime.Remark) {
		return echo(arguments), nil, nil
	}
	tools, err := runtime.NewToolset(definitions, bind)
	require.NoError(b, err)
	for _, scale := range []int{1, 10} {
		steps, transport := 20*scale, new(providertest.Replay)
		for i := range steps - 1 {
			arguments := fmt.Sprintf(`{\"city\":\"%s\",\"days\":%d}`, words[i%len(words)], 1+i%14)
			transport.Replies = append(
				transport.Replies,
				ended(at(0, fmt.Sprint("call_", i), fmt.Sprint("tool_", i%50), arguments)),
			)
		}
		transport.Replies = append(transport.Replies, whole(`"content":"Done."`))
		loop := runtime.Loop{Model: chatOn(transport), Tools: tools, MaxSteps: steps}
		b.Run(fmt.Sprint("input=steps/with=x", scale), func(b *testing.B) {
			for b.Loop() {
				transport.Requests, transport.Bodies = nil, nil
				run, err := loop.Run(b.Context(), runtime.User("Go."))
				require.NoError(b, err)
				require.Len(b, run.Messages, 2*steps)
			}
		})
	}
}
