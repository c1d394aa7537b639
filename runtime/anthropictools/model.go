package anthropictools

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/profile"
)

// Messages returns a model on the Messages API of the client's service. Every
// request has params, which must set MaxTokens, and whose own system prompt,
// messages and tools come before the loop's. A forced tool choice holds for the
// first step after each message from the user.
func Messages(client anthropic.Client, params anthropic.MessageNewParams, options ...Option) runtime.Model {
	encoded, err := adapter.Marshal(params)
	m := &model{service: client.Messages, typed: params, params: adapter.ObjectOf(encoded.Parse()), target: target}
	m.typed.Messages, m.typed.Tools = nil, nil
	m.tools = adapter.NewTools(profile.Portable, encodeTool, adapter.Items(m.params.Get("tools")), options)
	if m.err = cmp.Or(err, m.findProvider()); m.err == nil && m.params.Get("max_tokens").Int() < 1 {
		m.err = errors.New("the parameter MaxTokens must be set: the Messages API has no default")
	}
	return m
}

type model struct {
	service anthropic.MessageService
	typed   anthropic.MessageNewParams // The SDK takes headers and its timeout from these.
	params  adapter.Object
	tools   *adapter.Tools
	target  adapter.Target
	err     error // Why no request can be made.
}

// serviceWith puts an option before the client's, so that those still apply.
func (m *model) serviceWith(first option.RequestOption) *anthropic.MessageService {
	service := m.service
	service.Options = slices.Concat([]option.RequestOption{first}, service.Options)
	return &service
}

// findProvider learns where requests go. The SDK tells that only to middleware,
// so this starts a request and ends it before anything else sees it.
func (m *model) findProvider() error {
	note := option.WithMiddleware(func(request *http.Request, _ option.MiddlewareNext) (*http.Response, error) {
		m.target.Provider = adapter.Provider(request.URL)
		return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
	})
	client := anthropic.Client{Options: m.serviceWith(note).Options}
	return client.Post(context.Background(), "v1/messages", nil, nil)
}

func (m *model) Respond(ctx context.Context, request runtime.Request) (runtime.Message, runtime.Usage, error) {
	reader := &reader{Reply: adapter.Reply{Emit: request.Emit}}
	body, err := m.body(request)
	if err == nil {
		err = m.post(ctx, body, reader)
	}
	return adapter.Finish(reader, m.target.Provider, err)
}

func (m *model) body(request runtime.Request) (adapter.Object, error) {
	if m.err != nil {
		return nil, m.err
	}
	tools, err := m.tools.Encode(request.Tools)
	if err != nil {
		return nil, err
	}
	turns, err := m.target.Tidy(request.Messages)
	if err != nil {
		return nil, err
	}
	system, messages := encodeTurns(turns)
	body := m.params.WithMore("tools", tools...).WithMore("system", system...).WithMore("messages", messages...)
	if adapter.FirstStep(request.Messages) {
		return body, nil
	}
	if choice := adapter.ObjectOf(body.Get("tool_choice")); slices.Contains([]string{"any", "tool"}, choice.Get("type").Str) {
		body = body.With("tool_choice", choice.WithText("type", "auto").Without("name").JSON())
	}
	return withContainer(body, turns), nil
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

func (m *model) post(ctx context.Context, body adapter.Object, reader *reader) error {
	service := m.serviceWith(option.WithRequestBody("application/json", body.Bytes()))
	var response *http.Response
	if reader.Emit == nil {
		switch message, err := service.New(ctx, m.typed, option.WithResponseInto(&response)); {
		case err == nil:
			return adapter.ReadTyped(reader, message)
		case response != nil && response.StatusCode == http.StatusOK:
			return adapter.Broken(reader, err)
		default:
			return serviceError(err)
		}
	}
	if err := service.NewStreaming(ctx, m.typed, option.WithResponseBodyInto(&response)).Err(); err != nil {
		return serviceError(err)
	}
	defer response.Body.Close() //nolint:errcheck // The reply has been read.
	return adapter.Read(reader, response.Body, frames)
}

func serviceError(err error) error {
	if failure, ok := errors.AsType[*anthropic.Error](err); ok {
		return adapter.ServiceError(failure.StatusCode, failure.RawJSON(), err)
	}
	return err
}

func frames(stream io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		events := ssestream.NewDecoder(&http.Response{Body: io.NopCloser(stream)})
		for events.Next() {
			if !yield(string(events.Event().Data), nil) {
				return
			}
		}
		yield("", events.Err())
	}
}
