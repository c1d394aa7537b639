package runtime

import (
	"context"
	"fmt"
	"slices"
	"unicode/utf8"
)

// Pending is a call that a paused run waits on. Settle it by its Call.Key, with [Run.Approve], [Loop.Amend],
// [Run.Decline] or [Run.Supply], and then call [Loop.Continue].
//
// Show an approver [BoundCall.JSON]. Modifying Args does not change what runs, so it makes Approve fail; to correct a
// call, use Amend. Arguments that the host fills in are still zero in Args.
type Pending struct {
	BoundCall
	Reason string // As given to [Hold] or [Suspend]; may be empty.
	Err    error  // Why the call can no longer run, such as [ErrToolChanged]. Args is then nil.

	// Suspended reports that the tool has run and returned [Suspend], so that the call needs a result and not a yes.
	Suspended bool
}

// Pending returns the calls that a paused run waits on, with their decoded arguments.
//
// It finds their tools in l.Tools. Only for a tool that is not there as it was called does it try [Loop.Prepare], with
// an empty context.
func (l Loop) Pending(run *Run) []Pending {
	if run.turn == nil {
		return nil
	}
	var pending []Pending
	t, tools := run.turn, l.toolsOfTurn(run)
	misfit := run.checkTurnFits()
	for i := range t.Calls {
		state, changed := &t.Calls[i], t.toolChanged(i, tools)
		if !changed && !state.Status.waits() {
			continue
		}
		j := t.newJob(i, tools)
		switch {
		case misfit != nil:
			j.refusal = misfit
		case changed:
			j.refusal = toolChangedError(j.call)
		default:
			j.refusal = j.decode()
		}
		call := Pending{BoundCall: j.boundCall(), Reason: state.Reason, Err: misfit}
		if state.Status == statusSuspended {
			call.Suspended = true // It can be given its result whatever has become of its tool.
		} else {
			call.Err = j.refusal
		}
		if again := t.newJob(i, tools); call.Args != nil && !call.Suspended && again.decode() == nil {
			call.Args = state.showArgs(call.Args, again.binding.Args())
		}
		pending = append(pending, call)
	}
	return pending
}

// toolsOfTurn returns the tools with which to decode the open turn's calls for an approver.
func (l Loop) toolsOfTurn(run *Run) *Toolset {
	if l.Prepare == nil {
		return l.Tools
	}
	for i, state := range run.turn.Calls {
		missing := state.Status == statusSuspended && !l.Tools.find(run.turn.Message.Calls[i].Name).exists()
		if missing || run.turn.toolChanged(i, l.Tools) {
			if tools, err := l.preparedTools(run); err == nil {
				return tools
			}
			break
		}
	}
	return l.Tools
}

func (l Loop) preparedTools(run *Run) (_ *Toolset, err error) {
	defer catch(&err) // Prepare may count on a value that only a request's context has.
	step, err := l.nextStep(context.Background(), run)
	return step.Tools, err
}

// Approve says yes to the pending call with this key, and to no other. It fails if the call does not wait for
// approval.
func (r *Run) Approve(key string) error {
	state, _, err := r.unsettled(key)
	switch {
	case err != nil:
		return err
	case state.Status == statusApproved:
		return fmt.Errorf("the call with the key %q is already approved", key)
	case state.Status != statusHeld:
		return notHeldError(state)
	case state.edited():
		return errEditedArgs
	}
	r.settle(state, statusApproved, "", nil)
	return nil
}

// Amend says yes to the pending call with this key, but on other arguments. They are validated at once, and the error
// for bad ones is an [ArgumentsError]. Policies see them when the run continues, and the model is told what ran.
//
// Amend can replace an earlier yes. It also renews a call that has [ErrToolChanged], for the tool as it is now.
func (l Loop) Amend(run *Run, key, arguments string) error {
	state, position, err := run.unsettled(key)
	if err != nil {
		return err
	}
	t, tools := run.turn, l.toolsOfTurn(run)
	if state.Status != statusHeld && state.Status != statusApproved && !t.toolChanged(position, tools) {
		return notHeldError(state)
	}
	j := t.newJob(position, tools)
	j.call.Arguments = arguments
	if err := j.decode(); err != nil {
		return err
	}
	if !utf8.ValidString(arguments) { // Saving the run would change them.
		return j.argumentsError([]Remark{{Message: "the arguments are not UTF-8"}})
	}
	effective, _ := effectiveArguments(j.binding, arguments)
	state.Amended = &effective
	state.madeFor, state.Contract, state.Schema = j.tool.declared, "", ""
	state.Edited, state.shown = false, nil
	run.settle(state, statusApproved, "", nil)
	return nil
}

