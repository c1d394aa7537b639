package provider

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

// Step is a request in a form that services accept, ready to be written in one API's format.
type Step struct {
	// Instructions are the system messages from before the model first spoke. Later ones are in Turns, as text from the
	// user, since many services take one system prompt and tie their caches and signatures to it.
	Instructions []string
	Turns        []Turn

	// Tools are the tools that the model sees from the start.
	Tools []profile.Tool
	// Deferred are the tools that it sees only where a [Result] has found them. See [API.CanDefer].
	Deferred []profile.Tool

	// Forced says that a forced tool choice in the user's parameters holds for this step. It holds from a user's message
	// until the model makes a valid call. After that it must be relaxed, or the model could never answer.
	Forced bool
	// AlternateRoles says that the user's and the assistant's messages must alternate, and that the user's may not
	// follow a tool's. See [API.AlternateRoles].
	AlternateRoles bool
	// Stream says that the caller wants the reply as a stream.
	Stream bool
}

func (s Step) endsInResults() bool {
	return len(s.Turns) > 0 && s.Turns[len(s.Turns)-1].Role == runtime.RoleTool
}

// New returns the model for an API.
func New(api API, options ...Option) runtime.Model {
	settings := applyOptions(options)
	m := &model{api: api, tools: newToolRules(api, settings), limits: settings.reply}
	m.known.Store(new(adjustmentsFor(api)))
	return m
}

// Failing returns a model whose every request fails with err. An adapter returns one for parameters that it cannot use.
func Failing(err error) runtime.Model { return failing{withoutCredentials(err)} }

type failing struct{ err error }

func (f failing) Respond(context.Context, runtime.Request) (runtime.Message, runtime.Usage, error) {
	return runtime.Message{}, runtime.Usage{}, f.err
}

type model struct {
	api    API
	tools  toolRules
	limits replyLimits
	known  atomic.Pointer[adjustments] // What the host has been found to need.
}

// Respond asks for the next turn. It asks again while one of the [remedies] fits the service's refusal, since the cause
// stays in the history or the tools, and every later request would fail too.
func (m *model) Respond(ctx context.Context, request runtime.Request) (runtime.Message, runtime.Usage, error) {
	reply := &Reply{emit: request.Emit, limits: m.limits, validJSON: m.api.ValidJSON}
	adjusted := *m.known.Load()
	for retried := false; ; retried = true {
		step, err := m.stepFor(request, adjusted)
		if err != nil {
			return runtime.Message{}, reply.totalUsage(), err
		}
		message, err := m.ask(ctx, step, reply)
		if err == nil {
			if retried {
				m.known.Store(new(adjusted.lasting()))
			}
			if adjusted.dropReasoning {
				message.Echo = withReasoningDropped(message.Echo)
			}
			message.Role, message.Echo.Provider = runtime.RoleAssistant, m.api.Name
			return message, reply.totalUsage(), nil
		}
		failure, isRefusal := errors.AsType[*runtime.ServiceError](err)
		var remedy string
		if isRefusal {
			remedy = adjusted.applyRemedy(step, failure)
		}
		if remedy == "" {
			return runtime.Message{}, reply.totalUsage(), err
		}
		if logger := request.Logger; logger != nil { // The service's message is for Debug, since it may quote the history.
			logger.WarnContext(ctx, "model request adjusted",
				"adjustment", remedy, "service", m.api.Name, "status", failure.Status, "code", failure.Code)
			logger.DebugContext(ctx, "model request refused", "error", failure)
		}
		reply.Restart()
	}
}

// stepFor brings a request into the form that the host accepts.
func (m *model) stepFor(request runtime.Request, adjusted adjustments) (Step, error) {
	api, rules := adjusted.fit(m.api, m.tools)
	tools, deferred, err := rules.forRequest(request)
	if err != nil {
		return Step{}, err
	}
	history := newHistory(api, adjusted.refusedMedia, deferred)
	if err := history.add(request.Messages); err != nil {
		return Step{}, err
	}
	markStaleReasoning(history.turns, adjusted.dropReasoning)
	return Step{
		Instructions: history.instructions, Turns: history.turns, Tools: tools, Deferred: deferred,
		Forced: awaitsValidCall(request.Messages), AlternateRoles: adjusted.alternateRoles, Stream: request.Emit != nil,
	}, nil
}

// ask sends one step, and fails unless the turn ended properly.
func (m *model) ask(ctx context.Context, step Step, reply *Reply) (runtime.Message, error) {
	message, err := m.api.Send(ctx, step, reply)
	for _, call := range message.Calls {
		if call.Name != "" && m.tools.ownNames[call.Name] {
			reply.Fail(runtime.ErrBrokenTurn,
				"it calls "+call.Name+" of the request's parameters, which a toolset cannot answer")
		}
	}
	if err = reply.finish(ctx, message, err); err == nil && isEmpty(message) && !reply.stopped && step.endsInResults() {
		// A loop ends on an empty turn after results. Without a finish reason, the model may not have meant to end.
		err = &runtime.TurnError{Err: runtime.ErrEmptyTurn, Reason: "the reply has no finish reason either"}
	}
	return message, err
}

// awaitsValidCall reports whether the model has made nothing but invalid calls since the user last spoke.
func awaitsValidCall(messages []runtime.Message) bool {
	for _, message := range slices.Backward(messages) {
		switch {
		case message.Role == runtime.RoleUser && !message.Correction:
			return true
		case message.Role == runtime.RoleAssistant && len(message.Calls) == 0:
			return false
		case slices.ContainsFunc(message.Results, func(result runtime.Result) bool { return !result.Invalid }):
			return false
		}
	}
	return true
}

// Answer serves loops that users write themselves. Given a turn that was read into reply, it runs the turn's calls with
// [runtime.RunCalls], and returns the turns to send next: the model's, then the results. It returns none if the turn is
// the model's answer, and runs nothing if the turn did not end properly. If a tool aborts or ctx ends, the turns come
// back with the error.
func (api API) Answer(
	ctx context.Context, reply *Reply, message runtime.Message,
	dispatch func(context.Context, runtime.Call) runtime.Result,
) ([]Turn, error) {
	if err := reply.finish(ctx, message, nil); err != nil {
		return nil, err
	}
	message.Role, message.Echo.Provider = runtime.RoleAssistant, api.Name
	messages := []runtime.Message{message}
	var stopped error
	switch {
	case len(message.Calls) > 0:
		// Services reuse the ids of calls and of responses, so a key cannot come from them. The key is set here because
		// a missing id is made from it.
		for i := range message.Calls {
			message.Calls[i].Key = rand.Text()
		}
		var results []runtime.Result
		if results, stopped = runtime.RunCalls(ctx, message.Calls, dispatch); len(results) == 0 {
			return nil, stopped
		}
		messages = append(messages, runtime.Message{Role: runtime.RoleTool, Results: results})
	case message.Unfinished:
	case isEmpty(message):
		return nil, &runtime.TurnError{Err: runtime.ErrEmptyTurn}
	default:
		return nil, nil
	}
	history := newHistory(api, nil, nil)
	if err := history.add(messages); err != nil {
		return nil, errors.Join(err, stopped)
	}
	return history.turns, stopped
}
