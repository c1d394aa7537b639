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
			d.pos, d.from, d.to, d.ascii = end+1, start, end, true
			return text[start:end]
		}
	}
	if !d.readToken("a string") {
		return ""
	}
	if d.watchers > 0 {
		d.watchString(d.token())
	}
	return d.token()
}

// readToken reads a string as the token, or reports that want is missing.
func (d *Decoder) readToken(want string) bool {
	if d.peek() != '"' && d.lead() != '"' {
		d.mismatch(want)
		return false
	}
	d.setToken(d.readString())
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
	end := closingQuote(text, rest)
	if end < 0 {
		d.malformed(len(text), "")
		return "", nil
	}
	plain = text[start:end]
	switch control, ascii := inspect(text[rest:end]); {
	case control && d.mend():
		return d.scanString()
	case control:
		d.malformed(start+strings.IndexFunc(plain, func(r rune) bool { return r < ' ' }), "a string has a control character that is not escaped")
	case !ascii && !utf8.ValidString(plain):
		d.malformed(d.pos, "a string is not UTF-8")
	case strings.IndexByte(plain, '\\') < 0:
		d.pos = end + 1
		return plain, nil
	default:
		if len(d.buffer) < len(plain) {
			d.buffer = make([]byte, max(len(plain), 2*len(d.buffer)))
		}
		read, written := unescape(d.buffer, plain)
		if read == len(plain) {
			d.pos = end + 1
			return "", d.buffer[:written]
		}
		d.malformed(start+read, `a string has a bad escape or half of a surrogate pair (write a backslash as \\)`)
	}
	return "", nil
}

// closingQuote returns the position of the first quote from i that is not
// escaped, or -1.
func closingQuote(text string, i int) int {
	for {
		offset := strings.IndexByte(text[i:], '"')
		if offset < 0 {
			return -1
		}
		quote, backslashes := i+offset, 0
		for text[quote-1-backslashes] == '\\' { // The opening quote ends this.
			backslashes++
		}
		if backslashes%2 == 0 {
			return quote
		}
		i = quote + 1
	}
}
