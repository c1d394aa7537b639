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

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// reply returns what the client gets of a call's result.
func (t *servedTool) reply(ctx context.Context, call *servedCall, result runtime.Result) *mcp.CallToolResult {
	if panicked, ok := errors.AsType[*runtime.PanicError](result.Err); ok {
		slog.ErrorContext(ctx, "tool call panicked", "tool", t.Name, "error", panicked, "stack", string(panicked.Stack))
	}
	whole := call.wholeResult(result)
	reply := cmp.Or(whole, &mcp.CallToolResult{IsError: result.Outcome != runtime.Succeeded})
	var unfit error
	switch hasSchema := !reply.IsError && t.OutputSchema != nil; {
	case whole == nil && hasSchema:
		var text string
		reply.StructuredContent, text, unfit = t.output.structure(result.Content, call.isGenerated(result.Content))
		reply.Content = contentOf(text, result.Media)
	case whole == nil:
		reply.Content = contentOf(result.Content, result.Media)
	case hasSchema:
		structured, _ := whole.StructuredContent.(json.RawMessage)
		unfit = t.output.validate(string(structured))
	}
	if unfit != nil {
		markAsUnfit(reply, unfit)
	} else if reply.IsError && result.Err != nil {
		setCause(reply, result.Err)
	}
	if whole != nil || mayBeTooLarge(result) {
		if size := wireSize(reply); size > maxPayload {
			return errorReply(tooLarge(size))
		}
	}
	return reply
}

// contentOf returns the content blocks for a result's text and files.
func contentOf(text string, files []runtime.Media) (content []mcp.Content) {
	if text != "" || len(files) == 0 {
		content = append(content, &mcp.TextContent{Text: text})
	}
	for i, file := range files {
		content = append(content, mediaContent(file, i))
	}
	return content
}

// mediaContent returns the content block for the file at a position in a result.
func mediaContent(media runtime.Media, position int) mcp.Content {
	// A client passes the type on to its model service, which may refuse a type that does not match the bytes.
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
