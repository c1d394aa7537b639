package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/spell"
)

// review checks all of a turn's calls before the loop runs any of them.
type review struct {
	turn    *turn
	jobs    []job
	live    []int // The positions of the calls that may still run, and whose tools have not changed.
	problem error // Keeps the turn from running, although no call may be waiting.
}

// newReview binds the calls of a turn.
func (l Loop) newReview(t *turn, tools *Toolset) review {
	r := review{turn: t, jobs: make([]job, len(t.Calls))}
	for i := range r.jobs {
		r.jobs[i] = t.newJob(i, tools)
		j, state := &r.jobs[i], &t.Calls[i]
		switch {
		case state.Status == statusDeclined:
			j.refusal = declinedError(state.Reason)
		case state.Status == statusRefused:
			j.refusal = state.Result.Err
		case !state.Status.mayRun():
			j.supplied = state.Result
			if j.decode() != nil {
				j.binding = nil // Middleware gets the result without the arguments.
			}
		case l.isWithheld(state, j):
			j.refusal = fmt.Errorf("%w %s; it is not offered in this step", ErrUnknownTool, spell.Quote(j.call.Name))
		case t.toolChanged(i, tools):
			r.problem = toolChangedError(j.call)
			_ = j.decode() // An amendment can renew the call, so a pause needs its identity.
		default:
			if state.Status == statusApproved && state.edited() {
				state.Status, r.problem = statusHeld, errEditedArgs // Pending lists the call again.
			}
			j.refusal, r.live = j.decode(), append(r.live, i)
		}
	}
	return r
}

// isWithheld reports whether a call is to a tool that exists, but that its step did not offer or no longer offers.
func (l Loop) isWithheld(state *callState, j *job) bool {
	if !j.tool.exists() {
		// Prepare has taken the tool away since the call was made, which is a decision like a policy's.
		return state.Contract != contractNone && l.Tools.find(j.call.Name).exists()
	}
	return state.Contract == contractNone || (state.Contract == contractAnswer) != (j.tool == l.answerTool)
}

func toolChangedError(call Call) error {
	return fmt.Errorf("%w: %s", ErrToolChanged, spell.Quote(call.Name))
}

// fill has the host fill and check a valid call during the review, unless the host has done so already.
func (r *review) fill(ctx context.Context, position int) {
	if j := &r.jobs[position]; j.refusal == nil && j.filledIn == nil {
		j.refusal = j.fill(ctx)
	}
}

// confirmHost returns an error unless every call of a paused turn can be filled for the user it was made for. It comes
// before any decision, so that a resumption by the wrong user changes nothing.
func (r *review) confirmHost(ctx context.Context) error {
	for _, i := range r.live {
		j, record := &r.jobs[i], r.turn.Calls[i].hostRecord
		r.fill(ctx, i)
		if _, failed := errors.AsType[*fillError](j.refusal); failed && record.isTaken() {
			return j.refusal
		}
		if err := record.confirm(ctx, j); err != nil {
			return err
		}
	}
	return nil
}

// consultPolicies refuses the calls that a policy declines, and holds those that lack their approval.
func (r *review) consultPolicies(ctx context.Context) {
	for _, i := range r.live {
		j, state := &r.jobs[i], &r.turn.Calls[i]
		if !j.tool.isGuarded() {
			continue
		}
		if r.fill(ctx, i); j.refusal != nil {
			continue
		}
		j.refusal = j.consultPolicies(ctx)
		if approval, ok := errors.AsType[*ApprovalError](j.refusal); ok {
			j.refusal, state.Status, state.Reason = nil, statusHeld, approval.Reason
		}
	}
}

// readiness returns an error if the turn cannot run yet.
func (r *review) readiness() error {
	if r.problem == nil && slices.ContainsFunc(r.turn.Calls, func(state callState) bool { return state.Status.waits() }) {
		return ErrPaused
	}
	return r.problem
}

// record notes in a pausing turn which calls are refused, and for which user the other calls were made. Whoever resumes
// the turn may have other rights.
func (r *review) record(ctx context.Context) {
	for _, i := range r.live {
		r.fill(ctx, i)
	}
	for i := range r.jobs {
		switch j, state := &r.jobs[i], &r.turn.Calls[i]; {
		case !state.Status.mayRun():
		case j.refusal != nil && state.Status != statusHeld: // A held call waits for its approver even so.
			state.Status, state.Reason, state.Result = statusRefused, "", new(errorResult(NotRun, j.refusal))
		case !state.isTaken() && j.binding != nil:
			state.hostRecord = newHostRecord(ctx, j)
		}
	}
}

// cancel refuses the calls that have no result yet, because a new message has overtaken them.
func (r *review) cancel() {
	for i := range r.jobs {
		switch j := &r.jobs[i]; {
		case r.turn.Calls[i].Status == statusSuspended:
			j.supplied = new(errorResult(Interrupted, errNoResult))
		case j.supplied == nil && j.refusal == nil:
			j.refusal = errOvertaken
		}
	}
}
