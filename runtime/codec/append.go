package codec

import (
	"math"
	"strconv"
	"unicode/utf8"
)

// appendString appends text as a JSON string, escaping only what JSON demands.
func appendString(out []byte, text string) []byte {
	out = append(out, '"')
	start := 0 // Of the text that can be copied as it is.
	for i := plainEnd(text, 0); i < len(text); i = plainEnd(text, i) {
		if text[i] < utf8.RuneSelf {
			out = appendEscape(append(out, text[start:i]...), text[i])
			i++
			start = i
		}
		for i < len(text) && text[i] >= utf8.RuneSelf {
			r, size := utf8.DecodeRuneInString(text[i:])
			if size == 1 {
				out, start = utf8.AppendRune(append(out, text[start:i]...), r), i+1
			}
			i += size
		}
	}
	return append(append(out, text[start:]...), '"')
}

var escapeLetters = [...]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// appendEscape appends the escape of a quote, a backslash or a control character.
func appendEscape(out []byte, c byte) []byte {
	if letter := escapeLetters[c]; letter != 0 {
		return append(out, '\\', letter)
	}
	const digits = "0123456789abcdef"
	return append(out, '\\', 'u', '0', '0', digits[c>>4], digits[c&15])
}

// appendFloat appends a finite number in the notation that encoding/json picks.
func appendFloat(out []byte, v float64, bitSize int) []byte {
	// Prices and measurements have few decimals. If a number of up to 15 digits
	// reads back as v, no shorter one does, and the search for that can be spared.
	if scaled := int64(math.Abs(v)*1e4 + 0.5); bitSize == 64 && v != 0 && math.Abs(v) < 1e11 && float64(scaled)/1e4 == math.Abs(v) {
		if v < 0 {
			out = append(out, '-')
		}
		out = strconv.AppendUint(out, uint64(scaled)/1e4, 10)
		if fraction := uint(scaled % 1e4); fraction != 0 {
			for out = append(out, '.'); fraction != 0; fraction = fraction % 1000 * 10 {
				out = append(out, '0'+byte(fraction/1000))
			}
		}
		return out
	}
	small, large := 1e-6, 1e21
	if bitSize == 32 {
		small, large = float64(float32(small)), float64(float32(large))
	}
	if size := math.Abs(v); size == 0 || size >= small && size < large {
		return strconv.AppendFloat(out, v, 'f', -1, bitSize)
	}
	out = strconv.AppendFloat(out, v, 'e', -1, bitSize)
	if n := len(out); string(out[n-4:n-1]) == "e-0" {
		out = append(out[:n-2], out[n-1])
	}
	return out
}
