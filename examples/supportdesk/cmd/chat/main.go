// Chat is a customer's terminal at the support desk. It streams the model's answer
// and shows each call with its result. The line /summary gets a summary for the staff.
//
//	go run ./cmd/chat [-db FILE] [-customer ID] [-base-url URL] [-model NAME]
//
// The key comes from OPENAI_API_KEY. With no key or endpoint, a script stands in
// for the model.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"unicode"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolgen/toolgen/examples/supportdesk/assistant"
	"github.com/toolgen/toolgen/examples/supportdesk/database"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitools"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	if stop(); err != nil && !errors.Is(err, context.Canceled) {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	path := flag.String("db", "supportdesk.db", "the database `file`; a new one gets sample data")
	customerID := flag.Int64("customer", 1, "the `id` of the signed-in customer")
	baseURL := flag.String("base-url", os.Getenv("OPENAI_BASE_URL"), "the `URL` of an OpenAI-compatible service")
	name := flag.String("model", openai.ChatModelGPT6Luna, "the `name` of the model")
	if flag.Parse(); flag.NArg() > 0 {
		return errors.New("chat takes no arguments; type your messages at its prompt")
	}
	db, err := database.Open(ctx, *path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	a := assistant.New(db, chooseModel(*baseURL, *name))
	conversation, err := a.Open(ctx, *customerID)
	if err != nil {
		return err
	}
	return chat(ctx, a, conversation)
}

func chooseModel(baseURL, name string) runtime.Model {
	var options []option.RequestOption
	if baseURL != "" {
		options = append(options, option.WithBaseURL(baseURL))
	} else if os.Getenv("OPENAI_API_KEY") == "" {
		fmt.Println("No key or endpoint is set, so a scripted model stands in.",
			"For a real one, set OPENAI_API_KEY or pass -base-url.")
		fmt.Println(scriptHelp)
		return tooltest.Reply(script)
	}
	params := openai.ChatCompletionNewParams{Model: name}
	if name == openai.ChatModelGPT6Luna {
		params.ReasoningEffort = openai.ReasoningEffortNone // With reasoning, it calls no tools on this API.
	}
	return openaitools.Chat(openai.NewClient(options...), params)
}

// chat answers each line of input, after finishing what an earlier visit left.
func chat(ctx context.Context, a *assistant.Assistant, c *assistant.Conversation) error {
	input := bufio.NewScanner(os.Stdin)
	for err := finish(ctx, a, c); ; {
		if ctx.Err() != nil || errors.Is(err, assistant.ErrConflict) {
			return err
		} else if err != nil {
			fmt.Fprintln(os.Stderr, "error:", printable(err.Error())) // The history is whole, so the chat can go on.
		}
		fmt.Print("> ")
		if more, readErr := scan(ctx, input); !more {
			fmt.Println()
			return readErr
		}
		err = handle(ctx, a, c, strings.TrimSpace(input.Text()))
	}
}

func handle(ctx context.Context, a *assistant.Assistant, c *assistant.Conversation, line string) error {
	switch line {
	case "":
		return nil
	case "/summary":
		summary, err := a.Summarize(ctx, c)
		if err == nil {
			fmt.Printf("%q (resolved: %t; the customer is %s)\n", summary.Request, summary.Resolved, summary.Mood)
		}
		return err
	}
	if err := a.Hear(ctx, c, show, line); err != nil {
		return err
	}
	return finish(ctx, a, c)
}

// finish takes the conversation to the customer's next turn.
func finish(ctx context.Context, a *assistant.Assistant, c *assistant.Conversation) error {
	for c.State != assistant.CustomersTurn {
		if c.State == assistant.SupervisorsTurn {
			for _, held := range a.Pending(c) {
				fmt.Println(printable("  held:   " + held.Call.Name + " " + string(held.JSON())))
			}
			fmt.Println("Waiting for a supervisor (go run ./cmd/approvals). You can leave with Ctrl-C and come back.")
			if err := a.Wait(ctx, c); err != nil {
				return err
			}
		}
		if c.State == assistant.OpenQuestion {
			fmt.Println(printable(a.Pending(c)[0].Reason))
			return nil
		}
		calls, results := c.LastCalls() // They ran in another process.
		for i, call := range calls {
			show(runtime.Event{Kind: runtime.CallStarted, Call: call})
			show(runtime.Event{Kind: runtime.CallFinished, Call: call, Result: results[i]})
		}
		if err := a.Reply(ctx, c, show); err != nil {
			return err
		}
	}
	return nil
}

// scan is input.Scan, but it returns when ctx ends.
func scan(ctx context.Context, input *bufio.Scanner) (bool, error) {
	scanned := make(chan bool, 1)
	go func() { scanned <- input.Scan() }()
	select {
	case more := <-scanned:
		return more, input.Err()
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

func show(event runtime.Event) {
	switch event.Kind {
	case runtime.TextDelta:
		fmt.Print(printable(event.Text))
	case runtime.StepFinished:
		if event.Text != "" {
			fmt.Println()
		}
	case runtime.CallStarted:
		fmt.Println(printable("  call:   " + event.Call.Name + " " + event.Call.Arguments))
	case runtime.CallFinished:
		if event.Result.Outcome != runtime.Suspended {
			fmt.Println(printable("  result: " + strings.ReplaceAll(event.Result.Content, "\n", "\n          ")))
		}
	}
}

// printable drops the control characters with which a model could drive the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
