package mcptools

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

// ServerOptions configures [AddTools].
type ServerOptions struct {
	// IgnoredKeys names the keys that a client adds to the arguments of every call,
	// such as n8n's sessionId. They are dropped before the arguments are decoded,
	// unless the tool has an argument of exactly that name. The key
	// wait_for_previous, which gemini-cli adds, is always ignored.
	IgnoredKeys []string

	// Secret signs requests for approval. It is at least 32 random bytes. Without
	// Secret and Claims, only the process that asked accepts the answer. Set both
	// if several processes serve one address.
	Secret []byte
	// Claims records the answers that have been used. It must keep each claim
	// for an hour.
	Claims runtime.Claimer
}

// geminiCLIKey is a parameter that gemini-cli adds to the schema of every tool.
const geminiCLIKey = "wait_for_previous"

// AddTools adds each tool of the set to server, in place of any that has its
// name. Options may be nil. After an error, it has added nothing.
//
// A call that is refused, fails, panics or returns [runtime.Suspend] is answered
// with an isError result, whose GetError method gives the cause to the server's
// middleware. Panics are also logged to [log/slog.Default].
//
// A JSON result is sent both as text and as structured content. Unless it is
// always an object, it goes under the key "result", since clients before
// revision 2026-07-28 accept only objects.
func AddTools(server *mcp.Server, tools *runtime.Toolset, options *ServerOptions) error {
	options = cmp.Or(options, new(ServerOptions))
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
		tool.ignoredKeys = undeclared(append([]string{geminiCLIKey}, options.IgnoredKeys...), definition.Parameters)
		served = append(served, tool)
	}
	for _, tool := range served {
		server.AddTool(&tool.Tool, tool.handle)
	}
	return nil
}

// servedTool is one tool of a set, as a server lists and calls it.
type servedTool struct {
	mcp.Tool
	wrapsOutput bool // The structured result goes under the key "result".
	ignoredKeys []string
	tools       *runtime.Toolset
	approvals   *approver
}

// describe fills in what the server lists for the tool.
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

// undeclared returns the keys that are not properties of the schema.
func undeclared(keys []string, schema json.RawMessage) []string {
	properties := gjson.GetBytes(schema, "properties").Map()
	return slices.DeleteFunc(keys, func(key string) bool { return properties[key].Exists() })
}

// withoutKeys returns arguments less the members that have these keys. The others
// stay as they were written, so that the decoder still sees any fault in them.
func withoutKeys(arguments string, keys []string) string {
	object := gjson.Parse(arguments)
	if !object.IsObject() {
		return arguments
	}
	var kept []string
	for key, value := range object.ForEach {
		if !slices.Contains(keys, key.Str) {
			kept = append(kept, key.Raw+":"+value.Raw)
		}
	}
	return "{" + strings.Join(kept, ",") + "}"
}

// handle answers a tools/call request. A call that needs approval comes here twice:
// first to be asked about, and then with the user's answer.
func (t *servedTool) handle(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	call := runtime.Call{
		ID:        rand.Text(), // JSON-RPC ids repeat from one client to the next.
		Name:      t.Name,
		Arguments: withoutKeys(cmp.Or(string(request.Params.Arguments), "{}"), t.ignoredKeys),
	}
	ctx, stop := sendProgress(ctx, request)
	defer stop()

	if answer, ok := answerIn(request); ok {
		approved, err := t.approvals.redeem(ctx, request, call, answer)
		if err != nil {
			return refusal(err), nil
		}
		call.ID = approved.callID
		return t.reply(ctx, t.tools.WithPolicy(t.approvals.onlyAsShown(approved)).DispatchApproved(ctx, call)), nil
	}
	result := t.tools.Dispatch(ctx, call)
	// A tool that ran may itself return the ApprovalError of some other call.
	if needed, ok := errors.AsType[*runtime.ApprovalError](result.Err); ok && result.Outcome == runtime.NotRun {
		return t.approvals.ask(ctx, request, call, needed), nil
	}
	return t.reply(ctx, result), nil
}
