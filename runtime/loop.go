package runtime

import (
	"context"
	"errors"
	"log/slog"
	"slices"
)

// Loop asks a model and answers its calls until the model has no more. One Loop can serve any number of runs at once.
// A limit that is zero takes its default, and a negative one is off.
type Loop struct {
	Model Model
	Tools *Toolset

	// Prepare, if it is not nil, may change the model, the tools or the messages of each step before its request. A
	// tool that the step did not offer does not run. Prepare is called again before the calls of a turn that was
	// paused or saved, so that the step's policies hold, and should then decide as it did before. Its error ends the
	// run.
	Prepare func(ctx context.Context, step *NextStep) error

	MaxSteps       int   // Turns of the model for one user message; the default is 25.
	MaxRepeats     int   // Steps in a row in which the model makes the same mistake; the default is 3.
	MaxTokens      int64 // Tokens in the whole run, checked before each request; off by default.
	MaxCalls       int   // Calls in one turn; the default is 256.
	MaxParallel    int   // Calls to parallel tools that run at once; the default is 8.
	MaxResultBytes int   // Text that the model gets of one result; the default is 128 KiB.
	MaxTurnBytes   int   // Text that it gets of all a turn's results; 512 KiB, or 4 × MaxResultBytes if that is more.

	// Claims makes a paused run resume only once. The default keeps its claims in memory, and so refuses a run that
	// another process paused.
	Claims Claimer

	// Logger gets each step's usage and each call's name, outcome and duration at Info, arguments and results at Debug,
	// a refused request that an adapter sends again at Warn, and panics at Error. Nil logs nothing.
	Logger *slog.Logger

	// Stream and Answer set these on their own copies of the loop.
	emit       func(Event)
	answerTool *tool
}

// Run starts a conversation and takes it to the model's answer. It returns the run so far with any error, which is
// [ErrPaused] if calls wait for approval or for their results.
func (l Loop) Run(ctx context.Context, messages ...Message) (*Run, error) {
	run := new(Run)
	return run, l.Continue(ctx, run, messages...)
}

// Continue adds messages to a run and takes it to the model's answer. Without messages it goes on from where the run
// stopped: after a pause, or after an error. A paused turn runs before the messages only if nothing in it is pending.
// Otherwise they cancel each of its calls that has no result yet, even those with a yes.
func (l Loop) Continue(ctx context.Context, run *Run, messages ...Message) error {
	run.clip()
	defer run.clip()
	if err := checkHistory(run.Messages); err != nil {
		return err
	}
	if err := checkHistory(messages); err != nil {
		return err
	}
	if err := l.resume(ctx, run, messages); err != nil {
		return err
	}
	for !run.Done() {
		tools, err := l.ask(ctx, run)
		if err == nil && run.turn != nil {
			err = l.advanceTurn(ctx, run, tools, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Ask is the first of the loop's two steps: it asks the model for one turn, unless the run is done. After it the run is
// done, or has calls for [Loop.Answer]. Ask runs no tool, so after an error it can be called again.
func (l Loop) Ask(ctx context.Context, run *Run) error {
	run.clip()
	defer run.clip()
	if err := checkHistory(run.Messages); err != nil || run.Done() {
		return err
	}
	_, err := l.ask(ctx, run)
	return err
}

// Answer is the second of the loop's two steps: it runs the calls that [Loop.Ask] received, if any, and adds them to
// the history with their results. If one needs approval it runs none, and returns [ErrPaused].
func (l Loop) Answer(ctx context.Context, run *Run) error {
	run.clip()
	defer run.clip()
	return l.resume(ctx, run, nil)
}

// ask adds the model's next turn to the run, and returns the tools of that step.
func (l Loop) ask(ctx context.Context, run *Run) (*Toolset, error) {
	switch {
	case len(run.Messages) == 0:
		return nil, errors.New("the run has no messages")
	case run.turn != nil:
		return nil, errors.New("the run has unanswered calls; call Answer first")
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	if err := l.checkLimits(run); err != nil {
		return nil, err
	}
	step, err := l.nextStep(ctx, run)
	if err != nil {
		return nil, err
	}
	message, usage, err := l.request(ctx, run, step)
	if err != nil {
		return nil, withContextError(ctx, err)
	}
	message.Role = RoleAssistant
	if len(message.Calls) == 0 {
		run.Messages = append(run.Messages, message)
	} else {
		run.turn = newTurn(message, run.Messages[len(run.Messages)-1], step.Tools, l.answerTool)
	}
	logStep(ctx, l.Logger, len(run.Steps), len(message.Calls), usage)
	l.send(Event{Kind: StepFinished, Text: message.Text, Usage: usage})
	return step.Tools, nil
}

// request gets one proper turn from the model, and records the usage of each attempt. It asks again when the service
// has rejected the model's own call, since there is then no call that an error result could answer.
func (l Loop) request(ctx context.Context, run *Run, step NextStep) (Message, Usage, error) {
	if step.Model == nil {
		return Message{}, Usage{}, errors.New("the loop has no Model")
	}
	request := Request{
		Messages: slices.Clip(step.Messages),
		Tools:    step.Tools.offered(run.Messages),
		Deferred: step.Tools.orEmpty().deferred,
		Emit:     l.emit,
		Logger:   l.Logger,
	}
	for attempts := 1; ; attempts++ {
		message, usage, err := step.Model.Respond(ctx, request)
		if err == nil {
			err = l.checkTurn(message, run.Messages)
		}
		if err == nil || usage != (Usage{}) {
			run.Steps = append(run.Steps, usage)
		}
		if !errors.Is(err, ErrMalformedCall) || ctx.Err() != nil || !l.mayAskAgain(run, attempts) {
			return message, usage, err
		}
		l.send(Event{Kind: TurnRestarted})
	}
}

// checkTurn returns an error for a turn that must not join the history.
func (l Loop) checkTurn(message Message, history []Message) error {
	// After tool results, a model may have nothing to add. A user's message needs an answer.
	if message.isEmpty() && history[len(history)-1].Role != RoleTool {
		return &TurnError{Err: ErrEmptyTurn}
	}
	return l.checkCallCount(message)
}
