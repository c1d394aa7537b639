// These tests use the Go SDK's client, on three revisions of the protocol, in memory and over HTTP on loopback.

package mcptools_test

import (
	"bytes"
	"context"
	"encoding/json"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptools"
	"github.com/toolgen/toolgen/runtime/mcptools/internal/desk"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

const (
	current = "2026-07-28"
	older   = "2025-11-25"
)

// link is a way for a client to reach a server.
type link struct {
	transport string // memory, http or stateless.
	revision  string
}

var (
	inMemory = link{"memory", current}
	links    = []link{inMemory, {"memory", older}, {"memory", "2025-06-18"}, {"http", older}, {"stateless", current}}
)

func onEveryLink(t *testing.T, test func(*testing.T, link)) {
	for _, l := range links {
		t.Run(l.transport+"/"+l.revision, func(t *testing.T) { test(t, l) })
	}
}

func (l link) connect(t testing.TB, server *mcp.Server, options *mcp.ClientOptions) *mcp.ClientSession {
	t.Helper()
	var transport mcp.Transport
	if l.transport == "memory" {
		near, far := mcp.NewInMemoryTransports()
		_, err := server.Connect(t.Context(), far, nil)
		require.NoError(t, err)
		transport = near
	} else {
		web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
			&mcp.StreamableHTTPOptions{Stateless: l.transport == "stateless", PropagateRequestCancellation: true}))
		t.Cleanup(web.Close)
		transport = &mcp.StreamableClientTransport{Endpoint: web.URL}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "client"}, options)
	client.AddReceivingMiddleware(mcptools.ForwardProgress)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: l.revision})
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	require.Equal(t, l.revision, session.InitializeResult().ProtocolVersion)
	return session
}

func newServer() *mcp.Server { return mcp.NewServer(&mcp.Implementation{Name: "server"}, nil) }

func serve(t testing.TB, tools *runtime.Toolset, options *mcptools.ServerOptions) *mcp.Server {
	t.Helper()
	server := newServer()
	require.NoError(t, mcptools.AddTools(server, tools, options))
	return server
}

func serveDesk(t testing.TB) *mcp.Server { return serve(t, desk.NewTools(new(desk.Desk)), nil) }

func params(name, arguments string) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)}
}

func call(t testing.TB, session *mcp.ClientSession, params *mcp.CallToolParams) *mcp.CallToolResult {
	t.Helper()
	result, err := session.CallTool(t.Context(), params)
	require.NoError(t, err)
	return result
}

func textOf(result *mcp.CallToolResult) string { return result.Content[0].(*mcp.TextContent).Text }

func listed(t *testing.T, session *mcp.ClientSession) map[string]*mcp.Tool {
	tools := map[string]*mcp.Tool{}
	for tool, err := range session.Tools(t.Context(), nil) {
		require.NoError(t, err)
		tools[tool.Name] = tool
	}
	return tools
}

func TestTitlesAndHints(t *testing.T) {
	tools := listed(t, inMemory.connect(t, serveDesk(t), nil))
	assert.Equal(t, "Price an order", tools["price"].Title)
	yes, no := new(true), new(false)
	for name, want := range map[string]*mcp.ToolAnnotations{
		"price": {
			Title: "Price an order", ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: no, OpenWorldHint: yes,
		},
		"refund":      {Title: "Refund an order", DestructiveHint: yes, OpenWorldHint: yes},
		"attachments": {DestructiveHint: no, OpenWorldHint: no},
		"export":      {DestructiveHint: yes, OpenWorldHint: yes},
	} {
		assert.Equal(t, want, tools[name].Annotations, name)
	}
	assert.Nil(t, tools["export"].OutputSchema)
}

