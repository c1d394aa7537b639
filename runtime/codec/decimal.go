package codec

import (
	"bytes"
	"cmp"
	"math"
	"math/bits"
	"strings"
)

// numeral is what one scan learns of a JSON number. If it is short, its value is
// mantissa / 10^scale.
type numeral struct {
	mantissa uint64
	scale    int
	negative bool
	short    bool // It has at most 19 digits and no exponent.
}

// scanNumber reads the JSON number at text[pos:]. If there is none, end is pos.
func scanNumber(text string, pos int) (n numeral, end int) {
	i := pos
	if uint(i) < uint(len(text)) && text[i] == '-' {
		n.negative = true
		i++
	}
	first := i
	i, n.mantissa = scanDigits(text, i, 0)
	digits := i - first
	if digits == 0 || digits > 1 && text[first] == '0' {
		return n, pos
	}
	if point := i; i+1 < len(text) && text[i] == '.' && text[i+1]-'0' <= 9 {
		i, n.mantissa = scanDigits(text, i+1, n.mantissa)
		n.scale = i - point - 1
	}
	n.short = digits+n.scale <= 19
	if i+1 < len(text) && text[i]|0x20 == 'e' {
		j := i + 1
		if text[j] == '+' || text[j] == '-' {
			j++
		}
		for ; j < len(text) && text[j]-'0' <= 9; j++ {
			i, n.short = j+1, false
		}
	}
	return n, i
}

// scanDigits appends the digits at text[i:] to value, and returns where they end.
func scanDigits(text string, i int, value uint64) (int, uint64) {
	for ; uint(i) < uint(len(text)) && text[i]-'0' <= 9; i++ {
		value = value*10 + uint64(text[i]-'0')
	}
	return i, value
}

// decimal is a number of any size, exactly: digits × 10^exponent. The digits
// have no zero at either end, so zero has none.
type decimal struct {
	negative bool
	digits   []byte
	exponent int64
}

// parseDecimal converts a valid JSON number, keeping its digits in space.
func parseDecimal(text string, space []byte) decimal {
	var x decimal
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		for _, c := range []byte(strings.TrimLeft(text[e+1:], "+-")) {
			// An exponent this large is beyond every limit, whatever the digits.
			x.exponent = min(x.exponent*10+int64(c-'0'), 1<<58)
		}
		if text[e+1] == '-' {
			x.exponent = -x.exponent
		}
		text = text[:e]
	}
	text, x.negative = strings.CutPrefix(text, "-")
	whole, fraction, _ := strings.Cut(text, ".")
	all := append(append(space[:0], whole...), fraction...)
	significant := bytes.TrimRight(all, "0")
	x.exponent += int64(len(all) - len(significant) - len(fraction))
	if x.digits = bytes.TrimLeft(significant, "0"); len(x.digits) == 0 {
		return decimal{}
	}
	return x
}

// compareNumbers compares the values of two JSON numbers.
func compareNumbers(a, b string) int {
	var spaceA, spaceB [32]byte
	x, y := parseDecimal(a, spaceA[:]), parseDecimal(b, spaceB[:])
	if x.sign() != y.sign() {
		return cmp.Compare(x.sign(), y.sign())
	}
	return x.sign() * cmp.Or(cmp.Compare(x.exponent+int64(len(x.digits)), y.exponent+int64(len(y.digits))), bytes.Compare(x.digits, y.digits))
}

func (x decimal) sign() int {
	if x.negative {
		return -1
	}
	return min(len(x.digits), 1)
}

// magnitude returns the absolute value of an integer, and whether it fits.
func (x decimal) magnitude() (value uint64, fits bool) {
	length := int64(len(x.digits)) + x.exponent
	if length > 20 {
		return 0, false
	}
	for i := range int(length) {
		var digit uint64
		if i < len(x.digits) {
			digit = uint64(x.digits[i] - '0')
		}
		if value > (math.MaxUint64-digit)/10 {
			return 0, false
		}
		value = value*10 + digit
	}
	return value, true
}

// multipleOf reports whether x is a whole multiple of y, which is positive and
// has at most 19 digits.
func (x decimal) multipleOf(y decimal) bool {
	if len(x.digits) == 0 {
		return true
	}
	if x.exponent < y.exponent {
		return false // The digits of x would have to end in a zero.
	}
	divisor, _ := decimal{digits: y.digits}.magnitude()
	var remainder uint64
	// The divisor has fewer than 64 factors of 2 or 5, so more zeros change nothing.
	for i := range len(x.digits) + int(min(x.exponent-y.exponent, 64)) {
		high, low := bits.Mul64(remainder, 10)
		if i < len(x.digits) {
			var carry uint64
			low, carry = bits.Add64(low, uint64(x.digits[i]-'0'), 0)
			high += carry
		}
		remainder = bits.Rem64(high, low, divisor)
	}
	return remainder == 0
}
