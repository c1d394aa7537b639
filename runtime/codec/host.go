package codec

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/host"
)

// Host is the application's part in a call with arguments of type A. Any of the functions may be nil.
type Host[A any] struct {
	// Fill sets the from= fields, and runs the validation that waits for them.
	Fill func(Filler, *A)
	// Check calls the check= functions, once the arguments are filled and valid.
	Check func(Filler, *A)
	// Identify calls each from= function of the tool that is not marked varies, at the place of a field that it fills.
	// It runs only when a call has to wait.
	Identify func(Filler)
}

// WithHost adds the application's part to a binding from [Bind] or [BindMethod].
func WithHost[A any](binding runtime.Binding, steps Host[A]) runtime.Binding {
	return &hostedCall[A]{generatedBinding: binding.(generatedBinding), steps: steps}
}

// WithFill is [WithHost] for generated code that does not list its from= functions. The values that fill has used then
// identify the call.
func WithFill[A any](binding runtime.Binding, fill func(Filler, *A)) runtime.Binding {
	return &hostedCall[A]{generatedBinding: binding.(generatedBinding), steps: Host[A]{Fill: fill}, isUnlisted: true}
}

// generatedBinding has the methods that the runtime and this package look for on a generated binding.
type generatedBinding interface {
	runtime.Binding
	EffectiveArguments(arguments string) json.RawMessage
	sentArguments(arguments string) json.RawMessage
	EnvelopeName() string
	OnReturn(listen func(any))
}

type hostedCall[A any] struct {
	generatedBinding
	steps      Host[A]
	isUnlisted bool
	state      fillState
}

// Fill sets the from= fields, runs the validation that waits for them, and calls the check= functions.
func (c *hostedCall[A]) Fill(ctx context.Context, arguments string) (faults []runtime.Remark, err error) {
	c.state.ctx, c.state.binding, c.state.arguments = ctx, c.generatedBinding, arguments
	f, args := Filler{state: &c.state}, c.Args().(*A)
	if c.steps.Fill != nil {
		c.steps.Fill(f, args)
	}
	if c.steps.Check != nil && f.isValid() {
		c.steps.Check(f, args)
	}
	return c.state.faults, c.state.err
}

// Filled returns the values that Fill has used, in the order of their first use.
func (c *hostedCall[A]) Filled() []host.Value { return c.state.values }

// Identity returns the values that say whom the call is for. It calls only the functions that Fill has not called.
func (c *hostedCall[A]) Identity(ctx context.Context) []host.Value {
	if c.isUnlisted {
		return c.state.values
	}
	var identity []host.Value
	if c.steps.Identify != nil {
		c.steps.Identify(Filler{state: &fillState{ctx: ctx, values: slices.Clip(c.state.values), identity: &identity}})
	}
	return identity
}
