// Package agent runs toolgen's loop as a Temporal workflow. [Conversation] holds
// the run, [Activities] take its steps on any worker, and a [Decision] arrives as
// a signal.
package agent

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/toolgen/toolgen/runtime"
)

// The names by which clients reach a [Conversation].
const (
	TaskQueue      = "toolgen-durable"
	PendingQuery   = "pending"  // Returns a list of [Pending].
	DecisionSignal = "decision" // Carries a [Decision].
)

const (
	// approvalTimeout is how long a turn waits before its calls are declined.
	approvalTimeout = 72 * time.Hour
	// heartbeatTimeout is how soon another worker takes over from a dead one.
	heartbeatTimeout = 10 * time.Second
)

// Pending is a call that waits for a [Decision].
type Pending struct {
	Key       string          `json:"key"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"` // What the tool will get, with defaults and repairs applied.
	// Suspended says that the call waits for a report and not for a yes.
	Suspended bool `json:"suspended,omitempty"`
}

// Decision is a person's answer to the pending call with this key.
type Decision struct {
	Key      string `json:"key"`
	Approved bool   `json:"approved"`
	Reason   string `json:"reason,omitempty"` // For a no. The model reads it.
	Report   string `json:"report,omitempty"` // The result of a suspended call.
}

// Conversation is the workflow: it takes a question to the model's answer.
func Conversation(ctx workflow.Context, question string) (string, error) {
	var activities *Activities // Only to name its methods.
	state := Answered{Run: runtime.Run{Messages: []runtime.Message{runtime.User(question)}}}
	err := workflow.SetQueryHandler(ctx, PendingQuery, func() ([]Pending, error) { return state.Pending, nil })
	if err != nil {
		return "", err
	}
	// Answer is retried without end: until it succeeds, nobody knows whether money moved.
	asking, answering := withAttempts(ctx, 10), withAttempts(ctx, 0)
	for {
		if len(state.Pending) > 0 {
			err = awaitDecisions(ctx, &state)
		} else {
			err = workflow.ExecuteActivity(asking, activities.Ask, state.Run).Get(ctx, &state.Run)
		}
		if err != nil || state.Run.Done() {
			return state.Run.Text(), err
		}
		var next Answered
		if err := workflow.ExecuteActivity(answering, activities.Answer, state.Run).Get(ctx, &next); err != nil {
			return "", err
		}
		state = next
	}
}

func withAttempts(ctx workflow.Context, attempts int32) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 10 * time.Minute,
		HeartbeatTimeout:    heartbeatTimeout,
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: attempts, MaximumInterval: time.Minute},
	})
}

// awaitDecisions settles every pending call. The first decision about a call
// holds; a repeated or stray one is dropped.
func awaitDecisions(ctx workflow.Context, state *Answered) error {
	decisions := workflow.GetSignalChannel(ctx, DecisionSignal)
	timerCtx, stopTimer := workflow.WithCancel(ctx)
	defer stopTimer()
	deadline := workflow.NewTimer(timerCtx, approvalTimeout)
	for len(state.Pending) > 0 {
		err := workflow.Await(ctx, func() bool { return decisions.Len() > 0 || deadline.IsReady() })
		if err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		var decision Decision
		if !decisions.ReceiveAsync(&decision) {
			if !deadline.IsReady() {
				continue // The signal was no Decision, and the SDK has logged it.
			}
			decision = Decision{Key: state.Pending[0].Key, Reason: "nobody answered in time"}
		}
		i := slices.IndexFunc(state.Pending, func(call Pending) bool { return call.Key == decision.Key })
		if i < 0 {
			workflow.GetLogger(ctx).Warn("Dropped a decision about a call that does not wait", "Key", decision.Key)
			continue
		}
		if err := decision.apply(&state.Run); err != nil {
			// Such as a yes to a call that waits for a report. The call goes on waiting.
			workflow.GetLogger(ctx).Warn("Dropped a decision that does not fit its call", "Error", err)
			continue
		}
		state.Pending = slices.Delete(state.Pending, i, i+1)
	}
	return nil
}

// apply only edits the paused run, so it is safe in workflow code.
func (d Decision) apply(run *runtime.Run) error {
	switch {
	case d.Approved:
		return run.Approve(d.Key)
	case d.Report != "":
		return run.Supply(d.Key, runtime.Output{Text: d.Report}, nil)
	}
	return run.Decline(d.Key, d.Reason)
}