func TestStructuredResultsFitTheirSchemas(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		session := l.connect(t, serveDesk(t), nil)
		tools := listed(t, session)
		for _, c := range []struct{ name, arguments, want string }{
			{
				"price", `{"id":9007199254740993,"items":[{"sku":"a","name":"b","quantity":2,"price":1.5}]}`,
				`{"id":9007199254740993,"total":3}`,
			},
			{"categories", `{}`, `{"result":[{"name":"Books","below":[{"name":"Poetry","below":[]}]}]}`},
		} {
			result := call(t, session, params(c.name, c.arguments))
			assert.Equal(t, c.want, textOf(result))
			assert.Equal(t, "object", tools[c.name].OutputSchema.(map[string]any)["type"])
			compiler := jsonschema.NewCompiler()
			require.NoError(t, compiler.AddResource("urn:output", tools[c.name].OutputSchema))
			assert.NoError(t, compiler.MustCompile("urn:output").Validate(result.StructuredContent))
		}
	})
}

// The SDK's client rounds numbers and sorts keys, so this test reads the wire.
func TestWireIsExact(t *testing.T) {
	server := serveDesk(t)
	handler := mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true},
	)
	post := func(method, params string) string {
		request := httptest.NewRequest(
			http.MethodPost,
			"/",
			bytes.NewBufferString(`{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`),
		)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		return response.Body.String()
	}
	assert.Contains(
		t,
		post("tools/call", `{"name":"price","arguments":{"id":9007199254740993,"items":[]}}`),
		`"structuredContent":{"id":9007199254740993,`,
	)
	assert.Contains(t, post("tools/call", `{"name":"categories"}`), `"structuredContent":{"result":[`)
	assert.Regexp(t, `"sku":.*"name":.*"quantity":.*"price":.*"note":`, post("tools/list", `{}`))
}

func TestFailures(t *testing.T) {
	var logged bytes.Buffer
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)

	onEveryLink(t, func(t *testing.T, l link) {
		session := l.connect(t, serveDesk(t), nil)
		for _, c := range []struct{ name, arguments, want string }{
			{"fail", `{"badly":true}`, "an internal error occurred"},
			{"fail", `{"badly":false}`, "Error: out of stock"},
			{"price", `{"items":[]}`, "- id: is required"},
			{"price", `[1]`, "must be an object"},
		} {
			result := call(t, session, params(c.name, c.arguments))
			assert.True(t, result.IsError)
			require.Len(t, result.Content, 1)
			assert.Contains(t, textOf(result), c.want)
			assert.NotContains(t, textOf(result), "hunter2")
			assert.Nil(t, result.StructuredContent)
		}
		_, err := session.CallTool(t.Context(), params("prize", `{}`))
		var protocol *jsonrpc.Error
		require.ErrorAs(t, err, &protocol)
		assert.EqualValues(t, jsonrpc.CodeInvalidParams, protocol.Code)
	})
	assert.Contains(t, logged.String(), "hunter2")
	assert.Contains(t, logged.String(), "desk.Fail")
}

// rewording returns middleware that changes the text of each result.
func rewording(change func(string) string) runtime.Middleware {
	return func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
		result := next(ctx)
		result.Content = change(result.Content)
		return result
	}
}

func TestRewordedResultKeepsToTheOutputSchema(t *testing.T) {
	for text, fits := range map[string]bool{
		`{"id":0,"total":0}`: true, `{"id":"hidden","total":0}`: false, `{"id":1}`: false, `[]`: false,
		`null`: false, `[redacted]`: false, ``: false,
	} {
		tools := desk.NewTools(nil).WithMiddleware(rewording(func(string) string { return text }))
		result := call(t, inMemory.connect(t, serve(t, tools, nil), nil), params("price", `{"id":7,"items":[]}`))
		assert.Equal(t, text, textOf(result))
		assert.Equal(t, !fits, result.IsError, text)
		assert.Equal(t, fits, result.StructuredContent != nil, text)
		if !fits {
			assert.Contains(t, result.Content[1].(*mcp.TextContent).Text, "The tool ran and succeeded.")
		}
	}
}

