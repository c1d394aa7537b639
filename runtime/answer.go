package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/toolgen/toolgen/runtime/internal/spell"
)

var errOvertaken = errors.New("a new message arrived before the call was settled")

// Answer is the second of the loop's two steps: it runs the calls that
// [Loop.Ask] received, if any, and adds them to the history with their results.
// If one needs approval it runs none, and returns [ErrPaused].
func (l Loop) Answer(ctx context.Context, run *Run) error {
	return l.answer(ctx, run, nil)
}

// answer is Answer, except that a non-nil skip is given as the result of each
// call that nobody has settled.
func (l Loop) answer(ctx context.Context, run *Run, skip error) error {
	t := run.turn
	if t == nil {
		return nil
	}
	jobs, waiting, err := l.review(ctx, t, skip)
	if err != nil {
		return err
	}
	if waiting {
		t.PausedBy = cmp.Or(t.PausedBy, thisProcess)
		return ErrPaused
	}
	if err := l.claim(ctx, t); err != nil {
		return err
	}
	// The turn closes before any tool runs, so that a panic in the application's
	// own event handling cannot leave calls that would run again.
	results := make([]Result, len(jobs))
	for i := range results {
		results[i] = notRun(errors.New("the run stopped"))
	}
	run.turn = nil
	run.add(t.Message, Message{Role: RoleTool, Results: results})
	return l.runAll(ctx, t, jobs, results)
}

// review prepares every call of a turn, and holds those that need approval.
func (l Loop) review(ctx context.Context, t *turn, skip error) (jobs []job, waiting bool, err error) {
	jobs = make([]job, len(t.Calls))
	for i, call := range t.Message.Calls {
		j, state := &jobs[i], &t.Calls[i]
		*j = job{call: call, approved: state.Approved, tool: l.Tools.find(call.Name)}
		switch {
		case state.Result != nil:
		case state.Declined:
			j.refusal = declinedError(state.Reason)
		case skip != nil && !state.Approved:
			j.refusal = skip
		case state.Schema != l.schemaHash(call):
			return nil, false, fmt.Errorf("%w: %q", ErrToolChanged, call.Name)
		default:
			l.Tools.prepare(ctx, j)
			if approval, ok := errors.AsType[*ApprovalError](j.refusal); ok {
				state.Held, state.Reason = true, approval.Reason
			}
			waiting = waiting || state.waits()
		}
	}
	return jobs, waiting, nil
}

// runAll fills in results. Events are sent from this goroutine alone.
func (l Loop) runAll(ctx context.Context, t *turn, jobs []job, results []Result) error {
	type finished struct {
		position int
		result   Result
		took     time.Duration
	}
	var aborted error
	record := func(f finished) {
		if errors.Is(f.result.Err, ErrAborted) && aborted == nil {
			aborted = f.result.Err
		}
		results[f.position] = l.cut(f.result)
		logCall(ctx, l.Logger, jobs[f.position].call, f.result, f.took)
		l.send(Event{Kind: CallFinished, Position: f.position, Call: jobs[f.position].call, Result: f.result})
	}
	done, running := make(chan finished, len(jobs)), 0
	waitUntil := func(most int) {
		for running > most {
			running--
			record(<-done)
		}
	}
	defer func() { // Only a panic gets here with tools still running.
		for ; running > 0; running-- {
			f := <-done
			results[f.position] = l.cut(f.result)
		}
	}()
	width := cmp.Or(l.MaxParallel, 8)
	if width < 0 {
		width = len(jobs)
	}
	for i := range jobs {
		j := &jobs[i]
		if j.tool.Parallel {
			waitUntil(width - 1)
		} else {
			waitUntil(0)
		}
		l.send(Event{Kind: CallStarted, Position: i, Call: j.call})
		if aborted != nil {
			j.refusal = cmp.Or(j.refusal, errors.New("an earlier call ended the run"))
		}
		work := func() {
			// This result stands if the tool ends its goroutine instead of returning.
			f, start := finished{i, interrupted(internalError, errors.New("the tool did not return")), 0}, time.Now()
			defer func() { f.took = time.Since(start); done <- f }()
			if supplied := t.Calls[i].Result; supplied != nil {
				f.result = *supplied
			} else {
				f.result = j.finish(ctx)
			}
		}
		if running++; j.tool.Parallel {
			go work()
		} else {
			work()
			waitUntil(0)
		}
	}
	waitUntil(0)
	return cmp.Or(aborted, ctx.Err())
}

// cut shortens a result that is too long for the model.
func (l Loop) cut(result Result) Result {
	if limit := cmp.Or(l.MaxResultBytes, 128<<10); limit > 0 && len(result.Content) > limit {
		start := spell.Cut(result.Content, limit)
		result.Err = errors.Join(result.Err, &CutError{Whole: result.Content})
		result.Content = fmt.Sprintf("[Result cut: these are the first %d of %d bytes.]\n%s", len(start), len(result.Content), start)
	}
	return result
}
