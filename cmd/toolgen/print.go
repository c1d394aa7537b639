package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

// selectTools returns the tools of one set, or all if set is empty.
func selectTools(files []generator.File, set string) ([]generator.Tool, error) {
	var tools []generator.Tool
	for _, file := range files {
		for _, tool := range file.Tools {
			if set == "" || strings.EqualFold(tool.Set, strings.TrimPrefix(set, "-")) {
				tools = append(tools, tool)
			}
		}
	}
	if len(tools) == 0 && set != "" {
		return nil, fmt.Errorf("no tool is in the set %q; toolgen list shows the sets", set)
	}
	return tools, nil
}

func profileNames() string {
	var names []string
	for _, p := range profile.All() {
		names = append(names, string(p))
	}
	return strings.Join(names, ", ")
}

// printSchema prints the tools in the function form of Chat Completions.
func printSchema(tools []generator.Tool, profileName string, stdout, stderr io.Writer) error {
	var definitions []runtime.Definition
	for _, tool := range tools {
		if slices.ContainsFunc(definitions, func(d runtime.Definition) bool { return d.Name == tool.Name }) {
			return errors.New("two tools are named " + tool.Name + ", so they cannot share a request; name one package, or one set with -set")
		}
		definitions = append(definitions, tool.Definition)
	}
	rewritten, err := profile.Profile(profileName).Apply(definitions)
	if err != nil {
		return err
	}
	type function struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Parameters  json.RawMessage `json:"parameters"`
		Strict      bool            `json:"strict,omitempty"`
	}
	type entry struct {
		Type     string   `json:"type"`
		Function function `json:"function"`
	}
	entries := []entry{}
	for _, tool := range rewritten {
		entries = append(entries, entry{"function", function{tool.Name, tool.Description, tool.Parameters, tool.Strict}})
		if tool.Reason != "" {
			fmt.Fprintf(stderr, "toolgen: %s is not strict: %s\n", tool.Name, tool.Reason)
		}
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(entries)
}

// bytesPerToken is a rule of thumb for English and JSON; tokenizers differ.
const bytesPerToken = 4

// printList prints what each tool costs, since its definition is billed on every step.
func printList(tools []generator.Tool, stdout io.Writer) error {
	table := tabwriter.NewWriter(stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TOOL\tPOSITION\tFLAGS\tBYTES\t~TOKENS")
	total := 0
	for _, tool := range tools {
		total += tool.Size()
		fmt.Fprintf(table, "%s\t%s:%d\t%s\t%d\t%d\n", tool.Name, relative(tool.Position.Filename), tool.Position.Line,
			cmp.Or(strings.Join(tool.Options, ","), "-"), tool.Size(), tool.Size()/bytesPerToken)
	}
	fmt.Fprintf(table, "total: %d\t\t\t%d\t%d\n", len(tools), total, total/bytesPerToken)
	return table.Flush()
}
