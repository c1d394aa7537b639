package codec

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/toolgen/toolgen/runtime"
)

// NewToolset returns the tools that bind decodes. It panics on an illegal or
// repeated name, which the generator never writes.
func NewToolset(bind func(d *Decoder, name string) runtime.Binding, definitions ...runtime.Definition) *runtime.Toolset {
	tools, err := runtime.NewToolset(definitions, func(name, arguments string) (runtime.Binding, []runtime.Remark, []runtime.Remark) {
		d := newDecoder()
		d.startArguments(arguments)
		binding := bind(d, name)
		repairs, faults := d.finish()
		return binding, repairs, faults
	})
	if err != nil {
		panic(err)
	}
	return tools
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
	call := &functionCall[A]{decoded: decoded[A]{decode: decode}, run: run}
	decode(d, &call.args)
	return call
}

// BindMethod is [Bind] for a method of receiver.
func BindMethod[R, A any](d *Decoder, receiver R, decode func(*Decoder, *A), run func(context.Context, *Encoder, R, *A) error) runtime.Binding {
	call := &methodCall[R, A]{decoded: decoded[A]{decode: decode}, receiver: receiver, run: run}
	decode(d, &call.args)
	return call
}

// decoded is the part of a binding that holds the arguments.
type decoded[A any] struct {
	args   A
	decode func(*Decoder, *A)
}

func (c *decoded[A]) Args() any { return &c.args }

// EffectiveArguments returns the compact JSON of what the tool gets from the
// text that was bound, with repairs and defaults applied.
func (c *decoded[A]) EffectiveArguments(arguments string) json.RawMessage {
	d := newDecoder()
	d.startArguments(arguments)
	d.dryRun, d.watchers, d.recordFrom = true, 1, 1
	c.decode(d, new(A))
	return d.transcript
}

type functionCall[A any] struct {
	decoded[A]
	run func(context.Context, *Encoder, *A) error
}

func (c *functionCall[A]) Run(ctx context.Context) (text string, media []runtime.Media, err error) {
	e := newEncoder()
	defer e.finish(&text, &media, &err)
	return "", nil, c.run(ctx, e, &c.args)
}

type methodCall[R, A any] struct {
	decoded[A]
	receiver R
	run      func(context.Context, *Encoder, R, *A) error
}

func (c *methodCall[R, A]) Run(ctx context.Context) (text string, media []runtime.Media, err error) {
	e := newEncoder()
	defer e.finish(&text, &media, &err)
	return "", nil, c.run(ctx, e, c.receiver, &c.args)
}

var noFields = NewFields(nil)

// NoArguments decodes the arguments of a tool that takes none.
func NoArguments(d *Decoder, _ *struct{}) { d.EmptyObject() }

// EmptyObject reads an object that has no fields.
func (d *Decoder) EmptyObject() { d.nextField(d.openObject(noFields)) }
