package codec

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/runtime"
)

// NewAnswer returns the typed answer that decode reads.
func NewAnswer[T any](definition runtime.Definition, decode func(*Decoder, *T)) *runtime.Answer[T] {
	bind := bindFunc(func(d *Decoder, _ string) runtime.Binding {
		return Bind(d, decode, func(context.Context, *Encoder, *T) error { return nil })
	})
	return runtime.NewAnswer(definition, bind, func(prefix string) T { return decodePartial(prefix, decode) })
}

// decodePartial reads as much of a value as the start of its JSON holds. Generated code stores each value as it reads
// it, so when the decoder halts at the end of the text, all that came before is in place. An object that has not been
// closed gets no defaults, since its fields may yet come.
func decodePartial[T any](prefix string, decode func(*Decoder, *T)) (value T) {
	d := newDecoder()
	d.partial = true
	d.readArguments(runtime.AnswerTool, wholeValues(prefix), func() {
		value = *new(T) // After an envelope has been read, what is inside it is read afresh.
		decode(d, &value)
	})
	d.finish()
	return value
}

// wholeValues returns the object in prefix, up to its last value that can be shown. That may be a string that is still
// arriving, which gets its closing quote. It is never a key alone, nor a number that more digits may follow.
func wholeValues(prefix string) string {
	start := strings.IndexByte(prefix, '{') // A code fence may come before it.
	if start < 0 {
		return "{"
	}
	text, end := prefix[start:], 0
	var open []byte // The brackets that have not been closed.
	isValue := true // What comes next is not a key.
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '{', '[':
			open, isValue, end = append(open, c), c == '[', i+1
		case '}', ']':
			if open, end = open[:len(open)-1], i+1; len(open) == 0 {
				return text[:end]
			}
		case ':':
			isValue = true
		case ',':
			isValue, end = open[len(open)-1] == '[', i
		case '"', '\'':
			length, closed := stringLength(text[i:])
			if isValue && !closed {
				return text[:i+length] + string(c)
			}
			if !closed {
				return text[:end]
			}
			if i += length - 1; isValue {
				end = i + 1
			}
		}
	}
	for _, literal := range []string{"true", "false", "null"} {
		if isValue && strings.HasSuffix(text, literal) {
			return text
		}
	}
	return text[:end]
}

// stringLength returns the length of the string that text starts with, quotes included. If the string is not closed,
// the length leaves out any character that has only partly arrived.
func stringLength(text string) (length int, closed bool) {
	for length = 1; length < len(text); {
		size := 1
		switch rest := text[length:]; {
		case rest[0] == text[0]:
			return length + 1, true
		case rest[0] == '\\':
			size = escapeLength(rest)
		case !utf8.FullRuneInString(rest):
			return length, false
		}
		if length+size > len(text) {
			break
		}
		length += size
	}
	return length, false
}

// escapeLength returns how long the escape that text starts with is when it is whole.
func escapeLength(text string) int {
	switch {
	case !strings.HasPrefix(text, `\u`):
		return len(`\n`)
	case len(text) >= 4 && strings.Contains("dD", text[2:3]) && strings.Contains("89abAB", text[3:4]):
		return len(`\ud83d\ude00`) // The first half of a surrogate pair needs the second.
	}
	return len(`\u00e9`)
}
