package provider_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
	"github.com/toolgen/toolgen/runtime/provider/providertest"
)

// The wire format of Acme, a made-up model API. A reply is one acmeMessage, or a stream of parts of one.
type (
	acmeRequest struct {
		System   string
		Messages []acmeMessage
		Tools    map[string]acmeTool
		Stream   bool
	}
	acmeTool struct {
		Description string
		Schema      json.RawMessage
	}
	acmeMessage struct {
		Role, Text string
		ResultOf   string // The id of the call that this message answers.
		Calls      []acmeCall
		Finish     string
		In, Out    int64
	}
	acmeCall struct {
		ID, Name string
		Input    json.RawMessage
	}
)

// Acme returns a model on the Acme service at url.
func Acme(url string, options ...provider.Option) runtime.Model {
	noMedia := func(string) bool { return false }
	send := func(ctx context.Context, step provider.Step, reply *provider.Reply) (runtime.Message, error) {
		body, err := json.Marshal(encodeStep(step))
		if err != nil {
			return runtime.Message{}, err
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
		if err != nil {
			return runtime.Message{}, err
		}
		response, err := reply.Do(request, http.DefaultClient.Do) //nolint:bodyclose // Read closes it.
		if err != nil {
			return runtime.Message{}, reply.Explain(err)
		}
		reader := &acmeReader{reply: reply}
		err = reply.Read(response, reader)
		return runtime.Message{Text: reader.text.String(), Calls: reply.Calls()}, err
	}
	return provider.New(provider.API{Name: "acme", Send: send, UserMedia: noMedia, ToolMedia: noMedia}, options...)
}

func encodeStep(step provider.Step) acmeRequest {
	request := acmeRequest{System: strings.Join(step.Instructions, "\n\n"), Stream: step.Stream}
	request.Tools = map[string]acmeTool{}
	for _, tool := range step.Tools {
		request.Tools[tool.Name] = acmeTool{tool.Description, tool.Parameters}
	}
	for _, turn := range step.Turns {
		message := acmeMessage{Role: string(turn.Role), Text: turn.Text}
		for _, call := range turn.Calls {
			message.Calls = append(message.Calls, acmeCall{call.ID, call.Name, json.RawMessage(call.Arguments)})
		}
		for _, result := range turn.Results {
			request.Messages = append(request.Messages, acmeMessage{Role: "tool", Text: result.Text, ResultOf: result.Call.ID})
		}
		if turn.Role != runtime.RoleTool {
			request.Messages = append(request.Messages, message)
		}
	}
	return request
}

type acmeReader struct {
	reply *provider.Reply
	text  strings.Builder
}

func (r *acmeReader) Whole(body string) error { return r.Event(body) }

func (r *acmeReader) Event(data string) error {
	var part acmeMessage
	if err := json.Unmarshal([]byte(data), &part); err != nil {
		return err
	}
	r.text.WriteString(part.Text)
	r.reply.Delta(runtime.TextDelta, part.Text)
	for _, whole := range part.Calls {
		if call := r.reply.AddCall(whole.ID, whole.Name); call != nil {
			call.Add(string(whole.Input))
		}
	}
	r.reply.Usage = runtime.Usage{Input: part.In, Output: part.Out}
	r.reply.Stop(part.Finish, "", "done")
	return nil
}

// serveAcme is a fake Acme service. It translates between the wire format and the types of providertest.
func serveAcme(w http.ResponseWriter, r *http.Request) {
	var request acmeRequest
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	turn := providertest.Respond(decodeRequest(request))
	if turn.End == providertest.Unavailable {
		http.Error(w, "overloaded", http.StatusServiceUnavailable)
		return
	}
	finish := map[providertest.End]string{providertest.CutOff: "length", providertest.Refused: "refusal"}[turn.End]
	reply := acmeMessage{Text: turn.Text, Finish: cmp.Or(finish, "done"), In: turn.Usage.Input, Out: turn.Usage.Output}
	for _, call := range turn.Calls {
		reply.Calls = append(reply.Calls, acmeCall{call.ID, call.Name, json.RawMessage(call.Arguments)})
	}
	body, _ := json.Marshal(reply)
	if turn.End == providertest.Dropped {
		body = body[:len(body)/2]
	}
	if request.Stream {
		body = []byte(providertest.Stream(string(body)))
	}
	_, _ = w.Write(body)
}

func decodeRequest(request acmeRequest) (decoded providertest.Request) {
	decoded.Tools = slices.Collect(maps.Keys(request.Tools))
	if request.System != "" {
		decoded.Texts = []string{request.System}
	}
	for _, message := range request.Messages {
		for _, call := range message.Calls {
			decoded.Calls = append(decoded.Calls, providertest.Call{ID: call.ID, Name: call.Name, Arguments: string(call.Input)})
		}
		if message.Role == "tool" {
			decoded.Results = append(decoded.Results, providertest.Result{ID: message.ResultOf, Text: message.Text})
		} else if len(message.Calls) == 0 {
			decoded.Texts = append(decoded.Texts, message.Text)
		}
	}
	return decoded
}

// This is a whole adapter for a made-up API, checked against a fake service.
func Example() {
	server := httptest.NewServer(http.HandlerFunc(serveAcme))
	defer server.Close()

	err := providertest.Check(context.Background(), Acme(server.URL))
	fmt.Println("broken promises:", err)
	// Output: broken promises: <nil>
}
