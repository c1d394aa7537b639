package notes

import (
	"context"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptools"
)

// Handler serves the notebook over Streamable HTTP, to requests with a bearer token that verify accepts.
func Handler(notebook *Notebook, verify auth.TokenVerifier) (http.Handler, error) {
	server := mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1.0.0"}, nil)
	if err := mcptools.AddTools(server, NewTools(notebook).WithPolicy(writingNeedsScope), nil); err != nil {
		return nil, err
	}
	handler := mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true},
	)
	return auth.RequireBearerToken(verify, nil)(handler), nil
}

func writingNeedsScope(ctx context.Context, call runtime.BoundCall) runtime.Decision {
	if call.Tool.ReadOnly || slices.Contains(auth.TokenInfoFromContext(ctx).Scopes, "notes:write") {
		return runtime.Allow()
	}
	return runtime.Decline("this user may only read")
}
