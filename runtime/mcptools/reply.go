package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
)

// reply returns what the client gets of a result. The CallToolResult that the tool returned, and the output schema,
// are nil if there is none.
func (t *servedTool) reply(
	ctx context.Context, result runtime.Result, whole *mcp.CallToolResult, schema *jsonschema.Resolved,
) *mcp.CallToolResult {
	if panicked, ok := errors.AsType[*runtime.PanicError](result.Err); ok {
		slog.ErrorContext(ctx, "tool call panicked", "tool", t.Name, "error", panicked, "stack", string(panicked.Stack))
	}
	reply := whole
	if reply == nil {
		reply = t.convert(result)
	}
	switch {
	case reply.IsError && result.Err != nil:
		setCause(reply, result.Err)
	case !reply.IsError && schema != nil:
		keepToSchema(reply, schema)
	}
	if whole != nil || mayBeTooLarge(result) {
		if size := wireSize(reply); size > maxPayload {
			return errorReply(tooLarge(size))
		}
	}
	return reply
}

// convert turns a result into the protocol's form.
func (t *servedTool) convert(result runtime.Result) *mcp.CallToolResult {
	reply, text := &mcp.CallToolResult{IsError: result.Outcome != runtime.Succeeded}, result.Content
	// A result that is not JSON, such as the body of an HTTP reply, fits only a schema that allows a string.
	if !reply.IsError && t.OutputSchema != nil {
		structured := text
		if !gjson.Valid(text) {
			structured = string(gjson.AppendJSONString(nil, text))
		}
		if t.wrapsOutput {
			structured = `{"result":` + structured + `}`
		}
		if reply.StructuredContent = json.RawMessage(structured); gjson.Valid(text) {
			text = structured
		}
	}
	if text != "" || len(result.Media) == 0 {
		reply.Content = append(reply.Content, &mcp.TextContent{Text: text})
	}
	for i, media := range result.Media {
		reply.Content = append(reply.Content, mediaContent(media, i))
	}
	return reply
}

// mediaContent returns the content block for the file at a position in a result.
func mediaContent(media runtime.Media, position int) mcp.Content {
	// A client passes the type on to its model service, which may refuse one that the bytes belie.
	switch actual := http.DetectContentType(media.Data); actual {
	case "image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf":
		if !strings.HasPrefix(media.MIMEType, "text/") {
			media.MIMEType = actual
		}
	}
	switch kind, _, _ := strings.Cut(strings.ToLower(media.MIMEType), "/"); kind {
	case "image":
		return &mcp.ImageContent{MIMEType: media.MIMEType, Data: media.Data}
	case "audio":
		return &mcp.AudioContent{MIMEType: media.MIMEType, Data: media.Data}
	}
	// An embedded resource needs a URI, and a blob even when it is empty.
	uri := url.URL{Scheme: "attachment", Path: "/" + cmp.Or(media.Name, fmt.Sprint("file-", position+1))}
	if media.Data == nil {
		media.Data = []byte{}
	}
	resource := &mcp.ResourceContents{URI: uri.String(), MIMEType: media.MIMEType, Blob: media.Data}
	return &mcp.EmbeddedResource{Resource: resource}
}

// setCause marks a reply as an error, and records the cause for the server's middleware alone.
func setCause(reply *mcp.CallToolResult, cause error) {
	content := reply.Content
	reply.SetError(cause) // This would fill an empty Content with the cause's text.
	reply.Content = content
}

// errorReply words an error of this package as Dispatch words a tool's.
func errorReply(err error) *mcp.CallToolResult {
	reply := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Error: " + err.Error()}}}
	setCause(reply, err)
	return reply
}

// maskedError has a text for the model, and a cause that only the host reads.
type maskedError struct {
	text  string
	cause error
}

func (e *maskedError) Error() string { return e.text }
func (e *maskedError) Unwrap() error { return e.cause }
