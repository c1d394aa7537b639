package codec

import (
	"math"
	"strconv"
	"unicode/utf8"
)

// appendString appends text as a JSON string, escaping only what JSON demands.
func appendString(out []byte, text string) []byte {
	out = append(out, '"')
	for i := 0; ; {
		end, ascii := plainRun(text, i)
		if run := text[i:end]; ascii || utf8.ValidString(run) {
			out = append(out, run...)
		} else {
			for _, r := range run { // Each invalid byte reads as U+FFFD.
				out = utf8.AppendRune(out, r)
			}
		}
		if end == len(text) {
			return append(out, '"')
		}
		out, i = appendEscape(out, text[end]), end+1
	}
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
