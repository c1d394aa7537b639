package anthropictools

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/profile"
)

// Messages returns a model on the Messages API of the client's service. Every
// request has params, which must set MaxTokens, and whose own system prompt,
// messages and tools come before the loop's. A forced tool choice holds for the
// first step after each message from the user.
func Messages(client anthropic.Client, params anthropic.MessageNewParams, options ...Option) runtime.Model {
	body, err := adapter.MarshalObject(params)
	e := endpoint{service: client.Messages, typed: params}
	e.typed.Messages, e.typed.Tools = nil, nil
	address, addressErr := e.address()
	if err := cmp.Or(err, addressErr); err != nil {
		return &adapter.Model{Err: err}
	}
	if body.Get("max_tokens").Int() < 1 {
		return &adapter.Model{Err: errors.New("the parameter MaxTokens must be set: the Messages API has no default")}
	}
	if system := body.Get("system"); system.Type == gjson.String { // Set as an extra field.
		body = body.With("system", adapter.Array(contentBlocks(system.Str, nil)...))
	}
	target := adapter.UsualTarget
	target.Provider = adapter.Provider(address, body.Get("model").Str)
	return &adapter.Model{
		Tools:  adapter.NewTools(profile.Portable, encodeTool, adapter.Items(body.Get("tools")), options),
		Target: target,
		Send: func(ctx context.Context, step adapter.Step) (adapter.Reader, error) {
			reader := &reader{Reply: adapter.Reply{Emit: step.Emit}}
			return reader, e.post(ctx, withStep(body, step), reader)
		},
	}
}

func withStep(params adapter.Object, step adapter.Step) adapter.Object {
	system, messages := encodeTurns(step.Turns)
	body := params.WithMore("tools", step.Tools...).WithMore("system", system...).WithMore("messages", messages...)
	if step.First {
		return body
	}
	if choice := adapter.ObjectOf(body.Get("tool_choice")); slices.Contains([]string{"any", "tool"}, choice.Get("type").Str) {
		body = body.With("tool_choice", choice.WithText("type", "auto").Without("name").JSON())
	}
	return withContainer(body, step.Turns)
}

// withContainer names the container in which the service's code waits for the
// results of the last turn.
func withContainer(body adapter.Object, turns []adapter.Turn) adapter.Object {
	for _, turn := range slices.Backward(turns) {
		if turn.Role != runtime.RoleAssistant {
			continue
		}
		switch id, given := turn.Echo.Get("container").Str, body.Get("container"); {
		case id == "" || given.Str != "" || given.Get("id").Str != "":
			return body
		case given.IsObject():
			return body.With("container", adapter.ObjectOf(given).WithText("id", id).JSON())
		default:
			return body.WithText("container", id)
		}
	}
	return body
}
