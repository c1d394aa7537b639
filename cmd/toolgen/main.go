// Toolgen turns annotated Go functions into tools for language models.
//
// Put a directive under a function's doc comment, and one line in its package:
//
//	//go:generate go tool toolgen
//
//	// GetWeather returns the current weather for a city.
//	//
//	//toolgen:tool readonly
//	func GetWeather(ctx context.Context, city string) (Report, error)
//
// Then go generate writes tools_gen.go, with each tool's JSON Schema, a decoder
// that enforces it, and NewTools, which returns them as a runtime.Toolset.
//
// Run toolgen -h for the commands, directives and keywords.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/runtime/profile"
)

const usage = `Toolgen turns annotated Go functions into tools for language models.

Usage:
  toolgen [flags] [packages]         write tools_gen.go in each package that has tools
  toolgen -check [flags] [packages]  write nothing; print a diff and fail if a file is stale
  toolgen schema [flags] [packages]  print the tools array of a request, as JSON
  toolgen list [flags] [packages]    print a table of the tools and their sizes

The default package is the one in the current directory.

Flags:
`

// The exit statuses.
const (
	succeeded = iota
	failed
	misused
)

func main() {
	// A signal is caught so that the go command is stopped, and no temporary file stays.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

// options is the command line.
type options struct {
	command        string
	check, version bool
	profile, set   string
	config         generator.Config
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	o, flags, err := parseArgs(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stdout, usage)
		flags.SetOutput(stdout)
		flags.PrintDefaults()
		fmt.Fprint(stdout, "\n", generator.Reference())
		return succeeded
	case err != nil:
		fmt.Fprintf(stderr, "toolgen: %v; see toolgen -h\n", err)
		return misused
	case o.version:
		fmt.Fprintln(stdout, "toolgen", version())
		return succeeded
	}
	if err := execute(ctx, o, stdout, stderr); err != nil {
		fmt.Fprintln(stderr, "toolgen:", cmp.Or(context.Cause(ctx), err))
		return failed
	}
	return succeeded
}

func parseArgs(args []string) (o options, flags *flag.FlagSet, err error) {
	flags = flag.NewFlagSet("toolgen", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&o.check, "check", false, "write nothing; print a diff and fail if a file is stale")
	flags.BoolVar(&o.version, "version", false, "print the version")
	flags.StringVar(&o.profile, "profile", "", "with schema, the `name` of the target: "+profileNames())
	flags.StringVar(&o.set, "set", "", "with schema or list, only the tools of the set with this `name`; - for those of NewTools")
	flags.Func("tags", "a comma-separated `list` of build tags", func(list string) error {
		o.config.Tags = strings.Split(list, ",")
		return nil
	})
	// Flags may stand anywhere, so parsing goes on after each other word.
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		if word := flags.Arg(0); o.command == "" && o.config.Patterns == nil && (word == "schema" || word == "list") {
			o.command = word
		} else {
			o.config.Patterns = append(o.config.Patterns, word)
		}
	}
	switch {
	case err != nil:
	case o.check && o.command != "":
		err = errors.New("-check does not go with " + o.command)
	case o.profile != "" && o.command != "schema":
		err = errors.New("-profile goes only with schema")
	case o.profile != "" && !slices.Contains(profile.All(), profile.Profile(o.profile)):
		err = fmt.Errorf("unknown profile %q; the profiles are %s", o.profile, profileNames())
	case o.set != "" && o.command == "":
		err = errors.New("-set goes only with schema or list")
	}
	return o, flags, err
}

func execute(ctx context.Context, o options, stdout, stderr io.Writer) error {
	result, err := generator.Generate(ctx, o.config)
	if err != nil {
		return err
	}
	for _, diagnostic := range result.Diagnostics {
		diagnostic.Position.Filename = relative(diagnostic.Position.Filename)
		fmt.Fprintln(stderr, diagnostic)
	}
	switch {
	case result.Failed() && o.command == "" && !o.check:
		return errors.New("there are mistakes, so nothing was written")
	case result.Failed():
		return errors.New("there are mistakes")
	case o.check:
		return check(result.Files, stdout)
	case o.command == "":
		if len(result.Files) == 0 && len(result.Diagnostics) == 0 {
			fmt.Fprintln(stderr, "toolgen: no tools found; put //toolgen:tool under a function's doc comment")
		}
		return write(ctx, result.Files)
	}
	tools, err := selectTools(result.Files, o.set)
	if err != nil {
		return err
	}
	if o.command == "list" {
		return printList(tools, stdout)
	}
	return printSchema(tools, o.profile, stdout, stderr)
}

// relative returns a path as the go command would print it.
func relative(path string) string {
	dir, _ := os.Getwd() // Without it, the path stays as it is.
	if short, err := filepath.Rel(dir, path); err == nil && len(short) < len(path) {
		return short
	}
	return path
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
