package jsonstring

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// escapedBytes gives the byte that each letter stands for after a backslash.
var escapedBytes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

const codeUnitLength = len(`\uXXXX`)

// AppendUnescaped appends the content of a JSON string with its escapes undone,
// and returns how many bytes of text it read. The text starts after the opening
// quote. Reading stops at its end, or before a quote, a bad escape or a lone
// surrogate. All other bytes are copied without a check; [IsText] checks them.
func AppendUnescaped(out []byte, text string) (_ []byte, read int) {
	out = slices.Grow(out, len(text)) // No escape is shorter than what it stands for.
	isDense := hasDenseEscapes(text)
	for size := 0; ; read += size {
		// After a run of \u escapes another is likely, and blocks are no help with those.
		if isDense && size <= codeUnitLength {
			out, size = appendBlocks(out, text[read:])
			read += size
		}
		literal := LiteralLength(text[read:])
		out = append(out, text[read:read+literal]...)
		read += literal
		out, size = appendEscapes(out, text[read:])
		if size == 0 {
			return out, read
		}
	}
}

// LiteralLength returns the length of text up to its first quote or backslash. It
// looks at a window at a time, so that the search for one of the two never goes far
// past the other.
func LiteralLength(text string) (length int) {
	const windowSize = 1024
	for length < len(text) {
		window := text[length:min(length+windowSize, len(text))]
		run, _, _ := strings.Cut(window, `\`)
		run, _, _ = strings.Cut(run, `"`)
		length += len(run)
		if len(run) < len(window) {
			break
		}
	}
	return length
}

// appendEscapes undoes the run of escapes at the start of text. Python writes whole
// sentences in other scripts as \u escapes, so the run also takes in the few spaces
// and punctuation marks after such a character.
func appendEscapes(out []byte, text string) (_ []byte, read int) {
	const maxGap = 6
	gapEnd := 0
	for read < len(text) {
		// The two lengths that nearly all such characters have in UTF-8 come first.
		switch r := CodeUnit(text[read:]); {
		case r >= 0x800 && !utf16.IsSurrogate(r):
			out = append(out, 0xe0|byte(r>>12), 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
			read += codeUnitLength
			gapEnd = read + maxGap
		case r >= 0x80 && r < 0x800:
			out = append(out, 0xc0|byte(r>>6), 0x80|byte(r)&0x3f)
			read += codeUnitLength
			gapEnd = read + maxGap
		case read < gapEnd && isPlain[text[read]]:
			out = append(out, text[read])
			read++
		default:
			r, size := decodeEscape(text[read:])
			if size == 0 {
				return out, read
			}
			out = utf8.AppendRune(out, r)
			read += size
		}
	}
	return out, read
}

// decodeEscape returns the character that the escape at the start of text stands
// for, and the escape's length. The length is zero if there is no valid escape.
func decodeEscape(text string) (r rune, size int) {
	if len(text) >= 2 && text[0] == '\\' && escapedBytes[text[1]] != 0 {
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
