package codec

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape copies the content of a string to a buffer that is at least as long,
// undoing its escapes. It reads less than all of text if one of them is bad.
func unescape(buffer []byte, text string) (read, written int) {
	i, n := 0, 0
	for {
		run := strings.IndexByte(text[i:], '\\')
		if run < 0 {
			return len(text), n + copy(buffer[n:], text[i:])
		}
		i, n = i+run, n+copy(buffer[n:], text[i:i+run])
		for i < len(text) && text[i] == '\\' {
			if c := escapes[text[i+1]]; c != 0 { // No string ends in half an escape.
				buffer[n] = c
				i, n = i+2, n+1
				continue
			}
			before := i
			if i, n = unescapeCodes(buffer, n, text, i); i == before {
				return i, n
			}
		}
	}
}

// unescapeCodes undoes the \uXXXX escapes from text[i:] into buffer[n:], with the
// spaces between words of them, and returns where it got to in both.
func unescapeCodes(buffer []byte, n int, text string, i int) (end, length int) {
	for {
		switch r := hexEscape(text, i); {
		case r < 0:
			if i >= len(text) || text[i] != ' ' {
				return i, n
			}
			buffer[n] = ' '
			i, n = i+1, n+1
		case r >= 0x80 && r < 0x800:
			binary.LittleEndian.PutUint16(buffer[n:], uint16(0x80c0|r>>6|r&0x3f<<8))
			i, n = i+6, n+2
		case r >= 0x800 && !utf16.IsSurrogate(r):
			binary.LittleEndian.PutUint32(buffer[n:], uint32(0x8080e0|r>>12|r&0xfc0<<2|r&0x3f<<16))
			i, n = i+6, n+3
		case r < 0x80:
			buffer[n] = byte(r)
			i, n = i+6, n+1
		default:
			if r = utf16.DecodeRune(r, hexEscape(text, i+6)); r == utf8.RuneError {
				return i, n
			}
			i, n = i+12, n+utf8.EncodeRune(buffer[n:], r)
		}
	}
}

// hexDigits has each hexadecimal digit's value, and -1 for other bytes.
var hexDigits = func() (table [256]int8) {
	for c := range table {
		table[c] = -1
	}
	for value := range int8(16) {
		table["0123456789abcdef"[value]], table["0123456789ABCDEF"[value]] = value, value
	}
	return table
}()

// hexEscape returns the value of the \uXXXX at text[i:], or a negative number.
func hexEscape(text string, i int) rune {
	if s := text[i:]; len(s) >= 6 && s[:2] == `\u` {
		return rune(hexDigits[s[2]])<<12 | rune(hexDigits[s[3]])<<8 | rune(hexDigits[s[4]])<<4 | rune(hexDigits[s[5]])
	}
	return -1
}
