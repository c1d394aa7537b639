package runtime

import (
	"context"
	"iter"
)

// EventKind says what an [Event] reports, and which of its fields are set.
type EventKind string

// The kinds of event.
const (
	// TextDelta has a piece of the model's Text.
	TextDelta EventKind = "text_delta"
	// ReasoningDelta has a piece of the model's reasoning as its Text.
	ReasoningDelta EventKind = "reasoning_delta"
	// ArgumentsDelta has a piece of a call's arguments as its Text, the Position, and Call's ID and Name once known.
	ArgumentsDelta EventKind = "arguments_delta"
	// TurnRestarted says that the model's turn starts again, so the deltas since the last step are void.
	TurnRestarted EventKind = "turn_restarted"
	// StepFinished has the Usage and the whole Text of the model's turn. The turn's calls come next.
	StepFinished EventKind = "step_finished"
	// CallHeld has the Position and the Call that a pausing run waits on, and the Text given to [Hold] or [Suspend].
	CallHeld EventKind = "call_held"
	// CallStarted has the Position and the Call. It is also sent for a call that is refused.
	CallStarted EventKind = "call_started"
	// CallProgress has the Position, the Call, and the Progress that the tool gave to [ReportProgress]. A tool
	// never waits for the reader, so a slow reader misses some reports, but never the latest.
	CallProgress EventKind = "call_progress"
	// CallFinished has the Position, the Call, the Result before any cut, and the tool's Value.
	CallFinished EventKind = "call_finished"
)

// Event is something that a user interface may show while a run goes on.
type Event struct {
	Kind     EventKind
	Text     string
	Position int // The index of the call in its turn.
	Call     Call
	Result   Result
	Usage    Usage
	Progress Progress

	// Value is the Go value that a generated tool returned, hidden fields included, for a user interface to draw. It is
	// nil unless the tool ran and the call succeeded, and for several results or an iterator. It is never saved, and
	// never sent to a model.
	Value any
}

// Stream is [Loop.Continue] with the model's turns streamed. It yields events,
// and then the error if there is one. Leaving the loop early cancels the run,
// and waits for the tools that are running.
func (l Loop) Stream(ctx context.Context, run *Run, messages ...Message) iter.Seq2[Event, error] {
	return l.stream(ctx, func(ctx context.Context, streaming Loop) error {
		return streaming.Continue(ctx, run, messages...)
	})
}

// stream yields the events of what drive does with a copy of the loop.
func (l Loop) stream(ctx context.Context, drive func(context.Context, Loop) error) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		streaming, listening := l, true
		streaming.emit = func(event Event) {
			if listening && !yield(event, nil) {
				listening = false
				cancel()
			}
		}
		if err := drive(ctx, streaming); err != nil && listening {
			yield(Event{}, err)
		}
	}
}

func (l Loop) send(event Event) {
	if l.emit != nil {
		l.emit(event)
	}
}
