package recipes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/toolgen/toolgen/runtime"
)

// Billing is an agent with a model, tools and instructions of its own.
type Billing struct{ Loop runtime.Loop }

// AskBilling hands a question about payments to the billing agent, and returns its answer.
//
//toolgen:tool
func (b Billing) AskBilling(ctx context.Context, question string) (string, error) {
	return resultOf(b.Loop.Run(ctx, runtime.System("You handle payments."), runtime.User(question)))
}

// Resume goes on with the inner run of a suspended call to AskBilling, once settle has answered what that run waits
// on. The call then has the agent's answer, or is still suspended if the agent has paused again.
func (b Billing) Resume(
	ctx context.Context, outer *runtime.Run, call runtime.Pending, settle func(*runtime.Run) error,
) error {
	inner := new(runtime.Run)
	if err := json.Unmarshal([]byte(call.Reason), inner); err != nil {
		return err
	}
	if err := settle(inner); err != nil {
		return err
	}
	err := b.Loop.Continue(ctx, inner)
	if inner.Paused() && !errors.Is(err, runtime.ErrPaused) {
		return err // Such as ErrClaimed, when another copy has the inner run and will have its answer.
	}
	text, err := resultOf(inner, err)
	return outer.Supply(call.Call.Key, runtime.Output{Text: text}, err)
}

func resultOf(inner *runtime.Run, err error) (string, error) {
	if inner.Paused() { // It travels in the outer run until it can go on.
		saved, err := json.Marshal(inner)
		return "", cmp.Or(err, runtime.Suspend(string(saved)))
	}
	if err != nil { // The agent may have acted before it failed.
		return "", errors.Join(runtime.ErrInterrupted, err)
	}
	return inner.Text(), nil
}
