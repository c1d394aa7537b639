package codec

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsonstring"
	"github.com/toolgen/toolgen/internal/spell"
)

// String reads a string.
func (d *Decoder) String() string {
	// Most strings are ASCII and have no escapes.
	if text, start := d.text, d.pos+1; d.peek() == '"' && d.observers == 0 {
		if end := jsonstring.SkipPlain(text, start); uint(end) < uint(len(text)) && text[end] == '"' {
			d.markToken(start, end)
			d.pos = end + 1
			return text[start:end]
		}
	}
	if !d.readToken("a string") {
		return ""
	}
	d.observeString(d.token())
	return d.token()
}

// readToken reads a string as the token. If the next value is something else, it
// records that want was expected and returns false.
func (d *Decoder) readToken(want string) bool {
	if !d.atString() {
		d.wrongType(want)
		return false
	}
	d.setToken(d.readString())
	return !d.halted
}

// atString reports whether a string comes next, after any repair of its quotes.
func (d *Decoder) atString() bool { return d.peek() == '"' || d.peekValue() == '"' }

// readString returns the string that the decoder stands on. Without escapes it
// is a slice of the input.
func (d *Decoder) readString() string {
	plain, unescaped := d.scanString()
	if unescaped != nil {
		return string(unescaped)
	}
	return plain
}

// scanString passes over the string that the decoder stands on. It returns the
// content as plain or, if that has escapes, as unescaped, which lasts until the
// next scan.
func (d *Decoder) scanString() (plain string, unescaped []byte) {
	text, start := d.text, d.pos+1
	end := jsonstring.SkipPlain(text, start)
	isASCII := end == len(text) || text[end] < utf8.RuneSelf
	if !isASCII {
		end += jsonstring.LiteralLength(text[end:])
	}
	if end < len(text) && text[end] == '"' && (isASCII || jsonstring.IsText(text[start:end])) {
		d.pos = end + 1
		return text[start:end], nil
	}
	return "", d.unescapeString()
}

// unescapeString is scanString for a string that has escapes or is not valid.
func (d *Decoder) unescapeString() []byte {
	text, start := d.text, d.pos+1
	unescaped, size := jsonstring.AppendUnescaped(d.unescaped[:0], text[start:])
	d.unescaped = unescaped
	end := start + size
	switch {
	case end == len(text):
		d.rejectCall(cutOffMessage)
	case text[end] != '"':
		d.rejectSyntax(end, `a string has a bad escape or half of a surrogate pair (write a backslash as \\)`)
	case jsonstring.IsText(text[start:end]):
		d.pos = end + 1
		return unescaped
	default:
		control := strings.IndexFunc(text[start:end], func(r rune) bool { return r < ' ' })
		if control < 0 {
			d.rejectSyntax(d.pos, "a string is not UTF-8")
		} else if d.repairSyntax() {
			return d.unescapeString()
		} else {
			d.rejectSyntax(start+control, "a string has a control character that is not escaped")
		}
	}
	return nil
}

// Enum reads a string that is one of values.
func (d *Decoder) Enum(values ...string) string {
	if !d.atString() {
		d.wrongType(spell.OneOf(values, true))
		return ""
	}
	// The observers must see the value after any repair.
	paused := d.pauseObservers()
	text := d.String()
	d.observation = paused
	if !slices.Contains(values, text) && !d.repairEnum(values) {
		return ""
	}
	d.observeString(d.token())
	return d.token()
}

// repairEnum replaces the token with the only value that it equals when case is
// ignored. Without exactly one, it records a fault and returns false.
func (d *Decoder) repairEnum(values []string) bool {
	isMatch := func(value string) bool { return strings.EqualFold(value, d.token()) }
	if i := slices.IndexFunc(values, isMatch); i >= 0 && !slices.ContainsFunc(values[i+1:], isMatch) {
		d.setToken(values[i])
		d.repair(`must be written "`, d.token(), `"`)
		return true
	}
	hint := ""
	if len(values) > spell.MaxListed {
		if nearest := spell.Nearest(d.token(), values); nearest != "" {
			hint = "; did you mean " + strconv.Quote(nearest) + "?"
		}
	}
	d.finalFault("must be ", spell.OneOf(values, true), "; got ", spell.Quote(d.token()), hint)
	return false
}

// Bytes reads a base64 string.
func (d *Decoder) Bytes() []byte {
	data, err := base64.StdEncoding.DecodeString(d.String())
	if err != nil {
		d.wrongString("base64, with padding")
	}
	return data
}

// URL reads a string that holds a URL.
func (d *Decoder) URL() url.URL {
	d.reserve(sizeOf[url.URL]())
	parsed, err := url.Parse(d.String())
	if err != nil {
		d.wrongString("a URL")
		return url.URL{}
	}
	return *parsed
}
