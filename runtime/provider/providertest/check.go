package providertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/runtime"
)

// Check tries a model whose service replies as [Respond] says. It returns an error that lists each broken promise, or
// nil. Every promise is tried with and without a stream, and all at once, so run it with the race detector. Turn off
// the retries of the model's client, or it will wait for them.
func Check(ctx context.Context, model runtime.Model) error {
	promises := []struct {
		name  string
		check func(context.Context, *trial) error
	}{
		{"an answer arrives whole", checkAnswer},
		{"calls arrive exactly, and go back with their results", checkCalls},
		{"any history can be sent", checkHistory},
		{"an improper turn is an error", checkImproperTurns},
		{"an overloaded service is a temporary error", checkUnavailable},
		{"a cancelled request says so", checkCancelled},
	}
	failures := make([]error, 2*len(promises))
	var trials sync.WaitGroup
	for i := range failures {
		trials.Go(func() {
			promise, t := promises[i/2], &trial{model: model, stream: i%2 == 1}
			if err := promise.check(ctx, t); err != nil {
				failures[i] = fmt.Errorf("%s (stream: %t): %w", promise.name, t.stream, err)
			}
		})
	}
	trials.Wait()
	return errors.Join(failures...)
}

// trial asks a model, and keeps what came of the last request.
type trial struct {
	model  runtime.Model
	stream bool
	usage  runtime.Usage
	deltas []runtime.Event
}

var tools = []runtime.Definition{{
	Name: toolName, Description: "Looks up a city.",
	Parameters: json.RawMessage(`{"type":"object","properties":{"id":{"type":"integer"},"city":{"type":"string"}}}`),
}}

func (t *trial) ask(ctx context.Context, messages ...runtime.Message) (message runtime.Message, err error) {
	request := runtime.Request{Messages: messages, Tools: tools}
	if t.deltas = nil; t.stream {
		request.Emit = func(delta runtime.Event) { t.deltas = append(t.deltas, delta) }
	}
	before := fmt.Sprintf("%#v", messages)
	if message, t.usage, err = t.model.Respond(ctx, request); fmt.Sprintf("%#v", messages) != before {
		return message, errors.New("the model modified the request's messages")
	}
	return message, err
}

// send returns what the service received for a history.
func (t *trial) send(ctx context.Context, messages ...runtime.Message) (received Request, err error) {
	answer, err := t.ask(ctx, messages...)
	if err == nil {
		err = json.Unmarshal([]byte(answer.Text), &received)
	}
	return received, err
}

// checkDeltas compares the deltas of one kind and position with the text that they should add up to.
func (t *trial) checkDeltas(kind runtime.EventKind, position int, want string) error {
	if !t.stream {
		return nil
	}
	var text strings.Builder
	for _, delta := range t.deltas {
		if delta.Kind == kind && delta.Position == position {
			text.WriteString(delta.Text)
		}
	}
	return expect("the deltas of the kind "+string(kind), text.String(), want)
}

func expect[T any](what string, got, want T) error {
	if !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%s: got %+v, want %+v", what, got, want)
	}
	return nil
}

func wrongError(got error, want string) error {
	if got == nil {
		return fmt.Errorf("got no error, want %s", want)
	}
	return fmt.Errorf("want %s, got: %w", want, got)
}

func checkAnswer(ctx context.Context, t *trial) error {
	message, err := t.ask(ctx, runtime.User(askText))
	if err != nil {
		return err
	}
	return errors.Join(
		expect("the text", message.Text, turns[askText].Text),
		expect("the number of calls", len(message.Calls), 0),
		expect("the input tokens", t.usage.Input, usage.Input),
		expect("the output tokens", t.usage.Output, usage.Output),
		t.checkDeltas(runtime.TextDelta, 0, turns[askText].Text))
}

func checkCalls(ctx context.Context, t *trial) error {
	message, err := t.ask(ctx, runtime.User(askCalls))
	if err != nil {
		return err
	}
	var got []Call
	for _, call := range message.Calls {
		got = append(got, Call{call.ID, call.Name, call.Arguments})
	}
	err = errors.Join(expect("the calls", got, calls), t.checkDeltas(runtime.ArgumentsDelta, 1, calls[1].Arguments))
	if err != nil {
		return err
	}

	// A paused run saves the turn as JSON.
	message.Role = runtime.RoleAssistant
	var restored runtime.Message
	saved, err := json.Marshal(message)
	if err := errors.Join(err, json.Unmarshal(saved, &restored), expect("the saved turn", restored, message)); err != nil {
		return err
	}
	received, err := t.send(ctx, runtime.User(askCalls), restored, resultsOf(
		runtime.Result{Content: "first", Outcome: runtime.Succeeded},
		runtime.Result{Content: "second", Outcome: runtime.Succeeded}))
	if err != nil {
		return err
	}
	return errors.Join(
		expect("the tools", slices.Contains(received.Tools, toolName), true),
		expect("the calls sent back", received.Calls, calls),
		expect("the results", received.Results, []Result{{calls[0].ID, "first"}, {calls[1].ID, "second"}}))
}

