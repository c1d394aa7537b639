// Package demo holds what the example programs have in common apart from toolgen:
// their flags, their printing, and the script that stands in for a model.
package demo

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/examples/internal/scripted"
	"github.com/toolgen/toolgen/runtime"
)

// Main runs a program until it ends or is interrupted, and reports its error.
func Main(run func(ctx context.Context, args []string, out io.Writer) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

// Settings are what a command line asks for.
type Settings struct {
	Question string
	Model    string // Empty for the program's default.
	BaseURL  string // Empty for the SDK's default.
	Scripted bool   // BaseURL is a scripted server, which needs no key.
}

// Parse adds the common flags to flags, and reads args. The words after the flags
// replace the default question.
func Parse(flags *flag.FlagSet, args []string, question string) (Settings, error) {
	var s Settings
	flags.StringVar(&s.BaseURL, "base-url", "", "the `URL` of the model service")
	flags.StringVar(&s.Model, "model", "", "the `name` of the model")
	err := flags.Parse(args)
	s.Question = cmp.Or(strings.Join(flags.Args(), " "), question)
	return s, err
}

// ScriptUnless starts a scripted server, and says so, unless the flag -base-url or
// one of the environment variables is set. It returns a function that stops it.
func (s *Settings) ScriptUnless(
	variables []string, script func(scripted.Request) scripted.Turn, out io.Writer,
) (stop func()) {
	if s.BaseURL != "" || slices.ContainsFunc(variables, func(name string) bool { return os.Getenv(name) != "" }) {
		return func() {}
	}
	server := scripted.Serve(script)
	s.BaseURL, s.Scripted = server.URL, true
	fmt.Fprintln(out, "No endpoint or key is set, so a scripted server on loopback stands in for the model.")
	fmt.Fprintf(out, "For a real one, set %s or pass -base-url.\n\n", variables[0])
	return server.Close
}

// ShowCalls returns middleware that prints each call and its result.
func ShowCalls(out io.Writer) runtime.Middleware {
	return func(ctx context.Context, call runtime.BoundCall, next runtime.Next) runtime.Result {
		fmt.Fprintf(out, "call:   %s %s\n", call.Call.Name, call.Call.Arguments)
		result := next(ctx)
		fmt.Fprintf(out, "result: %s\n", result.Content)
		return result
	}
}

// Ask puts a question to a loop and prints the answer, with stream as it arrives.
func Ask(ctx context.Context, loop runtime.Loop, question string, stream bool, out io.Writer) error {
	if !stream {
		run, err := loop.Run(ctx, runtime.User(question))
		if err == nil {
			fmt.Fprintln(out, run.Text())
		}
		return err
	}
	for event, err := range loop.Stream(ctx, new(runtime.Run), runtime.User(question)) {
		switch {
		case err != nil:
			return err
		case event.Kind == runtime.TextDelta:
			fmt.Fprint(out, event.Text)
		case event.Kind == runtime.StepFinished && event.Text != "":
			fmt.Fprintln(out)
		}
	}
	return nil
}
