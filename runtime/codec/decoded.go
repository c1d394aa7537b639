package codec

import (
	"bytes"
	"encoding/json"
)

// decoded is the part of a binding that holds the arguments. It holds them by
// value, so that binding a call allocates once.
type decoded[A any] struct {
	args         A
	decode       func(*Decoder, *A)
	envelopeName string
}

func (c *decoded[A]) read(d *Decoder, decode func(*Decoder, *A)) {
	c.decode, c.envelopeName = decode, d.wrapper.name
	decode(d, &c.args)
}

// Args returns a pointer to the arguments.
func (c *decoded[A]) Args() any { return &c.args }

// EnvelopeName returns the name in the {"name", "arguments"} envelope that the
// arguments came in, or "". Only the runtime knows the name that the tool was
// called by, so it must refuse the call if the two differ.
func (c *decoded[A]) EnvelopeName() string { return c.envelopeName }

// EffectiveArguments returns the compact JSON of what the tool gets from the text
// that was bound, with repairs and defaults applied. The result is valid input for
// the tool, and means the same. Making it calls no method of the user's types.
//
// A default that is written out can make a call invalid, as when it is in an absent
// struct that also has a required field, or makes two unique items equal. Such a
// call is given with fewer defaults, which reading it again brings back.
func (c *decoded[A]) EffectiveArguments(arguments string) json.RawMessage {
	for _, defaults := range []defaultsMode{allDefaults, directDefaults} {
		effective, _ := c.reread(arguments, defaults)
		if string(effective) == arguments {
			return effective
		}
		if _, isValid := c.reread(string(effective), noDefaults); isValid {
			return effective
		}
	}
	effective, _ := c.reread(arguments, noDefaults)
	return effective
}

// reread decodes arguments without side effects, and returns the JSON of what it read.
func (c *decoded[A]) reread(arguments string, defaults defaultsMode) (_ json.RawMessage, isValid bool) {
	d := newDecoder()
	d.settings = settings{dryRun: true, defaults: defaults}
	var recorded []byte
	d.readArguments(c.envelopeName, arguments, func() {
		recorded = bytes.Clone(d.recordValue(func() { c.decode(d, new(A)) }))
	})
	_, faults := d.finish()
	return recorded, len(faults) == 0
}
