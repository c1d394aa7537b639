// Package adaptertest lets the adapters' tests play exact bytes to an SDK. Its
// transport answers in memory, so a test can name any host and reach none.
package adaptertest

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
)

// Transport answers requests with its replies in turn, and repeats the last.
type Transport struct {
	Status  int // Zero is 200.
	Replies []string

	Requests []*http.Request
	Bodies   []gjson.Result
}

// Replying returns a transport with the given replies.
func Replying(replies ...string) *Transport { return &Transport{Replies: replies} }

// Client returns a client that uses the transport.
func (t *Transport) Client() *http.Client { return &http.Client{Transport: t} }

// Last returns the body of the latest request.
func (t *Transport) Last() gjson.Result { return t.Bodies[len(t.Bodies)-1] }

// RoundTrip records the request and returns the next reply.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	var body strings.Builder
	if request.Body != nil {
		body.Grow(int(max(request.ContentLength, 0)))
		if _, err := io.Copy(&body, request.Body); err != nil {
			return nil, err
		}
	}
	reply := t.Replies[min(len(t.Bodies), len(t.Replies)-1)]
	t.Requests, t.Bodies = append(t.Requests, request), append(t.Bodies, gjson.Parse(body.String()))
	contentType := "application/json"
	if strings.HasPrefix(reply, "data:") {
		contentType = "text/event-stream"
	}
	return &http.Response{
		StatusCode: cmp.Or(t.Status, http.StatusOK),
		Header:     http.Header{"Content-Type": {contentType}},
		Body:       io.NopCloser(strings.NewReader(reply)),
		Request:    request,
	}, nil
}

// Stream returns a stream with one event for each piece of data.
func Stream(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

// Ask sends a user's message and then the rest of a history, with or without
// asking for a stream.
func Ask(model runtime.Model, stream bool, rest ...runtime.Message) (runtime.Message, runtime.Usage, error) {
	request := runtime.Request{Messages: append([]runtime.Message{runtime.User("Go.")}, rest...)}
	if stream {
		request.Emit = func(runtime.Event) {}
	}
	return model.Respond(context.Background(), request)
}

// Answered returns a turn, followed by a result for each of its calls.
func Answered(turn runtime.Message) []runtime.Message {
	if len(turn.Calls) == 0 {
		return []runtime.Message{turn}
	}
	results := runtime.Message{Role: runtime.RoleTool}
	for range turn.Calls {
		results.Results = append(results.Results, runtime.Result{Content: "ok", Outcome: runtime.Succeeded})
	}
	return []runtime.Message{turn, results}
}

// Calls returns each of a turn's calls as its id, name and arguments.
func Calls(turn runtime.Message) []string {
	var calls []string
	for _, call := range turn.Calls {
		calls = append(calls, strings.TrimSpace(call.ID+" "+call.Name+" "+call.Arguments))
	}
	return calls
}
