package runtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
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
// error. New messages cancel the calls that are still unsettled.
func (l Loop) Continue(ctx context.Context, run *Run, messages ...Message) error {
	if len(messages) > 0 {
		if err := l.answer(ctx, run, errOvertaken); err != nil {
			return err
		}
		run.add(messages...)
	}
	for !run.Done() {
		step := l.Ask
		if run.turn != nil {
			step = l.Answer
		}
		if err := step(ctx, run); err != nil {
			return err
		}
	}
	return nil
}

// Ask is the first of the loop's two steps: one request to the model. After it
// the run is done, or it is the turn of [Loop.Answer]. Ask runs no tool, so
// after an error it can be called again.
func (l Loop) Ask(ctx context.Context, run *Run) error {
	if err := l.mayAsk(ctx, run); err != nil {
		return err
	}
	message, usage, err := l.Model.Respond(ctx, Request{Messages: run.Messages, Tools: l.Tools.Definitions(), Emit: l.emit})
	if err == nil && strings.TrimSpace(message.Text) == "" && len(message.Calls) == 0 && !message.Unfinished {
		err = &TurnError{Err: ErrEmptyTurn}
	}
	if err == nil || usage != (Usage{}) {
		run.Steps = append(slices.Clip(run.Steps), usage)
	}
	if err != nil {
		return err
	}
	if message.Role = RoleAssistant; len(message.Calls) == 0 {
		run.add(message)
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

// open gives each of a message's calls its key and its state.
func (l Loop) open(message Message) *turn {
	message.Calls = slices.Clone(message.Calls)
	t := &turn{ID: rand.Text(), Message: message, Calls: make([]callState, len(message.Calls))}
	for i, call := range message.Calls {
		message.Calls[i].Key = t.callKey(i)
		t.Calls[i].Schema = l.schemaHash(call)
	}
	return t
}

func (l Loop) schemaHash(call Call) string {
	tool := l.Tools.find(call.Name)
	return digest(tool.Name, string(tool.Parameters))
}

func (l Loop) mayAsk(ctx context.Context, run *Run) error {
	switch {
	case l.Model == nil:
		return errors.New("the loop has no Model")
	case len(run.Messages) == 0:
		return errors.New("the run has no messages")
	case run.turn != nil:
		return errors.New("the run has unanswered calls; call Answer first")
	}
	if err := run.check(); err != nil {
		return fmt.Errorf("the history cannot be sent: %w", err)
	}
	recent, steps := run.Messages, 0
	for i, message := range run.Messages {
		switch message.Role {
		case RoleUser:
			recent, steps = run.Messages[i+1:], 0
		case RoleAssistant:
			steps++
		case RoleSystem, RoleTool:
		}
	}
	if limit := cmp.Or(l.MaxRepeats, 3); limit > 0 {
		if name, ok := repeatedFailure(recent, limit); ok {
			return fmt.Errorf("%w: %q gave the same error %d times running", ErrRepeatLimit, name, limit)
		}
	}
	if limit := cmp.Or(l.MaxSteps, 25); limit > 0 && steps >= limit {
		return fmt.Errorf("%w: %d steps", ErrStepLimit, limit)
	}
	if used := run.Usage().Total(); l.MaxTokens > 0 && used >= l.MaxTokens {
		return fmt.Errorf("%w: %d of %d used", ErrTokenLimit, used, l.MaxTokens)
	}
	return ctx.Err()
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
