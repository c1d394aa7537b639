package jsonstring

import "unicode/utf8"

// Append appends text as a JSON string in quotes. It escapes only what JSON
// demands, and replaces each byte that is not UTF-8 with U+FFFD.
func Append(out []byte, text string) []byte {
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
