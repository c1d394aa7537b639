package adapter

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
)

// Reader assembles a turn from one API's reply. It embeds a [Reply].
type Reader interface {
	// Whole takes a reply that was not streamed.
	Whole(body gjson.Result) error
	// Event takes one event of a stream.
	Event(event gjson.Result) error
	// Message returns the turn so far, without its role and provider.
	Message() runtime.Message
	// State returns the embedded Reply.
	State() *Reply
}

// Reply is the part of a reader's state that all APIs have.
type Reply struct {
	Emit   func(runtime.Event) // May be nil.
	ID     string
	Usage  runtime.Usage
	Ended  bool // The service has said that the turn is over.
	Closed bool // No more events will follow.

	failure runtime.TurnError
	last    gjson.Result // The last object that was read.
}

// State returns r.
func (r *Reply) State() *Reply { return r }

// Delta reports a piece of text or reasoning.
func (r *Reply) Delta(kind runtime.EventKind, text string) {
	if r.Emit != nil && text != "" {
		r.Emit(runtime.Event{Kind: kind, Text: text})
	}
}

// Arguments reports a piece of a call's arguments.
func (r *Reply) Arguments(position int, id, name, text string) {
	if r.Emit != nil && text != "" {
		r.Emit(runtime.Event{Kind: runtime.ArgumentsDelta, Text: text, Position: position, Call: runtime.Call{ID: id, Name: name}})
	}
}

// Stop records a finish reason, if there is one, with the service's explanation.
func (r *Reply) Stop(reason, detail string) {
	r.Ended = r.Ended || reason != ""
	if cause := finishCause(reason); cause != nil {
		r.Fail(cause, strings.TrimSuffix(reason+": "+detail, ": "))
	}
}

// Fail marks the turn as one whose calls must not run. The first cause stands.
func (r *Reply) Fail(cause error, reason string) {
	if r.failure.Err == nil {
		r.failure = runtime.TurnError{Err: cause, Reason: reason}
	}
}

// Unanswerable fails a turn that waits for something other than a function's result.
func (r *Reply) Unanswerable(kind string) {
	r.Fail(runtime.ErrBrokenTurn, "it holds a "+kind+", which a toolset cannot answer")
}

// broken returns the error of a reply that could not be read to its end.
func broken(reader Reader, err error) error {
	return &runtime.TurnError{Err: fmt.Errorf("%w: %w", runtime.ErrBrokenTurn, err), Text: reader.Message().Text}
}

// finish returns the turn that reader has assembled.
func finish(reader Reader, provider string) (runtime.Message, error) {
	reply, message := reader.State(), reader.Message()
	// Some gateways report an error as a 200 with a message and nothing else.
	if message.Text == "" && len(message.Calls) == 0 && !message.Unfinished && reply.failure.Err == nil && isComplaint(reply.last) {
		return runtime.Message{}, ServiceError(http.StatusOK, reply.last.Raw, nil)
	}
	if !reply.Ended {
		reply.Fail(runtime.ErrBrokenTurn, "the stream stopped before the turn's end")
	}
	if reply.failure.Err != nil {
		reply.failure.Text = message.Text
		return runtime.Message{}, new(reply.failure)
	}
	message.Role, message.Echo.Provider = runtime.RoleAssistant, provider
	return message, nil
}
