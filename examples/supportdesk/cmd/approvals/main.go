// Approvals is a supervisor's view of the support desk. It lists the refunds that
// wait for approval, and answers them.
//
//	go run ./cmd/approvals [-db FILE]
//	go run ./cmd/approvals [-db FILE] approve KEY [CENTS]
//	go run ./cmd/approvals [-db FILE] decline KEY REASON
//
// With CENTS, the refund is of that amount instead.
//
// It needs no model and no key: it runs the calls, and the chat tells the customer.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/toolgen/toolgen/examples/supportdesk/assistant"
	"github.com/toolgen/toolgen/examples/supportdesk/database"
	"github.com/toolgen/toolgen/runtime"
)

const usage = "usage: approvals [-db FILE] [approve KEY [CENTS] | decline KEY REASON]"

func main() {
	path := flag.String("db", "supportdesk.db", "the database `file` that the chat uses")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(context.Background(), *path, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, path string, args []string) (err error) {
	approve := len(args) == 2 && args[0] == "approve"
	amend := len(args) == 3 && args[0] == "approve"
	decline := len(args) > 2 && args[0] == "decline"
	if len(args) > 0 && !approve && !amend && !decline {
		return errors.New(usage)
	}
	if _, err := os.Stat(path); err != nil {
		return err // A mistyped path must not look like an empty queue.
	}
	db, err := database.Open(ctx, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	a := assistant.New(db, nil)
	approvals, unread := a.Approvals(ctx)
	if len(args) == 0 {
		return errors.Join(list(approvals), unread)
	}
	i := slices.IndexFunc(approvals, func(approval assistant.Approval) bool { return approval.Call.Key == args[1] })
	if i < 0 {
		return errors.Join(fmt.Errorf("no waiting call has the key %q; it may have been answered", args[1]), unread)
	}
	var result *runtime.Result
	switch {
	case approve:
		result, err = a.Approve(ctx, approvals[i])
	case amend:
		var cents int64
		if cents, err = strconv.ParseInt(args[2], 10, 64); err == nil {
			result, err = a.Amend(ctx, approvals[i], cents)
		}
	default:
		result, err = a.Decline(ctx, approvals[i], strings.Join(args[2:], " "))
	}
	switch {
	case errors.Is(err, runtime.ErrClaimed) || errors.Is(err, assistant.ErrConflict):
		return fmt.Errorf("someone else answered in this conversation first, so nothing changed: %w", err)
	case err != nil:
		return err
	case result == nil:
		fmt.Println("Recorded. The other calls of this turn are still to be answered.")
	case decline:
		fmt.Println("Declined.")
	case result.Outcome != runtime.Succeeded:
		return fmt.Errorf("approved, but the call did not succeed: %w", result.Err)
	default:
		fmt.Println("Approved:", result.Content)
	}
	return nil
}

func list(approvals []assistant.Approval) error {
	if len(approvals) == 0 {
		fmt.Println("Nothing waits for approval.")
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "KEY\tCUSTOMER\tREQUEST")
	for _, approval := range approvals {
		fmt.Fprintf(table, "%s\t%d\t%s\n", approval.Call.Key, approval.CustomerID, describe(approval))
	}
	return table.Flush()
}

// describe shows what the tool will get. The model wrote the arguments, and JSON escapes whatever could hide in them.
func describe(approval assistant.Approval) string {
	if approval.Err != nil {
		return fmt.Sprintf("%q can no longer run as it was made; decline it", approval.Call.Name)
	}
	return fmt.Sprintf("%s %s", approval.Tool.Name, approval.JSON())
}
