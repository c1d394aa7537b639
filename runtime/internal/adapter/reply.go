package adapter

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/spell"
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

// Framer cuts a stream into the data of its events.
type Framer func(stream io.Reader) iter.Seq2[string, error]

// Read gives a response's body to reader. A gateway may answer a request for a
// stream with one object, or the reverse, so the body itself says which it is.
func Read(reader Reader, body io.Reader, frames Framer) error {
	buffered := bufio.NewReader(body)
	first, _, err := buffered.ReadRune()
	for err == nil && strings.ContainsRune("\uFEFF \t\r\n", first) {
		first, _, err = buffered.ReadRune()
	}
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case err != nil:
		return Broken(reader, err)
	}
	_ = buffered.UnreadRune() // It cannot fail after a rune was read.
	if first == '{' || first == '[' || first == '<' {
		data, err := io.ReadAll(buffered)
		if err != nil {
			return Broken(reader, err)
		}
		return ReadWhole(reader, string(data))
	}
	// The SDKs drop a last event that has no blank line after it.
	for data, err := range frames(io.MultiReader(buffered, strings.NewReader("\n\n"))) {
		if err != nil {
			return Broken(reader, err)
		}
		if err := ReadEvent(reader, data); err != nil || reader.State().Closed {
			return err
		}
	}
	return nil
}

// ReadWhole gives reader a reply that was not streamed.
func ReadWhole(reader Reader, body string) error {
	reader.State().Ended = true
	return take(reader, body, reader.Whole)
}

// ReadTyped reads the JSON that an SDK value came from, or else its fields.
func ReadTyped[T interface{ RawJSON() string }](reader Reader, reply *T) error {
	if reply == nil {
		return errors.New("the model's reply is nil")
	}
	if raw := (*reply).RawJSON(); raw != "" {
		return ReadWhole(reader, raw)
	}
	encoded, err := Marshal(reply)
	if err != nil {
		return err
	}
	return ReadWhole(reader, string(encoded))
}

// ReadEvent gives reader the data of one event.
func ReadEvent(reader Reader, data string) error {
	switch data = strings.TrimSpace(data); data {
	case "":
		return nil
	case "[DONE]":
		return reader.Event(gjson.Parse(`{"type":"` + Done + `"}`))
	}
	return take(reader, data, reader.Event)
}

// Done is the type of the event that a [Reader] gets for the line data: [DONE].
const Done = "[DONE]"

func take(reader Reader, data string, use func(gjson.Result) error) error {
	if !valid(data) {
		return Broken(reader, fmt.Errorf("the service sent %s, which is not JSON", spell.Quote(data)))
	}
	value := gjson.Parse(data)
	if err := use(value); err != nil {
		return err
	}
	if value.IsArray() || IsError(value.Get("error")) {
		return ServiceError(http.StatusOK, data, nil)
	}
	return nil
}

// Broken returns the error of a reply that could not be read to its end.
func Broken(reader Reader, err error) error {
	return &runtime.TurnError{Err: fmt.Errorf("%w: %w", runtime.ErrBrokenTurn, err), Text: reader.Message().Text}
}

// Finish returns the turn that reader has assembled, given the error of reading it.
func Finish(reader Reader, provider string, err error) (runtime.Message, runtime.Usage, error) {
	reply := reader.State()
	if err != nil {
		return runtime.Message{}, reply.Usage, err
	}
	message := reader.Message()
	if !reply.Ended {
		reply.Fail(runtime.ErrBrokenTurn, "the stream stopped before the turn's end")
	}
	if reply.failure.Err != nil {
		reply.failure.Text = message.Text
		return runtime.Message{}, reply.Usage, new(reply.failure)
	}
	message.Role, message.Echo.Provider = runtime.RoleAssistant, provider
	return message, reply.Usage, nil
}
