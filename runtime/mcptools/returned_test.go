package mcptools_test

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptools"
	"github.com/toolgen/toolgen/runtime/mcptools/internal/desk"
)

var forUser = &mcp.Annotations{Audience: []mcp.Role{"user"}}

// reporting returns tools whose report is result.
func reporting(result *mcp.CallToolResult) *runtime.Toolset {
	return desk.NewTools(&desk.Desk{Make: func(context.Context) *mcp.CallToolResult { return result }})
}

func fullReport() *mcp.CallToolResult {
	return &mcp.CallToolResult{
		Meta: mcp.Meta{"shop/colour": "red"},
		Content: []mcp.Content{
			text("Two sales."),
			&mcp.TextContent{Text: "A table.", Annotations: forUser, Meta: mcp.Meta{"wide": true}},
			&mcp.ResourceLink{URI: "file:///sales.csv", Name: "sales", Size: new(int64(5))},
			&mcp.ImageContent{MIMEType: "image/png", Data: []byte("pixels")},
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "ui://chart", MIMEType: "text/html", Text: "<p>"}},
		},
		StructuredContent: map[string]any{"best": "tea"},
	}
}

func report(t *testing.T, tools *runtime.Toolset, options *mcptools.ServerOptions) *mcp.CallToolResult {
	return call(t, inMemory.connect(t, serve(t, tools, options), nil), params("report", `{}`))
}

func TestReturnedResultIsServedWhole(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		for _, isError := range []bool{false, true} {
			want := fullReport()
			want.IsError = isError
			tools := reporting(want).WithMiddleware(rewording(strings.Clone))
			got := call(t, l.connect(t, serve(t, tools, nil), nil), params("report", `{}`))
			assert.Equal(t, want.Content, got.Content)
			assert.Equal(t, want.StructuredContent, got.StructuredContent)
			assert.Equal(t, "red", got.Meta["shop/colour"])
			assert.Equal(t, isError, got.IsError)
		}
	})
}

func TestApprovedResultIsServedWhole(t *testing.T) {
	tools := reporting(fullReport()).WithPolicy(func(context.Context, runtime.BoundCall) runtime.Decision {
		return runtime.Hold("")
	})
	session := inMemory.connect(t, serve(t, tools, nil), newUser("accept").options())
	assert.Equal(t, fullReport().Content, call(t, session, params("report", `{}`)).Content)
}

func TestRelayedResultKeepsItsContent(t *testing.T) {
	got := report(t, remote(t, serve(t, reporting(fullReport()), nil), nil), nil)
	assert.Equal(t, fullReport().Content, got.Content)
	assert.Equal(t, fullReport().StructuredContent, got.StructuredContent)
}

func TestModelReadsLocalAndRemoteResultsAlike(t *testing.T) {
	local := reporting(fullReport())
	want := "Two sales.\nResource sales <file:///sales.csv>\nResource <ui://chart>:\n<p>\n" + `{"best":"tea"}`
	for _, tools := range []*runtime.Toolset{local, remote(t, serve(t, local, nil), nil)} {
		result := dispatch(t, tools, "report", `{}`)
		assert.Equal(t, want, result.Content)
		assert.Len(t, result.Media, 1)
	}
}

func TestWholeResultHasNoHiddenFieldAndNoRoundedNumber(t *testing.T) {
	customer := desk.Customer{ID: 9007199254740993, PIN: "hunter2"}
	indented, err := json.MarshalIndent(customer, "", " ")
	require.NoError(t, err)
	meta := mcp.Meta{"customers": []any{&customer}}
	server := serve(t, reporting(&mcp.CallToolResult{
		Meta: meta,
		Content: []mcp.Content{
			&mcp.TextContent{Text: string(indented), Meta: meta},
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///a", Text: "a", Meta: meta}},
		},
		StructuredContent: customer,
	}), nil)

	var wire bytes.Buffer
	near, far := mcp.NewInMemoryTransports()
	_, err = server.Connect(t.Context(), far, nil)
	require.NoError(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).
		Connect(t.Context(), &mcp.LoggingTransport{Transport: near, Writer: &wire}, nil)
	require.NoError(t, err)
	assert.Equal(t, `{"id":9007199254740993}`, textOf(call(t, session, params("report", `{}`))))
	require.NoError(t, session.Close())
	assert.Equal(t, 4, strings.Count(wire.String(), `{"id":9007199254740993}`), wire.String())
	assert.NotContains(t, wire.String(), "hunter2")
	assert.Equal(t, "hunter2", customer.PIN)
}

func TestWhatWasRemovedFromAResultIsNotServed(t *testing.T) {
	failed := fullReport()
	failed.IsError, failed.StructuredContent = true, map[string]any{"url": "postgres://app:tea@db"}
	for _, tools := range []*runtime.Toolset{
		reporting(fullReport()).WithMiddleware(rewording(strings.NewReplacer("tea", "***").Replace)),
		reporting(failed),
	} {
		got := report(t, tools, nil)
		assert.Contains(t, textOf(got), "Two sales.")
		assert.NotContains(t, textOf(got), "tea")
		assert.Nil(t, got.StructuredContent)
	}
}

func TestResultOfANestedCallIsNotServed(t *testing.T) {
	inner := reporting(fullReport())
	tools := reporting(nil).WithMiddleware(func(ctx context.Context, _ runtime.BoundCall, _ runtime.Next) runtime.Result {
		return inner.Dispatch(ctx, runtime.Call{Name: "report", Arguments: `{}`})
	})
	assert.Nil(t, report(t, tools, nil).StructuredContent)
}

func TestWholeResultKeepsToAnOutputSchemaFromEdit(t *testing.T) {
	for required, fits := range map[string]bool{"best": true, "worst": false} {
		got := report(t, reporting(fullReport()), &mcptools.ServerOptions{Edit: func(_ runtime.Definition, tool *mcp.Tool) {
			tool.OutputSchema = map[string]any{"type": "object", "required": []string{required}}
		}})
		assert.Equal(t, !fits, got.IsError)
	}
}
