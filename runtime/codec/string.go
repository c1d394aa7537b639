package codec

import (
	"strings"
	"unicode/utf8"
)

// String reads a string.
func (d *Decoder) String() string {
	if start := d.pos + 1; d.peek() == '"' && d.watchers == 0 {
		// Most strings are ASCII and have no escapes.
		if end, text := plainEnd(d.text, start), d.text; uint(end) < uint(len(text)) && text[end] == '"' {
			d.pos, d.token, d.ascii = end+1, text[start:end], true
			return d.token
		}
	}
	if !d.readToken("a string") {
		return ""
	}
	if d.watchers > 0 {
		d.watchString(d.token)
	}
	return d.token
}

// readToken reads a string into d.token, or reports that want is missing.
func (d *Decoder) readToken(want string) bool {
	if d.peek() != '"' && d.lead() != '"' {
		d.mismatch(want)
		return false
	}
	d.token, d.ascii = d.readString(), false
	return !d.halted
}

// readString returns the string that the decoder stands on. Without escapes it
// is a slice of the input.
func (d *Decoder) readString() string {
	plain, unescaped := d.scanString()
	if unescaped != nil {
		return string(unescaped)
	}
	return plain
}

// scanString passes over the string that the decoder stands on. Its content is
// plain or, if it has escapes, unescaped, which lasts until the next scan.
func (d *Decoder) scanString() (plain string, unescaped []byte) {
	text, start := d.text, d.pos+1
	rest := plainEnd(text, start)
	if rest < len(text) && text[rest] == '"' {
		d.pos = rest + 1
		return text[start:rest], nil
	}
	end := quoteFrom(text, rest)
	if strings.IndexByte(text[rest:end], '\\') >= 0 {
		if need := len(text) - start + utf8.UTFMax; len(d.buffer) < need {
			d.buffer = make([]byte, max(need, 2*len(d.buffer)))
		}
		var n int
		end, n = unescape(d.buffer, text, start, end)
		unescaped = d.buffer[:n]
	}
	switch control, ascii := inspect(text[rest:end]); {
	case control && d.mend():
		return d.scanString()
	case end == len(text) || text[end] != '"' && quoteFrom(text, end) == len(text):
		d.malformed(len(text), "")
	case text[end] != '"':
		d.malformed(end, `a string has a bad escape or half of a surrogate pair (write a backslash as \\)`)
	case control:
		d.malformed(rest+strings.IndexFunc(text[rest:], func(r rune) bool { return r < ' ' }), "a string has a control character that is not escaped")
	case !ascii && !utf8.ValidString(text[rest:end]):
		d.malformed(d.pos, "a string is not UTF-8")
	default:
		d.pos = end + 1
		return text[start:end], unescaped
	}
	return "", nil
}

// quoteFrom returns the position of the first quote from i, escaped or not, or
// else the length of text.
func quoteFrom(text string, i int) int {
	if offset := strings.IndexByte(text[i:], '"'); offset >= 0 {
		return i + offset
	}
	return len(text)
}
