package codec

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/toolgen/toolgen/internal/spell"
)

// Float64 reads a number.
func (d *Decoder) Float64() float64 {
	// Most numbers have a few digits and no exponent.
	if n, end := scanNumber(d.text, d.pos); n.isExact() && d.observers == 0 {
		d.markToken(d.pos, end)
		d.pos, d.float, d.precision = end, n.quotient(), 64
		return d.float
	}
	return d.readFloat(64)
}

// Float32 reads a number within the range of a float32.
func (d *Decoder) Float32() float32 { return float32(d.readFloat(32)) }

func (d *Decoder) readFloat(bitSize int) float64 {
	n, ok := d.readNumber("a number")
	if !ok {
		return 0
	}
	d.observeNumber(d.token())
	d.float, ok = toFloat(d.token(), n, bitSize)
	d.precision = bitSize
	if !ok {
		d.finalFault("is too large or too close to zero; got ", spell.Short(d.token()))
	}
	return d.float
}

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// maxExactInteger is where a float64 starts to round integers.
const maxExactInteger = 1 << 53

// isExact reports whether a float64 holds the mantissa and the scale's power of ten exactly.
func (n numeral) isExact() bool { return n.isShort && n.mantissa < maxExactInteger }

// quotient returns the value of an exact numeral, which one division rounds correctly.
func (n numeral) quotient() float64 {
	value := float64(int64(n.mantissa)) / powersOfTen[n.scale]
	if n.negative {
		return -value
	}
	return value
}

// toFloat converts a number, and reports whether it is within the type's range.
func toFloat(text string, n numeral, bitSize int) (value float64, inRange bool) {
	if n.isExact() && bitSize == 64 {
		return n.quotient(), true
	}
	if len(text) > 1000 {
		// ParseFloat caps the exponent, which so many digits could make up for.
		exact := parseDecimal(text, nil)
		text = fmt.Sprintf("0.%s0e%d", exact.digits, exact.wholeDigits())
		if n.negative {
			text = "-" + text
		}
	}
	value, err := strconv.ParseFloat(text, bitSize)
	return value, err == nil && (value != 0 || compareNumbers(text, "0") == 0)
}

// Number reads a number as it was sent.
func (d *Decoder) Number() json.Number {
	n, ok := d.readNumber("a number")
	if !ok {
		return ""
	}
	d.observeNumber(d.token())
	d.float, ok = toFloat(d.token(), n, 64)
	d.precision = 0
	if !ok && d.float == 0 {
		// The number is too small for a float, but the bounds must not take it for zero.
		d.float = math.Copysign(math.SmallestNonzeroFloat64, d.float)
	}
	return json.Number(d.token())
}

// anyNumber reads a float64, unless that would change an integer or lose the
// number altogether.
func (d *Decoder) anyNumber() any {
	number := d.Number()
	size := math.Abs(d.float)
	if size < maxExactInteger && size != math.SmallestNonzeroFloat64 {
		return d.float
	}
	// A large float is kept only if it prints as the number and also equals it.
	if size > 1 && !math.IsInf(size, 0) &&
		compareNumbers(d.token(), strconv.FormatFloat(d.float, 'e', -1, 64)) == 0 &&
		compareNumbers(d.token(), strconv.FormatFloat(d.float, 'f', 0, 64)) == 0 {
		return d.float
	}
	return number
}
