package jsonstring

import (
	"unicode/utf16"
	"unicode/utf8"
)

// escapedBytes gives the byte that each letter stands for after a backslash.
var escapedBytes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

const codeUnitLength = len(`\uXXXX`)

// AppendUnescaped appends the content of a JSON string with its escapes undone,
// and returns how many bytes of text it read. The text starts after the opening
// quote. Reading stops at its end, or before a quote, a control character, a bad
// escape or a lone surrogate. Bytes outside ASCII are copied without a check.
func AppendUnescaped(out []byte, text string) (_ []byte, read int) {
	for {
		end := SkipPlain(text, read)
		for end < len(text) && text[end] >= utf8.RuneSelf {
			end++
		}
		out = append(out, text[read:end]...)
		read = end
		if read == len(text) || text[read] == '"' || text[read] < ' ' {
			return out, read
		}
		if text[read] == '\\' {
			r, size := decodeEscape(text[read:])
			if size == 0 {
				return out, read
			}
			out = utf8.AppendRune(out, r)
			read += size
		}
	}
}

// decodeEscape returns the character that the escape at the start of text stands
// for, and the escape's length. The length is zero if it is not valid.
func decodeEscape(text string) (r rune, size int) {
	if len(text) >= 2 && escapedBytes[text[1]] != 0 {
		return rune(escapedBytes[text[1]]), 2
	}
	r = CodeUnit(text)
	if r < 0 {
		return 0, 0
	}
	if !utf16.IsSurrogate(r) {
		return r, codeUnitLength
	}
	if r = utf16.DecodeRune(r, CodeUnit(text[codeUnitLength:])); r == utf8.RuneError {
		return 0, 0
	}
	return r, 2 * codeUnitLength
}

// hexDigits has the value of each hexadecimal digit, and -1 for other bytes.
var hexDigits = func() (table [256]int8) {
	for c := range table {
		table[c] = -1
	}
	for value := range int8(16) {
		table["0123456789abcdef"[value]] = value
		table["0123456789ABCDEF"[value]] = value
	}
	return table
}()

// CodeUnit returns the UTF-16 code unit of the \uXXXX escape at the start of
// text, or a negative number if there is no such escape.
func CodeUnit(text string) rune {
	if len(text) < codeUnitLength || text[:2] != `\u` {
		return -1
	}
	return rune(hexDigits[text[2]])<<12 | rune(hexDigits[text[3]])<<8 |
		rune(hexDigits[text[4]])<<4 | rune(hexDigits[text[5]])
}
