package provider

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
)

// Reader assembles a turn from one API's reply. Its methods get valid JSON, and report what they find to the [Reply].
type Reader interface {
	// Whole takes a reply that was not streamed.
	Whole(body string) error
	// Event takes one event of a stream.
	Event(data string) error
}

// Read gives a response's body to reader, and closes it. The body is one object, server-sent events, or lines of JSON
// under a content type that says so. A gateway may answer a request for a stream with one object, or the reverse, so
// the response decides which method of the reader is called. An error that the service reports, by its status or
// inside the body, is returned as a [runtime.ServiceError].
func (r *Reply) Read(response *http.Response, reader Reader) error {
	defer response.Body.Close() //nolint:errcheck // The body was only read.
	if r.attempt.status != 0 {
		return r.Explain(nil)
	}
	body := bufio.NewReader(response.Body)
	start, err := skipKeepAlives(body)
	switch {
	case isEnd(err):
		return nil
	case err != nil:
		return brokenTurn(err)
	case start != '{' && start != '[':
		return r.readStream(body, nextEvent, reader)
	case jsonLines.MatchString(response.Header.Get("Content-Type")):
		return r.readStream(body, nextLine, reader)
	}
	text, err := io.ReadAll(body)
	if err != nil {
		return brokenTurn(err)
	}
	return r.ReadWhole(string(text), reader)
}

// skipKeepAlives reads past a byte order mark, white space and comment lines, and returns the rune that comes next.
func skipKeepAlives(body *bufio.Reader) (rune, error) {
	for inComment := false; ; {
		c, _, err := body.ReadRune()
		if err != nil {
			return 0, err
		}
		inComment = c == ':' || inComment && c != '\n'
		if !inComment && !strings.ContainsRune("\uFEFF \t\r\n", c) {
			return c, body.UnreadRune()
		}
	}
}

// ReadWhole gives reader a reply that was not streamed, for adapters that have its text and not the response. A list is
// taken as a stream's events, which is how Google's services write them when they do not use server-sent events.
func (r *Reply) ReadWhole(body string, reader Reader) error {
	if body = strings.TrimSpace(body); strings.HasPrefix(body, "[") {
		return r.ReadEvent(body, reader)
	}
	r.Ended = true
	return r.take(body, reader.Whole)
}

// ReadEvent gives reader the data of one event, for adapters that have the events and not the response.
func (r *Reply) ReadEvent(data string, reader Reader) error {
	r.streamed = true
	switch data = strings.TrimSpace(data); {
	case data == "":
		return nil
	case data == "[DONE]":
		r.Closed = true
		return nil
	case data[0] != '[':
		return r.take(data, reader.Event)
	case !r.isJSON(data):
		return r.notJSON(data)
	}
	list := json.NewDecoder(strings.NewReader(data))
	_, err := list.Token()
	for err == nil && list.More() {
		var event json.RawMessage
		if err = list.Decode(&event); err == nil {
			err = r.take(string(event), reader.Event)
		}
	}
	return err
}

// take checks that data is JSON, passes it to use, and returns any error that the data reports.
func (r *Reply) take(data string, use func(string) error) error {
	if !r.isJSON(data) {
		return r.notJSON(data)
	}
	r.last = data
	switch err := use(data); {
	case err != nil:
		return err
	case r.parts > maxParts:
		return r.failure
	case holdsError(data):
		return r.ServiceError(data)
	}
	return nil
}

func (r *Reply) isJSON(text string) bool {
	const short = 16 << 10 // No text of this length can be nested deeply enough to exhaust the stack.
	if r.validJSON != nil && len(text) <= short {
		return r.validJSON(text)
	}
	return json.Valid([]byte(text))
}

// notJSON returns the error for text that should have been JSON. Text that breaks off means a broken connection.
func (r *Reply) notJSON(text string) error {
	err := fmt.Errorf("the service sent %s, which is not JSON", spell.Quote(r.redact(text)))
	if errors.Is(json.NewDecoder(strings.NewReader(text)).Decode(new(struct{})), io.ErrUnexpectedEOF) {
		err = &runtime.ServiceError{
			Status: http.StatusOK, Message: err.Error(), Err: io.ErrUnexpectedEOF, Temporary: true,
		}
	}
	return brokenTurn(err)
}

func (r *Reply) readStream(body *bufio.Reader, next func(*bufio.Reader) (event, error), reader Reader) error {
	r.streamed = true
	buffered, _ := body.Peek(body.Buffered()) // It cannot fail for what is buffered.
	opening, events := string(buffered), 0
	for !r.Closed {
		event, err := next(body)
		switch {
		case err != nil && !isEnd(err):
			return brokenTurn(err)
		case event.name == "error": // Its data need not say so too.
			return r.ServiceError(event.data)
		case event.name == "ping" || event.name == "keepalive" || event.data == "":
		default:
			events++
			if err := r.ReadEvent(event.data, reader); err != nil {
				return err
			}
			r.attempt.progress = time.Now()
		}
		if err != nil {
			break
		}
	}
	if events == 0 { // The body is something else, such as a proxy's page.
		return r.notJSON(opening)
	}
	return nil
}

// event is one event of a stream.
type event struct{ name, data string }

// jsonLines matches the content types of a stream that has one JSON value on each line.
var jsonLines = regexp.MustCompile(`(?i)ndjson|jsonl|stream\+json`)

// nextLine reads one event of such a stream.
func nextLine(stream *bufio.Reader) (event, error) {
	line, err := stream.ReadString('\n')
	return event{data: strings.TrimSpace(line)}, err
}

// nextEvent reads up to a blank line, and returns the stream's last event together with io.EOF. The SDKs' own readers
// cannot serve, because they skip two ways in which services report an error: llama.cpp's field named error, and
// Gemini's lines of bare JSON.
func nextEvent(stream *bufio.Reader) (event, error) {
	var name string
	var lines []string
	for bare := false; ; {
		line, err := stream.ReadString('\n')
		field, value, _ := strings.Cut(line, ":")
		switch {
		case field == "data":
			lines = append(lines, value)
		case field == "event":
			name = strings.TrimSpace(value)
		case field == "error":
			return event{"error", value}, err
		case bare || strings.HasPrefix(line, "{"):
			bare, lines = true, append(lines, line)
		}
		if len(lines) > maxParts { // Each line costs memory beyond its bytes.
			return event{}, fmt.Errorf("%w: an event has more than %d lines", runtime.ErrReplyLimit, maxParts)
		}
		if err != nil || strings.TrimRight(line, "\r\n") == "" {
			return event{name, strings.Join(lines, "")}, err
		}
	}
}
