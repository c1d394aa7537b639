package codec

import (
	"encoding/binary"
	"math/bits"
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
		if c := escapes[text[i+1]]; c != 0 { // No string ends in half an escape.
			buffer[n] = c
			i, n = unescapeBlocks(buffer, n+1, text, i+2)
			continue
		}
		before := i
		if i, n = unescapeCodes(buffer, n, text, i); i == before {
			return i, n
		}
	}
}

const blockSize = 64

// unescapeBlocks is for long text with short escapes, such as source code, where
// finding the backslashes of a whole block at once avoids a mispredicted branch
// at each. It goes from text[i:] and buffer[n:] up to any other escape or to near
// the end, and returns where it got to in both.
func unescapeBlocks(buffer []byte, n int, text string, i int) (read, written int) {
	for i+2*blockSize <= len(text) {
		in, out := text[i:i+2*blockSize], (*[2 * blockSize]byte)(buffer[n:])
		found := backslashes(word(in)) | backslashes(word(in[8:]))<<8 | backslashes(word(in[16:]))<<16 | backslashes(word(in[24:]))<<24 |
			backslashes(word(in[32:]))<<32 | backslashes(word(in[40:]))<<40 | backslashes(word(in[48:]))<<48 | backslashes(word(in[56:]))<<56
		from, to := 0, 0
		for from < blockSize {
			// More is copied than the run up to the next backslash, and overwritten later.
			f, t := from&(blockSize-1), to&(blockSize-1)
			copy(out[t:t+16], in[f:f+16])
			copy(out[t+16:t+32], in[f+16:f+32])
			copy(out[t+32:t+48], in[f+32:f+48])
			copy(out[t+48:t+64], in[f+48:f+64])
			if found == 0 {
				from, to = blockSize, to+blockSize-from
				break
			}
			at := bits.TrailingZeros64(found) & (blockSize - 1)
			to += at - from
			c := escapes[in[at+1]]
			if c == 0 {
				return i + at, n + to
			}
			out[to&(blockSize-1)] = c
			from, to, found = at+2, to+1, found&^(3<<at)
		}
		i, n = i+from, n+to
	}
	return i, n
}

// backslashes returns a bit for each byte of w that is a backslash.
func backslashes(w uint64) uint64 {
	w ^= lowBits * '\\'
	zeros := ^(w&^highBits + lowBits*0x7f | w) & highBits
	return zeros * 0x0002040810204081 >> 56 // The product gathers the high bits.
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
