package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// NextStep is what a loop is about to ask, for [Loop.Prepare] to change. A change holds for this step alone.
type NextStep struct {
	Model Model
	Tools *Toolset
	// Messages is a copy of the history, so changing it leaves the run as it is. Calls must keep their results.
	Messages []Message
}

// nextStep returns the step that follows the run's history.
func (l Loop) nextStep(ctx context.Context, run *Run) (NextStep, error) {
	step := NextStep{Model: l.Model, Tools: l.Tools, Messages: run.Messages}
	var err error
	if l.Prepare != nil {
		if step, err = l.prepare(ctx, step); err != nil {
			return NextStep{}, fmt.Errorf("preparing the step: %w", err)
		}
	}
	if l.answerTool != nil {
		tools := step.Tools.orEmpty()
		step.Tools = newToolset(append(slices.Clip(tools.tools), l.answerTool), tools.unknown)
		step.Tools.deferred = tools.deferred // A search keeps its index for as long as it gets the same slice.
		_, err = step.Tools.checkNames()
	}
	return step, err
}

func (l Loop) prepare(ctx context.Context, step NextStep) (NextStep, error) {
	history := step.Messages
	step.Messages = make([]Message, len(history))
	for i, message := range history {
		step.Messages[i] = message.clone()
	}
	if err := l.Prepare(ctx, &step); err != nil {
		return NextStep{}, err
	}
	if len(step.Messages) == 0 {
		return NextStep{}, errors.New("it has no messages")
	}
	return step, checkHistory(step.Messages)
}
