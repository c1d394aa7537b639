package openaitools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider/providertest"
)

const envelope = `"id":"chatcmpl-0123456789abcdefghijklmnopqrs","object":"chat.completion.chunk",` +
	`"created":1700000000,"model":"m-2026-01-01","service_tier":"default","system_fingerprint":"fp_0123456789"`

func BenchmarkStreamGrowth(b *testing.B) {
	chunk := func(call, reason string) string {
		return `{` + envelope + `,"choices":[{"index":0,"delta":{"tool_calls":[{"index":0,` + call +
			`}]},"logprobs":null,"finish_reason":` + reason + `}],"usage":null}`
	}
	for _, count := range []int{2000, 20000} {
		chunks := slices.Concat(
			[]string{chunk(`"id":"a","type":"function","function":{"name":"f","arguments":"{\"s\":\""}`, "null")},
			slices.Repeat([]string{chunk(`"function":{"arguments":" word"}`, "null")}, count),
			[]string{chunk(`"function":{"arguments":"\"}"}`, `"tool_calls"`), "[DONE]"})
		transport, size := providertest.Replying(providertest.Stream(chunks...)), len(`{"s":""}`)+count*len(" word")
		b.Run(fmt.Sprint("chunks=", count), func(b *testing.B) {
			model := chatOn(transport)
			for b.Loop() {
				turn, _, err := providertest.Ask(model, true)
				require.NoError(b, err)
				require.Len(b, turn.Calls[0].Arguments, size)
			}
		})
	}
}

type echo string

func (e echo) Args() any { return e }
func (e echo) Run(context.Context) (string, []runtime.Media, error) {
	return string(e), nil, nil
}

func BenchmarkRunGrowth(b *testing.B) {
	const schema = `{"type":"object","properties":{"city":{"type":"string","description":"The name of a city."},` +
		`"days":{"type":"integer","minimum":1,"maximum":14},` +
		`"units":{"type":"string","enum":["celsius","fahrenheit"]}},` +
		`"required":["city"],"additionalProperties":false}`
	var definitions []runtime.Definition
	for i := range 50 {
		name, description := fmt.Sprint(
			"tool_",
			i,
		), "Returns the forecast for a city. Use it for any question about the weather."
		definitions = append(
			definitions,
			runtime.Definition{Name: name, Description: description, Parameters: json.RawMessage(schema)},
		)
	}
	tools, err := runtime.NewToolset(
		definitions,
		func(_, arguments string) (runtime.Binding, []runtime.Remark, []runtime.Remark) {
			return echo(arguments), nil, nil
		},
	)
	require.NoError(b, err)
	for _, steps := range []int{20, 200} {
		transport := new(providertest.Replay)
		for i := range steps - 1 {
			transport.Replies = append(transport.Replies, whole(fmt.Sprintf(
				`"role":"assistant","tool_calls":[{"id":"call_%d","type":"function",`+
					`"function":{"name":"tool_7","arguments":"{\"city\":\"Prague\",\"days\":3}"}}]`,
				i,
			)))
		}
		transport.Replies = append(transport.Replies, whole(`"role":"assistant","content":"Done."`))
		b.Run(fmt.Sprint("steps=", steps), func(b *testing.B) {
			for b.Loop() {
				transport.Requests, transport.Bodies = nil, nil
				run, err := runtime.Loop{
					Model:    chatOn(transport),
					Tools:    tools,
					MaxSteps: steps,
				}.Run(
					b.Context(),
					runtime.User("Go."),
				)
				require.NoError(b, err)
				require.Len(b, run.Messages, 2*steps)
			}
		})
	}
}
