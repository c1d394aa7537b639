package codec

import (
	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/pattern"
)

// Quoting is a kind of value that travels inside a string: a field with the
// string option, or a map's key.
type Quoting struct {
	pattern *pattern.Pattern
	want    string
}

// The kinds of [Quoting].
var (
	QuotedInt    = Quoting{pattern.New(format.QuotedInt), `an integer in a string, such as "12"`}
	QuotedUint   = Quoting{pattern.New(format.QuotedUint), `an integer of zero or more in a string, such as "12"`}
	QuotedNumber = Quoting{pattern.New(format.QuotedNumber), `a number in a string, such as "1.5"`}
	QuotedBool   = Quoting{pattern.New(format.QuotedBool), `"true" or "false", in quotes`}
	QuotedString = Quoting{pattern.New(format.QuotedString), "a string that holds a JSON string"}
)

// Quoted reads a string, and lets read read the value inside it.
func (d *Decoder) Quoted(kind Quoting, read func()) {
	if !d.readToken(kind.want) {
		return
	}
	text := d.token()
	if !kind.pattern.Matches(text) || kind == QuotedString && !isJSON(text) {
		d.wrongString(kind.want)
		return
	}
	d.observeString(text)
	paused := d.pauseObservers()
	d.pushInput(text)
	read()
	d.popInput()
	d.setToken(text)
	d.observation = paused
}
