package codec

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/pattern"
	"github.com/toolgen/toolgen/internal/spell"
)

// This file has the checks that follow the read of a value.

// shortToken is the length up to which any check of a token is cheap.
const shortToken = 256

// isWorthChecking reports whether a check that goes over the whole token should
// run. A long token that has failed a bound is not worth more work. A short one is,
// so that the model learns of all its mistakes at once.
func (d *Decoder) isWorthChecking() bool { return d.tokenSize <= shortToken || d.isValid() }

// MinLength checks that the string just read has at least n code points.
func (d *Decoder) MinLength(n int) {
	if !d.isASCII || d.tokenSize < n {
		d.checkLength(n, math.MaxInt)
	}
}

// MaxLength checks that the string just read has at most n code points.
func (d *Decoder) MaxLength(n int) {
	if d.tokenSize > n {
		d.checkLength(0, n)
	}
}

func (d *Decoder) checkLength(least, most int) {
	if d.tokenSize/utf8.UTFMax >= least && d.tokenSize <= most {
		return
	}
	if got := utf8.RuneCountInString(d.token()); got < least {
		d.wrongSize("at least ", least, "character", got)
	} else if got > most {
		d.wrongSize("at most ", most, "character", got)
	}
}

// Pattern is a regular expression that a string must have a match of.
type Pattern struct{ pattern *pattern.Pattern }

// NewPattern returns the pattern of an expression, which is compiled on first use.
// Its syntax is that of package regexp, with the escapes \uXXXX and \cX as well,
// and \s, \S and the dot mean what they do in JSON Schema.
func NewPattern(expression string) *Pattern { return &Pattern{pattern.New(expression)} }

// Pattern checks that the string just read has a match of p.
func (d *Decoder) Pattern(p *Pattern) {
	if d.isWorthChecking() && !p.pattern.Matches(d.token()) {
		d.fault("must match ", p.pattern.String(), "; got ", spell.Quote(d.token()))
	}
}

// Format checks that the string just read has the named JSON Schema format.
func (d *Decoder) Format(name string) {
	f := format.Find(name)
	if f == nil {
		panic("codec: unknown format " + name)
	}
	if d.isWorthChecking() && !f.IsValid(d.token()) {
		d.wrongString(f.Description)
	}
}

// MinItems checks that the array just read has at least n items.
func (d *Decoder) MinItems(n int) {
	if d.size < n {
		d.wrongSize("at least ", n, "item", d.size)
	}
}

// MinProperties checks that the object just read has at least n members.
func (d *Decoder) MinProperties(n int) {
	if d.size < n && d.absentDepth == 0 {
		d.wrongSize("at least ", n, "field", d.size)
	}
}

// MaxProperties checks that the object just read has at most n members.
func (d *Decoder) MaxProperties(n int) {
	if d.size > n {
		d.wrongSize("at most ", n, "field", d.size)
	}
}

// Minimum checks that the float or [Decoder.Number] just read is at least bound.
func (d *Decoder) Minimum(bound float64) {
	if d.float <= bound && d.compareWith(bound) < 0 {
		d.pastBound("at least ", bound)
	}
}

// Maximum checks that the float or [Decoder.Number] just read is at most bound.
func (d *Decoder) Maximum(bound float64) {
	if d.float >= bound && d.compareWith(bound) > 0 {
		d.pastBound("at most ", bound)
	}
}

// ExclusiveMinimum checks that the float or [Decoder.Number] just read is above bound.
func (d *Decoder) ExclusiveMinimum(bound float64) {
	if d.compareWith(bound) <= 0 {
		d.pastBound("greater than ", bound)
	}
}

// ExclusiveMaximum checks that the float or [Decoder.Number] just read is below bound.
func (d *Decoder) ExclusiveMaximum(bound float64) {
	if d.compareWith(bound) >= 0 {
		d.pastBound("less than ", bound)
	}
}

// compareWith compares the number just read, as the tool will get it, with bound.
func (d *Decoder) compareWith(bound float64) int {
	switch {
	case d.precision == 32:
		return cmp.Compare(float32(d.float), float32(bound))
	case d.precision == 0 && d.float == bound && d.token() != "":
		return compareNumbers(d.token(), strconv.FormatFloat(bound, 'e', -1, 64))
	default:
		return cmp.Compare(d.float, bound)
	}
}

func (d *Decoder) pastBound(relation string, bound float64) {
	d.wrongNumber(relation, string(appendFloat(nil, bound, 64)))
}

// MultipleOf checks that the number just read is a whole multiple of divisor, a
// positive JSON number of at most 19 digits. The arithmetic is decimal, so 0.07
// is a multiple of 0.01.
func (d *Decoder) MultipleOf(divisor string) {
	if d.token() == "" || !d.isWorthChecking() {
		return
	}
	var digits, divisorDigits [32]byte
	if !parseDecimal(d.token(), digits[:]).isMultipleOf(parseDecimal(divisor, divisorDigits[:])) {
		d.wrongNumber("a multiple of ", divisor)
	}
}

// OneOf checks that the number or boolean just read equals one of values, which
// are JSON.
func (d *Decoder) OneOf(values ...string) {
	if d.token() == "" || slices.Contains(values, d.token()) || !d.isWorthChecking() {
		return
	}
	if _, end := scanNumber(d.token(), 0); end > 0 {
		var digits, valueDigits [32]byte
		number := parseDecimal(d.token(), digits[:])
		for _, value := range values {
			if number.compare(parseDecimal(value, valueDigits[:])) == 0 {
				return
			}
		}
	}
	if !d.isValid() && d.rangeFault == len(d.faults) {
		// The values tell the model more than the range of their type does, so
		// this fault replaces the one about the range.
		d.faults = d.faults[:d.rangeFault-1]
		d.rangeFault, d.frames[d.depth].lastUnreadable = 0, 0
	}
	d.wrongNumber("", spell.OneOf(values, false))
}
