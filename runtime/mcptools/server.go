package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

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

	// Edit may change what the server is about to list for each tool, such as its Meta
	// and Icons. Results must fit the OutputSchema that it leaves.
	Edit func(runtime.Definition, *mcp.Tool)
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
// On Streamable HTTP, a call's context has the bearer token of its own request, also in a session.
//
// A JSON result is sent both as text and as structured content. Unless it is
// always an object, it goes under the key "result", since clients before
// revision 2026-07-28 accept only objects. A result that does not fit the output
// schema, as after middleware has reworded it, is sent as an isError result.
//
// A [mcp.CallToolResult] that a tool returns is sent whole, less its hidden fields,
// unless middleware has changed the result.
func AddTools(server *mcp.Server, tools *runtime.Toolset, options *ServerOptions) error {
	options = cmp.Or(options, new(ServerOptions))
	approvals, err := newApprover(options)
	if err != nil {
		return err
	}
	tools = withQuestions(tools)
	var served []*servedTool
	for _, definition := range tools.Definitions() {
		tool := &servedTool{name: definition.Name, tools: tools, approvals: approvals}
		if err := tool.describe(definition); err != nil {
			return err
		}
		if options.Edit != nil {
			if err := tool.edit(definition, options.Edit); err != nil {
				return err
			}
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
	name        string // The tool's name in the set, which Edit cannot change.
	output      output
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
			// Directories of servers want every hint stated. Where the tool promises nothing, these two are true.
			DestructiveHint: new(definition.Destructive || !definition.ReadOnly && !definition.Additive),
			OpenWorldHint:   new(!definition.ClosedWorld),
		},
	}
	t.output.fitsIfGenerated = !allowsText(definition.Output)
	t.output.schema = sync.OnceValues(func() (*jsonschema.Resolved, error) { return resolve(t.OutputSchema) })
	switch output := definition.Output; {
	case output == nil:
	case !json.Valid(output):
		return fmt.Errorf("the output schema of tool %q is not valid JSON", definition.Name)
	case describesObject(output):
		t.OutputSchema = output
	default:
		wrapped, err := wrapSchema(output)
		t.OutputSchema, t.output.isWrapped = wrapped, true
		return err
	}
	return nil
}

// edit lets the application change what the server lists, and checks an output schema that it has put there.
func (t *servedTool) edit(definition runtime.Definition, change func(runtime.Definition, *mcp.Tool)) error {
	own := t.OutputSchema
	change(definition, &t.Tool)
	if t.OutputSchema == nil || reflect.DeepEqual(t.OutputSchema, own) {
		return nil
	}
	t.output.fitsIfGenerated = false
	if _, err := t.output.schema(); err != nil {
		return fmt.Errorf("the output schema that Edit gave tool %q cannot be used: %w", definition.Name, err)
	}
	return nil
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

// handle answers a tools/call request.
func (t *servedTool) handle(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, stop := sendProgress(withRequestToken(ctx, request), request)
	defer stop()
	call := t.newCall(request)
	result, question := t.approvals.dispatch(call.addTo(ctx), t.tools, call)
	if question != nil {
		return question, nil
	}
	return t.reply(ctx, call, result), nil
}
