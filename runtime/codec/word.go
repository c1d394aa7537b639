package codec

import (
	"encoding/binary"
	"math/bits"
)

// Text is scanned eight bytes at a time, as one little-endian word.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// word returns the first eight bytes of s. It compiles to one load.
func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// specials sets the high bit of the first byte of w that is a quote, a backslash,
// a control character or not ASCII. Bits above that one mean nothing.
func specials(w uint64) uint64 {
	// Flipping bit 1 moves the quote to 0x20, next to the control characters.
	return ((w ^ lowBits*0x02 - lowBits*0x21) | (w ^ lowBits*'\\' - lowBits) | w) & highBits
}

// plainEnd returns the position of the first special byte of text from i, or else
// the length of text.
func plainEnd(text string, i int) int {
	for ; uint(i)+8 <= uint(len(text)); i += 8 {
		if found := specials(word(text[i : i+8])); found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	if len(text) >= 8 && i < len(text) {
		// The zeros that the shift brings in are special too.
		last := word(text[len(text)-8:]) >> (8 * (i - len(text)) & 63)
		return i + bits.TrailingZeros64(specials(last))>>3
	}
	for i < len(text) && isPlain[text[i]] {
		i++
	}
	return i
}

// isPlain has the bytes that are not special.
var isPlain = func() (table [256]bool) {
	for c := range table {
		table[c] = specials(uint64(c))&0x80 == 0
	}
	return table
}()

// copyPlain copies text to out, and reports whether it has no special byte. If
// it has, the copy may be incomplete.
func copyPlain(out []byte, text string) bool {
	if len(text) < 8 {
		for i := range len(text) {
			if out[i] = text[i]; !isPlain[text[i]] {
				return false
			}
		}
		return true
	}
	for i := 0; i < len(text); i += 8 {
		at := min(i, len(text)-8) // The last word overlaps the one before.
		w := word(text[at : at+8])
		if binary.LittleEndian.PutUint64(out[at:at+8], w); specials(w) != 0 {
			return false
		}
	}
	return true
}

// inspect reports whether text has a control character, and whether it is ASCII.
func inspect(text string) (control, ascii bool) {
	const spaces = lowBits * ' '
	var below, all uint64
	i := 0
	for ; i+32 <= len(text); i += 32 {
		block := text[i : i+32]
		a, b, c, d := word(block), word(block[8:]), word(block[16:]), word(block[24:])
		if ((a-spaces)|(b-spaces)|(c-spaces)|(d-spaces)|a|b|c|d)&highBits != 0 {
			below |= (a-spaces)&^a | (b-spaces)&^b | (c-spaces)&^c | (d-spaces)&^d
			all |= a | b | c | d
		}
	}
	for _, c := range []byte(text[i:]) {
		below |= uint64((c - ' ') &^ c)
		all |= uint64(c)
	}
	return below&highBits != 0, all&highBits == 0
}
