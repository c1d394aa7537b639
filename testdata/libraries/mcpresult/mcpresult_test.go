package mcpresult

import (
	"encoding/base64"
	"errors"
	"testing"

	mark3labs "github.com/mark3labs/mcp-go/mcp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/runtime"
)

func TestTheModelReadsTheContent(t *testing.T) {
	png := runtime.Media{MIMEType: "image/png", Data: []byte("\x89PNG\r\n\x1a\n")}
	pdf := runtime.Media{MIMEType: "application/pdf", Name: "a.pdf", Data: []byte("%PDF-")}
	account := Account{Name: "ada", Hash: "secret"}
	chart := mark3labs.NewToolResultImage("A chart.", base64.StdEncoding.EncodeToString(png.Data), png.MIMEType)
	official := func(content ...mcp.Content) Source { return Source{OfSDK: &mcp.CallToolResult{Content: content}} }
	for _, c := range []struct {
		source Source
		text   string
		media  []runtime.Media
	}{
		{official(&mcp.TextContent{Text: `a "<b>"`}, &mcp.TextContent{Text: "c"}), "a \"<b>\"\nc", nil},
		{official(&mcp.ImageContent{MIMEType: png.MIMEType, Data: png.Data}), "", []runtime.Media{png}},
		{official(
			&mcp.TextContent{Text: "For people.", Annotations: &mcp.Annotations{Audience: []mcp.Role{"user"}}},
			&mcp.ResourceLink{Name: "log", URI: "file:///log"},
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///a.txt", Text: "Milk."}},
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///a.pdf", MIMEType: pdf.MIMEType, Blob: pdf.Data}},
		), "Resource log <file:///log>\nResource <file:///a.txt>:\nMilk.", []runtime.Media{pdf}},
		{Source{OfSDK: &mcp.CallToolResult{StructuredContent: account}}, `{"name":"ada"}`, nil},
		{official(), "OK", nil},
		{Source{}, "OK", nil},

		{Source{OfMark3labs: mark3labs.NewToolResultStructured(account, "Ada.")}, "Ada.\n" + `{"name":"ada"}`, nil},
		{Source{OfMark3labs: mark3labs.NewToolResultStructuredOnly(account)}, `{"name":"ada"}`, nil},
		{Source{OfMark3labs: &mark3labs.CallToolResult{StructuredContent: &account}}, `{"name":"ada"}`, nil},
		{Source{OfMark3labs: chart}, "A chart.", []runtime.Media{png}},
	} {
		result := call(t, c.source)
		assert.NoError(t, result.Err)
		assert.Equal(t, c.text, result.Content)
		assert.Equal(t, c.media, result.Media)
	}
	for _, definition := range NewTools(Source{}).Definitions() {
		assert.Nil(t, definition.Output)
	}
}

func TestIsErrorIsAFailure(t *testing.T) {
	failed := new(mcp.CallToolResult)
	failed.SetError(errors.New("no such file"))
	for _, source := range []Source{
		{OfSDK: failed}, {OfMark3labs: mark3labs.NewToolResultError("no such file")}, {Err: errors.New("no such file")},
	} {
		result := call(t, source)
		assert.Equal(t, runtime.Failed, result.Outcome)
		assert.Equal(t, "Error: no such file", result.Content)
	}
}

func call(t *testing.T, source Source) runtime.Result {
	name := ToolOfficial
	if source.OfMark3labs != nil {
		name = ToolMark3labs
	}
	return NewTools(source).Dispatch(t.Context(), runtime.Call{Name: name, Arguments: `{}`})
}
