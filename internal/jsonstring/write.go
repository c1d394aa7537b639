package jsonstring

import (
	"encoding/binary"
	"unicode/utf8"
)

// Append appends text as a JSON string in quotes. It escapes only what JSON
// demands, and replaces each byte that is not UTF-8 with U+FFFD.
func Append(out []byte, text string) []byte {
	if end := len(out) + len(text) + len(`""`); end <= cap(out) {
		if quoted := out[len(out):end]; copyPlain(quoted[1:], text) {
			quoted[0], quoted[len(quoted)-1] = '"', '"'
			return out[:end]
		}
	}
	return appendEscaped(out, text)
}

// copyPlain copies text to out, and reports whether all its bytes are plain. If
// not, the copy is incomplete. Most strings are short and plain, and for those one
// pass that checks and copies is quicker than a scan and a call to copy.
func copyPlain(out []byte, text string) bool {
	if len(text) < 8 {
		for i := range len(text) {
			if !isPlain[text[i]] {
				return false
			}
			out[i] = text[i]
		}
		return true
	}
	for i := 0; i < len(text); i += 8 {
		at := min(i, len(text)-8) // The last word overlaps the one before it.
		word := Word(text[at : at+8])
		if specialBytes(word) != 0 {
			return false
		}
		binary.LittleEndian.PutUint64(out[at:at+8], word)
	}
	return true
}

func appendEscaped(out []byte, text string) []byte {
	out = append(out, '"')
	copied := 0
	for pos := SkipPlain(text, 0); pos < len(text); pos = SkipPlain(text, pos) {
		if text[pos] < utf8.RuneSelf {
			out = AppendEscape(append(out, text[copied:pos]...), text[pos])
			pos++
			copied = pos
		}
		for pos < len(text) && text[pos] >= utf8.RuneSelf {
			_, size := utf8.DecodeRuneInString(text[pos:])
			if size == 1 {
				out = utf8.AppendRune(append(out, text[copied:pos]...), utf8.RuneError)
				copied = pos + 1
			}
			pos += size
		}
	}
	return append(append(out, text[copied:]...), '"')
}

var escapeLetters = [...]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// AppendEscape appends the escape of a quote, a backslash or a control character.
func AppendEscape(out []byte, c byte) []byte {
	if letter := escapeLetters[c]; letter != 0 {
		return append(out, '\\', letter)
	}
	const digits = "0123456789abcdef"
	return append(out, '\\', 'u', '0', '0', digits[c>>4], digits[c&15])
}
