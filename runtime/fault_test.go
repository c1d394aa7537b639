package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// The places where a run hands control to other code.
const (
	inModel      = "model"
	inPolicy     = "policy"
	inClaim      = "claim"
	inMiddleware = "middleware"
	inTool       = "tool"
	inListener   = "listener"
)

var everywhere = []string{inModel, inPolicy, inClaim, inMiddleware, inTool, inListener}

// TestFaultAtEveryPoint strikes the first visit to a place, then the second, and
// so on, until a run ends without that many visits.
func TestFaultAtEveryPoint(t *testing.T) {
	for fault, places := range map[string][]string{
		"error":         {inModel, inClaim, inMiddleware, inTool},
		"broken stream": {inModel},
		"cancel":        everywhere,
		"panic":         everywhere,
		"timeout":       everywhere,
		"abort":         {inMiddleware, inTool},
		"suspend":       {inTool},
		"decline":       {inPolicy},
		"pause":         {inPolicy},
		"leave":         {inListener},
	} {
		for _, place := range places {
			t.Run(fault+" in "+place, func(t *testing.T) {
				visit := int64(1)
				for struck := true; struck && !t.Failed(); visit++ {
					for _, next := range [][]runtime.Message{nil, {runtime.User("And now?")}} {
						synctest.Test(t, func(t *testing.T) {
							trial := &trial{fault: fault, place: place, visit: visit}
							trial.play(t, next)
							struck = trial.visits.Load() >= visit
						})
					}
				}
				assert.Greater(t, visit, int64(2), "the fault never struck")
			})
		}
	}
}

// trial is one conversation with one fault.
type trial struct {
	fault, place string
	visit        int64

	visits atomic.Int64
	cancel context.CancelFunc
	claims map[string]bool
}

// at deals the faults that are the same in every place, and reports whether one
// that is particular to this place is due.
func (tr *trial) at(place string) bool {
	if place != tr.place || tr.visits.Add(1) != tr.visit {
		return false
	}
	switch tr.fault {
	case "cancel":
		tr.cancel()
	case "panic":
		panic("injected")
	case "timeout": // A tool meets its own deadline, and anything else the run's.
		if time.Sleep(2 * time.Second); place != inTool {
			time.Sleep(time.Hour)
		}
	default:
		return true
	}
	return false
}

func (tr *trial) err() error {
	switch tr.fault {
	case "abort":
		return runtime.Abort(io.EOF)
	case "suspend":
		return runtime.Suspend("")
	}
	return io.EOF
}

func (tr *trial) Claim(_ context.Context, id string) error {
	if tr.at(inClaim) {
		return tr.err()
	}
	if tr.claims[id] {
		return runtime.ErrClaimed
	}
	tr.claims[id] = true
	return nil
}

func (tr *trial) loop(t *testing.T) (runtime.Loop, *bench) {
	tools := []tool{named("write"), named("fetch").parallel(), named("refund").approve()}
	for i := range tools {
		tools[i].Timeout = time.Second
		tools[i].run = func(ctx context.Context, text string) (string, error) {
			if tr.at(inTool) {
				return "", tr.err()
			}
			return text, ctx.Err()
		}
	}
	b := newBench(t, tools...)
	script := []tooltest.Turn{
		calls("write 1", "fetch 2", "fetch 3", "write 4"),
		calls("fetch 5", "refund 6", "write 7"),
		calls("refund 8"),
	}
	model := tooltest.Reply(func(request runtime.Request) tooltest.Turn {
		requireSendable(t, request.Messages)
		turn, step := tooltest.Say("all done"), 0
		for _, message := range request.Messages {
			step += min(1, len(message.Calls))
		}
		if step < len(script) {
			turn = script[step]
		}
		if tr.at(inModel) {
			if turn.Err = (&runtime.TurnError{Err: runtime.ErrBrokenTurn}); tr.fault == "error" {
				turn = tooltest.Turn{Err: tr.err()}
			}
		}
		return turn
	})
	guarded := b.WithPolicy(func(context.Context, runtime.BoundCall) runtime.Decision {
		if !tr.at(inPolicy) {
			return runtime.Allow()
		} else if tr.fault == "pause" {
			return runtime.Hold("")
		}
		return runtime.Decline("")
	}).WithMiddleware(func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
		if tr.at(inMiddleware) {
			return runtime.Result{Err: tr.err()}
		}
		result := next(ctx)
		if tr.at(inMiddleware) {
			return runtime.Result{Err: tr.err()}
		}
		return result
	})
	tr.claims = map[string]bool{}
	return runtime.Loop{Model: model, Tools: guarded, Claims: tr}, b
}

