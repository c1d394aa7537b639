package mcptools

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/url"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

// ServerOptions lets several processes serve one address, so that the answer to
// a request for approval may reach any of them. Set both fields or neither.
// Without them, only the process that asked accepts the answer.
type ServerOptions struct {
	// Secret signs requests for approval. It is at least 32 random bytes.
	Secret []byte
	// Claims records the answers that have been used. It must keep each claim
	// for an hour.
	Claims runtime.Claimer
}

// AddTools adds each tool of the set to server, in place of any that has its
// name. Options may be nil. After an error, it has added nothing.
//
// A call that is refused, fails or panics is answered with an isError result,
// whose GetError method gives the cause to the server's middleware. Panics are
// also logged to [slog.Default].
//
// A JSON result is sent both as text and as structured content. Unless it is
// always an object, it goes under the key "result", since clients before
// revision 2026-07-28 accept only objects.
func AddTools(server *mcp.Server, tools *runtime.Toolset, options *ServerOptions) error {
	approvals, err := newApprover(options)
	if err != nil {
		return err
	}
	var served []*servedTool
	for _, definition := range tools.Definitions() {
		tool := &servedTool{tools: tools, approvals: approvals}
		if err := tool.describe(definition); err != nil {
			return err
		}
		served = append(served, tool)
	}
	for _, tool := range served {
		server.AddTool(&tool.Tool, tool.handle)
	}
	return nil
}

type servedTool struct {
	mcp.Tool
	wrapsOutput bool
	tools       *runtime.Toolset
	approvals   *approver
}

func (t *servedTool) describe(definition runtime.Definition) error {
	if !describesObject(definition.Parameters) { // The SDK would panic.
		portable, err := profile.Portable.Apply([]runtime.Definition{definition})
		if err != nil {
			return err
		}
		definition = portable[0].Definition
	}
	t.Tool = mcp.Tool{
		Name:        definition.Name,
		Title:       definition.Title,
		Description: definition.Description,
		InputSchema: definition.Parameters,
		Annotations: &mcp.ToolAnnotations{
			Title:          definition.Title,
			ReadOnlyHint:   definition.ReadOnly,
			IdempotentHint: definition.Idempotent,
		},
	}
	// A tool with neither flag promises nothing, so it keeps the cautious default.
	if definition.Destructive || definition.ReadOnly {
		t.Annotations.DestructiveHint = new(definition.Destructive)
	}
	switch output := definition.Output; {
	case output == nil:
	case !json.Valid(output):
		return fmt.Errorf("the output schema of tool %q is not valid JSON", definition.Name)
	case describesObject(output):
		t.OutputSchema = output
	default:
		wrapped, err := wrapSchema(output)
		t.OutputSchema, t.wrapsOutput = wrapped, true
		return err
	}
	return nil
}

func describesObject(schema json.RawMessage) bool {
	return json.Valid(schema) && gjson.GetBytes(schema, "type").Str == "object"
}

// wrapSchema returns the schema of {"result": value}. Definitions move to the
// new root, where references look for them.
func wrapSchema(schema json.RawMessage) (wrapped json.RawMessage, err error) {
	hoisted := ""
	if defs := gjson.GetBytes(schema, "$defs"); defs.Exists() {
		hoisted = `,"$defs":` + defs.Raw
		schema, err = sjson.DeleteBytes(schema, "$defs")
	}
	const layout = `{"type":"object","properties":{"result":%s},"required":["result"],"additionalProperties":false%s}`
	return fmt.Appendf(nil, layout, schema, hoisted), err
}

func (t *servedTool) handle(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	// JSON-RPC ids repeat from one client to the next, and idempotency keys must not.
	call := runtime.Call{ID: rand.Text(), Name: t.Name, Arguments: cmp.Or(string(request.Params.Arguments), "{}")}
	ctx, stop := forwardProgress(ctx, request)
	defer stop()

	if answer, ok := answerIn(request); ok {
		var err error
		if call.ID, err = t.approvals.redeem(ctx, request, answer); err != nil {
			return refusal(err), nil
		}
		return t.reply(ctx, t.tools.DispatchApproved(ctx, call)), nil
	}
	result := t.tools.Dispatch(ctx, call)
	// A tool that ran may itself return the ApprovalError of some other call.
	if needed, ok := errors.AsType[*runtime.ApprovalError](result.Err); ok && result.Outcome == runtime.NotRun {
		return t.approvals.ask(request, call.ID, cmp.Or(t.Title, t.Name), needed), nil
	}
	return t.reply(ctx, result), nil
}

// reply turns a result into the protocol's form.
func (t *servedTool) reply(ctx context.Context, result runtime.Result) *mcp.CallToolResult {
	if panicked, ok := errors.AsType[*runtime.PanicError](result.Err); ok {
		slog.ErrorContext(ctx, "tool call panicked", "tool", t.Name, "error", panicked, "stack", string(panicked.Stack))
	}
	reply, text := &mcp.CallToolResult{IsError: result.Outcome != runtime.Succeeded}, result.Content
	if reply.IsError && result.Err != nil {
		reply.SetError(result.Err)
		reply.Content = nil // SetError puts the host's view of the error there.
	}
	// Middleware may have reworded the result into something that is not JSON.
	if !reply.IsError && t.OutputSchema != nil && gjson.Valid(text) {
		if t.wrapsOutput {
			text = `{"result":` + text + `}`
		}
		reply.StructuredContent = json.RawMessage(text)
	}
	if text != "" || len(result.Media) == 0 {
		reply.Content = append(reply.Content, &mcp.TextContent{Text: text})
	}
	for i, media := range result.Media {
		reply.Content = append(reply.Content, mediaContent(media, i))
	}
	return reply
}

func mediaContent(media runtime.Media, position int) mcp.Content {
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
	return &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: uri.String(), MIMEType: media.MIMEType, Blob: media.Data}}
}

// forwardProgress sends a tool's reports to a client that asked for them, until
// stop is called. The protocol wants each figure above the last.
func forwardProgress(ctx context.Context, request *mcp.CallToolRequest) (_ context.Context, stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return ctx, func() {}
	}
	var mu sync.Mutex
	last := math.Inf(-1)
	listen := func(progress runtime.Progress) {
		mu.Lock()
		defer mu.Unlock()
		if progress.Done > last {
			last = progress.Done
			// A report that cannot be delivered is no reason to stop the tool.
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
				ProgressToken: token, Progress: progress.Done, Total: progress.Total, Message: progress.Message,
			})
		}
	}
	return runtime.WithProgress(ctx, listen), func() {
		mu.Lock()
		defer mu.Unlock()
		last = math.Inf(1)
	}
}
