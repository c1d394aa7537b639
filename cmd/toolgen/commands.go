package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"io"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/diff"
	"github.com/toolgen/toolgen/runtime/profile"
)

// command is a row of the table that drives parsing and help.
type command struct {
	name     string // Empty for generating.
	operands string
	summary  string
	details  string // What its own -h adds.
	flags    []string
	formats  []string // What -format takes; the first is the default.
	run      func(context.Context, *invocation) error
}

var commands = []command{
	{
		operands: "[packages]", summary: "write tools_gen.go in each package that has tools",
		flags: []string{"check", "format", "tags", "version"}, formats: []string{"text", "json"}, run: generate,
	},
	{
		name: "schema", operands: "[packages]", summary: "print the tools as JSON, with their flags",
		details: "The form is that of Chat Completions, and typed answers follow the tools. With -profile, each\n" +
			"entry is exactly what a request holds, without flags.",
		flags: []string{"profile", "set", "tags"}, run: printSchema,
	},
	{
		name: "list", operands: "[packages]", summary: "print a table of the tools, their flags and their sizes",
		details: "Typed answers follow the tools, and are not in the total.",
		flags:   []string{"set", "tags"}, run: printList,
	},
	{
		name: "diff", operands: "[packages]", summary: "say what has changed for the model since a git revision",
		details: `It compares the tools_gen.go files committed at the base with today's source. The kinds of change are:
  safety        The model can do or see more, or with fewer checks.
  breaking      A valid call is now refused or means something else, or a result lacks a field.
  compatible    Every valid call still is.
  wording       Only a description, a title or an example differs.
The exit status is 1 if a change is of a kind in -fail-on, and 2 if nothing could be compared.`,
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
		flags: []string{"package"}, run: importTools,
	},
}

// invocation is one run: its command line, and where it prints.
type invocation struct {
	command        *command
	operands       []string
	flags          *flag.FlagSet
	stdout, stderr io.Writer

	check, version                  bool
	base, format, pkg, profile, set string
	failOn                          []diff.Kind
	tags                            []string
}

func (inv *invocation) defineFlags() {
	flags := flag.NewFlagSet("toolgen", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&inv.base, "base", "HEAD", "the git `revision` to compare with (default HEAD)")
	flags.BoolVar(&inv.check, "check", false, "write nothing; print a diff and fail if a file is stale")
	inv.failOn = []diff.Kind{diff.Breaking, diff.Safety}
	flags.Func("fail-on", "the `kinds` that fail, separated by commas, or none (default breaking,safety)", inv.setFailOn)
	flags.StringVar(&inv.format, "format", "text", "the `form` of what is reported")
	flags.StringVar(&inv.pkg, "package", "tools", "the `name` in the package clause (default tools)")
	flags.StringVar(&inv.profile, "profile", "", "the `name` of a provider's dialect: "+profileNames())
	flags.StringVar(&inv.set, "set", "", "only the set or the answer with this `name`; - for the tools of NewTools")
	flags.Func("tags", "a `list` of build tags, separated by commas", func(list string) error {
		inv.tags = strings.Split(list, ",")
		return nil
	})
	flags.BoolVar(&inv.version, "version", false, "print the version")
	inv.flags = flags
}

func (inv *invocation) setFailOn(list string) error {
	if inv.failOn = nil; list == "none" {
		return nil
	}
	for name := range strings.SplitSeq(list, ",") {
		kind := diff.Kind(strings.TrimSpace(name))
		if !slices.Contains(diff.Kinds(), kind) {
			return fmt.Errorf("give none, or some of %v", diff.Kinds())
		}
		inv.failOn = append(inv.failOn, kind)
	}
	return nil
}

func profileNames() string {
	var names []string
	for _, p := range profile.All() {
		names = append(names, string(p))
	}
	return strings.Join(names, ", ")
}

// parse reads the command line. Flags may stand anywhere, so parsing goes on after each other word.
func (inv *invocation) parse(args []string) error {
	inv.command = &commands[0]
	inv.defineFlags()
	for ; ; args = inv.flags.Args()[1:] {
		if err := inv.flags.Parse(args); err != nil {
			return err
		} else if inv.flags.NArg() == 0 {
			return inv.validate()
		}
		word := inv.flags.Arg(0)
		i := slices.IndexFunc(commands, func(c command) bool { return c.name == word })
		if i > 0 && inv.command.name == "" && inv.operands == nil {
			inv.command = &commands[i]
		} else {
			inv.operands = append(inv.operands, word)
		}
	}
}

func (inv *invocation) validate() (err error) {
	c := inv.command
	inv.flags.Visit(func(f *flag.Flag) {
		if !slices.Contains(c.flags, f.Name) {
			err = misplaced(f.Name, c)
		}
	})
	switch {
	case err != nil:
	case c.formats != nil && !slices.Contains(c.formats, inv.format):
		err = fmt.Errorf("unknown format %q; the formats are %s", inv.format, strings.Join(c.formats, ", "))
	case inv.profile != "" && !slices.Contains(profile.All(), profile.Profile(inv.profile)):
		err = fmt.Errorf("unknown profile %q; the profiles are %s", inv.profile, profileNames())
	case c.operands == "FILE" && len(inv.operands) != 1:
		err = errors.New(c.name + " takes one file, or - for standard input")
	case !token.IsIdentifier(inv.pkg):
		err = fmt.Errorf("%q cannot be the name of a Go package", inv.pkg)
	}
	return err
}

// misplaced returns the error for a flag that a command does not take.
func misplaced(flagName string, given *command) error {
	var owners []string
	for _, c := range commands {
		if slices.Contains(c.flags, flagName) {
			owners = append(owners, c.name)
		}
	}
	if owners[0] == "" {
		return fmt.Errorf("-%s does not go with %s", flagName, given.name)
	}
	return fmt.Errorf("-%s goes only with %s", flagName, strings.Join(owners, " or "))
}

func (inv *invocation) config() generator.Config {
	return generator.Config{Patterns: inv.operands, Tags: inv.tags}
}
