package mcptools_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptools/internal/desk"
)

func TestACallInASessionHasItsOwnRequestsToken(t *testing.T) {
	tools := desk.NewTools(new(desk.Desk)).WithPolicy(func(ctx context.Context, _ runtime.BoundCall) runtime.Decision {
		if token := auth.TokenInfoFromContext(ctx); token != nil {
			return runtime.Decline("the token is " + token.Scopes[0])
		}
		return runtime.Decline("the token is absent")
	})
	server := serve(t, tools, nil)
	open := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	guarded := auth.RequireBearerToken(func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{Scopes: []string{token}, Expiration: time.Now().Add(time.Hour)}, nil
	}, nil)(open)
	var current atomic.Value
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if token := current.Load().(string); token == "absent" {
			open.ServeHTTP(w, r)
		} else {
			r.Header.Set("Authorization", "Bearer "+token)
			guarded.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(host.Close)

	for _, first := range []string{"writer", "absent"} {
		current.Store(first)
		client := mcp.NewClient(&mcp.Implementation{Name: "client", Version: "1"}, nil)
		session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: host.URL}, nil)
		require.NoError(t, err)
		t.Cleanup(func() { _ = session.Close() })
		require.NotEmpty(t, session.ID())
		for _, token := range []string{"reader", "absent", "writer"} {
			current.Store(token)
			assert.Contains(t, textOf(call(t, session, params("refund", `{"id":1}`))), "the token is "+token)
		}
	}
}
