package codec

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// Strings are scanned eight bytes at a time, as one little-endian word.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// wordAt returns the eight bytes at text[i:], padded with zeros at the end.
func wordAt(text string, i int) uint64 {
	if i+8 > len(text) {
		return lastWord(text, i)
	}
	return binary.LittleEndian.Uint64([]byte(text[i : i+8]))
}

func lastWord(text string, i int) (word uint64) {
	if len(text) >= 8 {
		return binary.LittleEndian.Uint64([]byte(text[len(text)-8:])) >> (8 * uint(i+8-len(text)))
	}
	for j := len(text) - 1; j >= i; j-- {
		word = word<<8 | uint64(text[j])
	}
	return word
}

// stops sets the high bit of the first byte of word that is a quote, a
// backslash or a control character. Bits above that one mean nothing.
func stops(word uint64) uint64 {
	// Flipping bit 1 moves the quote to 0x20, next to the control characters.
	return ((word ^ lowBits*0x02 - lowBits*0x21) | (word ^ lowBits*'\\' - lowBits)) &^ word & highBits
}

// plainRun returns the position of the first stop from i, or the end of text,
// and whether all before it is ASCII.
func plainRun(text string, i int) (end int, ascii bool) {
	var seen uint64
	for {
		word := wordAt(text, i)
		if stop := stops(word); stop != 0 {
			seen |= word & (stop ^ (stop - 1))
			return i + bits.TrailingZeros64(stop)>>3, seen&highBits == 0
		}
		seen |= word
		i += 8
	}
}

// String reads a string.
func (d *Decoder) String() string {
	if !d.readToken("a string") {
		return ""
	}
	if d.watchers > 0 {
		d.watchString(d.token)
	}
	return d.token
}

// readToken reads a string into d.token, or reports that want is missing.
func (d *Decoder) readToken(want string) bool {
	if d.peek() != '"' && d.lead() != '"' {
		d.mismatch(want)
		return false
	}
	d.token = d.readString()
	return !d.halted
}

// readString returns the string that the decoder stands on. Without escapes it
// is a slice of the input.
func (d *Decoder) readString() string {
	plain, unescaped := d.scanString()
	if unescaped != nil {
		return string(unescaped)
	}
	return plain
}

// scanString passes over the string that the decoder stands on. Its content is
// plain or, if it has escapes, unescaped, which lasts until the next scan.
func (d *Decoder) scanString() (plain string, unescaped []byte) {
	text, start := d.text, d.pos+1
	end, ascii := plainRun(text, start)
	if end < len(text) && text[end] == '\\' {
		if len(d.buffer) < len(text)-start+8 {
			d.buffer = make([]byte, max(len(text)-start+8, 2*len(d.buffer)))
		}
		n := copy(d.buffer, text[start:end])
		var restASCII bool
		end, n, restASCII = unescape(d.buffer, n, text, end)
		unescaped, ascii = d.buffer[:n], ascii && restASCII
	}
	if end >= len(text) || text[end] != '"' {
		return d.badString(end)
	}
	if plain = text[start:end]; !ascii && !utf8.ValidString(plain) {
		d.malformed(d.pos, "a string is not UTF-8")
		return "", nil
	}
	d.pos = end + 1
	return plain, unescaped
}

// badString deals with a string whose scan stopped at end, before a quote.
func (d *Decoder) badString(end int) (plain string, unescaped []byte) {
	switch rest := d.text[min(end, len(d.text)):]; {
	case rest == "" || rest[0] == '\\' && len(rest) < len(`\ud83d\ude00`) && !endsString(rest):
		d.malformed(len(d.text), "")
	case rest[0] == '\\':
		d.malformed(end, `a string has a bad escape or half of a surrogate pair (write a backslash as \\)`)
	case d.mend():
		return d.scanString()
	default:
		d.malformed(end, "a string has a control character that is not escaped")
	}
	return "", nil
}

func endsString(rest string) bool {
	end, _ := plainRun(rest, min(2, len(rest)))
	return end < len(rest) && rest[end] == '"'
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape copies text from i to buffer from n, undoing escapes, up to the first
// stop that is not a valid escape. It returns where it got to in both.
func unescape(buffer []byte, n int, text string, i int) (end, length int, ascii bool) {
	var seen uint64
	for {
		for i+1 < len(text) && text[i] == '\\' {
			if c := escapes[text[i+1]]; c != 0 {
				buffer[n] = c
				i, n = i+2, n+1
				continue
			}
			r, size := hexEscape(text, i), 6
			if utf16.IsSurrogate(r) {
				if r, size = utf16.DecodeRune(r, hexEscape(text, i+6)), 12; r == utf8.RuneError {
					r = -1
				}
			}
			if r < 0 {
				return i, n, false
			}
			i, n = i+size, len(utf8.AppendRune(buffer[:n], r))
		}
		for {
			// The whole word is written; what lies past a stop is overwritten later.
			word := wordAt(text, i)
			binary.LittleEndian.PutUint64(buffer[n:], word)
			seen |= word
			if stop := stops(word); stop != 0 {
				run := bits.TrailingZeros64(stop) >> 3
				i, n = i+run, n+run
				break
			}
			i, n = i+8, n+8
		}
		if i+1 >= len(text) || text[i] != '\\' {
			return i, n, seen&highBits == 0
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
	if i+6 > len(text) {
		return -1
	}
	s := text[i : i+6]
	if s[0] != '\\' || s[1] != 'u' {
		return -1
	}
	return rune(hexDigits[s[2]])<<12 | rune(hexDigits[s[3]])<<8 | rune(hexDigits[s[4]])<<4 | rune(hexDigits[s[5]])
}
