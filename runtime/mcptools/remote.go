package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

// RemoteOptions configures [RemoteTools].
type RemoteOptions struct {
	// Keep chooses among the tools as the server lists them. Nil keeps all.
	Keep func(*mcp.Tool) bool
	// TrustHints takes ReadOnly, Idempotent and Destructive from the server's
	// annotations. Without it every tool counts as destructive, so that a server
	// cannot talk its way past a policy.
	TrustHints bool
}

// RemoteTools returns the tools that a server lists now, as a toolset that calls
// them through session. Options may be nil.
//
// Schemas are rewritten by [profile.Portable]. A tool or parameter name that a
// model service would refuse is respelt, so that files.read becomes files_read.
// Arguments that are not one whole JSON object are refused here; checking them
// against the schema is left to the server. Policies and middleware get them as
// the server will, in a *map[string]any.
func RemoteTools(ctx context.Context, session *mcp.ClientSession, options *RemoteOptions) (*runtime.Toolset, error) {
	options = cmp.Or(options, new(RemoteOptions))
	listed, err := listTools(ctx, session, options.Keep)
	if err != nil {
		return nil, fmt.Errorf("listing the MCP server's tools: %w", err)
	}
	names := make([]string, len(listed))
	for i, tool := range listed {
		names[i] = tool.Name
	}
	names = legalNames(names)
	definitions := make([]runtime.Definition, len(listed))
	byName := make(map[string]*remoteTool, len(listed))
	for i, tool := range listed {
		if definitions[i], err = define(tool, options.TrustHints); err != nil {
			return nil, fmt.Errorf("%w; leave the tool out with RemoteOptions.Keep", err)
		}
		remote := &remoteTool{session: session, name: tool.Name}
		if definitions[i].Parameters, err = remote.adopt(definitions[i].Parameters); err != nil {
			return nil, fmt.Errorf("parameters of tool %q: %w", tool.Name, err)
		}
		definitions[i].Name, byName[names[i]] = names[i], remote
	}
	return runtime.NewToolset(definitions, func(name, arguments string) (runtime.Binding, []runtime.Remark, []runtime.Remark) {
		return byName[name].bind(arguments)
	})
}

// listTools follows the cursors itself, since the SDK's iterator would never
// leave a list whose pages repeat.
func listTools(ctx context.Context, session *mcp.ClientSession, keep func(*mcp.Tool) bool) (tools []*mcp.Tool, err error) {
	names, cursors := map[string]bool{}, map[string]bool{}
	for cursor := ""; ; {
		page, err := session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, err
		}
		if cursor = page.NextCursor; cursors[cursor] {
			return nil, errors.New("the pages go round in a circle")
		}
		for _, tool := range page.Tools {
			if keep != nil && !keep(tool) {
				continue
			}
			if names[tool.Name] {
				return nil, fmt.Errorf("%q is listed twice", tool.Name)
			}
			names[tool.Name], tools = true, append(tools, tool)
		}
		if cursors[cursor] = true; cursor == "" {
			return tools, nil
		}
	}
}

func define(tool *mcp.Tool, trustHints bool) (runtime.Definition, error) {
	hints := cmp.Or(tool.Annotations, new(mcp.ToolAnnotations))
	definition := runtime.Definition{
		Name:        tool.Name,
		Title:       cmp.Or(tool.Title, hints.Title),
		Description: cmp.Or(tool.Description, tool.Title, hints.Title),
		Destructive: true,
	}
	if trustHints {
		definition.ReadOnly, definition.Idempotent = hints.ReadOnlyHint, hints.IdempotentHint
		definition.Destructive = !hints.ReadOnlyHint && (hints.DestructiveHint == nil || *hints.DestructiveHint)
	}
	var err error
	if definition.Parameters, err = json.Marshal(withoutRoundedKeywords(tool.InputSchema)); err != nil {
		return definition, fmt.Errorf("parameters of tool %q: %w", tool.Name, err)
	}
	portable, err := profile.Portable.Apply([]runtime.Definition{definition})
	if err != nil {
		return definition, err
	}
	return portable[0].Definition, nil
}
