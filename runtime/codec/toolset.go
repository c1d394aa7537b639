package codec

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/toolgen/toolgen/runtime"
)

// NewToolset returns the tools that bind decodes. It panics on an illegal or
// repeated name, which the generator never writes.
func NewToolset(
	bind func(d *Decoder, name string) runtime.Binding,
	definitions ...runtime.Definition,
) *runtime.Toolset {
	tools, err := runtime.NewToolset(definitions, bindFunc(bind))
	if err != nil {
		panic(err)
	}
	return tools
}

// bindFunc gives bind a decoder for each call's text.
func bindFunc(bind func(d *Decoder, name string) runtime.Binding) runtime.BindFunc {
	return func(name, arguments string) (binding runtime.Binding, repairs, faults []runtime.Remark) {
		d := newDecoder()
		d.readArguments(name, arguments, func() { binding = bind(d, name) })
		repairs, faults = d.finish()
		return binding, repairs, faults
	}
}

// Schema returns a JSON Schema without its indentation. It panics if text is
// not JSON.
func Schema(text string) json.RawMessage {
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(text)); err != nil {
		panic(err)
	}
	return compact.Bytes()[:compact.Len():compact.Len()]
}

// Bind decodes a call to a function, and returns it ready to run.
func Bind[A any](d *Decoder, decode func(*Decoder, *A), run func(context.Context, *Encoder, *A) error) runtime.Binding {
	call := &functionCall[A]{run: run}
	call.read(d, decode)
	return call
}

// BindMethod is [Bind] for a method of receiver.
func BindMethod[R, A any](
	d *Decoder,
	receiver R,
	decode func(*Decoder, *A),
	run func(context.Context, *Encoder, R, *A) error,
) runtime.Binding {
	call := &methodCall[R, A]{receiver: receiver, run: run}
	call.read(d, decode)
	return call
}

// NoArguments decodes the arguments of a tool that takes none.
func NoArguments(d *Decoder, _ *struct{}) { d.EmptyObject() }

type functionCall[A any] struct {
	decoded[A]
	run func(context.Context, *Encoder, *A) error
}

func (c *functionCall[A]) Run(ctx context.Context) (text string, media []runtime.Media, err error) {
	e := newEncoder()
	defer e.finish(ctx, &text, &media, &err)
	return "", nil, c.run(ctx, e, &c.args)
}

type methodCall[R, A any] struct {
	decoded[A]
	receiver R
	run      func(context.Context, *Encoder, R, *A) error
}

func (c *methodCall[R, A]) Run(ctx context.Context) (text string, media []runtime.Media, err error) {
	e := newEncoder()
	defer e.finish(ctx, &text, &media, &err)
	return "", nil, c.run(ctx, e, c.receiver, &c.args)
}
