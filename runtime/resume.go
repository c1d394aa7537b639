package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/spell"
)

// resume answers a turn that was open when the loop was called, if there is one, and adds the next messages.
func (l Loop) resume(ctx context.Context, run *Run, next []Message) error {
	if run.turn == nil {
		run.Messages = append(run.Messages, next...)
		return nil
	}
	step, err := l.nextStep(ctx, run)
	if err != nil {
		return err
	}
	return l.answerTurn(ctx, run, step.Tools, next)
}

// answerTurn takes the run's open turn as far as it can go. It checks every call, and then either pauses, or claims
// the turn and runs it. The next messages follow the turn in the history, and cancel it if it is not ready.
func (l Loop) answerTurn(ctx context.Context, run *Run, tools *Toolset, next []Message) error {
	t := run.turn
	jobs, notReady := l.review(ctx, t, tools)
	if notReady != nil && len(next) == 0 {
		return l.pause(ctx, t, notReady)
	}
	if notReady != nil {
		t.markPaused()
	}
	if len(next) > 0 && (notReady != nil || !t.paused()) {
		cancelJobs(t, jobs)
	}
	if err := l.claim(ctx, t); err != nil {
		return err
	}
	return l.runTurn(ctx, run, jobs, next)
}

// review checks every call of a turn, and holds those that need approval. It returns an error if the turn is not ready
// to run.
func (l Loop) review(ctx context.Context, t *turn, tools *Toolset) ([]job, error) {
	jobs := make([]job, len(t.Calls))
	var problem error
	for i := range jobs {
		jobs[i] = t.newJob(i, tools)
		j, state := &jobs[i], &t.Calls[i]
		switch {
		case state.Status == statusDeclined:
			j.refusal = declinedError(state.Reason)
		case !state.Status.mayRun():
			j.supplied = state.Result
			_ = j.decode() // Middleware gets the arguments if they still decode, and the result in any case.
		case l.isWithheld(state, j):
			j.refusal = fmt.Errorf("%w %s; it is not offered in this step", ErrUnknownTool, spell.Quote(j.call.Name))
		case t.toolChanged(i, tools):
			problem = toolChangedError(j.call)
		case state.Status == statusApproved && state.edited():
			state.Status, problem = statusHeld, errEditedArgs // Pending lists the call again.
		default:
			j.check(ctx)
			t.holdIfNeeded(state, j)
		}
	}
	if problem == nil && slices.ContainsFunc(t.Calls, func(state callState) bool { return state.Status.waits() }) {
		problem = ErrPaused
	}
	return jobs, problem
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

// holdIfNeeded makes a checked call wait if it lacks its approval, or if the host has filled in other values than it
// did when the call was first checked.
func (t *turn) holdIfNeeded(state *callState, j *job) {
	wasHeld := state.Status == statusHeld
	if approval, ok := errors.AsType[*ApprovalError](j.refusal); ok {
		j.refusal = nil
		state.Status = statusHeld
		if state.Reason != reasonHostValues {
			state.Reason = approval.Reason
		}
	}
	if j.hostValues == "" {
		return
	}
	hash := j.boundCall().HostHash(state.Key)
	if state.HostValues == "" {
		state.HostValues = hash // A call that is refused now may be allowed on resuming, so it needs one too.
	}
	// A question that is still open stays about the values that it was asked with, whoever resumes in the meantime.
	if state.HostValues != hash && !wasHeld && j.refusal == nil {
		state.Status, state.Reason, state.HostValues = statusHeld, reasonHostValues, hash
	}
}

const reasonHostValues = "a value that the application fills in, such as the user, has changed since the call was made"

// cancelJobs refuses the calls of a turn that have no result yet, because a new message has overtaken them.
func cancelJobs(t *turn, jobs []job) {
	for i := range jobs {
		switch j := &jobs[i]; {
		case t.Calls[i].Status == statusSuspended:
			j.supplied = new(errorResult(Interrupted, errNoResult))
		case j.supplied == nil && j.refusal == nil:
			j.refusal = errOvertaken
		}
	}
}

// pause marks a turn as waiting, reports the calls that it waits on, and returns the reason.
func (l Loop) pause(ctx context.Context, t *turn, reason error) error {
	t.markPaused()
	if err := l.recordStore(ctx, t); err != nil {
		reason = errors.Join(reason, err)
	}
	for i, state := range t.Calls {
		if state.Status.waits() {
			l.send(Event{Kind: CallHeld, Position: i, Call: t.Message.Calls[i], Text: state.Reason})
		}
	}
	return reason
}

// runTurn runs the checked calls of the run's open turn, and moves the turn into the history.
func (l Loop) runTurn(ctx context.Context, run *Run, jobs []job, next []Message) error {
	t, before := run.turn, len(run.Messages)
	next = slices.Concat(t.Queued, next)
	r := newRunner(l, jobs, func(ctx context.Context, j *job, result *Result) { j.finish(ctx, result) })
	for i, state := range t.Calls {
		if state.Status == statusFinished {
			r.record(i, *state.Result)
		}
	}
	// The turn closes before any tool runs, so that a panic in the application's own handling of an event cannot leave
	// calls that would run again.
	run.turn = nil
	run.Messages = append(run.Messages, t.Message, Message{Role: RoleTool, Results: r.results})
	run.Messages = append(run.Messages, next...)

	err := r.runAll(ctx)
	if !slices.ContainsFunc(r.whole, func(result Result) bool { return result.Outcome == Suspended }) {
		t.noteAmendments(r.whole)
		if l.answerTool != nil {
			acceptAnswer(t, r.whole)
		}
		l.cutTurn(r.results, r.whole)
		return err
	}
	// A result is still to come, so the turn opens again.
	t.suspend(r.whole, next)
	run.turn, run.Messages = t, slices.Clip(run.Messages[:before])
	return l.pause(ctx, t, cmp.Or(err, ErrPaused)) // An abort or a cancellation must not pass for a pause.
}

// suspend keeps the results of a round in which a tool returned Suspend. The next round is a new pause, with a claim of
// its own.
func (t *turn) suspend(results []Result, queued []Message) {
	for i, result := range results {
		state := &t.Calls[i]
		state.Status, state.Reason, state.Result, state.shown = statusFinished, "", &result, nil
		if result.Outcome == Suspended {
			state.Status, state.Reason, state.Result = statusSuspended, noteOf(result), nil
		}
	}
	t.Round++
	t.PausedBy, t.Store, t.Queued = "", "", queued
}

// noteOf returns the note of a suspended call. It is empty if middleware has dropped the error.
func noteOf(result Result) string {
	if suspension, ok := errors.AsType[*SuspendError](result.Err); ok {
		return suspension.Note
	}
	return ""
}

// noteAmendments tells the model about each call that an approver corrected.
func (t *turn) noteAmendments(results []Result) {
	const longest = 4 << 10 // The whole arguments go back as the call itself.
	for i, state := range t.Calls {
		if state.Amended == nil {
			continue
		}
		arguments := *state.Amended
		if len(arguments) > longest {
			arguments = spell.Cut(arguments, longest) + "…"
		}
		results[i].Content = "[An approver changed this call's arguments to " + arguments + "]\n" + results[i].Content
	}
}
