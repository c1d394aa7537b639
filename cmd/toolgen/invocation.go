package main

import (
	"errors"
	"flag"
	"fmt"
	"go/token"
	"io"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/diff"
	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime/profile"
)

// invocation is one run: its command line, and where it prints.
type invocation struct {
	command        *command
	operands       []string
	flags          *flag.FlagSet
	stdout, stderr io.Writer

	check, version                          bool
	base, format, output, pkg, profile, set string
	failOn                                  []diff.Kind
	tags                                    []string
}

func (inv *invocation) defineFlags() {
	flags := flag.NewFlagSet("toolgen", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&inv.base, "base", "HEAD",
		"the git `revision` to compare with; main... is a merge base (default HEAD)")
	flags.BoolVar(&inv.check, "check", false, "write nothing; print a diff and fail if a file is stale")
	inv.failOn = []diff.Kind{diff.Breaking, diff.Safety}
	flags.Func("fail-on", "the `kinds` that fail, separated by commas, or none (default breaking,safety)", inv.setFailOn)
	flags.StringVar(&inv.format, "format", "text", "the `form` of what is reported")
	flags.StringVar(&inv.output, "o", "", "the new `file` to write, in place of standard output")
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
	inv.failOn = nil
	if list == "none" {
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

// parse reads the command line. Flags may stand anywhere, so parsing goes on after each word that is not a flag.
func (inv *invocation) parse(args []string) error {
	inv.command = &commands[0]
	inv.defineFlags()
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "-h")
	}
	for {
		if err := inv.flags.Parse(args); err != nil {
			return err
		}
		if inv.flags.NArg() == 0 {
			return inv.validate()
		}
		word, isFirstWord := inv.flags.Arg(0), inv.command.name == "" && inv.operands == nil
		if i := slices.IndexFunc(commands, func(c command) bool { return c.name == word }); i > 0 && isFirstWord {
			inv.command = &commands[i]
		} else {
			inv.operands = append(inv.operands, word)
		}
		args = inv.flags.Args()[1:]
	}
}

// validate checks that the flags and the operands suit the command.
func (inv *invocation) validate() error {
	c := inv.command
	var misplacedFlag error
	inv.flags.Visit(func(f *flag.Flag) {
		if !slices.Contains(c.flags, f.Name) {
			misplacedFlag = misplaced(f.Name, c)
		}
	})
	switch {
	case misplacedFlag != nil:
		return misplacedFlag
	case c.formats != nil && !slices.Contains(c.formats, inv.format):
		return fmt.Errorf("unknown format %q; the formats are %s", inv.format, strings.Join(c.formats, ", "))
	case inv.profile != "" && !slices.Contains(profile.All(), profile.Profile(inv.profile)):
		return fmt.Errorf("unknown profile %q; the profiles are %s", inv.profile, profileNames())
	case c.operands == "FILE" && len(inv.operands) != 1:
		return errors.New(c.name + " takes one file, or - for standard input")
	case !token.IsIdentifier(inv.pkg):
		return fmt.Errorf("%q cannot be the name of a Go package", inv.pkg)
	}
	return nil
}

// misspeltCommand returns the command that the first operand looks like, or "". A word that is no command is taken for
// a package, so without this hint a typing mistake would only be reported as a package that does not exist.
func (inv *invocation) misspeltCommand() string {
	if inv.command.name != "" || len(inv.operands) == 0 || strings.ContainsAny(inv.operands[0], "./") {
		return ""
	}
	var names []string
	for _, c := range commands[1:] {
		names = append(names, c.name)
	}
	return spell.Nearest(inv.operands[0], names)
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