func resultsOf(results ...runtime.Result) runtime.Message {
	return runtime.Message{Role: runtime.RoleTool, Results: results}
}

// checkHistory sends a history that another service made, with everything in it that services refuse.
func checkHistory(ctx context.Context, t *trial) error {
	const repaired = `{"city":"Oslo"}`
	texts := []string{"Be brief.", "Use euros.", "Look these up.", "It is late.", "Thank you."}
	received, err := t.send(ctx,
		runtime.System(texts[0]), runtime.System(texts[1]), runtime.User(texts[2]),
		runtime.Message{
			Role: runtime.RoleAssistant,
			Calls: []runtime.Call{
				{Name: toolName, Arguments: `{'city': 'Oslo'}`},
				{ID: "same", Name: "no such tool", Arguments: `{"city":`},
				{ID: "same", Name: toolName, Arguments: `{}`},
			},
			Echo: runtime.Echo{Provider: "another service", Data: "It need not be JSON."},
		},
		resultsOf(
			runtime.Result{Content: "cold", Outcome: runtime.Succeeded, Arguments: repaired},
			runtime.Result{Content: "Error: unknown tool", Outcome: runtime.NotRun, Invalid: true},
			runtime.Result{Outcome: runtime.Succeeded}),
		runtime.Message{Role: runtime.RoleAssistant}, runtime.System(texts[3]), runtime.User(texts[4]))
	if err != nil {
		return err
	}
	if len(received.Calls) != 3 || len(received.Results) != 3 {
		return fmt.Errorf("got %d calls and %d results, want 3 of each", len(received.Calls), len(received.Results))
	}
	faults := []error{
		expect("the arguments of a repaired call", received.Calls[0].Arguments, repaired),
		expect("an empty message was sent", slices.Contains(received.Texts, ""), false),
	}
	for _, text := range texts {
		faults = append(faults, expect(fmt.Sprintf("%q was sent", text),
			strings.Contains(strings.Join(received.Texts, "\n"), text), true))
	}
	ids := map[string]bool{}
	for i, call := range received.Calls {
		faults = append(faults,
			expect("the arguments are JSON", json.Valid([]byte(call.Arguments)), true),
			expect("a name holds a space", strings.Contains(call.Name, " "), false),
			expect("an id is repeated", ids[call.ID] && call.ID != "", false), // An API may pair by position.
			expect("the id of a result", received.Results[i].ID, call.ID),
			expect("a result is empty", received.Results[i].Text == "", false))
		ids[call.ID] = true
	}
	return errors.Join(faults...)
}

func checkImproperTurns(ctx context.Context, t *trial) error {
	var faults []error
	for question, want := range map[string]error{
		askCutOff: runtime.ErrCutOff, askRefused: runtime.ErrRefused, askDropped: runtime.ErrBrokenTurn,
	} {
		_, err := t.ask(ctx, runtime.User(question))
		if _, ok := errors.AsType[*runtime.TurnError](err); !ok || !errors.Is(err, want) {
			faults = append(faults, wrongError(err, fmt.Sprintf("a TurnError that matches %q", want)))
		} else if question != askDropped {
			faults = append(faults, expect("the output tokens of a failed turn", t.usage.Output, usage.Output))
		}
	}
	return errors.Join(faults...)
}

func checkUnavailable(ctx context.Context, t *trial) error {
	_, err := t.ask(ctx, runtime.User(askUnavailable))
	if failure, ok := errors.AsType[*runtime.ServiceError](err); !ok || !failure.Temporary {
		return wrongError(err, "a ServiceError with Temporary set")
	}
	return nil
}

func checkCancelled(ctx context.Context, t *trial) error {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	_, err := t.ask(ctx, runtime.User(askText))
	if _, isService := errors.AsType[*runtime.ServiceError](err); isService || !errors.Is(err, context.Canceled) {
		return wrongError(err, "context.Canceled and no ServiceError")
	}
	return nil
}
