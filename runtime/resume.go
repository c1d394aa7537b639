package runtime

import (
	"context"
	"errors"
)

// resume answers a turn that was open when the loop was called, if there is one, and adds the next messages.
func (l Loop) resume(ctx context.Context, run *Run, next []Message) error {
	if run.turn == nil {
		run.Messages = append(run.Messages, next...)
		return nil
	}
	if err := run.checkTurnFits(); err != nil {
		return err
	}
	step, err := l.nextStep(ctx, run)
	if err != nil {
		return err
	}
	return l.advanceTurn(ctx, run, step.Tools, next)
}

// advanceTurn takes the run's open turn as far as it can go. It reviews every call, and then either pauses, or claims
// the turn and runs it. The next messages follow the turn in the history, and cancel it if it is not ready.
func (l Loop) advanceTurn(ctx context.Context, run *Run, tools *Toolset, next []Message) error {
	t := run.turn
	r := l.newReview(t, tools)
	if t.paused() {
		if err := r.confirmHost(ctx); err != nil {
			return err
		}
	}
	r.consultPolicies(ctx)
	if t.paused() && ctx.Err() != nil {
		return ctx.Err() // The cancellation may be what refused a call, and that refusal must not be recorded.
	}
	notReady := r.readiness()
	if notReady != nil {
		r.record(ctx)
		if len(next) == 0 {
			return l.pause(ctx, t, notReady)
		}
		if err := l.markPaused(ctx, t); err != nil {
			return err
		}
	}
	if len(next) > 0 && (notReady != nil || !t.paused()) {
		r.cancel()
	}
	if err := l.claim(ctx, t); err != nil {
		return err
	}
	return l.runRound(ctx, run, r.jobs, next)
}

// pause marks a turn as waiting, reports the calls that it waits on, and returns the reason.
func (l Loop) pause(ctx context.Context, t *turn, reason error) error {
	if err := l.markPaused(ctx, t); err != nil {
		reason = errors.Join(reason, err)
	}
	for i, state := range t.Calls {
		if state.Status.waits() {
			l.send(Event{Kind: CallHeld, Position: i, Call: t.Message.Calls[i], Text: state.Reason})
		}
	}
	return reason
}
