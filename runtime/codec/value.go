package codec

import (
	"encoding/json"

	"github.com/toolgen/toolgen/runtime"
)

// Bool reads true or false.
func (d *Decoder) Bool() bool {
	switch start := d.pos; {
	case d.readLiteral("true") || d.readLiteral("false"):
		d.markToken(start, d.pos)
	case (d.peek() == 'T' || d.peek() == 'F') && d.repairSyntax():
		return d.Bool()
	case !d.unquoteScalar("true or false", isBool):
		return false
	}
	d.observeLiteral(d.token())
	return d.token() == "true"
}

func isBool(text string) bool { return text == "true" || text == "false" }

// unquoteScalar deals with a value that is not the wanted scalar. If it is a string
// whose content is one, that becomes the token and unquoteScalar returns true.
func (d *Decoder) unquoteScalar(want string, isWanted func(string) bool) bool {
	if start := d.pos; d.peekValue() == '"' {
		d.setToken(d.readString())
		if isWanted(d.token()) {
			d.repair("must be ", want, ", not a string that holds one")
			return true
		}
		d.seek(start)
	}
	d.wrongType(want)
	return false
}

// Null reads null if that comes next.
func (d *Decoder) Null() bool {
	if d.peekValue() != 'n' || !d.readLiteral("null") {
		return false
	}
	d.observeLiteral("null")
	return true
}

// HasValue marks n as present, and reads null if that comes next. Otherwise it
// returns true, and the caller reads the value.
func HasValue[T any](d *Decoder, n *runtime.Nullable[T]) bool {
	n.Present, n.Null = true, d.Null()
	return !n.Null
}

// Any reads any value as encoding/json would into an empty interface, except that
// a number which a float64 would change is a [json.Number].
func (d *Decoder) Any() any {
	if d.inMessage {
		d.reserve(structValueSize)
	}
	switch first := d.peekValue(); {
	case first == '{':
		var object map[string]any
		for value := range Map(d, &object, StringKey) {
			*value = d.Any()
		}
		return object
	case first == '[':
		var list []any
		for item := range List(d, &list) {
			*item = d.Any()
		}
		d.reserve(sizeOf[[]any]())
		return list
	case first == '"':
		d.reserve(sizeOf[string]())
		return d.String()
	case first == 't' || first == 'f':
		return d.Bool()
	case d.Null():
		return nil
	default:
		d.reserve(sizeOf[float64]())
		return d.anyNumber()
	}
}

// Raw reads any value as it was sent.
func (d *Decoder) Raw() json.RawMessage {
	start := d.pos
	if d.observers > 0 {
		d.observeValue()
	} else {
		d.skip()
	}
	if d.halted || !d.reserve(d.pos-start) {
		return nil
	}
	return json.RawMessage(d.text[start:d.pos])
}

// observeValue shows any value to the observers, without building it.
func (d *Decoder) observeValue() {
	first := d.peekValue()
	switch {
	case first == '{' || first == '[':
		f := d.openCollection(first)
		for f != nil && d.nextWithinLimit(f) {
			if first == '{' {
				d.setKey(f, d.readKey())
			}
			d.observeValue()
		}
	case first == '"':
		_ = d.String()
	case first == 't' || first == 'f':
		d.Bool()
	case !d.Null():
		d.Number()
	}
}
