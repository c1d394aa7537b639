package adapter

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Text joins the pieces of a streamed string and replaces nothing in them. A
// surrogate pair may be split between two pieces. A lone surrogate becomes its
// three bytes, which are not UTF-8, so that a tool's decoder refuses it. A Text
// must not be copied.
type Text struct {
	joined strings.Builder
	high   rune // A high surrogate that waits for its partner.
}

// Add appends a piece and returns what it added. A piece that is not a string,
// such as arguments sent as an object, is added as its JSON; null adds nothing.
func (t *Text) Add(piece gjson.Result) string {
	start := t.joined.Len()
	switch piece.Type {
	case gjson.Null:
	case gjson.String:
		t.unescape(piece.Raw[1 : len(piece.Raw)-1])
	default:
		t.write(piece.Raw)
	}
	return t.joined.String()[start:]
}

// String returns the text so far.
func (t *Text) String() string {
	if t.high != 0 {
		return t.joined.String() + surrogateBytes(t.high)
	}
	return t.joined.String()
}

// Exact returns the text of a value that came in one piece.
func Exact(value gjson.Result) string {
	var text Text
	text.Add(value)
	return text.String()
}

// unescape adds the inside of a valid JSON string.
func (t *Text) unescape(escaped string) {
	for {
		plain, rest, found := strings.Cut(escaped, `\`)
		if t.write(plain); !found {
			return
		}
		if rest[0] == 'u' {
			code, _ := strconv.ParseUint(rest[1:5], 16, 16)
			t.writeUnit(rune(code))
			escaped = rest[5:]
		} else {
			i := strings.IndexByte(`"\/bfnrt`, rest[0])
			t.write("\"\\/\b\f\n\r\t"[i : i+1])
			escaped = rest[1:]
		}
	}
}

func (t *Text) write(text string) {
	if text != "" {
		t.abandonHigh()
		t.joined.WriteString(text)
	}
}

// writeUnit adds one UTF-16 code unit.
func (t *Text) writeUnit(unit rune) {
	if r := utf16.DecodeRune(t.high, unit); r != utf8.RuneError {
		t.high = 0
		t.joined.WriteRune(r)
		return
	}
	switch t.abandonHigh(); {
	case !utf16.IsSurrogate(unit):
		t.joined.WriteRune(unit)
	case unit < 0xDC00:
		t.high = unit
	default:
		t.joined.WriteString(surrogateBytes(unit))
	}
}

func (t *Text) abandonHigh() {
	if t.high != 0 {
		t.joined.WriteString(surrogateBytes(t.high))
		t.high = 0
	}
}

func surrogateBytes(r rune) string {
	return string([]byte{0xED, 0x80 | byte(r>>6)&0x3F, 0x80 | byte(r)&0x3F})
}

// Sendable reports whether text is JSON that any service can read: valid, in
// UTF-8, and without a lone surrogate.
func Sendable(text string) bool {
	if !utf8.ValidString(text) || !valid(text) {
		return false
	}
	if !strings.Contains(text, `\ud`) && !strings.Contains(text, `\uD`) {
		return true
	}
	var unescaped Text
	unescaped.unescape(text) // Outside its strings, JSON has no backslash.
	return utf8.ValidString(unescaped.String())
}
