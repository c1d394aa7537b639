// Starter begins a conversation, and answers its approvals.
//
//	go run ./cmd/starter [-address HOST:PORT] [-queue NAME] ask ID QUESTION
//	go run ./cmd/starter [-address HOST:PORT] show ID
//	go run ./cmd/starter [-address HOST:PORT] approve ID KEY
//	go run ./cmd/starter [-address HOST:PORT] decline ID KEY REASON
//	go run ./cmd/starter [-address HOST:PORT] report ID KEY TEXT
//
// You choose the ID, such as a ticket's number. Each command returns when the
// conversation has its answer, or waits for an approval or a report.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	temporallog "go.temporal.io/sdk/log"

	"github.com/toolgen/toolgen/examples/durable/agent"
)

const usage = "usage: starter [flags] ask ID QUESTION | show ID | approve ID KEY | decline ID KEY REASON | " +
	"report ID KEY TEXT"

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	address := flag.String(
		"address",
		os.Getenv("TEMPORAL_ADDRESS"),
		"the Temporal server's `host:port`; localhost:7233 if empty",
	)
	queue := flag.String("queue", agent.TaskQueue, "the task queue's `name`")
	if flag.Parse(); flag.NArg() < 2 {
		return errors.New(usage)
	}
	server, err := client.Dial(client.Options{HostPort: *address, Logger: temporallog.NewStructuredLogger(slog.Default())})
	if err != nil {
		return err
	}
	defer server.Close()

	c := conversation{server, flag.Arg(1)}
	switch command, args := flag.Arg(0), flag.Args()[2:]; {
	case command == "ask" && len(args) > 0:
		err = c.start(ctx, *queue, strings.Join(args, " "))
	case command == "approve" && len(args) == 1:
		err = c.decide(ctx, agent.Decision{Key: args[0], Approved: true})
	case command == "decline" && len(args) > 1:
		err = c.decide(ctx, agent.Decision{Key: args[0], Reason: strings.Join(args[1:], " ")})
	case command == "report" && len(args) > 1:
		err = c.decide(ctx, agent.Decision{Key: args[0], Report: strings.Join(args[1:], " ")})
	case command != "show" || len(args) > 0:
		err = errors.New(usage)
	}
	if err != nil {
		return err
	}
	return c.follow(ctx)
}

type conversation struct {
	server client.Client
	id     string
}

// start refuses an id that was used, so that a repeated command asks only once.
func (c conversation) start(ctx context.Context, queue, question string) error {
	_, err := c.server.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID:                                       c.id,
		TaskQueue:                                queue,
		WorkflowIDReusePolicy:                    enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
		WorkflowExecutionErrorWhenAlreadyStarted: true,
	}, agent.Conversation, question)
	return err
}

// decide checks the key first, since a signal has no reply.
func (c conversation) decide(ctx context.Context, decision agent.Decision) error {
	pending, _, err := c.pending(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(pending, func(call agent.Pending) bool { return call.Key == decision.Key }) {
		return fmt.Errorf("no waiting call has the key %q; it may have been answered", decision.Key)
	}
	return c.server.SignalWorkflow(ctx, c.id, "", agent.DecisionSignal, decision)
}

// follow prints the calls that wait for approval, or the answer.
func (c conversation) follow(ctx context.Context) error {
	for ; ; time.Sleep(250 * time.Millisecond) {
		pending, ended, err := c.pending(ctx)
		if noWorker(err) {
			fmt.Fprintln(os.Stderr, "Waiting for a worker.")
			time.Sleep(2 * time.Second)
			continue
		} else if err != nil {
			return err
		}
		for _, call := range pending {
			awaited := "approval"
			if call.Suspended {
				awaited = "a report"
			}
			fmt.Printf("Waiting for %s: %s %s %s\n", awaited, call.Key, call.Tool, call.Arguments)
		}
		if len(pending) > 0 {
			return nil
		}
		if ended {
			break
		}
	}
	var answer string
	if err := c.server.GetWorkflow(ctx, c.id, "").Get(ctx, &answer); err != nil {
		return err
	}
	fmt.Println(answer)
	return nil
}

// noWorker reports a query that no worker took, or whose worker died.
func noWorker(err error) bool {
	_, late := errors.AsType[*serviceerror.DeadlineExceeded](err)
	_, noPoller := errors.AsType[*serviceerror.FailedPrecondition](err)
	return late || noPoller || errors.Is(err, context.DeadlineExceeded)
}

func (c conversation) pending(ctx context.Context) (pending []agent.Pending, ended bool, err error) {
	response, err := c.server.QueryWorkflowWithOptions(ctx, &client.QueryWorkflowWithOptionsRequest{
		WorkflowID: c.id, QueryType: agent.PendingQuery, QueryRejectCondition: enums.QUERY_REJECT_CONDITION_NOT_OPEN,
	})
	if err != nil {
		return nil, false, fmt.Errorf("asking a worker about %q: %w", c.id, err)
	}
	if response.QueryRejected != nil {
		return nil, true, nil
	}
	err = response.QueryResult.Get(&pending)
	return pending, false, err
}
