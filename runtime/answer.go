package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime/internal/batch"
	"github.com/toolgen/toolgen/runtime/internal/ledger"
)

var (
	errOvertaken  = errors.New("a new message arrived before the call could run")
	errStopped    = errors.New("the run stopped")
	errAfterAbort = errors.New("an earlier call ended the run")
)

// Answer is the second of the loop's two steps: it runs the calls that
// [Loop.Ask] received, if any, and adds them to the history with their results.
// If one needs approval it runs none, and returns [ErrPaused].
func (l Loop) Answer(ctx context.Context, run *Run) error {
	run.clip()
	defer run.clip()
	return l.answer(ctx, run, nil)
}

// answer closes the open turn, if there is one, and adds the next messages.
func (l Loop) answer(ctx context.Context, run *Run, next []Message) error {
	t := run.turn
	if t == nil {
		run.Messages = append(run.Messages, next...)
		return nil
	}
	jobs, err := l.review(ctx, t)
	if err != nil {
		t.Pause()
	}
	if len(next) > 0 && (err != nil || !t.Paused()) {
		for i := range jobs {
			jobs[i].refusal = cmp.Or(jobs[i].refusal, errOvertaken)
		}
	} else if err != nil {
		for i, entry := range t.Entries {
			if entry.Status == ledger.Held {
				l.send(Event{Kind: CallHeld, Position: i, Call: jobs[i].call, Text: entry.Reason})
			}
		}
		return err
	}
	if err := t.Claim(ctx, l.Claims); err != nil {
		return err
	}
	// The turn closes before any tool runs, so that a panic in the application's
	// own event handling cannot leave calls that would run again.
	results := make([]Result, len(jobs))
	run.Messages = append(append(run.Messages, t.Message, Message{Role: RoleTool, Results: results}), next...)
	run.turn = nil
	return l.runAll(ctx, t, jobs, results)
}

// review prepares every call of a turn, and holds those that need approval. The
// error says why the turn cannot run yet.
func (l Loop) review(ctx context.Context, t *turn) ([]job, error) {
	var changed, paused error
	jobs := make([]job, len(t.Entries))
	for i, call := range t.Message.Calls {
		j, entry := &jobs[i], &t.Entries[i]
		*j = job{call: call, approved: entry.Status == ledger.Approved, tool: l.Tools.find(call.Name)}
		if entry.Status == ledger.Declined {
			j.refusal = declinedError(entry.Reason)
		} else if err := l.checkTool(t, i); err != nil {
			changed = err
		} else if entry.Status != ledger.Supplied {
			l.Tools.prepare(ctx, j)
		}
		if approval, ok := errors.AsType[*ApprovalError](j.refusal); ok {
			entry.Status, entry.Reason, j.refusal = ledger.Held, approval.Reason, nil
		}
		if entry.Status == ledger.Held {
			paused = ErrPaused
		}
	}
	return jobs, cmp.Or(changed, paused)
}

// runAll fills in results, which are true at every event along the way.
func (l Loop) runAll(ctx context.Context, t *turn, jobs []job, results []Result) error {
	var aborted error
	tasks := make([]batch.Task, len(jobs))
	for i := range jobs {
		j, supplied := &jobs[i], t.Entries[i].Result
		result := errorResult(NotRun, cmp.Or(j.refusal, errStopped))
		results[i] = l.cut(*cmp.Or(supplied, &result))
		tasks[i].Parallel = j.tool.Parallel
		tasks[i].Before = func() {
			if supplied != nil {
				result = *supplied
			} else if aborted != nil {
				j.refusal = cmp.Or(j.refusal, errAfterAbort)
			} else if j.refusal == nil {
				result = errorResult(Interrupted, errStopped) // It stands if the tool never returns.
				results[i] = result
			}
			l.send(Event{Kind: CallStarted, Position: i, Call: j.call})
		}
		tasks[i].Work = func(ctx context.Context) {
			if supplied == nil {
				j.finish(ctx, &result)
			}
		}
		tasks[i].After = func(took time.Duration) {
			if results[i] = l.cut(result); errors.Is(result.Err, ErrAborted) {
				aborted = cmp.Or(aborted, result.Err)
			}
			logCall(ctx, l.Logger, j.call, result, took)
			l.send(Event{Kind: CallFinished, Position: i, Call: j.call, Result: result})
		}
	}
	batch.Run(ctx, cmp.Or(l.MaxParallel, 8), tasks)
	return withContextError(ctx, aborted)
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
