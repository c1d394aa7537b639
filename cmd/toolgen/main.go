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
// Then go generate writes tools_gen.go, with each tool's JSON Schema, a decoder that enforces it, and NewTools, which
// returns the tools as a runtime.Toolset. Beside that file, tools_gen.json records all that a model can see or set.
//
// The commands diff and lint review a change to the tools, and import writes Go for
// tools that exist as JSON. Run toolgen -h for the commands, directives and keywords.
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
	"runtime/debug"
	"syscall"
	"time"
)

// The exit statuses.
const (
	succeeded = iota
	failed    // There are mistakes, findings, stale files, or changes that fail a diff.
	misused   // The command line is wrong, or diff has nothing to compare with.
)

// stopDelay is how long a command has, after a signal, to stop the programs that it
// started and to remove its temporary files.
const stopDelay = time.Second

func main() {
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// Some work cannot be interrupted, such as waiting for standard input.
	context.AfterFunc(ctx, func() {
		time.Sleep(stopDelay)
		fmt.Fprintln(os.Stderr, "toolgen:", context.Cause(ctx))
		os.Exit(failed)
	})
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// run carries out a command line, and returns the exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	inv := &invocation{stdout: stdout, stderr: stderr}
	switch err := inv.parse(args); {
	case errors.Is(err, flag.ErrHelp):
		inv.printHelp()
		return succeeded
	case err != nil:
		fmt.Fprintf(stderr, "toolgen: %v; see toolgen -h\n", err)
		return misused
	case inv.version:
		fmt.Fprintln(stdout, "toolgen", version())
		return succeeded
	}
	err := inv.command.run(ctx, inv)
	if err == nil {
		return succeeded
	}
	fmt.Fprintln(stderr, "toolgen:", cmp.Or(context.Cause(ctx), err))
	if name := inv.misspeltCommand(); name != "" {
		fmt.Fprintf(stderr, "toolgen: did you mean toolgen %s?\n", name)
	}
	if _, ok := errors.AsType[comparisonError](err); ok {
		return misused
	}
	return failed
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
