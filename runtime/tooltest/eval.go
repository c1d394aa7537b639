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
	e := evaluation{loop: loop, cases: cases, wants: wants, trials: trials, outcomes: make([]outcome, len(cases)*trials)}
	err := e.run(ctx)
	return newReport(cases, slices.Collect(slices.Chunk(e.outcomes, trials))), err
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
	// outcomes has a place for each trial, case by case, so that the report does not depend on which finished first.
	outcomes []outcome

	mu       sync.Mutex
	finished int
}

// run runs every trial, or returns the first error once the trials that had started have ended.
func (e *evaluation) run(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	width := cmp.Or(e.loop.MaxParallel, defaultParallel)
	if width < 0 {
		width = len(e.outcomes)
	}
	var group sync.WaitGroup
	slots := make(chan struct{}, width)
	for n := range e.outcomes {
		if slots <- struct{}{}; ctx.Err() != nil {
			break
		}
		group.Go(func() {
			defer func() { <-slots }()
			position := n / e.trials
			result, err := runTrial(ctx, e.loop, e.cases[position].Messages, e.wants[position])
			if err != nil {
				stop(caseError(position, e.cases[position], err))
			}
			e.outcomes[n] = result
			if result.judged {
				e.logProgress(ctx, position, result)
			}
		})
	}
	group.Wait()
	return context.Cause(ctx)
}

func (e *evaluation) logProgress(ctx context.Context, position int, result outcome) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.finished++
	if e.loop.Logger != nil {
		e.loop.Logger.InfoContext(ctx, "trial", "finished", e.finished, "of", len(e.outcomes),
			"case", position+1, "passed", result.failure == nil)
	}
}
