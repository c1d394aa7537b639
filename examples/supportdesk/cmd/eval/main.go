// Eval asks a model for its next turn in each of the support desk's cases, and reports how often it chose the right
// calls. No tool runs, and no database is opened.
//
//	go run ./cmd/eval [-api chat|responses|anthropic|gemini] [-base-url URL] [-model NAME] [-trials N] [WORDS]
//
// The key comes from OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY. With no endpoint or key for the chosen API, a
// scripted server on loopback stands in for the model. Words choose the cases whose last message has them.
//
// The report goes to the standard output, and progress to the standard error. The exit status is 1 unless every trial
// passes.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/examples/internal/demo"
	"github.com/toolgen/toolgen/examples/supportdesk/desk"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func main() {
	demo.Main(func(ctx context.Context, args []string, out io.Writer) error { return run(ctx, args, out, os.Stderr) })
}

func run(ctx context.Context, args []string, out, progress io.Writer) error {
	flags := flag.NewFlagSet("eval", flag.ExitOnError)
	name := flags.String("api", "chat", "chat, responses, anthropic or gemini")
	trials := flags.Int("trials", 3, "how often to ask about each case")
	parallel := flags.Int("parallel", 4, "how many requests to make at once")
	maxTokens := flags.Int64("max-tokens", 0, "the most tokens in one reply; 0 leaves it to the service")
	settings, err := demo.Parse(flags, args, "")
	if err != nil {
		return err
	}
	api, ok := apis[*name]
	if !ok {
		return fmt.Errorf("-api must be chat, responses, anthropic or gemini; got %q", *name)
	}
	chosen := slices.DeleteFunc(cases(), func(c tooltest.Case) bool {
		return !strings.Contains(strings.ToLower(question(c)), strings.ToLower(settings.Question))
	})
	if len(chosen) == 0 {
		return fmt.Errorf("no case has the words %q", settings.Question)
	}
	stop := settings.ScriptUnless(append(slices.Clip(api.keys), api.baseURL), script, out)
	defer stop()
	model, err := api.model(ctx, service{settings, hasKey(api.keys), *maxTokens})
	if err != nil {
		return err
	}

	loop := runtime.Loop{
		Model:       model,
		Tools:       desk.NewTools(desk.New(nil)), // No tool runs, so the desk needs no database.
		MaxParallel: *parallel,
		Logger:      slog.New(slog.NewTextHandler(progress, nil)),
	}
	report, err := tooltest.Eval(ctx, loop, *trials, chosen...)
	if report.Passed+report.Failed > 0 {
		fmt.Fprintln(out, report)
	}
	if err == nil && report.Failed > 0 {
		err = fmt.Errorf("%d of %d trials failed", report.Failed, report.Passed+report.Failed)
	}
	return err
}

// question returns the customer's last message in a case.
func question(c tooltest.Case) string {
	for _, message := range slices.Backward(c.Messages) {
		if message.Role == runtime.RoleUser {
			return message.Text
		}
	}
	return ""
}
