package codec

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
)

// readNumber reads a number as the token, or reports that want is missing.
func (d *Decoder) readNumber(want string) (n numeral, ok bool) {
	n, end := scanNumber(d.text, d.pos)
	if end > d.pos {
		d.from, d.to, d.pos = d.pos, end, end
		return n, true
	}
	ok = d.unquoteScalar(want, func(text string) bool {
		n, end = scanNumber(text, 0)
		return end > 0 && end == len(text)
	})
	return n, ok
}

// unquoteScalar deals with a value that is not the wanted scalar. It reports
// whether that is a string whose content is one, which is then the token.
func (d *Decoder) unquoteScalar(want string, is func(string) bool) bool {
	if start := d.pos; d.lead() == '"' {
		if d.setToken(d.readString()); is(d.token()) {
			d.repair("must be ", want, ", not a string that holds one")
			return true
		}
		d.seek(start)
	}
	d.mismatch(want)
	return false
}

// readInteger reads an integer in any notation. A magnitude that does not fit is
// reported by fits, and any other fault by ok.
func (d *Decoder) readInteger() (magnitude uint64, negative, fits, ok bool) {
	n, ok := d.readNumber("an integer")
	if !ok {
		return 0, false, false, false
	}
	if fits = true; !n.short || n.scale > 0 {
		var space [32]byte
		x := parseDecimal(d.token(), space[:])
		if x.exponent < 0 {
			d.unread("must be an integer; got ", spell.Short(d.token()))
			return 0, false, false, false
		}
		n.mantissa, fits = x.magnitude()
	}
	negative = n.negative && (n.mantissa > 0 || !fits)
	if d.watchers > 0 {
		text := d.token()
		if d.recordFrom > 0 && (!n.short || n.scale > 0 || negative != n.negative) {
			// An unmarshaler may not take 5.0, 2.5e3 or -0 for an integer.
			if text = strconv.FormatUint(n.mantissa, 10); negative {
				text = "-" + text
			}
		}
		d.watchNumber(text)
	}
	return n.mantissa, negative, fits, true
}

// Int reads an integer from lowest to highest.
func (d *Decoder) Int(lowest, highest int64) int64 {
	// Most are a few digits, and in range.
	text, start := d.text, d.pos
	end, digits := scanDigits(text, start, 0)
	isPlain := uint(end-start-1) < 18 && // From 1 to 18 digits,
		uint(end) < uint(len(text)) && text[end] != '.' && text[end]|0x20 != 'e' && // no fraction or exponent,
		(text[start] != '0' || end == start+1) // and no leading zero.
	if plain := int64(digits); isPlain && plain >= lowest && plain <= highest && d.watchers == 0 {
		d.from, d.to, d.pos = start, end, end
		return plain
	}
	magnitude, negative, fits, ok := d.readInteger()
	value := int64(magnitude)
	if negative {
		value = -value
	}
	fits = fits && negative == (value < 0)
	switch {
	case !ok:
	case fits && value < lowest || !fits && negative:
		d.pastLimit("at least ", strconv.FormatInt(lowest, 10), fits)
	case !fits || value > highest:
		d.pastLimit("at most ", strconv.FormatInt(highest, 10), fits)
	}
	return value
}

// Uint reads an integer from lowest to highest.
func (d *Decoder) Uint(lowest, highest uint64) uint64 {
	value, negative, fits, ok := d.readInteger()
	switch {
	case !ok:
	case negative || fits && value < lowest:
		d.pastLimit("at least ", strconv.FormatUint(lowest, 10), fits)
	case !fits || value > highest:
		d.pastLimit("at most ", strconv.FormatUint(highest, 10), fits)
	}
	return value
}

// pastLimit refuses an integer. One that does not even fit is checked no further.
func (d *Decoder) pastLimit(relation, bound string, fits bool) {
	d.outOfRange(relation, bound)
	d.rangeFault = len(d.faults)
	if f := &d.frames[d.depth]; !fits {
		f.unread = f.item()
	}
}

func (d *Decoder) outOfRange(relation, bound string) {
	d.fault("must be ", relation, bound, "; got ", spell.Short(d.token()))
}

// Float64 reads a number.
func (d *Decoder) Float64() float64 {
	// Most are a few digits, perhaps with a point among them.
	text, start := d.text, d.pos
	point, digits := scanDigits(text, start, 0)
	end, scale := point, 0
	if uint(point) < uint(len(text)) && text[point] == '.' {
		end, digits = scanDigits(text, point+1, digits)
		scale = end - point - 1
	}
	if point == start || end == point+1 || end-start > 15 || uint(end) >= uint(len(text)) || text[end]|0x20 == 'e' ||
		text[start] == '0' && point > start+1 || d.watchers > 0 {
		return d.readFloat(64)
	}
	d.from, d.to, d.pos, d.float, d.precision = start, end, end, quotient(digits, scale), 64
	return d.float
}

// Float32 reads a number within the range of a float32.
func (d *Decoder) Float32() float32 { return float32(d.readFloat(32)) }

func (d *Decoder) readFloat(bitSize int) float64 {
	n, ok := d.readNumber("a number")
	if !ok {
		return 0
	}
	if d.watchers > 0 {
		d.watchNumber(d.token())
	}
	if d.float, ok = toFloat(d.token(), n, bitSize); !ok {
		d.unread("is too large or too close to zero; got ", spell.Short(d.token()))
	}
	d.precision = bitSize
	return d.float
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// quotient returns mantissa / 10^scale. Below 2^53 both are exact as floats, so it
// is correctly rounded.
func quotient(mantissa uint64, scale int) float64 {
	return float64(int64(mantissa)) / powersOfTen[scale]
}

// toFloat converts a number, and reports whether it is within the type's range.
func toFloat(text string, n numeral, bitSize int) (value float64, inRange bool) {
	if n.short && n.mantissa < 1<<53 && bitSize == 64 {
		if value = quotient(n.mantissa, n.scale); n.negative {
			value = -value
		}
		return value, true
	}
	if len(text) > 1000 {
		// ParseFloat caps the exponent, which so many digits could make up for.
		x := parseDecimal(text, nil)
		sign := text[:len(text)-len(strings.TrimPrefix(text, "-"))]
		text = fmt.Sprintf("%s0.%s0e%d", sign, x.digits, x.exponent+int64(len(x.digits)))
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
	if d.watchers > 0 {
		d.watchNumber(d.token())
	}
	d.float, ok = toFloat(d.token(), n, 64)
	if d.precision = 0; !ok && d.float == 0 {
		d.float = math.Copysign(math.SmallestNonzeroFloat64, d.float) // For the bounds, it is not zero.
	}
	return json.Number(d.token())
}

// anyNumber reads a float64, unless that would change an integer or lose the
// number altogether.
func (d *Decoder) anyNumber() any {
	number := d.Number()
	size := math.Abs(d.float)
	if size < 1<<53 && size != math.SmallestNonzeroFloat64 {
		return d.float
	}
	// A large float is kept only if it prints as the number and also equals it.
	if size > 1 && !math.IsInf(size, 0) && compareNumbers(d.token(), strconv.FormatFloat(d.float, 'e', -1, 64)) == 0 &&
		compareNumbers(d.token(), strconv.FormatFloat(d.float, 'f', 0, 64)) == 0 {
		return d.float
	}
	return number
}
