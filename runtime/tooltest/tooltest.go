// Package tooltest has a scripted [runtime.Model]. Use it to test your tools, and the code around a loop, with no
// network and no key:
//
//	model := tooltest.Script(
//		tooltest.Call("get_weather", `{"city":"Prague"}`),
//		tooltest.Say("Take an umbrella."),
//	)
//	run, err := runtime.Loop{Model: model, Tools: tools}.Run(ctx, runtime.User("Will it rain?"))
//
// The model finds its place in the script from the history that it is sent, so
// one model serves many runs at once, and a run that resumes in another process
// goes on where it stopped. [Reply] is a model whose turns depend on the request, and [Replay] plays a saved
// run again.
//
// [Eval] tests the other side: whether a real model makes the calls that you expect.
//
// The package uses only the standard library.
package tooltest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/runtime"
)

// Turn is what the model does with one request.
type Turn struct {
	Text       string
	Reasoning  string         // Seen only in a stream.
	Calls      []runtime.Call // A call without an ID is given one.
	Usage      runtime.Usage
	Unfinished bool // As [runtime.Message.Unfinished].

	// Err fails the request. A stream first gets the turn's deltas, as from a
	// connection that broke.
	Err error

	media []runtime.Media // The images of a turn that is replayed.
}

// Say returns a turn that answers with text.
func Say(text string) Turn { return Turn{Text: text} }

// Call returns a turn that calls one tool. The arguments are sent as written,
// so they can be as wrong as a real model's.
func Call(name, arguments string) Turn { return Turn{}.AndCall(name, arguments) }

// AndCall returns the turn with one more call.
func (t Turn) AndCall(name, arguments string) Turn {
	t.Calls = append(slices.Clip(t.Calls), runtime.Call{Name: name, Arguments: arguments})
	return t
}

// Model is a [runtime.Model] made by [Script], which records what it is asked.
// It is safe for concurrent use.
type Model struct {
	turns    []Turn
	isReplay bool

	mu       sync.Mutex
	played   []bool // By turn.
	requests []runtime.Request
}

// Script returns a model that plays turns in order: a history with n assistant
// messages gets the turn after the first n that have no Err. A request past the
// end of the script is an error.
//
// A turn with an Err fails one request, so that a retry gets the turn after it.
// At the end of the script it fails every request.
func Script(turns ...Turn) *Model {
	return &Model{turns: slices.Clone(turns), played: make([]bool, len(turns))}
}

// Requests returns the requests that the model has received, oldest first and
// without their Emit.
func (m *Model) Requests() []runtime.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Respond implements [runtime.Model]. It streams text a word at a time and
// arguments a few characters at a time, and stops when ctx is done.
func (m *Model) Respond(ctx context.Context, request runtime.Request) (runtime.Message, runtime.Usage, error) {
	return Reply(m.play).Respond(ctx, request)
}

// play records a request and returns its turn.
func (m *Model) play(request runtime.Request) Turn {
	m.mu.Lock()
	defer m.mu.Unlock()
	taken, place := turnsTaken(request), 0
	if m.isReplay {
		taken = turnsReplayed(m.turns, request.Messages, taken)
	} else { // A replay makes no copies, which would grow with the square of a long run's length.
		request.Messages = slices.Clone(request.Messages)
	}
	request.Emit = nil
	m.requests = append(m.requests, request)
	for i, turn := range m.turns {
		if place == taken && (turn.Err == nil || i == len(m.turns)-1 || !m.played[i]) {
			m.played[i] = true
			return turn
		}
		if turn.Err == nil {
			place++
		}
	}
	return Turn{Err: fmt.Errorf("tooltest: turn %d was asked for, but the script has %d; "+
		"a script starts at the history's first turn, also for a resumed run", taken+1, place)}
}

// Reply is a [runtime.Model] that computes each turn, so that an answer can
// depend on the question or on a tool's result. It records nothing, and so suits
// a program that runs for long. Concurrent runs call it concurrently.
type Reply func(runtime.Request) Turn

// Respond implements [runtime.Model], and streams as [Model.Respond] does.
func (reply Reply) Respond(ctx context.Context, request runtime.Request) (runtime.Message, runtime.Usage, error) {
	if err := ctx.Err(); err != nil {
		return runtime.Message{}, runtime.Usage{}, err
	}
	turn := reply(request)
	turn.Calls = withIDs(turn.Calls, turnsTaken(request)+1)
	if request.Emit != nil {
		for _, delta := range turn.deltas() {
			request.Emit(delta)
			if err := ctx.Err(); err != nil {
				return runtime.Message{}, runtime.Usage{}, err
			}
		}
	}
	if turn.Err != nil {
		return runtime.Message{}, turn.Usage, turn.Err
	}
	message := runtime.Message{
		Role:       runtime.RoleAssistant,
		Text:       turn.Text,
		Media:      turn.media,
		Calls:      turn.Calls,
		Unfinished: turn.Unfinished,
	}
	return message, turn.Usage, nil
}

func turnsTaken(request runtime.Request) int {
	taken := 0
	for _, message := range request.Messages {
		if message.Role == runtime.RoleAssistant {
			taken++
		}
	}
	return taken
}

func withIDs(calls []runtime.Call, step int) []runtime.Call {
	calls = slices.Clone(calls)
	for i := range calls {
		if calls[i].ID == "" {
			calls[i].ID = fmt.Sprintf("call_%d_%d", step, i+1)
		}
	}
	return calls
}

// deltas returns the turn in pieces that join up to the same bytes.
func (t Turn) deltas() []runtime.Event {
	var events []runtime.Event
	addWords := func(kind runtime.EventKind, text string) {
		for word := range strings.SplitAfterSeq(text, " ") {
			if word != "" {
				events = append(events, runtime.Event{Kind: kind, Text: word})
			}
		}
	}
	addWords(runtime.ReasoningDelta, t.Reasoning)
	addWords(runtime.TextDelta, t.Text)
	for i, call := range t.Calls {
		for piece := range slices.Chunk(strings.Split(call.Arguments, ""), 8) {
			events = append(events, runtime.Event{
				Kind: runtime.ArgumentsDelta, Text: strings.Join(piece, ""),
				Position: i, Call: runtime.Call{ID: call.ID, Name: call.Name},
			})
		}
	}
	return events
}
