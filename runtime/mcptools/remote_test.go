package mcptools_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptools"
	"github.com/toolgen/toolgen/runtime/mcptools/internal/desk"
)

var anyObject = json.RawMessage(`{"type":"object"}`)

// echo answers with the name and the arguments that reached the server.
func echo(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return &mcp.CallToolResult{
		Content: []mcp.Content{&mcp.TextContent{Text: r.Params.Name + " " + string(r.Params.Arguments)}},
	}, nil
}

func remote(t *testing.T, server *mcp.Server, options *mcptools.RemoteOptions) *runtime.Toolset {
	t.Helper()
	tools, err := mcptools.RemoteTools(t.Context(), inMemory.connect(t, server, nil), options)
	require.NoError(t, err)
	return tools
}

func echoing(t *testing.T, schema string) *runtime.Toolset {
	server := newServer()
	server.AddTool(&mcp.Tool{Name: "echo", InputSchema: json.RawMessage(schema)}, echo)
	return remote(t, server, nil)
}

func dispatch(t *testing.T, tools *runtime.Toolset, name, arguments string) runtime.Result {
	return tools.Dispatch(t.Context(), runtime.Call{Name: name, Arguments: arguments})
}

func TestRemoteToolsMergeAndAnswerLikeLocalOnes(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		far, err := mcptools.RemoteTools(t.Context(), l.connect(t, serveDesk(t), newUser("accept").options()), nil)
		require.NoError(t, err)
		far, err = far.Prefix("far_")
		require.NoError(t, err)
		tools, err := runtime.Merge(desk.NewTools(nil), far)
		require.NoError(t, err)
		for name, arguments := range map[string]string{
			"price": `{"id":9007199254740993,"items":[]}`, "attachments": `{}`, "fail": `{"badly":false}`,
		} {
			local, remote := dispatch(t, tools, name, arguments), dispatch(t, tools, "far_"+name, arguments)
			local.Err, remote.Err = nil, nil
			assert.Equal(t, local, remote)
		}
		assert.Equal(t, "refunded", dispatch(t, tools, "far_refund", `{"id":1}`).Content)
	})
}

func TestRemoteNamesAcrossPages(t *testing.T) {
	long := strings.Repeat("x", 100)
	want := map[string]string{
		"files.read": `^files_read$`, "2fa": `^_2fa$`, "a_b": `^a_b$`, "a.b": `^a_b_[0-9a-f]{8}$`, "a/b": `^a_b_[0-9a-f]{8}$`,
		"čas": `^_as$`, long + "1": `^x{55}_[0-9a-f]{8}$`, long + "2": `^x{55}_[0-9a-f]{8}$`,
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "server"}, &mcp.ServerOptions{PageSize: 3})
	for name := range want {
		server.AddTool(&mcp.Tool{Name: name, Description: name, InputSchema: anyObject}, echo)
	}
	tools := remote(t, server, nil)
	require.Len(t, tools.Definitions(), len(want))
	for _, definition := range tools.Definitions() {
		assert.Regexp(t, want[definition.Description], definition.Name)
		assert.Equal(t, definition.Description+" {}", dispatch(t, tools, definition.Name, `{}`).Content)
	}
}

func TestRemoteParameterNames(t *testing.T) {
	tools := echoing(t, `{"type":"object","properties":{"$top":{"type":"integer"},"a.b":{"type":"number"},
		"ids[]":{"type":"object"}},"required":["$top"]}`)
	assert.JSONEq(t, `{"type":"object","required":["_top"],"properties":{"_top":{"type":"integer"},
		"a.b":{"type":"number"},"ids__":{"type":"object","properties":{},"additionalProperties":true}}}`,
		string(tools.Definitions()[0].Parameters))
	assert.Equal(
		t,
		`echo {"$top":5,"a.b":1,"ids[]":{"_top":2}}`,
		dispatch(t, tools, "echo", `{"_top":5,"a.b":1,"ids__":{"_top":2}}`).Content,
	)
	assert.Contains(t, dispatch(t, tools, "echo", `{"$top":6}`).Content, `$top: must be named "_top"`)
}

// listingPages connects to a server that answers each request for its tools with a page.
func listingPages(t *testing.T, page func() *mcp.ListToolsResult) *mcp.ClientSession {
	server := newServer()
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method == "tools/list" {
				return page(), nil
			}
			return next(ctx, method, request)
		}
	})
	return inMemory.connect(t, server, nil)
}

func TestRemoteListWithoutEnd(t *testing.T) {
	_, err := mcptools.RemoteTools(t.Context(), listingPages(t, func() *mcp.ListToolsResult {
		return &mcp.ListToolsResult{Tools: []*mcp.Tool{}, NextCursor: rand.Text()}
	}), nil)
	require.ErrorContains(t, err, "limit of 1000 pages")
}

