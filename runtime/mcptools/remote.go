package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

// The limits on a server's list of tools. The largest real lists have a few hundred
// tools, and take about a megabyte.
const (
	maxPages     = 1000
	maxListBytes = 64 << 20
)

// RemoteOptions configures [RemoteTools].
type RemoteOptions struct {
	// Keep chooses among the tools as the server lists them. Nil keeps all.
	Keep func(*mcp.Tool) bool
	// TrustHints takes ReadOnly, Idempotent, Destructive, Additive and ClosedWorld from
	// the server's annotations. Without it every tool counts as destructive, so that a
	// server cannot talk its way past a policy.
	TrustHints bool
}

// RemoteTools returns the tools that a server lists now, as a toolset that calls
// them through session. Options may be nil.
//
// A tool that the server marks as visible only to its own user interface is left
// out, and so is any part of a result whose audience is only the user. To hear
// of the tools' progress, add [ForwardProgress] to the session's client.
//
// Schemas are rewritten by [profile.Portable]. A tool or parameter name that a
// model service would refuse is respelt, so that files.read becomes files_read.
// Arguments that are not one whole JSON object are refused here; checking them
// against the schema is left to the server. Policies and middleware get them as
// the server will, in a *map[string]any.
func RemoteTools(ctx context.Context, session *mcp.ClientSession, options *RemoteOptions) (*runtime.Toolset, error) {
	options = cmp.Or(options, new(RemoteOptions))
	listed, err := listTools(ctx, session)
	if err != nil {
		return nil, fmt.Errorf("listing the MCP server's tools: %w", err)
	}
	listed = slices.DeleteFunc(listed, func(tool *mcp.Tool) bool {
		return !isVisibleToModel(tool) || options.Keep != nil && !options.Keep(tool)
	})
	names, err := toolNames(listed)
	if err != nil {
		return nil, err
	}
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
	bind := func(name, arguments string) (_ runtime.Binding, repairs, faults []runtime.Remark) {
		return byName[name].bind(arguments)
	}
	return runtime.NewToolset(definitions, bind)
}

// listTools follows the cursors itself, since the SDK's iterator would never
// leave a list that has no end.
func listTools(ctx context.Context, session *mcp.ClientSession) ([]*mcp.Tool, error) {
	var tools []*mcp.Tool
	cursor, seen, size := "", map[string]bool{}, 0
	for range maxPages {
		page, err := session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, err
		}
		tools, cursor, size = append(tools, page.Tools...), page.NextCursor, size+wireSize(page)
		switch {
		case size > maxListBytes:
			return nil, fmt.Errorf("the list is larger than the limit of %d MiB", maxListBytes>>20)
		case cursor == "":
			return tools, nil
		case seen[cursor]:
			return nil, errors.New("the pages go round in a circle")
		}
		seen[cursor] = true
	}
	return nil, fmt.Errorf("the list goes on past the limit of %d pages", maxPages)
}

// isVisibleToModel reads _meta.ui.visibility, with which MCP Apps keep the tools
// behind their buttons from the model.
func isVisibleToModel(tool *mcp.Tool) bool {
	ui, _ := tool.Meta["ui"].(map[string]any)
	visibility, isSet := ui["visibility"].([]any)
	return !isSet || slices.Contains(visibility, "model")
}

// toolNames returns the name that the model uses for each tool.
func toolNames(tools []*mcp.Tool) ([]string, error) {
	names, seen := make([]string, len(tools)), map[string]bool{}
	for i, tool := range tools {
		if seen[tool.Name] {
			return nil, fmt.Errorf("the MCP server's tool %q is listed twice", tool.Name)
		}
		names[i], seen[tool.Name] = tool.Name, true
	}
	return legalNames(names), nil
}

// define returns a tool's definition, with the server's own names.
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
		definition.Additive = !definition.ReadOnly && !definition.Destructive
		definition.ClosedWorld = hints.OpenWorldHint != nil && !*hints.OpenWorldHint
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
