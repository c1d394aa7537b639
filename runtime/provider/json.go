package provider

import (
	"encoding/json"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsonstring"
	"github.com/toolgen/toolgen/runtime"
)

// Text joins the pieces of a streamed string and replaces nothing in them, where encoding/json would write U+FFFD. A
// character or a surrogate pair may be split between two pieces. A lone surrogate becomes its three bytes, which are
// not UTF-8, so that a tool's decoder refuses it. A Text must not be copied after its first use.
type Text struct {
	joined strings.Builder
	high   string // The escape of a high surrogate, while it waits for its partner.
}

const escapeLength = len(`\uXXXX`)

// AddJSON appends a piece, given as the JSON value that it came in, quotes and escapes included. It returns the text
// that it added. A value that is not a string, such as arguments sent as an object, is added as it stands. Null and the
// empty string add nothing.
func (t *Text) AddJSON(piece string) string {
	start := t.joined.Len()
	switch {
	case piece == "" || piece == "null":
	case piece[0] == '"':
		t.unescape(t.high + piece[1:len(piece)-1])
	default:
		return t.add(piece)
	}
	return t.joined.String()[start:]
}

// add appends a piece as it stands, and returns the text that it added.
func (t *Text) add(piece string) string {
	added := loneSurrogate(t.high) + piece
	t.joined.WriteString(added)
	t.high = ""
	return added
}

// String returns the text so far.
func (t *Text) String() string { return t.joined.String() + loneSurrogate(t.high) }

func (t *Text) unescape(escaped string) {
	t.high = ""
	buffer := make([]byte, 0, 256) // Most pieces are a token or two, and then this stays on the stack.
	for escaped != "" {
		var n int
		buffer, n = jsonstring.AppendUnescaped(buffer[:0], escaped)
		t.joined.Write(buffer)
		escaped = escaped[n:]
		switch unit := jsonstring.CodeUnit(escaped); {
		case !utf16.IsSurrogate(unit):
			return
		case unit < 0xDC00 && len(escaped) == escapeLength:
			t.high = escaped
		default:
			t.joined.WriteString(loneSurrogate(escaped))
		}
		escaped = escaped[escapeLength:]
	}
}

// loneSurrogate returns the three bytes of the surrogate whose escape starts text, or nothing for no text.
func loneSurrogate(text string) string {
	if text == "" {
		return ""
	}
	unit := jsonstring.CodeUnit(text)
	return string([]byte{0xED, 0x80 | byte(unit>>6)&0x3F, 0x80 | byte(unit)&0x3F})
}

// Sendable reports whether text is JSON that every service can read: valid, in UTF-8, and without a lone surrogate.
func Sendable(text string) bool {
	if !utf8.ValidString(text) || !json.Valid([]byte(text)) {
		return false
	}
	// In valid JSON every backslash starts an escape.
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 {
			return true
		}
		text = text[at:]
		switch unit := jsonstring.CodeUnit(text); {
		case !utf16.IsSurrogate(unit):
			text = text[len(`\n`):]
		case utf16.DecodeRune(unit, jsonstring.CodeUnit(text[escapeLength:])) == utf8.RuneError:
			return false
		default:
			text = text[2*escapeLength:]
		}
	}
}

// objectOrEmpty returns text if it is a [Sendable] object, and otherwise {}.
func objectOrEmpty(text string) string {
	if strings.HasPrefix(strings.TrimSpace(text), "{") && Sendable(text) {
		return text
	}
	return "{}"
}

// Members returns the members of a JSON object, each as a [json.RawMessage], and none for any other text. Use it to
// change some members of an object and keep the rest as the service wrote them.
func Members(object string) map[string]any {
	var raw map[string]json.RawMessage
	_ = json.Unmarshal([]byte(object), &raw) // Any other text leaves the map empty.
	members := make(map[string]any, len(raw))
	for name, value := range raw {
		members[name] = value
	}
	return members
}

// Echo returns an echo that holds the JSON of data, which [Turn.Echo] gives back. Data that has no JSON form gives an
// empty echo, and the turn is then sent as another service's would be.
func Echo(data any) runtime.Echo {
	encoded, err := json.Marshal(data)
	if err != nil {
		return runtime.Echo{}
	}
	// Raw parts are made UTF-8 here, or saving the run would change them.
	return runtime.Echo{Data: strings.ToValidUTF8(string(encoded), "\uFFFD")}
}