func TestToolsForTheUserInterfaceAreLeftOut(t *testing.T) {
	server := newServer()
	for name, visibility := range map[string][]string{"app": {"app"}, "both": {"app", "model"}, "none": {}, "unset": nil} {
		meta := mcp.Meta{"ui": map[string]any{"visibility": visibility}}
		server.AddTool(&mcp.Tool{Name: name, InputSchema: anyObject, Meta: meta}, echo)
	}
	tools := remote(t, server, &mcptools.RemoteOptions{Keep: func(*mcp.Tool) bool { return true }})
	for name, outcome := range map[string]runtime.Outcome{
		"app": runtime.NotRun, "both": runtime.Succeeded, "none": runtime.NotRun, "unset": runtime.Succeeded,
	} {
		assert.Equal(t, outcome, dispatch(t, tools, name, `{}`).Outcome, name)
	}
}

func TestRemoteProgressReachesTheCaller(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		heard := make(chan runtime.Progress)
		served := desk.NewTools(nil).WithMiddleware(
			func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
				result := next(ctx)
				assert.Equal(t, runtime.Progress{Done: 1, Total: 3, Message: "exporting"}, <-heard)
				assert.Equal(t, runtime.Progress{Done: 2, Total: 3, Message: "exporting"}, <-heard)
				return result
			})
		tools, err := mcptools.RemoteTools(t.Context(), l.connect(t, serve(t, served, nil), nil), nil)
		require.NoError(t, err)
		ctx := runtime.WithProgress(t.Context(), func(progress runtime.Progress) { heard <- progress })
		assert.NoError(t, tools.Dispatch(ctx, runtime.Call{Name: "export", Arguments: `{"steps":[1,2]}`}).Err)
	})
}

func TestRemoteListFaults(t *testing.T) {
	listing := func(page *mcp.ListToolsResult) *mcp.ClientSession {
		return listingPages(t, func() *mcp.ListToolsResult { return page })
	}
	good, bad := &mcp.Tool{
		Name:        "good",
		InputSchema: anyObject,
	}, &mcp.Tool{
		Name:        "bad",
		InputSchema: json.RawMessage(`{"type":"string"}`),
	}

	for _, tools := range [][]*mcp.Tool{{good}, {}} {
		_, err := mcptools.RemoteTools(t.Context(), listing(&mcp.ListToolsResult{Tools: tools, NextCursor: "again"}), nil)
		require.ErrorContains(t, err, "go round in a circle")
	}
	_, err := mcptools.RemoteTools(t.Context(), listing(&mcp.ListToolsResult{Tools: []*mcp.Tool{good, good}}), nil)
	require.ErrorContains(t, err, `"good" is listed twice`)

	session := listing(&mcp.ListToolsResult{Tools: []*mcp.Tool{good, bad}})
	_, err = mcptools.RemoteTools(t.Context(), session, nil)
	require.ErrorContains(t, err, `parameters of tool "bad"`)
	tools, err := mcptools.RemoteTools(
		t.Context(),
		session,
		&mcptools.RemoteOptions{Keep: func(tool *mcp.Tool) bool { return tool.Name != "bad" }},
	)
	require.NoError(t, err)
	assert.Len(t, tools.Definitions(), 1)
}

func TestRemoteHintsNeedTrust(t *testing.T) {
	server := newServer()
	server.AddTool(
		&mcp.Tool{
			Name:        "look",
			InputSchema: anyObject,
			Annotations: &mcp.ToolAnnotations{Title: "Look", ReadOnlyHint: true, IdempotentHint: true},
		},
		echo,
	)
	server.AddTool(&mcp.Tool{Name: "unmarked", InputSchema: anyObject}, echo)
	closed := &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	server.AddTool(&mcp.Tool{Name: "write_note", InputSchema: anyObject, Annotations: closed}, echo)
	want := runtime.Definition{
		Name:        "look",
		Title:       "Look",
		Description: "Look",
		Parameters:  json.RawMessage(`{"type":"object","properties":{}}`),
		Destructive: true,
	}
	assert.Equal(t, want, remote(t, server, nil).Definitions()[0])

	trusted := remote(t, server, &mcptools.RemoteOptions{TrustHints: true}).Definitions()
	want.ReadOnly, want.Idempotent, want.Destructive = true, true, false
	assert.Equal(t, want, trusted[0])
	assert.True(t, trusted[1].Destructive)
	assert.True(t, trusted[2].Additive && trusted[2].ClosedWorld && !trusted[2].Destructive)
	untrusted := remote(t, server, nil).Definitions()[2]
	assert.False(t, untrusted.Additive || untrusted.ClosedWorld)
}

func TestRemoteSchemaShowsNoRoundedNumber(t *testing.T) {
	tools := echoing(t, `{"type":"object","properties":{
		"default":{"type":"integer","minimum":1,"maximum":9223372036854775807},
		"id":{"anyOf":[{"type":"integer","enum":[1,9007199254740993],"default":9007199254740993}]}}}`)
	assert.JSONEq(
		t,
		`{"type":"object","properties":{"default":{"type":"integer","minimum":1},"id":{"anyOf":[{"type":"integer"}]}}}`,
		string(tools.Definitions()[0].Parameters),
	)
}

