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
// struct that also has a required field, or makes two unique items equal. A long
// list can also repeat one until the call is too large to read. Such a call is given
// with fewer defaults, which reading it again brings back.
func (c *decoded[A]) EffectiveArguments(arguments string) json.RawMessage {
	for _, defaults := range []defaultsMode{allDefaults, directDefaults} {
		effective := c.reread(arguments, defaults)
		if effective.isCutShort {
			continue
		}
		if !effective.hasDefaults || c.reread(string(effective.json), noDefaults).isValid {
			return effective.json
		}
	}
	return c.reread(arguments, noDefaults).json
}

// reading is what a dry run makes of a call.
type reading struct {
	json                 json.RawMessage
	hasDefaults, isValid bool
	isCutShort           bool // The decoder halted, so the JSON is not whole.
}

// reread decodes arguments without side effects, and records what it reads.
func (c *decoded[A]) reread(arguments string, defaults defaultsMode) (result reading) {
	d := newDecoder()
	d.settings = settings{dryRun: true, defaults: defaults}
	d.readArguments(c.envelopeName, arguments, func() {
		result.json = bytes.Clone(d.recordValue(func() { c.decode(d, new(A)) }))
	})
	result.hasDefaults, result.isCutShort = d.usedDefault, d.halted
	_, faults := d.finish()
	result.isValid = len(faults) == 0
	return result
}
