package runtime

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/toolgen/toolgen/internal/spell"
)

// round runs the reviewed calls of a turn. It updates the run before every event, so that the run can be saved at any
// event.
//
// The turn closes before a tool runs, so that neither a crash nor a panic in the handling of an event can leave calls
// that would run again. If a call suspends, the turn opens again at once, with a result for each of the other calls.
type round struct {
	loop   Loop
	run    *Run
	turn   *turn
	runner *runner

	records []hostRecord // A copy of each call's record, for the call's goroutine.
	before  int          // The length of the history without the turn.
	next    []Message    // The messages that follow the turn.
	shown   []Result     // The results in the history, while the turn is closed.
}

// runRound runs the reviewed calls of the run's open turn. It moves the turn into the history, unless a call suspends.
func (l Loop) runRound(ctx context.Context, run *Run, jobs []job, next []Message) error {
	t := run.turn
	r := &round{
		loop: l, run: run, turn: t, before: len(run.Messages), next: slices.Concat(t.Queued, next),
		records: make([]hostRecord, len(jobs)), shown: make([]Result, len(jobs)),
	}
	for i, state := range t.Calls {
		r.records[i] = state.hostRecord
		// A supplied result passes through middleware before the first event. The run may be saved at that event, and
		// must then hold the result in the form that the model may read.
		if j := &jobs[i]; j.supplied != nil && state.Status != statusFinished {
			result := new(Result)
			j.finish(ctx, result)
			j.supplied = result
		}
	}
	r.runner = newRunner(l, jobs, r.finish)
	for i, state := range t.Calls {
		if state.Status == statusFinished {
			r.runner.conclude(i, *state.Result)
		}
		r.show(i)
	}
	r.runner.changed = func(position int) { r.update(ctx, position) }
	run.turn = nil
	run.Messages = append(run.Messages, t.Message, Message{Role: RoleTool, Results: r.shown})
	run.Messages = append(run.Messages, r.next...)

	err := r.runner.runAll(ctx)
	if run.turn != nil {
		return l.pause(ctx, t, cmp.Or(err, ErrPaused)) // An abort or a cancellation must not pass for a pause.
	}
	return err
}

// finish gives a call its result and its tool's Go value, on the call's own goroutine.
func (r *round) finish(ctx context.Context, position int, j job) (result Result, value any) {
	if j.supplied != nil {
		return *j.supplied, nil
	}
	// An earlier call of the turn may have changed what the host's functions give.
	if j.refusal == nil && j.needsHost() && (j.filledIn == nil || position > 0) && ctx.Err() == nil {
		j.refusal = j.admitAtStart(ctx, r.records[position])
	}
	var returned atomic.Pointer[any] // Middleware may run the tool on another goroutine.
	if binding, ok := j.binding.(valueBinding); ok && r.loop.emit != nil {
		binding.OnReturn(func(value any) { returned.Store(&value) })
	}
	j.finish(ctx, &result)
	if latest := returned.Load(); latest != nil && result.Outcome == Succeeded {
		value = *latest
	}
	return result, value
}

// admitAtStart has the host fill and check a call that is about to run. A call that was filled earlier is decoded
// afresh, and the policies see the values that the tool will get.
func (j *job) admitAtStart(ctx context.Context, record hostRecord) (err error) {
	if j.filledIn != nil {
		err = j.decode()
	}
	if err == nil {
		err = j.fill(ctx)
	}
	if err == nil {
		err = record.confirm(ctx, j)
	}
	if err == nil && j.tool.isGuarded() {
		err = j.consultPolicies(ctx)
	}
	return err
}

// update writes into the run what has just become known of a call.
func (r *round) update(ctx context.Context, position int) {
	switch result := r.runner.results[position]; {
	case r.run.turn != nil:
		r.turn.Calls[position].keep(result)
	case result.Outcome == Suspended:
		r.reopen(ctx)
	case r.runner.left == 0:
		r.complete()
	default:
		r.show(position)
	}
}

// show puts in the history what the model would get for a call if the run stopped now.
func (r *round) show(position int) {
	perResult, _, binary := r.loop.resultLimits()
	r.shown[position] = cutResult(r.turn.Calls[position].withAmendment(r.runner.results[position]), perResult, &binary)
}

// complete puts the turn's final results in the history.
func (r *round) complete() {
	for i, result := range r.runner.results {
		r.shown[i] = r.turn.Calls[i].withAmendment(result)
	}
	if r.loop.answerTool != nil {
		acceptAnswer(r.turn, r.shown)
	}
	r.loop.cutTurn(r.shown, r.shown)
}

// reopen takes the turn out of the history again. That is a new pause, with a claim of its own.
func (r *round) reopen(ctx context.Context) {
	t := r.turn
	for i, result := range r.runner.results {
		t.Calls[i].keep(result)
	}
	t.Round++
	t.PausedBy, t.Store, t.Queued = "", "", r.next
	_ = r.loop.markPaused(ctx, t) // The end of the round tries again, and reports the error.
	r.run.turn, r.run.Messages = t, slices.Clip(r.run.Messages[:r.before])
}

// keep records a call's result in a turn that stays open.
func (s *callState) keep(result Result) {
	s.Status, s.Reason, s.Result, s.shown = statusFinished, "", &result, nil
	if result.Outcome == Suspended {
		s.Status, s.Reason, s.Result = statusSuspended, noteOf(result), nil
	}
}

// noteOf returns the note of a suspended call. It is empty if middleware has dropped the error.
func noteOf(result Result) string {
	if suspension, ok := errors.AsType[*SuspendError](result.Err); ok {
		return suspension.Note
	}
	return ""
}

// withAmendment returns the call's result with a note for the model, if an approver corrected the call.
func (s *callState) withAmendment(result Result) Result {
	const longest = 4 << 10 // The whole arguments go back as the call itself.
	if s.Amended == nil {
		return result
	}
	arguments := *s.Amended
	if result.Outcome != NotRun {
		result.Arguments = cmp.Or(result.Arguments, arguments)
	}
	if len(arguments) > longest {
		arguments = spell.Cut(arguments, longest) + "…"
	}
	result.Content = "[An approver changed this call's arguments to " + arguments + "]\n" + result.Content
	return result
}
