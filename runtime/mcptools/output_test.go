package mcptools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
	"github.com/toolgen/toolgen/runtime/mcptools"
	"github.com/toolgen/toolgen/runtime/mcptools/internal/desk"
)

func withOutputSchema(schema string) *mcptools.ServerOptions {
	return &mcptools.ServerOptions{
		Edit: func(_ runtime.Definition, tool *mcp.Tool) { tool.OutputSchema = json.RawMessage(schema) },
	}
}

func TestAGeneratedResultMustFitASchemaFromEdit(t *testing.T) {
	for member, fits := range map[string]bool{"total": true, "currency": false} {
		server := serve(t, desk.NewTools(nil), withOutputSchema(`{"type":"object","required":["`+member+`"]}`))
		result := call(t, inMemory.connect(t, server, nil), params("price", `{"id":7,"items":[]}`))
		assert.Equal(t, !fits, result.IsError)
	}
	err := mcptools.AddTools(newServer(), desk.NewTools(nil), withOutputSchema(`{"type":"object","$ref":"#/$defs/No"}`))
	assert.ErrorContains(t, err, "the output schema that Edit gave tool")
}

// encoding returns a tool that is bound as a generated one is, and that writes its result with encode.
func encoding(outputSchema string, encode func(*codec.Encoder) error) *runtime.Toolset {
	run := func(_ context.Context, e *codec.Encoder, _ *struct{}) error { return encode(e) }
	return codec.NewToolset(
		func(d *codec.Decoder, _ string) runtime.Binding { return codec.Bind(d, codec.NoArguments, run) },
		runtime.Definition{Name: "tool", Parameters: []byte(`{"type":"object"}`), Output: []byte(outputSchema)},
	)
}

func TestOnlyAChangedResultIsValidated(t *testing.T) {
	// No generated tool writes what its schema forbids. This one does, so that the test can see a validation.
	tools := encoding(`{"type":"object","required":["absent"]}`, func(e *codec.Encoder) error {
		e.Text(`{"id":1}`)
		return nil
	})
	for suffix, isValidated := range map[string]bool{"": false, " ": true} {
		reworded := tools.WithMiddleware(rewording(func(text string) string { return text + suffix }))
		result := call(t, inMemory.connect(t, serve(t, reworded, nil), nil), params("tool", `{}`))
		assert.Equal(t, isValidated, result.IsError)
	}
}

func TestABodyThatFitsNoValueIsAString(t *testing.T) {
	for _, body := range []string{"Accepted", `{"queued":true}`, "17"} {
		tools := encoding(`{"anyOf":[{"type":"object","required":["id"]},{"type":"string"}]}`,
			func(e *codec.Encoder) error { return e.Reply(codec.Reply{Status: 202, Body: []byte(body)}) })
		result := call(t, inMemory.connect(t, serve(t, tools, nil), nil), params("tool", `{}`))
		assert.False(t, result.IsError)
		assert.Equal(t, body, textOf(result))
		assert.Equal(t, map[string]any{"result": body}, result.StructuredContent)
	}
}

// BenchmarkServedCall times a call from a client in memory. Only the reworded result is validated.
func BenchmarkServedCall(b *testing.B) {
	const item = `{"sku":"A-17","name":"A kettle with a whistle","quantity":2,"price":19.5}`
	for _, items := range []int{30, 300} {
		order := `{"id":7,"items":[` + strings.Repeat(item+",", items-1) + item + `]}`
		for _, with := range []struct{ name, suffix string }{{"generated", ""}, {"reworded", " "}} {
			b.Run(fmt.Sprintf("items=%d/result=%s", items, with.name), func(b *testing.B) {
				tools := desk.NewTools(nil).WithMiddleware(rewording(func(text string) string { return text + with.suffix }))
				session := inMemory.connect(b, serve(b, tools, nil), nil)
				b.ReportAllocs()
				for b.Loop() {
					require.False(b, call(b, session, params("confirm", order)).IsError)
				}
			})
		}
	}
}
