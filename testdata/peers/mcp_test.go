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
	mcp.AddTool(typed, &mcp.Tool{Name: ToolPlace, InputSchema: definition(ToolPlace).Parameters, OutputSchema: definition(ToolPlace).Output},
		func(ctx context.Context, _ *mcp.CallToolRequest, order Order) (*mcp.CallToolResult, Receipt, error) {
			receipt, err := Place(ctx, order)
			return nil, receipt, err
		})
	want, err := Place(b.Context(), largeOrder)
	require.NoError(b, err)
	params := &mcp.CallToolParams{Name: ToolPlace, Arguments: json.RawMessage(compact(b, largeOrder))}

	for _, c := range []struct {
		name   string
		server *mcp.Server
	}{{"toolgen", generated}, {"sdk", typed}} {
		serverSide, clientSide := mcp.NewInMemoryTransports()
		_, err := c.server.Connect(b.Context(), serverSide, nil)
		require.NoError(b, err)
		session, err := mcp.NewClient(implementation, nil).Connect(b.Context(), clientSide, nil)
		require.NoError(b, err)
		b.Run("input=20KB/with="+c.name, checked(want, func(b *testing.B) (receipt Receipt) {
			result, err := session.CallTool(b.Context(), params)
			require.NoError(b, err)
			require.NoError(b, json.Unmarshal([]byte(result.Content[0].(*mcp.TextContent).Text), &receipt))
			return receipt
		}))
		require.NoError(b, session.Close())
	}
}
