package adapter

import (
	"context"
	"slices"

	"github.com/toolgen/toolgen/runtime"
)

// Model is a [runtime.Model] on any API.
type Model struct {
	Tools  *Tools
	Target Target
	// Send makes a step's request. It returns its reader also with an error.
	Send func(ctx context.Context, step Step) (Reader, error)
	// Err says why no request can be made.
	Err error
}

// Step is a request in the form that it is sent in.
type Step struct {
	Tools []JSON
	Turns []Turn
	// First says that the model has not spoken since the user last did. A forced
	// tool choice holds only then, or the model could never answer.
	First bool
	Emit  func(runtime.Event) // Nil unless a stream is wanted.
}

// Respond asks for the next turn.
func (m *Model) Respond(ctx context.Context, request runtime.Request) (runtime.Message, runtime.Usage, error) {
	step, err := m.step(request)
	if err != nil {
		return runtime.Message{}, runtime.Usage{}, err
	}
	reader, err := m.Send(ctx, step)
	if err != nil {
		return runtime.Message{}, reader.State().Usage, err
	}
	message, err := finish(reader, m.Target.Provider)
	return message, reader.State().Usage, err
}

func (m *Model) step(request runtime.Request) (Step, error) {
	if m.Err != nil {
		return Step{}, m.Err
	}
	tools, err := m.Tools.Encode(request.Tools)
	if err != nil {
		return Step{}, err
	}
	turns, err := m.Target.Tidy(request.Messages)
	return Step{Tools: tools, Turns: turns, First: firstStep(request.Messages), Emit: request.Emit}, err
}

func firstStep(messages []runtime.Message) bool {
	for _, message := range slices.Backward(messages) {
		if message.Role != runtime.RoleSystem {
			return message.Role == runtime.RoleUser
		}
	}
	return true
}
