package peers

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime/mcptools"
)

// BenchmarkMCP includes the client and the SDK's in-memory transport on both sides.
func BenchmarkMCP(b *testing.B) {
	implementation := &mcp.Implementation{Name: "peers", Version: "1"}
	generated, typed := mcp.NewServer(implementation, nil), mcp.NewServer(implementation, nil)
	require.NoError(b, mcptools.AddTools(generated, NewTools(), nil))
	mcp.AddTool(
		typed,
		&mcp.Tool{Name: ToolPlace, InputSchema: definition(ToolPlace).Parameters, OutputSchema: definition(ToolPlace).Output},
		func(ctx context.Context, _ *mcp.CallToolRequest, order Order) (*mcp.CallToolResult, Receipt, error) {
			receipt, err := Place(ctx, order)
			return nil, receipt, err
		},
	)
	orders := samples(b, ordersOf(200))

	for _, c := range []struct {
		name   string
		server *mcp.Server
	}{{"toolgen", generated}, {"sdk", typed}} {
		serverSide, clientSide := mcp.NewInMemoryTransports()
		_, err := c.server.Connect(b.Context(), serverSide, nil)
		require.NoError(b, err)
		session, err := mcp.NewClient(implementation, nil).Connect(b.Context(), clientSide, nil)
		require.NoError(b, err)
		call := func(ctx context.Context, arguments string) (string, error) {
			result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: ToolPlace, Arguments: json.RawMessage(arguments)})
			if err != nil {
				return "", err
			}
			return result.Content[0].(*mcp.TextContent).Text, nil
		}
		b.Run("input=20KB/with="+c.name, func(b *testing.B) {
			want, err := Place(b.Context(), orders[0].args)
			require.NoError(b, err)
			got, err := call(b.Context(), orders[0].text)
			require.NoError(b, err)
			require.JSONEq(b, compact(b, want), got)
			measure(b, call, texts(orders)...)
		})
		require.NoError(b, session.Close())
	}
}
