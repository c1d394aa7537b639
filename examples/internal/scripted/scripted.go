// Package scripted is a model service on loopback that follows a script. It
// speaks Chat Completions, Responses, Anthropic's Messages and Gemini, plain and
// streamed, so that the examples run with no key and the adapters are tested over
// real HTTP.
package scripted

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"
)

// Request is what the service was asked, in the same terms for every API.
type Request struct {
	Body     gjson.Result
	Question string // The user's last message.
	Calls    []Call // All those in the history.
	Results  []Result
}

// Call is a call of a tool. Only OpenAI's APIs can carry arguments that are not JSON.
type Call struct{ ID, Name, Arguments string }

// Result is the answer to a call.
type Result struct {
	ID, Text string
	IsError  bool // On the APIs that have such a flag.
}

// Turn is the service's reply.
type Turn struct {
	Reasoning string
	Signature string // Of the reasoning, in base64.
	Text      string
	Calls     []Call
	End       End
}

// End is how a turn ends.
type End int

// The ends of a turn.
const (
	Complete End = iota
	CutOff
	Refused
	Dropped     // The connection closes before the turn's end.
	Failed      // An error follows the status 200.
	Rejected    // The status is 400.
	Unavailable // The status is 503.
)

// The tokens that every turn reports. Input includes Cached, and Output Reasoning.
const (
	InputTokens     = 100
	CachedTokens    = 40
	OutputTokens    = 20
	ReasoningTokens = 5
)

// The error of a turn that is [Failed] or [Rejected].
const (
	ErrorCode    = "unsupported_tool"
	ErrorMessage = "the script has an error here"
)

type object = map[string]any

// api is one wire format.
type api struct {
	read func(body gjson.Result) Request
	// write returns a turn as one reply, and as a stream whose last event ends the turn.
	write   func(id string, turn Turn) (whole object, events []object)
	failure object
}

// Serve starts a service whose replies come from script. The caller closes it.
func Serve(script func(Request) Turn) *httptest.Server {
	var replies atomic.Int64
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, err := io.ReadAll(r.Body)
		api, known := apiAt(r.URL.Path)
		if err != nil || !known || !json.Valid(data) {
			http.Error(w, "this is not a request to a model", http.StatusBadRequest)
			return
		}
		body := gjson.ParseBytes(data)
		request := api.read(body)
		request.Body = body
		turn := script(request)
		whole, events := api.write(fmt.Sprint("reply_", replies.Add(1)), turn)
		switch {
		case turn.End == Unavailable:
			http.Error(w, ErrorMessage, http.StatusServiceUnavailable)
		case turn.End != Rejected && (body.Get("stream").Bool() || r.URL.Query().Get("alt") == "sse"):
			api.sendStream(w, events, turn.End)
		default:
			api.sendWhole(w, whole, turn.End)
		}
	}))
}

func apiAt(path string) (api, bool) {
	switch {
	case strings.HasSuffix(path, "/chat/completions"):
		return chat, true
	case strings.HasSuffix(path, "/responses"):
		return responses, true
	case strings.HasSuffix(path, "/messages"):
		return anthropic, true
	}
	return gemini, strings.HasSuffix(strings.ToLower(path), "generatecontent")
}

func (a api) sendWhole(w http.ResponseWriter, reply object, end End) {
	w.Header().Set("Content-Type", "application/json")
	text := encode(reply)
	switch end {
	case Rejected:
		w.WriteHeader(http.StatusBadRequest)
		fallthrough
	case Failed:
		text = encode(a.failure)
	case Dropped:
		text = text[:len(text)-1]
	}
	fmt.Fprint(w, text)
}

func (a api) sendStream(w http.ResponseWriter, events []object, end End) {
	w.Header().Set("Content-Type", "text/event-stream")
	switch last := len(events) - 1; end {
	case Failed:
		events[last] = a.failure
	case Dropped:
		events = events[:last]
	}
	for _, event := range events {
		if kind, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
		_ = http.NewResponseController(w).Flush() // It fails only if the client has gone.
	}
}

func encode(value object) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprint("the script's turn does not fit this API: ", err))
	}
	return string(data)
}

// pieces cuts text as a stream would.
func pieces(text string) []string {
	var all []string
	for piece := range slices.Chunk([]rune(text), 8) {
		all = append(all, string(piece))
	}
	return all
}
