package tooltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
)

// Case is a history, and what a model should do next.
type Case struct {
	// Messages ends with a message from the user, or with the results of calls.
	Messages []runtime.Message
	// Want has the calls of a right turn, in any order, each with the arguments that matter. Without calls, it wants a
	// turn that makes none. Its text is not compared.
	Want Turn
}

// label names a case by the last thing that the user said in it.
func (c Case) label() string {
	for _, message := range slices.Backward(c.Messages) {
		if message.Role == runtime.RoleUser {
			return message.Text
		}
	}
	return ""
}

// defaultParallel is how many trials run at once if the loop sets no MaxParallel.
const defaultParallel = 8

// Eval asks the loop's model for its next turn in each case, trials times, and reports how often the turn was the
// wanted one. Use it to learn whether a real model understands your tools.
//
// No tool runs, and no from= or check= function, so Eval is safe on production tools. The loop's Prepare applies. A
// turn of nothing but tool searches is answered, unless the case wants a search, and the turn after it is judged.
//
// A trial passes if its calls are the wanted ones, each is valid, and each wanted member equals the effective argument,
// which has defaults and repairs applied. Other members may be anything, also inside a nested struct. A list or a map
// must have exactly the wanted items. A turn that is cut off, refused, empty or malformed fails its trial.
//
// A Want that names a tool or an argument that does not exist is an error before any request. An error of the service
// stops the eval, and comes with the report of the trials that had finished.
//
// Up to loop.MaxParallel trials run at once, 8 by default. The loop's Logger gets one record for each at Info.
func Eval(ctx context.Context, loop runtime.Loop, trials int, cases ...Case) (Report, error) {
	if trials < 1 || len(cases) == 0 {
		return Report{}, fmt.Errorf("tooltest: %d trials of %d cases would test nothing", trials, len(cases))
	}
	wants := make([]want, len(cases))
	var stale []error
	for i, c := range cases {
		var err error
		if wants[i], err = readWant(ctx, loop, c); err != nil {
			stale = append(stale, caseError(i, c, err))
		}
	}
	if len(stale) > 0 {
		return Report{}, errors.Join(stale...)
	}
	e := evaluation{loop: loop, cases: cases, wants: wants, trials: trials}
	err := e.run(ctx)
	return newReport(cases, e.outcomes), err
}

func caseError(position int, c Case, err error) error {
	return fmt.Errorf("tooltest: case %d, %s: %w", position+1, spell.Quote(c.label()), err)
}

// evaluation is one call of Eval.
type evaluation struct {
	loop   runtime.Loop
	cases  []Case
	wants  []want // One for each case.
	trials int    // Of each case.

	mu       sync.Mutex
	outcomes [][]outcome // By case and trial, so that the report does not depend on which trial finished first.
	finished int
}

// run runs every trial, or returns the first error once the trials that had started have ended.
func (e *evaluation) run(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	width := cmp.Or(e.loop.MaxParallel, defaultParallel)
	if width < 0 {
		width = len(e.cases) * e.trials
	}
	e.outcomes = make([][]outcome, len(e.cases))
	var group sync.WaitGroup
	slots := make(chan struct{}, width)
	for position, c := range e.cases {
		e.outcomes[position] = make([]outcome, e.trials)
		for trial := range e.trials {
			if slots <- struct{}{}; ctx.Err() != nil {
				group.Wait()
				return context.Cause(ctx)
			}
			group.Go(func() {
				defer func() { <-slots }()
				result, err := runTrial(ctx, e.loop, c.Messages, e.wants[position])
				if err != nil {
					stop(caseError(position, c, err))
				}
				e.record(ctx, position, trial, result)
			})
		}
	}
	group.Wait()
	return context.Cause(ctx)
}

func (e *evaluation) record(ctx context.Context, position, trial int, result outcome) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.outcomes[position][trial] = result
	if !result.judged {
		return
	}
	e.finished++
	if e.loop.Logger != nil {
		e.loop.Logger.InfoContext(ctx, "trial", "finished", e.finished, "of", len(e.cases)*e.trials,
			"case", position+1, "passed", result.failure == nil)
	}
}
