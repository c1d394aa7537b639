package peers

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests hold the README's comparison table to what the libraries do.

const refused = "refused"

// libraries returns each library's way from JSON to what Refund answers.
func libraries(t *testing.T) map[string]func(arguments string) string {
	outcome := func(text string, failed bool) string {
		if failed {
			return refused
		}
		return text
	}
	eino, err := utils.InferTool(ToolRefund, "Refunds.", Refund)
	require.NoError(t, err)

	implementation := &mcp.Implementation{Name: "peers", Version: "1"}
	server := mcp.NewServer(implementation, nil)
	mcp.AddTool(
		server,
		&mcp.Tool{Name: ToolRefund},
		func(ctx context.Context, _ *mcp.CallToolRequest, args RefundArgs) (*mcp.CallToolResult, any, error) {
			text, err := Refund(ctx, args)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
		},
	)
	serverSide, clientSide := mcp.NewInMemoryTransports()
	_, err = server.Connect(t.Context(), serverSide, nil)
	require.NoError(t, err)
	session, err := mcp.NewClient(implementation, nil).Connect(t.Context(), clientSide, nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, session.Close()) })

	return map[string]func(string) string{
		"toolgen": func(arguments string) string {
			text, err := dispatcher(NewTools(), ToolRefund)(t.Context(), arguments)
			return outcome(text, err != nil)
		},
		"eino": func(arguments string) string {
			text, err := eino.InvokableRun(t.Context(), arguments)
			return outcome(text, err != nil)
		},
		"go-sdk": func(arguments string) string {
			result, err := session.CallTool(
				t.Context(),
				&mcp.CallToolParams{Name: ToolRefund, Arguments: json.RawMessage(arguments)},
			)
			require.NoError(t, err)
			return outcome(result.Content[0].(*mcp.TextContent).Text, result.IsError)
		},
	}
}

func TestWhatReachesTheTool(t *testing.T) {
	calls := libraries(t)
	for arguments, want := range map[string]map[string]string{
		`{}`:                           {"toolgen": refused, "eino": "0 0s ", "go-sdk": refused},
		`{"order":1,"ordre":2}`:        {"toolgen": refused, "eino": "1 0s ", "go-sdk": refused},
		`{"order":1,"reason":"bored"}`: {"toolgen": refused, "eino": "1 0s bored", "go-sdk": "1 0s bored"},
		`{"order":9007199254740993}`: {
			"toolgen": "9007199254740993 0s ", "eino": "9007199254740993 0s ", "go-sdk": "9007199254740992 0s ",
		},
		`{"order":1,"delay":3600}`:         {"toolgen": refused, "eino": "1 3.6µs ", "go-sdk": "1 3.6µs "},
		`{"order":"1","reason":"DAMAGED"}`: {"toolgen": "1 0s damaged", "eino": refused, "go-sdk": refused},
	} {
		for library, call := range calls {
			assert.Equal(t, want[library], call(arguments), "%s on %s", library, arguments)
		}
	}
}
