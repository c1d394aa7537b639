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

// selectTools returns the tools and the answers that -set names, or all of them.
func (inv *invocation) selectTools(ctx context.Context) (tools, answers []generator.Tool, err error) {
	result, err := inv.load(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, file := range result.Files {
		for _, tool := range file.Tools {
			if inv.set != "" && !strings.EqualFold(inv.set, cmp.Or(tool.Answer, tool.Set, "-")) {
				continue
			}
			if tool.Answer != "" {
				answers = append(answers, tool)
			} else {
				tools = append(tools, tool)
			}
		}
	}
	if len(tools)+len(answers) == 0 && inv.set != "" {
		return nil, nil, fmt.Errorf("no tool is in the set %q; toolgen list shows the sets", inv.set)
	}
	return tools, answers, nil
}

// chatTool is a tool in the form of Chat Completions. Flags and Answer are toolgen's own keys.
type chatTool struct {
	Type     string       `json:"type"`
	Flags    []string     `json:"flags,omitempty"`
	Answer   string       `json:"answer,omitempty"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      bool            `json:"strict,omitempty"`
}

// printSchema prints the tools for a person to read or, with a profile, for a program to send.
func printSchema(ctx context.Context, inv *invocation) error {
	tools, answers, err := inv.selectTools(ctx)
	if err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, tool := range tools {
		if taken[tool.Name] {
			return fmt.Errorf("two tools are named %s, so they cannot share a request; "+
				"name one package, or one set with -set", tool.Name)
		}
		taken[tool.Name] = true
	}
	entries, err := inv.chatTools(tools)
	if err != nil {
		return err
	}
	if inv.profile != "" && len(answers) > 0 && len(tools)+len(answers) > 1 {
		fmt.Fprintln(inv.stderr, "toolgen: typed answers are left out of this request; -set TYPE prints one")
		answers = nil
	}
	for _, answer := range answers { // They all have one name, so each is rewritten alone.
		entry, err := inv.chatTools([]generator.Tool{answer})
		if err != nil {
			return err
		}
		entries = append(entries, entry...)
	}
	return printJSON(inv.stdout, entries)
}

// chatTools returns the tools of one request, rewritten by the profile.
func (inv *invocation) chatTools(tools []generator.Tool) ([]chatTool, error) {
	var definitions []runtime.Definition
	for _, tool := range tools {
		definitions = append(definitions, tool.Definition)
	}
	rewritten, err := profile.Profile(inv.profile).Apply(definitions)
	if err != nil {
		return nil, err
	}
	entries := make([]chatTool, len(rewritten))
	for i, tool := range rewritten {
		entries[i].Type = "function"
		entries[i].Function = chatFunction{tool.Name, tool.Description, tool.Parameters, tool.Strict}
		if inv.profile == "" { // A provider may refuse a key that it does not know.
			entries[i].Flags, entries[i].Answer = tools[i].Options, tools[i].Answer
		}
		if tool.Reason != "" {
			fmt.Fprintf(inv.stderr, "toolgen: %s is not strict: %s\n", cmp.Or(tools[i].Answer, tool.Name), tool.Reason)
		}
	}
	return entries, nil
}

// printList prints what each tool costs, since its definition is billed on every step.
func printList(ctx context.Context, inv *invocation) error {
	tools, answers, err := inv.selectTools(ctx)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(inv.stdout, 0, 0, 2, ' ', 0)
	printRow := func(tool generator.Tool, flags string) {
		fmt.Fprintf(table, "%s\t%s:%d\t%s\t%d\t%d\n",
			tool.Name, relative(tool.Position.Filename), tool.Position.Line, flags, tool.Size(), tool.Tokens())
	}
	fmt.Fprintln(table, "TOOL\tPOSITION\tFLAGS\tBYTES\t~TOKENS")
	bytes, tokens := 0, 0
	for _, tool := range tools {
		bytes, tokens = bytes+tool.Size(), tokens+tool.Tokens()
		printRow(tool, cmp.Or(strings.Join(tool.Options, ","), "-"))
	}
	fmt.Fprintf(table, "total: %d\t\t\t%d\t%d\n", len(tools), bytes, tokens)
	for _, answer := range answers { // A request holds at most one, so they are not in the total.
		printRow(answer, "answer="+answer.Answer)
	}
	return table.Flush()
}
