// Package jsonstring reads and writes the content of JSON strings. Unlike
// encoding/json, it reports what it cannot read and does not replace it, since a
// tool must never run on other text than the model sent.
package jsonstring

import "math/bits"

// Text is scanned eight bytes at a time, as one little-endian word. These
// constants have the lowest and the highest bit of each byte set.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// Word returns the first eight bytes of text as a little-endian number. It
// compiles to one load.
func Word(text string) uint64 {
	_ = text[7]
	return uint64(text[0]) | uint64(text[1])<<8 | uint64(text[2])<<16 | uint64(text[3])<<24 |
		uint64(text[4])<<32 | uint64(text[5])<<40 | uint64(text[6])<<48 | uint64(text[7])<<56
}

// needsEscape sets the high bit of each ASCII byte of word that is a quote, a
// backslash or a control character. A borrow may also set that of the next byte.
func needsEscape(word uint64) uint64 {
	// Flipping bit 1 moves the quote to 0x20, next to the control characters.
	return (word ^ lowBits*0x02 - lowBits*0x21) | (word ^ lowBits*'\\' - lowBits)
}

// specialBytes returns a word whose lowest set bit is in the first byte of word
// that is not plain, or else zero.
func specialBytes(word uint64) uint64 { return (needsEscape(word) | word) & highBits }

// isPlain has the bytes that stand for themselves in a string and need no further
// check: all of ASCII but the quote, the backslash and the control characters.
var isPlain = func() (table [256]bool) {
	for c := range table {
		table[c] = specialBytes(uint64(c))&0x80 == 0
	}
	return table
}()

// SkipPlain returns the position of the first byte from pos that is a quote, a
// backslash, a control character or not ASCII. Without one it returns len(text).
func SkipPlain(text string, pos int) int {
	for ; uint(pos)+8 <= uint(len(text)); pos += 8 {
		if found := specialBytes(Word(text[pos : pos+8])); found != 0 {
			return pos + bits.TrailingZeros64(found)>>3
		}
	}
	if len(text) >= 8 && pos < len(text) {
		// The last word overlaps what has been read. The zeros that the shift brings
		// in count as control characters, and so mark the end.
		last := Word(text[len(text)-8:]) >> (8 * (pos - len(text)) & 63)
		return pos + bits.TrailingZeros64(specialBytes(last))>>3
	}
	for pos < len(text) && isPlain[text[pos]] {
		pos++
	}
	return pos
}
