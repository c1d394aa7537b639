package codec

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/spell"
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

// MaxItems makes it a fault for the list that is read next to have more than n
// items. Those past the limit are checked, but not kept.
func (d *Decoder) MaxItems(n int) {
	if !d.limitNext || n < d.limit {
		d.limitNext, d.limit = true, n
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
	if d.float <= bound {
		d.checkBound(bound, "at least ", 0, 1)
	}
}

// Maximum checks that the float or [Decoder.Number] just read is at most bound.
func (d *Decoder) Maximum(bound float64) {
	if d.float >= bound {
		d.checkBound(bound, "at most ", -1, 0)
	}
}

// ExclusiveMinimum checks that the float or [Decoder.Number] just read is above bound.
func (d *Decoder) ExclusiveMinimum(bound float64) { d.checkBound(bound, "greater than ", 1, 1) }

// ExclusiveMaximum checks that the float or [Decoder.Number] just read is below bound.
func (d *Decoder) ExclusiveMaximum(bound float64) { d.checkBound(bound, "less than ", -1, -1) }

// checkBound compares the number, as the tool will get it, with bound. The result
// must be from least to most.
func (d *Decoder) checkBound(bound float64, relation string, least, most int) {
	order := cmp.Compare(d.float, bound)
	if d.precision == 32 {
		order = cmp.Compare(float32(d.float), float32(bound))
	} else if d.precision == 0 && order == 0 && d.token() != "" {
		order = compareNumbers(d.token(), strconv.FormatFloat(bound, 'e', -1, 64))
	}
	if order < least || order > most {
		d.outOfRange(relation, string(appendFloat(nil, bound, 64)))
	}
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
			if compareNumbers(value, d.token()) == 0 {
				return
			}
		}
	}
	if !d.clean() && d.rangeFault == len(d.faults) {
		// The values say more than the range of their type does.
		d.faults, d.rangeFault, d.frames[d.depth].unread = d.faults[:d.rangeFault-1], 0, 0
	}
	d.outOfRange("", oneOf(values, false))
}
