package assistant

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/examples/supportdesk/database"
	"github.com/toolgen/toolgen/examples/supportdesk/desk"
	"github.com/toolgen/toolgen/runtime"
)

// Approval is a call that waits for a supervisor. Answer it once. If someone else
// answered in that conversation since it was listed, the answer changes nothing
// and fails with [runtime.ErrClaimed] or [ErrConflict].
type Approval struct {
	runtime.Pending
	CustomerID int64

	conversation *Conversation
}

// Pending returns the calls that a conversation waits on: those that need a supervisor, and suspended questions to the
// customer.
func (a *Assistant) Pending(c *Conversation) []runtime.Pending {
	return a.loop.Pending(&c.Run)
}

// Approvals lists the waiting calls of all customers, oldest conversation first.
// The error names the conversations that it could not read; the rest are listed.
func (a *Assistant) Approvals(ctx context.Context) ([]Approval, error) {
	ids, err := database.All(ctx, a.db, database.Value[int64],
		`SELECT id FROM conversations WHERE state = ? ORDER BY id`, SupervisorsTurn)
	var approvals []Approval
	for _, id := range ids {
		c, loadErr := a.load(ctx, id)
		if loadErr != nil {
			err = errors.Join(err, loadErr)
			continue
		}
		for _, call := range a.Pending(c) {
			approvals = append(approvals, Approval{call, c.customerID, c})
		}
	}
	return approvals, err
}

// Approve says yes, and returns the call's result. That is nil while the turn waits for something else.
func (a *Assistant) Approve(ctx context.Context, approval Approval) (*runtime.Result, error) {
	if approval.Err != nil {
		return nil, fmt.Errorf("the call can no longer run as it was made; decline it: %w", approval.Err)
	}
	if err := approval.conversation.Run.Approve(approval.Call.Key); err != nil {
		return nil, err
	}
	return a.answer(ctx, approval)
}

// Amend says yes to a refund, but of another amount. It returns what [Assistant.Approve] does.
func (a *Assistant) Amend(ctx context.Context, approval Approval, cents int64) (*runtime.Result, error) {
	asked, ok := approval.Args.(*desk.RefundRequest)
	if !ok {
		return nil, errors.New("only a refund that can still run can be amended")
	}
	request := *asked
	request.Cents = cents
	arguments, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	if err := a.loop.Amend(&approval.conversation.Run, approval.Call.Key, string(arguments)); err != nil {
		return nil, err
	}
	return a.answer(ctx, approval)
}

// Decline says no, with a reason that the model reads. It returns what
// [Assistant.Approve] does.
func (a *Assistant) Decline(ctx context.Context, approval Approval, reason string) (*runtime.Result, error) {
	if err := approval.conversation.Run.Decline(approval.Call.Key, reason); err != nil {
		return nil, err
	}
	return a.answer(ctx, approval)
}

// answer runs the turn as its customer, and leaves the model's reply to the chat.
// The claim, the refund and the saved run commit together: a process that dies
// midway leaves the call waiting, not claimed and unanswered.
func (a *Assistant) answer(ctx context.Context, approval Approval) (*runtime.Result, error) {
	c := approval.conversation
	err := a.db.Atomically(desk.SignIn(ctx, c.customerID), func(ctx context.Context) error {
		err := a.loop.Answer(ctx, &c.Run)
		if err != nil && !errors.Is(err, runtime.ErrPaused) && !errors.Is(err, runtime.ErrToolChanged) {
			return err
		}
		return a.save(ctx, c)
	})
	if err != nil || c.Run.Paused() {
		return nil, err
	}
	calls, results := c.LastCalls()
	position := slices.IndexFunc(calls, func(call runtime.Call) bool { return call.Key == approval.Call.Key })
	return &results[position], nil
}

// LastCalls returns the calls that the history ends with, if any, and their results.
func (c *Conversation) LastCalls() ([]runtime.Call, []runtime.Result) {
	messages := c.Run.Messages
	if last := len(messages) - 1; last > 0 && messages[last].Role == runtime.RoleTool {
		return messages[last-1].Calls, messages[last].Results
	}
	return nil, nil
}
