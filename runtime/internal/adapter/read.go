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

	"github.com/toolgen/toolgen/internal/spell"
)

// Frame is one server-sent event.
type Frame struct {
	Type string
	Data []byte
}

// Framer cuts a stream into its events. A frame's data lasts until the next.
type Framer func(stream io.Reader) iter.Seq2[Frame, error]

type sdkFrame interface {
	~struct {
		Type string
		Data []byte
	}
}

type sdkDecoder[F sdkFrame] interface {
	Next() bool
	Event() F
	Err() error
}

// FramerOf returns a framer on the decoder of OpenAI's or Anthropic's SDK.
func FramerOf[F sdkFrame, D sdkDecoder[F]](newDecoder func(*http.Response) D) Framer {
	return func(stream io.Reader) iter.Seq2[Frame, error] {
		return func(yield func(Frame, error) bool) {
			events := newDecoder(&http.Response{Body: io.NopCloser(stream)})
			for events.Next() {
				if !yield(Frame(events.Event()), nil) {
					return
				}
			}
			yield(Frame{}, events.Err())
		}
	}
}

// Read gives a response's body to reader. A gateway may answer a request for a
// stream with one object, or the reverse, so the body itself says which it is.
func Read(reader Reader, body io.Reader, frames Framer) error {
	buffered := bufio.NewReader(body)
	start, err := skipKeepAlives(buffered)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case err != nil:
		return broken(reader, err)
	case start != '{' && start != '[':
		return readStream(reader, buffered, frames)
	}
	var text strings.Builder
	if _, err := buffered.WriteTo(&text); err != nil {
		return broken(reader, err)
	}
	return readWhole(reader, text.String())
}

// skipKeepAlives reads past a byte order mark, white space and comment lines,
// and returns the rune that comes next.
func skipKeepAlives(body *bufio.Reader) (rune, error) {
	for inComment := false; ; {
		r, _, err := body.ReadRune()
		if err != nil {
			return 0, err
		}
		inComment = r == ':' || inComment && r != '\n'
		if !inComment && !strings.ContainsRune("\uFEFF \t\r\n", r) {
			return r, body.UnreadRune()
		}
	}
}

func readStream(reader Reader, stream *bufio.Reader, frames Framer) error {
	buffered, _ := stream.Peek(stream.Buffered()) // It cannot fail for what is buffered.
	opening, events := string(buffered), 0
	// The SDKs drop a last event that has no blank line after it.
	for frame, err := range frames(io.MultiReader(stream, strings.NewReader("\n\n"))) {
		switch {
		case err != nil:
			return broken(reader, err)
		case frame.Type == "error": // Its data need not say so too.
			return ServiceError(http.StatusOK, string(frame.Data), nil)
		case frame.Type == "ping" || len(frame.Data) == 0: // A ping's data need not be JSON.
			continue
		}
		events++
		if err := ReadEvent(reader, string(frame.Data)); err != nil || reader.State().Closed {
			return err
		}
	}
	if events == 0 { // Such as a proxy's page.
		return notJSON(reader, opening)
	}
	return nil
}

// readWhole gives reader a reply that was not streamed.
func readWhole(reader Reader, body string) error {
	reader.State().Ended = !strings.HasPrefix(body, "[")
	return take(reader, body, reader.Whole)
}

// ReadTyped reads the JSON that an SDK value came from, or else its fields.
func ReadTyped[T interface{ RawJSON() string }](reader Reader, reply *T) error {
	if reply == nil {
		return errors.New("the model's reply is nil")
	}
	if raw := (*reply).RawJSON(); raw != "" {
		return readWhole(reader, raw)
	}
	encoded, err := Marshal(reply)
	if err != nil {
		return err
	}
	return readWhole(reader, string(encoded))
}

// Done is the type of the event that a [Reader] gets for the line data: [DONE].
const Done = "[DONE]"

// ReadEvent gives reader the data of one event.
func ReadEvent(reader Reader, data string) error {
	switch data = strings.TrimSpace(data); data {
	case "":
		return nil
	case Done:
		return reader.Event(gjson.Parse(`{"type":"` + Done + `"}`))
	}
	return take(reader, data, reader.Event)
}

// take gives an object to use. A list is a stream's events, as Google's services
// write them when they do not use server-sent events.
func take(reader Reader, data string, use func(gjson.Result) error) error {
	if !valid(data) {
		return notJSON(reader, data)
	}
	value := gjson.Parse(data)
	if !value.IsArray() {
		return takeObject(reader, value, use)
	}
	for event := range Elements(value) {
		if err := takeObject(reader, event, reader.Event); err != nil {
			return err
		}
	}
	return nil
}

func takeObject(reader Reader, value gjson.Result, use func(gjson.Result) error) error {
	reader.State().last = value
	if err := use(value); err != nil {
		return err
	}
	if strings.Contains(value.Raw, `"error"`) && (IsError(value.Get("error")) || value.Get("type").Str == "error" || value.Get("object").Str == "error") {
		return ServiceError(http.StatusOK, value.Raw, nil)
	}
	return nil
}

func notJSON(reader Reader, text string) error {
	return broken(reader, fmt.Errorf("the service sent %s, which is not JSON", spell.Quote(text)))
}
