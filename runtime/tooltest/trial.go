package tooltest

import (
	"context"
	"errors"
	"slices"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/preview"
)

// outcome is what became of one trial.
type outcome struct {
	judged  bool     // False if an error stopped the trial, or kept it from starting.
	failure *failure // Nil if the trial passed.
	steps   []runtime.Usage
}

// runTrial asks for the turn that follows a history, and judges it.
func runTrial(ctx context.Context, loop runtime.Loop, history []runtime.Message, wanted want) (outcome, error) {
	run := &runtime.Run{Messages: history}
	calls, err := nextCalls(ctx, loop, run, wanted)
	if err == nil {
		return outcome{judged: true, failure: wanted.judge(calls, run.Text()), steps: run.Steps}, nil
	}
	for _, fault := range modelsFaults {
		if errors.Is(err, fault) && ctx.Err() == nil {
			return outcome{judged: true, failure: turnFailure(fault, err), steps: run.Steps}, nil
		}
	}
	return outcome{steps: run.Steps}, err
}

// nextCalls returns the decoded calls of the turn to judge, and none if the model has answered in text.
func nextCalls(ctx context.Context, loop runtime.Loop, run *runtime.Run, wanted want) ([]preview.Call, error) {
	var tools *runtime.Toolset
	loop = afterPrepare(loop, func(step *runtime.NextStep) error {
		tools = step.Tools
		return nil
	})
	loop.Logger, loop.Claims = nil, nil // Eval logs whole trials, and never resumes a run.
	for !run.Done() {
		if err := loop.Ask(ctx, run); err != nil {
			return nil, err
		}
		turn, hasCalls := run.OpenTurn()
		if !hasCalls {
			continue // The model has answered, or the provider has paused its turn.
		}
		calls := make([]preview.Call, len(turn.Calls))
		for i, call := range turn.Calls {
			calls[i] = preview.Decode(tools, call.Name, call.Arguments)
		}
		if wanted.hasSearch || slices.ContainsFunc(calls, func(call preview.Call) bool { return !call.IsSearch }) {
			return calls, nil
		}
		// Prepare is left out, since it could swap in tools under which these calls are not searches.
		searching := loop
		searching.Tools, searching.Prepare = tools, nil
		if err := searching.Answer(ctx, run); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// afterPrepare returns a loop that passes each step to inspect, once the loop's own Prepare has changed it.
func afterPrepare(loop runtime.Loop, inspect func(*runtime.NextStep) error) runtime.Loop {
	prepare := loop.Prepare
	loop.Prepare = func(ctx context.Context, step *runtime.NextStep) error {
		if prepare != nil {
			if err := prepare(ctx, step); err != nil {
				return err
			}
		}
		return inspect(step)
	}
	return loop
}

// modelsFaults are the errors that say something about the model, and not about the service or the program.
var modelsFaults = []error{
	runtime.ErrMalformedCall, runtime.ErrCutOff, runtime.ErrRefused, runtime.ErrEmptyTurn, runtime.ErrCallLimit,
	runtime.ErrStepLimit, runtime.ErrRepeatLimit, runtime.ErrTokenLimit, // The model has searched without end.
}