// Decline says no to the pending call with this key, and the model reads the reason. It can take back a yes, and is
// itself final. The tool of a suspended call has already run, so that call fails with the reason.
func (r *Run) Decline(key, reason string) error {
	state, _, err := r.unsettled(key)
	if err != nil {
		return err
	}
	if state.Status == statusSuspended {
		return r.Supply(key, Output{}, declinedError(reason))
	}
	state.Amended = nil
	r.settle(state, statusDeclined, reason, nil)
	return nil
}

// Supply gives the pending call with this key its result: the output, or the error if that is not nil. It is for a
// suspended call, and for work that was done elsewhere instead of by the tool. The result passes through middleware
// when the run continues. Like [Run.Decline], Supply can replace a yes, and is final.
//
// With an error from [Suspend] there is no result yet, and the call goes on waiting with that note.
func (r *Run) Supply(key string, output Output, err error) error {
	result := Result{Content: output.Text, Media: output.Media, Outcome: Succeeded}
	if err != nil {
		result = errorResult(Failed, err)
	}
	state, _, err := r.unsettled(key)
	if err != nil {
		return err
	}
	if state.Status != statusSuspended {
		state.Amended = nil // The tool never ran on them.
	}
	if result.Outcome == Suspended {
		r.settle(state, statusSuspended, noteOf(result), nil)
	} else {
		r.settle(state, statusSupplied, "", &result)
	}
	return nil
}

// unsettled returns the state and the position of the call with this key. It fails if the call was declined, refused or
// given a result.
func (r *Run) unsettled(key string) (*callState, int, error) {
	position := -1
	if r.turn != nil {
		position = slices.IndexFunc(r.turn.Calls, func(state callState) bool { return state.Key == key })
	}
	if position < 0 {
		return nil, 0, fmt.Errorf("no pending call of this run has the key %q", key)
	}
	if err := r.checkTurnFits(); err != nil {
		return nil, 0, err
	}
	state := &r.turn.Calls[position]
	if !state.Status.mayRun() && state.Status != statusSuspended {
		return nil, 0, fmt.Errorf("the call with the key %q is already %s", key, state.Status)
	}
	return state, position, nil
}

func (r *Run) settle(state *callState, status callStatus, reason string, result *Result) {
	state.Status, state.Reason, state.Result = status, reason, result
	r.turn.markPaused()
}

func notHeldError(state *callState) error {
	if state.Status == statusSuspended {
		return fmt.Errorf("the call with the key %q is suspended; give it its result with Supply", state.Key)
	}
	return fmt.Errorf("the call with the key %q does not wait for approval", state.Key)
}

// Abandon closes an open turn without running it or claiming it, and records the outcome of each call that has no
// result as unknown. It is for a run whose claim was taken by a process that then died, which nothing else can
// continue. If the message that the turn replies to has been edited, the turn leaves nothing in the history.
func (r *Run) Abandon() {
	t := r.turn
	if t == nil {
		return
	}
	var closed []Message
	if r.checkTurnFits() == nil {
		results := make([]Result, len(t.Calls))
		for i, state := range t.Calls {
			result := notFinished
			if state.Status == statusFinished {
				result = *state.Result
			}
			results[i] = state.withAmendment(result)
		}
		Loop{}.cutTurn(results, results)
		closed = []Message{t.Message, {Role: RoleTool, Results: results}}
	}
	r.Messages, r.turn = slices.Concat(r.Messages, closed, t.Queued), nil
}
