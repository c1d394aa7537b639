package recipes

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/toolgen/toolgen/runtime"
)

// Fallback is a model that asks Second whenever the service of First is busy or down.
type Fallback struct{ First, Second runtime.Model }

// Respond implements [runtime.Model].
func (f Fallback) Respond(ctx context.Context, request runtime.Request) (runtime.Message, runtime.Usage, error) {
	message, first, err := f.First.Respond(ctx, request)
	if failure, ok := errors.AsType[*runtime.ServiceError](err); !ok || !failure.Temporary || ctx.Err() != nil {
		return message, first, err
	}
	if request.Emit != nil {
		request.Emit(runtime.Event{Kind: runtime.TurnRestarted}) // First may have streamed a part of its turn.
	}
	message, second, err := f.Second.Respond(ctx, request)
	both := runtime.Run{Steps: []runtime.Usage{first, second}}
	return message, both.Usage(), err
}

// Metered is a model that counts its tokens, over all runs.
type Metered struct {
	Model         runtime.Model
	Input, Output atomic.Int64
}

// Respond implements [runtime.Model].
func (m *Metered) Respond(ctx context.Context, request runtime.Request) (runtime.Message, runtime.Usage, error) {
	message, usage, err := m.Model.Respond(ctx, request)
	m.Input.Add(usage.Input) // A turn that failed may have cost tokens too.
	m.Output.Add(usage.Output)
	return message, usage, err
}
