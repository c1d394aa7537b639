package recipes

import (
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
	run, err := b.Loop.Run(ctx, runtime.System("You handle payments."), runtime.User(question))
	if !errors.Is(err, runtime.ErrPaused) {
		return run.Text(), err
	}
	// The inner run needs an approval, so it travels in the outer run until it has one.
	saved, err := json.Marshal(run)
	if err != nil {
		return "", err
	}
	return "", runtime.Suspend(string(saved))
}

// Resume finishes the inner run of a suspended call to AskBilling, and gives the outer run its answer. It calls settle
// to approve or decline each call that the inner run waits on.
func (b Billing) Resume(
	ctx context.Context, outer *runtime.Run, call runtime.Pending, settle func(*runtime.Run, runtime.Pending) error,
) error {
	var inner runtime.Run
	if err := json.Unmarshal([]byte(call.Reason), &inner); err != nil {
		return err
	}
	err := runtime.ErrPaused
	for errors.Is(err, runtime.ErrPaused) {
		for _, waiting := range b.Loop.Pending(&inner) {
			if err := settle(&inner, waiting); err != nil {
				return err
			}
		}
		err = b.Loop.Continue(ctx, &inner)
	}
	if errors.Is(err, runtime.ErrClaimed) {
		return err // Another copy has the inner run, and will have its answer.
	}
	return outer.Supply(call.Call.Key, runtime.Output{Text: inner.Text()}, err)
}
