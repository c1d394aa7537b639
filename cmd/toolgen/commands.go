package main

import (
	"context"

	"github.com/toolgen/toolgen/generator"
)

// command describes one of toolgen's commands, for parsing the command line and for help.
type command struct {
	name     string // Empty for the default command, which generates.
	operands string // What follows the flags in its usage line.
	summary  string
	details  string // What its own -h adds to the summary.
	flags    []string
	formats  []string // What -format takes; the first is the default.
	run      func(context.Context, *invocation) error
}

// commands lists every command. The first is the default, which generates.
var commands = []command{
	{
		operands: "[packages]", summary: "write tools_gen.go and tools_gen.json in each package that has tools",
		flags: []string{"check", "format", "tags", "version"}, formats: []string{"text", "json"}, run: generate,
	},
	{
		name: "schema", operands: "[packages]",
		summary: "print the tools as JSON: with their flags, or as a request with -profile",
		details: "The form is that of Chat Completions, with the added key flags, and typed answers follow the tools.\n" +
			"For the tools array of a request, with nothing added, pass -profile portable or another profile.",
		flags: []string{"profile", "set", "tags"}, run: printSchema,
	},
	{
		name: "list", operands: "[packages]", summary: "print a table of the tools, their flags and their sizes",
		details: "Typed answers follow the tools, and are not in the total.",
		flags:   []string{"set", "tags"}, run: printList,
	},
	{
		name: "diff", operands: "[packages]", summary: "say what has changed for the model since a git revision",
		details: `It compares the tools_gen.json files committed at the base with today's source. The kinds of change are:
  safety        The model can do or see more, or with fewer checks.
  breaking      A valid call is now refused or means something else, or a result lacks a field.
  compatible    Every valid call still is.
  wording       Only a description, a title or an example differs.
The exit status is 1 if a change is of a kind in -fail-on, and 2 if some tools could not be compared.`,
		flags: []string{"base", "fail-on", "format", "tags"}, formats: []string{"text", "markdown", "json"}, run: compare,
	},
	{
		name: "lint", operands: "[packages]", summary: "report what makes models choose or fill tools badly",
		details: "The rules are:\n" + generator.LintReference() +
			"The option nolint=RULE on a tool turns one off. The exit status is 1 if there are findings.",
		flags: []string{"format", "tags"}, formats: []string{"text", "json"}, run: lint,
	},
	{
		name: "import", operands: "FILE", summary: "print Go for tools that exist as JSON",
		details: "FILE is a tool list of Chat Completions, Responses, Anthropic or Gemini, or the result of MCP's\n" +
			"tools/list; - is standard input. What Go cannot say is reported on standard error.",
		flags: []string{"o", "package"}, run: importTools,
	},
}