func TestEdit(t *testing.T) {
	tools := desk.NewTools(nil).WithMiddleware(rewording(func(text string) string { return "<data>" + text + "</data>" }))
	session := inMemory.connect(t, serve(t, tools, &mcptools.ServerOptions{
		Edit: func(definition runtime.Definition, tool *mcp.Tool) {
			if definition.Name == "categories" {
				tool.Name, tool.Meta, tool.OutputSchema = "shop.shelves", mcp.Meta{"ui": "tree"}, nil
			}
		},
	}), nil)
	assert.Equal(t, mcp.Meta{"ui": "tree"}, listed(t, session)["shop.shelves"].Meta)
	assert.Nil(t, listed(t, session)["price"].Meta)
	result := call(t, session, params("shop.shelves", `{}`))
	assert.False(t, result.IsError)
	assert.Contains(t, textOf(result), `<data>[{"name":"Books"`)
}

func TestMedia(t *testing.T) {
	result := call(t, inMemory.connect(t, serveDesk(t), nil), params("attachments", `{}`))
	assert.Equal(t, []mcp.Content{
		&mcp.TextContent{Text: "Three files."},
		&mcp.ImageContent{MIMEType: "image/png", Data: []byte("\x89PNG")},
		&mcp.AudioContent{MIMEType: "audio/wav", Data: []byte("RIFF")},
		&mcp.EmbeddedResource{
			Resource: &mcp.ResourceContents{
				URI:      "attachment:///%C3%BA%C4%8Det%20%231.pdf",
				MIMEType: "application/pdf",
				Blob:     []byte("%PDF"),
			},
		},
	}, result.Content)
}

func TestMediaHaveTheTypeOfTheirBytes(t *testing.T) {
	gif, pdf := []byte("GIF89a"), []byte("%PDF-1.7")
	tools := desk.NewTools(nil).WithMiddleware(func(context.Context, runtime.BoundCall, runtime.Next) runtime.Result {
		return runtime.Result{Media: []runtime.Media{
			{MIMEType: "image/png", Data: gif},
			{MIMEType: "application/octet-stream", Data: gif},
			{MIMEType: "image/png", Data: pdf},
		}}
	})
	result := call(t, inMemory.connect(t, serve(t, tools, nil), nil), params("attachments", `{}`))
	image := &mcp.ImageContent{MIMEType: "image/gif", Data: gif}
	document := &mcp.ResourceContents{URI: "attachment:///file-3", MIMEType: "application/pdf", Blob: pdf}
	assert.Equal(t, []mcp.Content{image, image, &mcp.EmbeddedResource{Resource: document}}, result.Content)
}

func TestProgressRises(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		reports := make(chan *mcp.ProgressNotificationParams, 10)
		session := l.connect(t, serveDesk(t), &mcp.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
				reports <- r.Params
			},
		})
		call(t, session, params("export", `{"steps":[9]}`)) // No token, so no report.
		request := params("export", `{"steps":[0,2,2,1,3]}`)
		request.SetProgressToken("job")
		call(t, session, request)
		for _, done := range []float64{0, 2, 3} {
			assert.Equal(
				t,
				&mcp.ProgressNotificationParams{ProgressToken: "job", Progress: done, Total: 3, Message: "exporting"},
				<-reports,
			)
		}
	})
}

func TestCancellation(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		d := &desk.Desk{Started: make(chan struct{}), Stopped: make(chan error, 1)}
		session := l.connect(t, serve(t, desk.NewTools(d), nil), nil)
		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-d.Started; cancel() }()
		_, err := session.CallTool(ctx, params("wait", `{}`))
		require.ErrorIs(t, err, context.Canceled)
		assert.ErrorIs(t, <-d.Stopped, context.Canceled)
	})
}

func TestEqualCallsHaveDifferentKeys(t *testing.T) {
	server := serveDesk(t)
	key := func() string {
		return textOf(call(t, inMemory.connect(t, server, nil), params("export", `{"steps":[]}`)))
	}
	first, second := key(), key()
	assert.NotEqual(t, first, second)
}

