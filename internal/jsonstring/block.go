package jsonstring

import (
	"math/bits"
	"strings"
)

const (
	blockSize = 64
	// blockReach is how far the work on a block reads and writes: an escape may
	// start at its last byte, and a whole block is copied from after each escape.
	blockReach = 2*blockSize + 8
)

// hasDenseEscapes guesses from the start of text whether it has an escape in most
// blocks, as source code has. With fewer, as in prose, it is four times as fast to
// search for each one.
func hasDenseEscapes(text string) bool {
	const sampleSize = 16 * blockSize
	return len(text) >= sampleSize && strings.Count(text[:sampleSize], `\`) >= sampleSize/blockSize/2
}

// appendBlocks is AppendUnescaped for the bulk of a long text. It stops before
// anything but a two-byte escape, and near the end of the text. It needs room in
// out for all of text.
//
// Source code has an escape every few bytes, and a search for each one would be
// a mispredicted branch. So all those of a block are found at once, as a bit mask.
// The text between them is copied in whole blocks, whose excess the next copy
// overwrites, since a copy of fixed size needs no branch either.
func appendBlocks(out []byte, text string) (_ []byte, read int) {
	for len(text)-read >= blockReach {
		source, target := text[read:read+blockReach], out[len(out):len(out)+blockReach]
		copyBlock(target, source)
		removed, end := 0, blockSize // Each escape leaves one byte less.
		for marks := markBlock(source); marks != 0; {
			at := bits.TrailingZeros64(marks) & (blockSize - 1)
			to := (at - removed) & (blockSize - 1)
			c := escapedBytes[source[at+1]]
			if source[at] != '\\' || c == 0 {
				return out[:len(out)+to], read + at
			}
			target[to] = c
			copyBlock(target[to+1:], source[at+2:])
			marks &^= 0b11 << at
			removed++
			end = max(at+2, blockSize)
		}
		out = out[:len(out)+end-removed]
		read += end
	}
	return out, read
}

// copyBlock copies blockSize bytes. The compiler turns a copy of 16 bytes into two
// instructions, and a longer one into a call.
func copyBlock(target []byte, source string) {
	copy(target[:16], source[:16])
	copy(target[16:32], source[16:32])
	copy(target[32:48], source[32:48])
	copy(target[48:64], source[48:64])
}

// markBlock returns a bit for each quote, backslash and control character in the
// first blockSize bytes of text. It may also mark a byte directly after one of those.
func markBlock(text string) uint64 {
	_ = text[blockSize-1]
	return markWord(Word(text)) | markWord(Word(text[8:]))<<8 | markWord(Word(text[16:]))<<16 |
		markWord(Word(text[24:]))<<24 | markWord(Word(text[32:]))<<32 | markWord(Word(text[40:]))<<40 |
		markWord(Word(text[48:]))<<48 | markWord(Word(text[56:]))<<56
}

func markWord(word uint64) uint64 {
	// The multiplication gathers the high bits of all bytes in the top byte.
	return (needsEscape(word) &^ word & highBits) * 0x0002040810204081 >> 56
}
