package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// remoteCall is a [runtime.Binding]. It sends the text, not the decoded map, so
// that keys keep their order and numbers their digits.
type remoteCall struct {
	tool *remoteTool
	text string
	args map[string]any
}

func (c *remoteCall) Args() any { return &c.args }

func (c *remoteCall) Run(ctx context.Context) (string, []runtime.Media, error) {
	result, err := c.tool.session.CallTool(ctx, &mcp.CallToolParams{Name: c.tool.name, Arguments: json.RawMessage(c.text)})
	if err != nil {
		return "", nil, callError(err)
	}
	if result.NeedsInput() {
		return "", nil, errors.New("the MCP server asked for input, which this client does not give")
	}
	output, err := outputOf(result)
	if err == nil && result.IsError {
		// Dispatch adds the prefix again.
		err = errors.New(cmp.Or(strings.TrimPrefix(output.Text, "Error: "), "the tool failed and gave no reason"))
	}
	return output.Text, output.Media, err
}

// callError words a failed request for the model. The SDK's own text is kept
// from it, since that can hold the server's address with a token in it.
func callError(err error) error {
	reported, ok := errors.AsType[*jsonrpc.Error](err)
	if ok && reported.Code == jsonrpc.CodeInvalidParams {
		return &maskedError{"the MCP server refused the call: " + reported.Message, err}
	}
	text := "the call to the MCP server failed"
	if ok {
		text += " (" + reported.Message + ")"
	}
	return &maskedError{text, errors.Join(runtime.ErrInterrupted, err)}
}

func outputOf(result *mcp.CallToolResult) (output runtime.Output, err error) {
	var texts []string
	for _, content := range result.Content {
		switch c := content.(type) {
		case *mcp.TextContent:
			texts = append(texts, c.Text)
		case *mcp.ImageContent:
			output.Media = append(output.Media, runtime.Media{MIMEType: c.MIMEType, Data: c.Data})
		case *mcp.AudioContent:
			output.Media = append(output.Media, runtime.Media{MIMEType: c.MIMEType, Data: c.Data})
		case *mcp.ResourceLink:
			texts = append(texts, strings.TrimSpace(fmt.Sprintf("Resource %s <%s> %s", c.Name, c.URI, c.Description)))
		case *mcp.EmbeddedResource:
			if r := cmp.Or(c.Resource, new(mcp.ResourceContents)); r.Blob == nil {
				texts = append(texts, fmt.Sprintf("Resource <%s>:\n%s", r.URI, r.Text))
			} else {
				mimeType := cmp.Or(r.MIMEType, "application/octet-stream")
				output.Media = append(output.Media, runtime.Media{MIMEType: mimeType, Name: fileName(r.URI), Data: r.Blob})
			}
		default:
			texts = append(texts, "[The result has a part of a kind that cannot be shown.]")
		}
	}
	structured := result.StructuredContent
	if structured != nil && !slices.ContainsFunc(texts, func(text string) bool { return mirrors(text, structured) }) {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(withRoundingMarked(structured))
		texts = append(texts, strings.TrimSpace(text.String()))
	}
	output.Text = strings.Join(texts, "\n")
	return output, err
}

// mirrors reports whether text says all that the structured content does. Servers
// wrap a value that is not an object under one key.
func mirrors(text string, structured any) bool {
	var parsed any
	isJSON := json.Unmarshal([]byte(text), &parsed) == nil
	same := func(v any) bool { return v == any(text) || isJSON && reflect.DeepEqual(parsed, v) }
	if wrapper, _ := structured.(map[string]any); len(wrapper) == 1 {
		for _, v := range wrapper {
			return same(v) || same(structured)
		}
	}
	return same(structured)
}

func fileName(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || strings.Trim(parsed.Path, "/") == "" {
		return ""
	}
	return path.Base(parsed.Path)
}
