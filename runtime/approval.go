package runtime

import (
	"cmp"
	"fmt"
)

// Pending is a call that waits for approval. Settle it by its Call.Key, with
// [Run.Approve], [Run.Decline] or [Run.Supply], then call [Loop.Continue].
type Pending struct {
	BoundCall
	Reason string // As given to [Ask]; may be empty.
}

func (s *callState) waits() bool {
	return s.Held && !s.Approved && !s.Declined && s.Result == nil
}

// Pending returns the calls that a paused run waits on, with their decoded
// arguments. If a tool has changed or gone, its call is listed without them so
// that it can be declined, and the error matches [ErrToolChanged].
func (l Loop) Pending(run *Run) (pending []Pending, err error) {
	if run.turn == nil {
		return nil, nil
	}
	for i, call := range run.turn.Message.Calls {
		state := run.turn.Calls[i]
		changed := state.Schema != l.schemaHash(call) && !state.Declined && state.Result == nil
		if !state.waits() && !changed {
			continue
		}
		j := job{call: call}
		if l.Tools.bind(&j); changed {
			j.refusal = fmt.Errorf("%w: %q", ErrToolChanged, call.Name)
		}
		pending, err = append(pending, Pending{j.bound(), state.Reason}), cmp.Or(err, j.refusal)
	}
	return pending, err
}

// Approve says yes to the pending call with this key, and to no other.
func (r *Run) Approve(key string) error {
	return r.settle(key, callState{Approved: true})
}

// Decline says no to the pending call with this key. The model reads the reason.
func (r *Run) Decline(key, reason string) error {
	return r.settle(key, callState{Declined: true, Reason: reason})
}

// Supply gives the result of the pending call with this key, for work that was
// done elsewhere: the output, or the error if that is not nil. The tool does
// not run.
func (r *Run) Supply(key string, output Output, err error) error {
	result := Result{Content: output.Text, Media: output.Media, Outcome: Succeeded}
	if err != nil {
		result = failed(err)
	}
	return r.settle(key, callState{Result: &result})
}

func (r *Run) settle(key string, state callState) error {
	for i := 0; r.turn != nil && i < len(r.turn.Calls); i++ {
		if r.turn.Message.Calls[i].Key == key {
			state.Schema, state.Held = r.turn.Calls[i].Schema, true
			r.turn.Calls[i] = state
			return nil
		}
	}
	return fmt.Errorf("no pending call of this run has the key %q", key)
}