func TestKeysThatClientsAddAreDropped(t *testing.T) {
	n8n := &mcptools.ServerOptions{IgnoredKeys: []string{"sessionId", "action", "toolCallId"}}
	for _, c := range []struct {
		options         *mcptools.ServerOptions
		arguments, want string
	}{
		{nil, `{"wait_for_previous":true,"action":"a"}`, "/a"},
		{nil, `{"toolCallId":"1","action":"a"}`, "toolCallId"},
		{n8n, `{"sessionId":"theirs","action":"a","toolCallId":"1","wait_for_previous":false}`, "/a"},
		{n8n, `{"session\u0049d":"theirs","session_id":"ours","action":"a"}`, "ours/a"},
		{n8n, `{"sessionId":"theirs","action":"a","action":"b"}`, "action: "},
	} {
		session := inMemory.connect(t, serve(t, desk.NewTools(nil).Exact(), c.options), nil)
		result := call(t, session, params("session", c.arguments))
		assert.Equal(t, !strings.HasSuffix(c.want, "/a"), result.IsError, c.arguments)
		assert.Contains(t, textOf(result), c.want)
	}
	session := inMemory.connect(t, serve(t, desk.NewTools(nil), n8n), nil)
	assert.Equal(t, "/a", textOf(call(t, session, params("session", `{"sessionId":"theirs","action":"a"}`))))
}

func TestOnlyTheHostReadsTheNoteOfASuspendedCall(t *testing.T) {
	server, causes := serveDesk(t), make(chan error, 1)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if reply, ok := result.(*mcp.CallToolResult); ok {
				causes <- reply.GetError()
			}
			return result, err
		}
	})
	result := call(t, inMemory.connect(t, server, nil), params("quiz", `{}`))
	assert.True(t, result.IsError, "a success would have to fit the output schema")
	assert.Contains(t, textOf(result), "not available yet")
	assert.NotContains(t, textOf(result), "4711")
	assert.Equal(t, &runtime.SuspendError{Note: "ticket 4711"}, <-causes)
}

func TestDeferredToolsAreServedLikeAnyOther(t *testing.T) {
	tools, err := toolsearch.Defer(desk.NewTools(new(desk.Desk)))
	require.NoError(t, err)
	session := inMemory.connect(t, serve(t, tools, nil), newUser("accept").options())
	assert.Len(t, listed(t, session), len(tools.Definitions()))
	assert.Equal(t, "refunded", textOf(call(t, session, params("refund", `{"id":1}`))))
	assert.Contains(t, textOf(call(t, session, params("search_tools", `{"query":"shelves"}`))), "categories")
}

func TestResultTooLargeForTheConnection(t *testing.T) {
	tools := desk.NewTools(nil).WithMiddleware(func(context.Context, runtime.BoundCall, runtime.Next) runtime.Result {
		return runtime.Result{Media: []runtime.Media{{MIMEType: "image/png", Data: make([]byte, 12<<20)}}}
	})
	session := inMemory.connect(t, serve(t, tools, nil), nil)
	assert.Contains(t, textOf(call(t, session, params("attachments", `{}`))), "the tool ran, but its result has")
	assert.NotEmpty(t, listed(t, session), "the connection is still open")
}

func TestHandWrittenDefinitions(t *testing.T) {
	add := func(definition runtime.Definition) (*mcp.Server, error) {
		tools, err := runtime.NewToolset(
			[]runtime.Definition{{Name: "bare"}, definition},
			func(_, _ string) (runtime.Binding, []runtime.Remark, []runtime.Remark) {
				return nil, nil, []runtime.Remark{{Message: "unused"}}
			},
		)
		require.NoError(t, err)
		server := newServer()
		return server, mcptools.AddTools(server, tools, nil)
	}
	server, err := add(runtime.Definition{Name: "list", Parameters: json.RawMessage(`{"type":"array"}`)})
	require.ErrorContains(t, err, `parameters of tool "list"`)
	assert.Empty(t, listed(t, inMemory.connect(t, server, nil)))

	_, err = add(runtime.Definition{Name: "cut", Output: json.RawMessage(`{"type":`)})
	require.ErrorContains(t, err, `the output schema of tool "cut" is not valid JSON`)

	server, err = add(runtime.Definition{Name: "other"})
	require.NoError(t, err)
	assert.Len(t, listed(t, inMemory.connect(t, server, nil)), 2)
}
