package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
)

// Loop asks a model and answers its calls until the model has no more. One Loop
// can serve any number of runs at once. A limit that is zero takes its default,
// and a negative one is off.
type Loop struct {
	Model Model
	Tools *Toolset

	MaxSteps       int   // Turns of the model for one user message; default 25.
	MaxRepeats     int   // Steps running in which one call fails with one error; default 3.
	MaxTokens      int64 // Tokens in the whole run, checked before each request; default off.
	MaxResultBytes int   // Bytes of a result that the model gets; default 128 KiB.
	MaxParallel    int   // Calls to parallel tools that run at once; default 8.

	// Claims makes a paused run resume only once. The default keeps its claims in
	// memory, and so refuses a run that another process paused.
	Claims Claimer

	// Logger gets each step's usage and each call's name, outcome and duration at
	// Info, arguments and results at Debug, and panics at Error. Nil logs nothing.
	Logger *slog.Logger

	emit func(Event) // Set by Stream on its own copy of the loop.
}

// Run starts a conversation and takes it to the model's answer. It returns the
// run so far with any error, which is [ErrPaused] if calls wait for approval.
func (l Loop) Run(ctx context.Context, messages ...Message) (*Run, error) {
	run := new(Run)
	return run, l.Continue(ctx, run, messages...)
}

// Continue adds messages to a run and takes it to the model's answer. Without
// messages it goes on from where the run stopped: after a pause, or after an
// error. A paused turn runs before the messages only if all its approvals are
// settled; otherwise they cancel every call of it, even those with a yes.
func (l Loop) Continue(ctx context.Context, run *Run, messages ...Message) error {
	run.clip()
	defer run.clip()
	if err := cmp.Or(checkHistory(run.Messages), checkHistory(messages)); err != nil {
		return err
	}
	err := l.answer(ctx, run, messages)
	for err == nil && !run.Done() {
		if err = l.ask(ctx, run); err == nil {
			err = l.answer(ctx, run, nil)
		}
	}
	return err
}

// Ask is the first of the loop's two steps: one request to the model, unless
// the run is done. After it the run is done, or it is the turn of [Loop.Answer].
// Ask runs no tool, so after an error it can be called again.
func (l Loop) Ask(ctx context.Context, run *Run) error {
	run.clip()
	defer run.clip()
	if err := checkHistory(run.Messages); err != nil {
		return err
	}
	return l.ask(ctx, run)
}

func (l Loop) ask(ctx context.Context, run *Run) error {
	switch {
	case run.Done():
		return nil
	case l.Model == nil:
		return errors.New("the loop has no Model")
	case len(run.Messages) == 0:
		return errors.New("the run has no messages")
	case run.turn != nil:
		return errors.New("the run has unanswered calls; call Answer first")
	}
	if err := cmp.Or(ctx.Err(), l.checkLimits(run)); err != nil {
		return err
	}
	message, usage, err := l.Model.Respond(ctx, Request{slices.Clip(run.Messages), l.Tools.Definitions(), l.emit})
	if err == nil && strings.TrimSpace(message.Text) == "" && len(message.Calls) == 0 && !message.Unfinished {
		err = &TurnError{Err: ErrEmptyTurn}
	}
	if err == nil || usage != (Usage{}) {
		run.Steps = append(run.Steps, usage)
	}
	if err != nil {
		return withContextError(ctx, err)
	}
	if message.Role = RoleAssistant; len(message.Calls) == 0 {
		run.Messages = append(run.Messages, message)
	} else {
		run.turn = l.open(message)
	}
	if l.Logger != nil {
		l.Logger.InfoContext(ctx, "model step", "step", len(run.Steps), "calls", len(message.Calls),
			"input_tokens", usage.Input, "output_tokens", usage.Output)
	}
	l.send(Event{Kind: StepFinished, Text: message.Text, Usage: usage})
	return nil
}

// open gives each of a message's calls its key and its entry.
func (l Loop) open(message Message) *turn {
	message.Calls = slices.Clone(message.Calls)
	t := &turn{Message: message}
	for i, call := range message.Calls {
		message.Calls[i].Key = t.Add(call.Name, call.Arguments, l.schemaHash(call))
	}
	return t
}

func (l Loop) checkLimits(run *Run) error {
	if limit := cmp.Or(l.MaxRepeats, 3); limit > 0 {
		if name, ok := repeatedFailure(run.Messages, limit); ok {
			return fmt.Errorf("%w: %s gave the same error %d times running", ErrRepeatLimit, spell.Quote(name), limit)
		}
	}
	limit, steps := cmp.Or(l.MaxSteps, 25), 0
	for i := len(run.Messages) - 1; limit > 0 && i >= 0 && run.Messages[i].Role != RoleUser; i-- {
		if run.Messages[i].Role == RoleAssistant {
			steps++
		}
	}
	if limit > 0 && steps >= limit {
		return fmt.Errorf("%w: %d steps", ErrStepLimit, limit)
	}
	if l.MaxTokens > 0 && run.Usage().Total() >= l.MaxTokens {
		return fmt.Errorf("%w: %d of %d used", ErrTokenLimit, run.Usage().Total(), l.MaxTokens)
	}
	return nil
}

// repeatedFailure names a call that failed with the same error in each of the
// last n steps.
func repeatedFailure(messages []Message, n int) (name string, ok bool) {
	type failure struct{ name, arguments, content string }
	streaks := map[failure]int{}
	for step := range n {
		last := len(messages) - 1 - 2*step
		if last < 1 || messages[last].Role != RoleTool {
			break
		}
		for i, result := range messages[last].Results {
			call := messages[last-1].Calls[i]
			if f := (failure{call.Name, call.Arguments, result.Content}); result.Outcome != Succeeded && streaks[f] == step {
				if streaks[f]++; streaks[f] == n {
					return call.Name, true
				}
			}
		}
	}
	return "", false
}