// attempt takes the run as far as it will go.
func (tr *trial) attempt(t *testing.T, loop runtime.Loop, run *runtime.Run, messages []runtime.Message) (last error) {
	var ctx context.Context
	ctx, tr.cancel = context.WithTimeout(t.Context(), time.Minute)
	defer tr.cancel()
	defer func() {
		if value := recover(); value != nil {
			require.Equal(t, "injected", value)
		}
	}()
	for _, err := range loop.Stream(ctx, run, messages...) {
		if last = err; tr.at(inListener) {
			break
		}
	}
	return last
}

// play carries the conversation to its end, through JSON at each stop. After the
// fault it goes on with the next messages.
func (tr *trial) play(t *testing.T, next []runtime.Message) {
	loop, b := tr.loop(t)
	run := &runtime.Run{Messages: []runtime.Message{hello}}
	label := fmt.Sprintf("visit %d, %d new messages", tr.visit, len(next))
	for stops := 0; !run.Done(); stops++ {
		require.Less(t, stops, 6, label)
		var messages []runtime.Message
		if tr.visits.Load() >= tr.visit {
			messages, next = next, nil
		}
		err := tr.attempt(t, loop, run, messages)
		require.NotErrorIs(t, err, runtime.ErrClaimed, label)
		if tr.fault == "cancel" && err != nil && !errors.Is(err, runtime.ErrPaused) {
			require.ErrorIs(t, err, context.Canceled, label)
		}
		run = load(t, save(t, run))
		requireSendable(t, run.Messages)
		if !slices.ContainsFunc(loop.Pending(run), func(call runtime.Pending) bool { return call.Suspended }) {
			tr.requireTruthful(t, run, b.ran(), label) // Until then, the results of a suspended turn are in no message.
		}
		for _, pending := range loop.Pending(run) {
			switch {
			case pending.Suspended && next != nil: // The next message overtakes it.
			case pending.Suspended:
				supply(t, run, pending.Call.Key, "later")
			case stops%2 == 1:
				require.NoError(t, loop.Amend(run, pending.Call.Key, pending.Call.Arguments))
			default:
				require.NoError(t, run.Approve(pending.Call.Key))
			}
		}
	}
	assert.Equal(t, "all done", run.Text(), label)
	assert.Len(t, results(run), 8, label)
}

// requireTruthful checks that each run of a tool has one result that admits it,
// and that no other result claims one.
func (tr *trial) requireTruthful(t *testing.T, run *runtime.Run, ran []string, label string) {
	for i, message := range run.Messages {
		for j, call := range message.Calls {
			entry := call.Name + " " + strings.Split(call.Arguments, `"`)[3]
			before := len(ran)
			ran = slices.DeleteFunc(ran, func(s string) bool { return s == entry })
			result, times := run.Messages[i+1].Results[j], before-len(ran)
			require.NotEmpty(t, result.Content, label)
			if tr.fault == "panic" && tr.place == inListener && result.Outcome == interrupted && times == 0 {
				continue // A call counts as started from its CallStarted event.
			}
			require.Equal(t, result.Outcome == notRun, times == 0,
				"%s: %s ran %d times, and is %s", label, entry, times, result.Outcome)
			require.LessOrEqual(t, times, 1, "%s: %s", label, entry)
		}
	}
	require.Empty(t, ran, "%s: these ran, but are not in the history", label)
}
