package codec

import (
	"strconv"

	"github.com/toolgen/toolgen/internal/spell"
)

// Int reads an integer from lowest to highest.
func (d *Decoder) Int(lowest, highest int64) int64 {
	// Most integers are a few digits with no sign, fraction or exponent, and are in range.
	text, start := d.text, d.pos
	end, digits := scanDigits(text, start, 0)
	isPlain := end > start && end-start <= 18 && (text[start] != '0' || end == start+1) &&
		uint(end) < uint(len(text)) && text[end] != '.' && !isExponentMark(text[end])
	if value := int64(digits); isPlain && value >= lowest && value <= highest && d.observers == 0 {
		d.markToken(start, end)
		d.pos = end
		return value
	}

	n, ok := d.readInteger()
	value := int64(n.magnitude)
	if n.negative {
		value = -value
	}
	fits := n.fits && n.negative == (value < 0)
	switch {
	case !ok:
	case fits && value < lowest || !fits && n.negative:
		d.outOfRange("at least ", strconv.FormatInt(lowest, 10), fits)
	case !fits || value > highest:
		d.outOfRange("at most ", strconv.FormatInt(highest, 10), fits)
	}
	return value
}

// Uint reads an integer from lowest to highest.
func (d *Decoder) Uint(lowest, highest uint64) uint64 {
	n, ok := d.readInteger()
	switch {
	case !ok:
	case n.negative || n.fits && n.magnitude < lowest:
		d.outOfRange("at least ", strconv.FormatUint(lowest, 10), n.fits)
	case !n.fits || n.magnitude > highest:
		d.outOfRange("at most ", strconv.FormatUint(highest, 10), n.fits)
	}
	return n.magnitude
}

// integer is a whole number of any size.
type integer struct {
	magnitude uint64
	negative  bool // It is below zero, which -0 is not.
	fits      bool // The magnitude has at most 64 bits. Otherwise it is left zero.
}

// readInteger reads an integer in any notation, such as 5.0 or 2.5e3. If the next
// value is something else, it records a fault and returns false.
func (d *Decoder) readInteger() (_ integer, ok bool) {
	number, ok := d.readNumber("an integer")
	if !ok {
		return integer{}, false
	}
	n := integer{magnitude: number.mantissa, fits: true}
	if !number.isShort || number.scale > 0 {
		var digits [32]byte
		exact := parseDecimal(d.token(), digits[:])
		if exact.exponent < 0 {
			d.finalFault("must be an integer; got ", spell.Short(d.token()))
			return integer{}, false
		}
		n.magnitude, n.fits = exact.magnitude()
	}
	n.negative = number.negative && (n.magnitude > 0 || !n.fits)
	if d.recordDepth > 0 {
		// An unmarshaler may not take 5.0, 2.5e3 or -0 for an integer.
		d.observeNumber(n.String())
	} else {
		d.observeNumber(d.token())
	}
	return n, true
}

func (n integer) String() string {
	if n.negative {
		return "-" + strconv.FormatUint(n.magnitude, 10)
	}
	return strconv.FormatUint(n.magnitude, 10)
}

// outOfRange refuses an integer. One that does not even fit its type is checked
// no further.
func (d *Decoder) outOfRange(relation, bound string, fits bool) {
	d.wrongNumber(relation, bound)
	d.rangeFault = len(d.faults)
	if !fits {
		d.markUnreadable()
	}
}
