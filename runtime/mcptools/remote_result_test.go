package mcptools_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptools"
)

// answerOf returns the result of a remote tool whose server answers like this.
func answerOf(t *testing.T, result *mcp.CallToolResult, err error) runtime.Result {
	server := newServer()
	server.AddTool(&mcp.Tool{Name: "fixed", InputSchema: anyObject},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return result, err })
	return dispatch(t, remote(t, server, nil), "fixed", `{}`)
}

func resultOf(structured string, blocks ...mcp.Content) *mcp.CallToolResult {
	result := &mcp.CallToolResult{Content: blocks}
	if structured != "" {
		result.StructuredContent = json.RawMessage(structured)
	}
	return result
}

func text(content string) mcp.Content { return &mcp.TextContent{Text: content} }

func TestRemoteResults(t *testing.T) {
	for want, result := range map[string]*mcp.CallToolResult{
		`{"id": 9007199254740993}`:       resultOf(`{"id":9007199254740993}`, text(`{"id": 9007199254740993}`)),
		"done":                           resultOf(`{"result":"done"}`, text("done")),
		"Found.\n" + `{"a":"<b>","n":2}`: resultOf(`{"a":"<b>","n":2}`, text("Found.")),

		"Nothing.": resultOf(`null`, text("Nothing.")),

		"Error: the tool failed and gave no reason": {IsError: true},
		"Resource log <file:///a.log>\nResource <file:///b.txt>:\nhello": resultOf("",
			&mcp.ResourceLink{Name: "log", URI: "file:///a.log"},
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///b.txt", Text: "hello"}}),
	} {
		assert.Equal(t, want, answerOf(t, result, nil).Content)
	}
}

// Whether the SDK rounds depends on its version.
func TestLargeRemoteNumberIsExactOrSaysThatItIsNot(t *testing.T) {
	const exact = `[9007199254740991,9007199254740993]`
	const marked = `[9007199254740991,"about 9.0072e+15; too large to read exactly"]`
	assert.Contains(t, []string{exact, marked}, answerOf(t, resultOf(exact), nil).Content)
}

func TestLargeRemoteNumberThatATextRepeatsIsExact(t *testing.T) {
	const list = `[9007199254740993]`
	assert.Equal(t, list, answerOf(t, resultOf(`{"result":`+list+`}`, text(list)), nil).Content)
}

// The SDK limits the messages of every other transport itself.
func TestRemoteResultOverTheLimit(t *testing.T) {
	server := newServer()
	server.AddTool(&mcp.Tool{Name: "huge", InputSchema: anyObject},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return resultOf("", text(strings.Repeat("a", 16<<20))), nil
		})
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}))
	defer web.Close()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).
		Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: web.URL}, nil)
	require.NoError(t, err)
	defer func() { _ = session.Close() }()
	tools, err := mcptools.RemoteTools(t.Context(), session, nil)
	require.NoError(t, err)
	assert.ErrorContains(t, dispatch(t, tools, "huge", `{}`).Err, "the tool ran, but its result has")
}

func TestRemoteMediaIsSentOnce(t *testing.T) {
	const structured = `{"data":"cGl4ZWxzIQ==","link":"data:image/png;base64,cGl4ZWxzIQ==","other":"dW5rbm93bg=="}`
	image := &mcp.ImageContent{MIMEType: "image/png", Data: []byte("pixels!")}
	again := &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///a.png", Blob: image.Data}}
	for _, result := range []*mcp.CallToolResult{
		resultOf(structured, image),
		resultOf(structured, text(structured), image, again),
	} {
		got := answerOf(t, result, nil)
		assert.JSONEq(
			t,
			`{"data":"[attached]","link":"data:image/png;base64,[attached]","other":"dW5rbm93bg=="}`,
			got.Content,
		)
		assert.Equal(t, []runtime.Media{{MIMEType: "image/png", Data: image.Data}}, got.Media)
	}
}

func TestRemoteMediaIsFoundBehindEscapes(t *testing.T) {
	image := &mcp.ImageContent{MIMEType: "image/png", Data: []byte("\xfb\xff\xfepixels!")}
	for repeated, want := range map[string]string{
		`{"data":"+\/\/+cGl4ZWxzIQ=="}`:         `{"data":"[attached]"}`,
		`{"data":"\u002B//\u002BcGl4ZWxzIQ=="}`: `{"data":"[attached]"}`,
		`{"data":"+//+cGl4ZWxzIQ\u003d\u003d"}`: `{"data":"[attached]"}`,
		`{"log":"Saved:\n+//+cGl4ZWxzIQ"}`:      `{"log":"Saved:\n[attached]"}`,
	} {
		assert.Equal(t, want, answerOf(t, resultOf("", text(repeated), image), nil).Content)
	}
}

func TestContentForTheUserDoesNotReachTheModel(t *testing.T) {
	user := &mcp.Annotations{Audience: []mcp.Role{"user"}}
	secret := &mcp.TextContent{Text: "PIN 12", Annotations: user}
	const nested = `{"blocks":[{"annotations":{"audience":["user"]},"text":"PIN 12"}],"n":1}`
	for _, c := range []struct {
		result *mcp.CallToolResult
		want   string
	}{
		{resultOf("", secret, &mcp.TextContent{Text: "Done.", Annotations: new(mcp.Annotations)}), "Done."},
		{resultOf(`{"n":1,"pin":"PIN 12"}`, secret), `{"n":1,"pin":"[for the user only]"}`},
		{resultOf(nested, text(nested)), `{"blocks":["[for the user only]"],"n":1}`},
		{resultOf(`{"pin":12}`, &mcp.TextContent{Text: `{"pin": 12}`, Annotations: user}), "[for the user only]"},
		{resultOf(`["c2VjcmV0"]`, &mcp.AudioContent{Data: []byte("secret"), Annotations: user}), `["[for the user only]"]`},
		{resultOf("", &mcp.ResourceLink{URI: "file:///pin", Annotations: user}), "[for the user only]"},
		{&mcp.CallToolResult{IsError: true, Content: []mcp.Content{text("No."), secret}}, "Error: No."},
	} {
		got := answerOf(t, c.result, nil)
		assert.Equal(t, c.want, got.Content)
		assert.Empty(t, got.Media)
	}
}

func TestRemoteErrorsLoseTheirCredentials(t *testing.T) {
	const message = "cannot reach postgres://app:hunter2@db.internal/shop"
	for _, got := range []runtime.Result{
		answerOf(t, &mcp.CallToolResult{IsError: true, Content: []mcp.Content{text(message)}}, nil),
		answerOf(t, nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message}),
		answerOf(t, nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: message}),
	} {
		assert.Contains(t, got.Content, "db.internal")
		assert.NotContains(t, got.Content, "hunter2")
	}
}
