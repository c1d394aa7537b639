package codec

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
)

// Bool reads true or false.
func (d *Decoder) Bool() bool {
	switch start := d.pos; {
	case d.literal("true") || d.literal("false"):
		d.from, d.to = start, d.pos
	case (d.peek() == 'T' || d.peek() == 'F') && d.mend():
		return d.Bool()
	case !d.unquoteScalar("true or false", func(text string) bool { return text == "true" || text == "false" }):
		return false
	}
	if d.watchers > 0 {
		d.watchLiteral(d.token())
	}
	return d.token() == "true"
}

// Null reads null if that comes next.
func (d *Decoder) Null() bool {
	if d.lead() != 'n' || !d.literal("null") {
		return false
	}
	if d.watchers > 0 {
		d.watchLiteral("null")
	}
	return true
}

// HasValue marks n as present, and reads null if that comes next. Otherwise it
// returns true, and the caller reads the value.
func HasValue[T any](d *Decoder, n *runtime.Nullable[T]) bool {
	n.Present, n.Null = true, d.Null()
	return !n.Null
}

// Enum reads a string that is one of values.
func (d *Decoder) Enum(values ...string) string {
	if d.peek() != '"' && d.lead() != '"' {
		d.mismatch(oneOf(values, true))
		return ""
	}
	watchers := d.watchers
	d.watchers = 0 // What is watched is the value after any repair.
	text := d.String()
	d.watchers = watchers
	i, exact := findValue(values, text)
	if i < 0 {
		hint := ""
		if len(values) > maxListed {
			if nearest := spell.Nearest(d.token(), values); nearest != "" {
				hint = "; did you mean " + strconv.Quote(nearest) + "?"
			}
		}
		d.unread("must be ", oneOf(values, true), "; got ", spell.Quote(d.token()), hint)
		return ""
	}
	if !exact {
		d.setToken(values[i])
		d.repair(`must be written "`, d.token(), `"`)
	}
	if d.watchers > 0 {
		d.watchString(d.token())
	}
	return d.token()
}

// findValue returns the index of the value that text equals, or else of the only
// one that it equals when case is ignored, or else -1.
func findValue(values []string, text string) (index int, exact bool) {
	for i, value := range values {
		if value == text {
			return i, true
		}
	}
	index = -1
	for i, value := range values {
		if strings.EqualFold(value, text) {
			if index >= 0 {
				return -1, false
			}
			index = i
		}
	}
	return index, false
}

// maxListed is how many values of an enum a message lists.
const maxListed = 30

func oneOf(values []string, quote bool) string {
	text := make([]byte, 0, 128)
	if len(values) > 1 {
		text = append(text, "one of "...)
	}
	for i, value := range values[:min(len(values), maxListed)] {
		if i > 0 {
			text = append(text, ", "...)
		}
		if quote {
			text = appendString(text, value)
		} else {
			text = append(text, value...)
		}
	}
	if len(values) > maxListed {
		text = append(text, " and the others in the schema"...)
	}
	return string(text)
}

// Bytes reads a base64 string.
func (d *Decoder) Bytes() []byte {
	data, err := base64.StdEncoding.DecodeString(d.String())
	if err != nil {
		d.expected("base64, with padding")
	}
	return data
}

// URL reads a string that holds a URL.
func (d *Decoder) URL() url.URL {
	parsed, err := url.Parse(d.String())
	if err != nil {
		d.expected("a URL")
		return url.URL{}
	}
	return *parsed
}

// expected refuses the string just read.
func (d *Decoder) expected(want string) {
	d.unread("must be ", want, "; got ", spell.Quote(d.token()))
}

// Any reads any value, as encoding/json would into an empty interface, but for
// the numbers that a float64 would change, which are a [json.Number].
func (d *Decoder) Any() any {
	switch first := d.lead(); {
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
		return list
	case first == '"':
		return d.String()
	case first == 't' || first == 'f':
		return d.Bool()
	case d.Null():
		return nil
	}
	return d.anyNumber()
}

// Raw reads any value as it was sent.
func (d *Decoder) Raw() json.RawMessage {
	start := d.pos
	if d.watchers > 0 {
		d.Any()
	} else {
		d.skip()
	}
	if d.halted {
		return nil
	}
	return json.RawMessage(d.text[start:d.pos])
}

// Quoting is a kind of value that travels inside a string: a field with the
// string option, or a map's key.
type Quoting struct {
	// Pattern is what the schema asks of the string.
	Pattern *Pattern
	want    string
}

// The kinds of [Quoting].
var (
	QuotedInt    = Quoting{NewPattern(`^-?(0|[1-9][0-9]*)$`), `an integer in a string, such as "12"`}
	QuotedUint   = Quoting{NewPattern(`^(0|[1-9][0-9]*)$`), `an integer of zero or more in a string, such as "12"`}
	QuotedNumber = Quoting{NewPattern(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$`), `a number in a string, such as "1.5"`}
	QuotedBool   = Quoting{NewPattern(`^(true|false)$`), `"true" or "false", in quotes`}
	QuotedString = Quoting{NewPattern(`^"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"$`), "a string that holds a JSON string"}
)

// Quoted reads a string, and lets read read the value inside it.
func (d *Decoder) Quoted(kind Quoting, read func()) {
	if !d.readToken(kind.want) {
		return
	}
	if !kind.Pattern.matches(d.token()) || kind == QuotedString && !wellFormed(d.token()) {
		d.expected(kind.want)
		return
	}
	if d.watchers > 0 {
		d.watchString(d.token())
	}
	text, watchers := d.token(), d.watchers
	d.watchers = 0
	d.divert(text)
	read()
	d.resume()
	d.setToken(text)
	d.watchers = watchers
}
