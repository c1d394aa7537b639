package providertest

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// Replay is an HTTP transport that answers requests with its replies in turn, and then repeats the last. It answers in
// memory, so a test can name any host and reach none. It is not safe for concurrent use.
type Replay struct {
	Replies []string
	// Statuses are those of the first replies. The rest have the status 200.
	Statuses []int

	// Requests and Bodies are what it has received.
	Requests []*http.Request
	Bodies   []string
}

// Replying returns a transport with the given replies.
func Replying(replies ...string) *Replay { return &Replay{Replies: replies} }

// Client returns a client that uses the transport.
func (r *Replay) Client() *http.Client { return &http.Client{Transport: r} }

// Last returns the body of the latest request.
func (r *Replay) Last() string { return r.Bodies[len(r.Bodies)-1] }

// RoundTrip records the request and returns the next reply.
func (r *Replay) RoundTrip(request *http.Request) (*http.Response, error) {
	source := cmp.Or[io.ReadCloser](request.Body, http.NoBody)
	body, err := io.ReadAll(source)
	if err := cmp.Or(err, source.Close()); err != nil {
		return nil, err
	}
	next, status := min(len(r.Bodies), len(r.Replies)-1), http.StatusOK
	if next < len(r.Statuses) {
		status = r.Statuses[next]
	}
	r.Requests, r.Bodies = append(r.Requests, request), append(r.Bodies, string(body))
	contentType := "application/json"
	if strings.HasPrefix(r.Replies[next], "data:") {
		contentType = "text/event-stream"
	}
	return &http.Response{
		StatusCode: status,
		Header:     http.Header{"Content-Type": {contentType}},
		Body:       io.NopCloser(strings.NewReader(r.Replies[next])),
		Request:    request,
	}, nil
}

// Stream returns a stream of server-sent events, with one event for each piece of data.
func Stream(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

// Ask sends a user's message and then the rest of a history, with one tool on offer. It asks for a stream if stream is
// set, and discards the deltas.
func Ask(model runtime.Model, stream bool, rest ...runtime.Message) (runtime.Message, runtime.Usage, error) {
	request := runtime.Request{Messages: append([]runtime.Message{runtime.User("Go.")}, rest...), Tools: tools}
	if stream {
		request.Emit = func(runtime.Event) {}
	}
	return model.Respond(context.Background(), request)
}

// Answered returns a model's turn, followed by the result "ok" for each of its calls.
func Answered(turn runtime.Message) []runtime.Message {
	if len(turn.Calls) == 0 {
		return []runtime.Message{turn}
	}
	results := make([]runtime.Result, len(turn.Calls))
	for i := range results {
		results[i] = runtime.Result{Content: "ok", Outcome: runtime.Succeeded}
	}
	return []runtime.Message{turn, resultsOf(results...)}
}
