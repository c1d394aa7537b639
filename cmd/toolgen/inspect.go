package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

// selectTools returns the tools of the set that -set names, or all.
func (inv *invocation) selectTools(ctx context.Context) ([]generator.Tool, error) {
	result, err := inv.load(ctx)
	if err != nil {
		return nil, err
	}
	var tools []generator.Tool
	for _, file := range result.Files {
		for _, tool := range file.Tools {
			if inv.set == "" || strings.EqualFold(tool.Set, strings.TrimPrefix(inv.set, "-")) {
				tools = append(tools, tool)
			}
		}
	}
	if len(tools) == 0 && inv.set != "" {
		return nil, fmt.Errorf("no tool is in the set %q; toolgen list shows the sets", inv.set)
	}
	return tools, nil
}

// chatTool is a tool in the form of Chat Completions, with its flags beside that.
type chatTool struct {
	Type     string       `json:"type"`
	Flags    []string     `json:"flags,omitempty"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      bool            `json:"strict,omitempty"`
}

func printSchema(ctx context.Context, inv *invocation) error {
	tools, err := inv.selectTools(ctx)
	if err != nil {
		return err
	}
	var definitions []runtime.Definition
	taken := map[string]bool{}
	for _, tool := range tools {
		if taken[tool.Name] {
			return fmt.Errorf("two tools are named %s, so they cannot share a request; "+
				"name one package, or one set with -set", tool.Name)
		}
		definitions, taken[tool.Name] = append(definitions, tool.Definition), true
	}
	rewritten, err := profile.Profile(inv.profile).Apply(definitions)
	if err != nil {
		return err
	}
	var entries []chatTool
	for i, tool := range rewritten {
		entry := chatTool{Type: "function", Function: chatFunction{tool.Name, tool.Description, tool.Parameters, tool.Strict}}
		if inv.profile == "" { // A provider may refuse a key that it does not know.
			entry.Flags = tools[i].Options
		}
		if entries = append(entries, entry); tool.Reason != "" {
			fmt.Fprintf(inv.stderr, "toolgen: %s is not strict: %s\n", tool.Name, tool.Reason)
		}
	}
	return printJSON(inv.stdout, entries)
}

// printList prints what each tool costs, since its definition is billed on every step.
func printList(ctx context.Context, inv *invocation) error {
	tools, err := inv.selectTools(ctx)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(inv.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TOOL\tPOSITION\tFLAGS\tBYTES\t~TOKENS")
	bytes, tokens := 0, 0
	for _, tool := range tools {
		bytes, tokens = bytes+tool.Size(), tokens+tool.Tokens()
		fmt.Fprintf(table, "%s\t%s:%d\t%s\t%d\t%d\n", tool.Name, relative(tool.Position.Filename), tool.Position.Line,
			cmp.Or(strings.Join(tool.Options, ","), "-"), tool.Size(), tool.Tokens())
	}
	fmt.Fprintf(table, "total: %d\t\t\t%d\t%d\n", len(tools), bytes, tokens)
	return table.Flush()
}
