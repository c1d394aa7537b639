package notes_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/mcpserver/notes"
)

// verify takes a token to be a user's name and scopes, with commas between them.
func verify(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	parts := strings.Split(token, ",")
	if parts[0] == "stranger" {
		return nil, auth.ErrInvalidToken
	}
	return &auth.TokenInfo{UserID: parts[0], Scopes: parts[1:], Expiration: time.Now().Add(time.Hour)}, nil
}

// user is an MCP client that sends a token, and says yes to every question.
type user struct {
	token     string
	whenAsked func()
	session   *mcp.ClientSession
}

func (u *user) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+u.token)
	return http.DefaultTransport.RoundTrip(request)
}

func (u *user) call(t *testing.T, name string, arguments map[string]string) string {
	result, err := u.session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	require.NoError(t, err)
	return result.Content[0].(*mcp.TextContent).Text
}

func start(t *testing.T) (address string) {
	handler, err := notes.Handler(new(notes.Notebook), verify)
	require.NoError(t, err)
	web := httptest.NewServer(handler)
	t.Cleanup(web.Close)
	return web.URL
}

func connect(t *testing.T, address, token string) (u *user, err error) {
	u = &user{token: token, whenAsked: func() {}}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			u.whenAsked()
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"approve": true}}, nil
		},
	})
	transport := &mcp.StreamableClientTransport{Endpoint: address, HTTPClient: &http.Client{Transport: u}}
	if u.session, err = client.Connect(t.Context(), transport, nil); err == nil {
		t.Cleanup(func() { _ = u.session.Close() })
	}
	return u, err
}

func signIn(t *testing.T, address, token string) *user {
	u, err := connect(t, address, token)
	require.NoError(t, err)
	return u
}

func TestEachUserHasNotesOfTheirOwn(t *testing.T) {
	address := start(t)
	ann, bob := signIn(t, address, "ann,notes:write"), signIn(t, address, "bob,notes:write")
	assert.Equal(t, "OK", ann.call(t, "add_note", map[string]string{"text": "Tea."}))
	assert.Equal(t, "OK", bob.call(t, "add_note", map[string]string{"text": "Milk."}))
	assert.NotContains(t, bob.call(t, "list_notes", map[string]string{"user": "ann"}), "Tea.")

	assert.Equal(t, "OK", bob.call(t, "clear_notes", nil))
	assert.JSONEq(t, `{"result":[]}`, bob.call(t, "list_notes", nil))
	assert.JSONEq(t, `{"result":["Tea."]}`, ann.call(t, "list_notes", nil))
}

func TestEachRequestsTokenDecides(t *testing.T) {
	address := start(t)
	_, err := connect(t, address, "stranger")
	require.ErrorContains(t, err, "Unauthorized")

	ann := signIn(t, address, "ann,notes:write")
	ann.token = "ann"
	assert.Contains(t, ann.call(t, "add_note", map[string]string{"text": "Tea."}), "may only read")
	assert.JSONEq(t, `{"result":[]}`, ann.call(t, "list_notes", nil))
}

func TestAYesCountsOnlyForTheUserWhoWasAsked(t *testing.T) {
	shared := signIn(t, start(t), "bob,notes:write")
	shared.call(t, "add_note", map[string]string{"text": "Milk."})
	shared.token, shared.whenAsked = "ann,notes:write", func() { shared.token = "bob,notes:write" }
	assert.Contains(t, shared.call(t, "clear_notes", nil), "The tool did not run.")
	assert.JSONEq(t, `{"result":["Milk."]}`, shared.call(t, "list_notes", nil))
}
