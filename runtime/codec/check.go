package codec

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/toolgen/toolgen/runtime/internal/spell"
)

// MinLength checks that the string just read has at least n code points.
func (d *Decoder) MinLength(n int) {
	if !d.ascii || d.to-d.from < n {
		d.checkLength(n, math.MaxInt)
	}
}

// MaxLength checks that the string just read has at most n code points.
func (d *Decoder) MaxLength(n int) {
	if !d.ascii || d.to-d.from > n {
		d.checkLength(0, n)
	}
}

func (d *Decoder) checkLength(least, most int) {
	if len(d.token())/utf8.UTFMax >= least && len(d.token()) <= most {
		return
	}
	if got := utf8.RuneCountInString(d.token()); got < least {
		d.wrongSize("must have at least ", least, "character", got)
	} else if got > most {
		d.wrongSize("must have at most ", most, "character", got)
	}
}

// Pattern checks that the string just read has a match of pattern.
func (d *Decoder) Pattern(pattern *Pattern) {
	if !pattern.matches(d.token()) {
		d.fault("must match ", pattern.String(), "; got ", spell.Quote(d.token()))
	}
}

// MinItems checks that the array just read has at least n items.
func (d *Decoder) MinItems(n int) {
	if d.size < n {
		d.wrongSize("must have at least ", n, "item", d.size)
	}
}

// MaxItems checks that the array just read has at most n items.
func (d *Decoder) MaxItems(n int) {
	if d.size > n {
		d.wrongSize("must have at most ", n, "item", d.size)
	}
}

// MinProperties checks that the object just read has at least n members.
func (d *Decoder) MinProperties(n int) {
	if d.size < n && d.implied == 0 {
		d.wrongSize("must have at least ", n, "field", d.size)
	}
}

// MaxProperties checks that the object just read has at most n members.
func (d *Decoder) MaxProperties(n int) {
	if d.size > n {
		d.wrongSize("must have at most ", n, "field", d.size)
	}
}

// Minimum checks that the float or [Decoder.Number] just read is at least bound.
func (d *Decoder) Minimum(bound float64) {
	if d.float < d.rounded(bound) {
		d.pastBound("at least ", bound)
	}
}

// Maximum checks that the float or [Decoder.Number] just read is at most bound.
func (d *Decoder) Maximum(bound float64) {
	if d.float > d.rounded(bound) {
		d.pastBound("at most ", bound)
	}
}

// ExclusiveMinimum checks that the float or [Decoder.Number] just read is above bound.
func (d *Decoder) ExclusiveMinimum(bound float64) {
	if d.float <= d.rounded(bound) {
		d.pastBound("greater than ", bound)
	}
}

// ExclusiveMaximum checks that the float or [Decoder.Number] just read is below bound.
func (d *Decoder) ExclusiveMaximum(bound float64) {
	if d.float >= d.rounded(bound) {
		d.pastBound("less than ", bound)
	}
}

// rounded gives a bound the precision of the number that it is compared with.
func (d *Decoder) rounded(bound float64) float64 {
	if d.single {
		return float64(float32(bound))
	}
	return bound
}

func (d *Decoder) pastBound(relation string, bound float64) {
	d.outOfRange(relation, string(appendFloat(nil, bound, 64)))
}

// MultipleOf checks that the number just read is a whole multiple of divisor, a
// positive JSON number of at most 19 digits. The arithmetic is decimal, so 0.07
// is a multiple of 0.01.
func (d *Decoder) MultipleOf(divisor string) {
	var spaceX, spaceY [32]byte
	if d.token() != "" && !parseDecimal(d.token(), spaceX[:]).multipleOf(parseDecimal(divisor, spaceY[:])) {
		d.outOfRange("a multiple of ", divisor)
	}
}

// OneOf checks that the number or boolean just read equals one of values, which
// are JSON.
func (d *Decoder) OneOf(values ...string) {
	if d.token() == "" || slices.Contains(values, d.token()) {
		return
	}
	if _, end := scanNumber(d.token(), 0); end > 0 {
		for _, value := range values {
			if sameNumber(value, d.token()) {
				return
			}
		}
	}
	d.outOfRange("", oneOf(values, false))
}
