// Worker runs conversations and their steps. Start as many as you like.
//
//	go run ./cmd/worker [-address HOST:PORT] [-queue NAME] [-payments URL] [-base-url URL] [-model NAME]
//
// The key comes from OPENAI_API_KEY. With no key or endpoint, a script stands in
// for the model.
package main

import (
	"flag"
	"fmt"
	"log"
	"log/slog"
	"os"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"go.temporal.io/sdk/client"
	temporallog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"github.com/toolgen/toolgen/examples/durable/agent"
	"github.com/toolgen/toolgen/examples/durable/payments"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitools"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	address := flag.String(
		"address",
		os.Getenv("TEMPORAL_ADDRESS"),
		"the Temporal server's `host:port`; localhost:7233 if empty",
	)
	queue := flag.String("queue", agent.TaskQueue, "the task queue's `name`")
	paymentsURL := flag.String("payments", "http://127.0.0.1:8722", "the `URL` of the payment service")
	baseURL := flag.String("base-url", os.Getenv("OPENAI_BASE_URL"), "the `URL` of an OpenAI-compatible service")
	name := flag.String("model", openai.ChatModelGPT6Luna, "the `name` of the model")
	flag.Parse()

	server, err := client.Dial(client.Options{HostPort: *address, Logger: temporallog.NewStructuredLogger(slog.Default())})
	if err != nil {
		return err
	}
	defer server.Close()

	tools := payments.NewTools(payments.Client{URL: *paymentsURL}).WithMiddleware(runtime.LogCalls(slog.Default()))
	w := worker.New(server, *queue, worker.Options{})
	w.RegisterWorkflow(agent.Conversation)
	w.RegisterActivity(agent.NewActivities(chooseModel(*baseURL, *name), tools))
	return w.Run(worker.InterruptCh())
}

func chooseModel(baseURL, name string) runtime.Model {
	options := []option.RequestOption{option.WithMaxRetries(0)} // Temporal does the retrying.
	if baseURL != "" {
		options = append(options, option.WithBaseURL(baseURL))
	} else if os.Getenv("OPENAI_API_KEY") == "" {
		fmt.Println("No key or endpoint is set, so a scripted model stands in.",
			`It refunds 2500 cents of order 12, after an inspection if the question says "returned".`)
		return tooltest.Reply(script)
	}
	params := openai.ChatCompletionNewParams{Model: name}
	if name == openai.ChatModelGPT6Luna {
		params.ReasoningEffort = openai.ReasoningEffortNone // With reasoning, it calls no tools on this API.
	}
	return openaitools.Chat(openai.NewClient(options...), params)
}

// script goes by the history alone, so any worker can play any turn.
func script(request runtime.Request) tooltest.Turn {
	last := len(request.Messages) - 1
	switch {
	case strings.Contains(request.Messages[last].Text, "returned"):
		return tooltest.Call(payments.ToolInspectReturn, `{"order_id":12}`)
	case request.Messages[last].Role != runtime.RoleTool:
		return tooltest.Call(payments.ToolGetPayment, `{"order_id":12}`)
	case request.Messages[last-1].Calls[0].Name != payments.ToolRefund:
		return tooltest.Call(payments.ToolRefund, `{"order_id":12,"cents":2500}`)
	}
	return tooltest.Say("The result of the refund: " + request.Messages[last].Results[0].Content)
}
