package runtime

import (
	"context"
	"iter"
)

// EventKind says what an [Event] reports, and which of its fields are set.
type EventKind string

// The kinds of event.
const (
	TextDelta      EventKind = "text_delta"      // Text.
	ReasoningDelta EventKind = "reasoning_delta" // Text.
	ArgumentsDelta EventKind = "arguments_delta" // Text, Position, and Call's ID and Name once known.
	StepFinished   EventKind = "step_finished"   // Usage, and the turn's whole Text. Its calls come next.
	CallHeld       EventKind = "call_held"       // Position, Call, and the Text given to [Hold]. The run pauses.
	CallStarted    EventKind = "call_started"    // Position and Call; also for one that is refused.
	CallFinished   EventKind = "call_finished"   // Position, Call, and the Result before any cut.
)

// Event is something that a user interface may show while a run goes on.
type Event struct {
	Kind     EventKind
	Text     string
	Position int // Of the call in its turn.
	Call     Call
	Result   Result
	Usage    Usage
}

// Stream is [Loop.Continue] with the model's turns streamed. It yields events,
// and then the error if there is one. Leaving the loop early cancels the run,
// and waits for the tools that are running.
func (l Loop) Stream(ctx context.Context, run *Run, messages ...Message) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		streaming, listening := l, true
		streaming.emit = func(event Event) {
			if listening = listening && yield(event, nil); !listening {
				cancel()
			}
		}
		if err := streaming.Continue(ctx, run, messages...); err != nil && listening {
			yield(Event{}, err)
		}
	}
}

func (l Loop) send(event Event) {
	if l.emit != nil {
		l.emit(event)
	}
}
