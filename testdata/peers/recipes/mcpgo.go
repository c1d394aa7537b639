package recipes

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/toolgen/toolgen/runtime"
)

// AddToMCPGo serves the tools on a mark3labs/mcp-go server.
func AddToMCPGo(s *server.MCPServer, tools *runtime.Toolset) {
	handle := func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		// The raw arguments keep integers past 2^53, which the decoded ones round.
		arguments, err := json.Marshal(request.GetRawArguments())
		if err != nil {
			return nil, err
		}
		result := tools.Dispatch(ctx, runtime.Call{Name: request.Params.Name, Arguments: string(arguments)})
		if result.Err != nil {
			return mcp.NewToolResultError(result.Content), nil
		}
		return mcp.NewToolResultText(result.Content), nil
	}
	for _, definition := range tools.Definitions() {
		tool := mcp.NewToolWithRawSchema(definition.Name, definition.Description, definition.Parameters)
		tool.Annotations.ReadOnlyHint = &definition.ReadOnly
		s.AddTool(tool, handle)
	}
}