func TestRemoteArguments(t *testing.T) {
	tools := echoing(t, string(anyObject))
	const exact = `{"z":9007199254740993,"a":1.0,"n":null}`
	assert.Equal(t, "echo "+exact, dispatch(t, tools, "echo", exact).Content)
	assert.Equal(t, "echo {}", dispatch(t, tools, "echo", " ").Content)

	refused := []string{
		`[]`,
		`5`,
		`"{}"`,
		`{} {}`,
		`{"a":1,"a":2}`,
		"{\"a\":\"\xff\"}",
		`{"a":"` + strings.Repeat("x", 16<<20) + `"}`,
	}
	for i := 1; i < len(exact); i++ {
		refused = append(refused, exact[:i])
	}
	for _, arguments := range refused {
		var refusal *runtime.ArgumentsError
		assert.ErrorAs(t, dispatch(t, tools, "echo", arguments).Err, &refusal, "%.40s", arguments)
	}
}

func TestNullForAnOptionalPropertyIsLeftOut(t *testing.T) {
	var seen any
	tools := echoing(t, `{"type":"object","required":["needed"],"properties":{
		"needed":{"type":"string"},"limit":{"type":"integer"},"owner":{"type":["string","null"]},"free":{},
		"rows":{"type":"array","items":{"$ref":"#/$defs/Row"}}},
		"$defs":{"Row":{"anyOf":[{"type":"object","properties":{"note":{"type":"string"}}},{"type":"null"}]}}}`,
	).WithPolicy(func(_ context.Context, call runtime.BoundCall) runtime.Decision {
		seen = call.Args
		return runtime.Allow()
	})
	result := dispatch(
		t,
		tools,
		"echo",
		`{"limit":null, "needed":null, "owner":null, "free":null, "rows":[null, {"note":null,"x":null} ]}`,
	)
	assert.Equal(t, `echo {"needed":null,"owner":null,"free":null,"rows":[null,{"x":null}]}`, result.Content)
	assert.Equal(t, []runtime.Remark{
		{Path: "limit", Message: "must be left out, not null"},
		{Path: "rows[1].note", Message: "must be left out, not null"},
	}, result.Repairs)
	assert.Equal(
		t,
		&map[string]any{"needed": nil, "owner": nil, "free": nil, "rows": []any{nil, map[string]any{"x": nil}}},
		seen,
	)
	assert.Equal(t, runtime.NotRun, dispatch(t, tools.Exact(), "echo", `{"limit":null}`).Outcome)
}

func TestRemoteFailuresHideTheAddress(t *testing.T) {
	server := serveDesk(t)
	web := httptest.NewServer(
		mcp.NewStreamableHTTPHandler(
			func(*http.Request) *mcp.Server { return server },
			&mcp.StreamableHTTPOptions{Stateless: true},
		),
	)
	defer web.Close()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).
		Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: web.URL + "/s3cret"}, nil)
	require.NoError(t, err)
	defer func() { _ = session.Close() }()
	tools, err := mcptools.RemoteTools(t.Context(), session, nil)
	require.NoError(t, err)

	server.RemoveTools("fail")
	assert.Equal(
		t,
		`Error: the MCP server refused the call: unknown tool "fail"`,
		dispatch(t, tools, "fail", `{}`).Content,
	)

	web.Close()
	result := dispatch(t, tools, "categories", `{}`)
	assert.Contains(t, result.Content, "whether it took effect is unknown")
	assert.NotContains(t, result.Content, "s3cret")
}

// Arguments that a remote tool is sent have the value that its policies saw.
func FuzzRemoteArguments(f *testing.F) {
	server := newServer()
	server.AddTool(&mcp.Tool{Name: "echo", InputSchema: json.RawMessage(`{"type":"object",
		"properties":{"$a":{"type":"array","items":{"$ref":"#"}},"b":{"type":"string"}}}`)}, echo)
	tools, err := mcptools.RemoteTools(f.Context(), inMemory.connect(f, server, nil), nil)
	require.NoError(f, err)
	f.Add(`{"_a":[{"b":null}, [], {"$a":[null]} ], "\u0062":null, "c":{"b":null}}`)
	f.Add(`{"b":"null\"}"}`)
	f.Fuzz(func(t *testing.T, arguments string) {
		var seen []byte
		result := dispatch(t, tools.WithPolicy(func(_ context.Context, call runtime.BoundCall) runtime.Decision {
			seen, _ = json.Marshal(call.Args)
			return runtime.Allow()
		}), "echo", arguments)
		if seen == nil {
			return
		}
		require.NoError(t, result.Err)
		var want, got any
		if json.Unmarshal(seen, &want) == nil { // A number may be past the range of float64.
			require.NoError(t, json.Unmarshal([]byte(strings.TrimPrefix(result.Content, "echo ")), &got))
			assert.Equal(t, want, got)
		}
	})
}
