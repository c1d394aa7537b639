package codec

import (
	"bytes"
	"cmp"
	"math"
	"math/bits"
	"strings"
)

// decimal is a number of any size, exactly: digits × 10^exponent. The digits
// have no zero at either end, so zero has none.
type decimal struct {
	negative bool
	digits   []byte
	exponent int64
}

// parseDecimal converts a valid JSON number, keeping its digits in buffer if they fit.
func parseDecimal(text string, buffer []byte) decimal {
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
	all := append(append(buffer[:0], whole...), fraction...)
	significant := bytes.TrimRight(all, "0")
	x.exponent += int64(len(all) - len(significant) - len(fraction))
	if x.digits = bytes.TrimLeft(significant, "0"); len(x.digits) == 0 {
		return decimal{}
	}
	return x
}

// compareNumbers compares the values of two JSON numbers.
func compareNumbers(a, b string) int {
	var digitsA, digitsB [32]byte
	return parseDecimal(a, digitsA[:]).compare(parseDecimal(b, digitsB[:]))
}

func (x decimal) compare(y decimal) int {
	if x.sign() != y.sign() {
		return cmp.Compare(x.sign(), y.sign())
	}
	return x.sign() * cmp.Or(cmp.Compare(x.wholeDigits(), y.wholeDigits()), bytes.Compare(x.digits, y.digits))
}

// wholeDigits returns the number of digits before the point. For a small number
// it is negative, and counts the zeros after the point.
func (x decimal) wholeDigits() int64 { return int64(len(x.digits)) + x.exponent }

func (x decimal) sign() int {
	if x.negative {
		return -1
	}
	return min(len(x.digits), 1)
}

// magnitude returns the absolute value of an integer, and whether it fits.
func (x decimal) magnitude() (value uint64, fits bool) {
	length := x.wholeDigits()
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

// isMultipleOf reports whether x is a whole multiple of y, which is positive and
// has at most 19 digits.
func (x decimal) isMultipleOf(y decimal) bool {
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
