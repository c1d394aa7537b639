package mcptools

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// withRequestToken returns a context in which [auth.TokenInfoFromContext] gives the request's own token, or nil if it
// has none. In a session of Streamable HTTP, the SDK's context has the token of the session's first request.
func withRequestToken(ctx context.Context, request *mcp.CallToolRequest) context.Context {
	if request.Extra == nil { // This transport has no token for each request.
		return ctx
	}
	// Package auth has no function that sets the token, but reading one shows its key.
	recorder := &keyRecorder{Context: ctx}
	auth.TokenInfoFromContext(recorder)
	return context.WithValue(ctx, recorder.key, request.Extra.TokenInfo)
}

// keyRecorder is a context that records the key that it is asked for.
type keyRecorder struct {
	context.Context
	key any
}

// Value records the key, and finds nothing.
func (r *keyRecorder) Value(key any) any {
	r.key = key
	return nil
}
