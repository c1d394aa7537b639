package mcptools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime/mcptools/internal/desk"
)

// BenchmarkCall times a 20 KB tools/call over the in-memory transport, client
// included, against the SDK's typed tool with the same function and schemas.
func BenchmarkCall(b *testing.B) {
	order := desk.Order{ID: 7}
	for i := range 200 {
		order.Items = append(order.Items, desk.Item{
			SKU: fmt.Sprintf("SKU-%05d", i), Name: "Stainless steel bottle", Quantity: 2, Price: 12.5, Note: "Wrap as a gift",
		})
	}
	arguments, err := json.Marshal(order)
	require.NoError(b, err)

	typed := newServer()
	for _, definition := range desk.NewTools(nil).Definitions() {
		if definition.Name == "price" {
			mcp.AddTool(typed, &mcp.Tool{Name: "price", InputSchema: definition.Parameters, OutputSchema: definition.Output},
				func(_ context.Context, _ *mcp.CallToolRequest, order desk.Order) (*mcp.CallToolResult, desk.Quote, error) {
					return nil, desk.Price(order), nil
				})
		}
	}
	measure := func(server *mcp.Server) func(*testing.B) {
		return func(b *testing.B) {
			session, request := inMemory.connect(b, server, nil), params("price", string(arguments))
			require.JSONEq(b, `{"id":7,"total":5000}`, textOf(call(b, session, request)))
			b.SetBytes(int64(len(arguments)))
			b.ReportAllocs()
			for b.Loop() {
				call(b, session, request)
			}
		}
	}
	b.Run("server=sdk", measure(typed))
	b.Run("server=toolgen", measure(serveDesk(b)))
}
