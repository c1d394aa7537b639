package diff

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// bound is the tightest lower or upper limit on a number, a length or a count.
type bound struct {
	at          *big.Rat // Nil if there is none.
	isExclusive bool
	stated      string // The keywords, as in "minimum 1"; empty if it only follows from the type.
}

// bound returns the effective limit that a keyword such as minimum or maxItems is about. It takes in the exclusive form
// of the keyword, and what follows from the type.
func (v value) bound(keyword string) (b bound) {
	k, limits := model.FindKeyword(keyword), v.constraints()
	var stated []string
	for i, c := range slices.Concat(limits, v.impliedLimits()) {
		if c.Fits != k.Fits || c.Limit == 0 || c.Limit.IsLower() != k.Limit.IsLower() {
			continue
		}
		if i < len(limits) {
			stated = append(stated, c.Name+" "+c.Text())
		}
		candidate := bound{at: c.Rat(), isExclusive: c.Limit.IsExclusive()}
		if c.IsBound() && v.isInteger() {
			candidate = candidate.nearestInteger(k.Limit.IsLower())
		}
		if candidate.compare(b, k.Limit.IsLower()) > 0 {
			b = candidate
		}
	}
	// With omitempty, a least value of 1 allows 0 as well. With required, one of 0 does not.
	isLeastInteger, one := keyword == "minimum" && v.isInteger(), big.NewRat(1, 1)
	switch {
	case (isLeastInteger || keyword == "minLength") && v.skipsZero() && b.at.Cmp(one) == 0:
		b.at = new(big.Rat)
	case isLeastInteger && v.refusesZero() && b.at.Sign() == 0:
		b.at = one
	}
	b.stated = strings.Join(stated, " and ")
	return b
}

// impliedLimits returns the limits that follow from the type.
func (v value) impliedLimits() []model.Constraint {
	limits := []model.Constraint{
		constraint("minLength", "0"), constraint("minItems", "0"), constraint("minProperties", "0"),
	}
	between := func(least, greatest string) []model.Constraint {
		return append(limits, constraint("minimum", least), constraint("maximum", greatest))
	}
	switch {
	case v.isInteger():
		least, greatest := v.scalar().Limits()
		return between(least.String(), greatest.String())
	case v.Type == "float32":
		return between(fmt.Sprint(-math.MaxFloat32), fmt.Sprint(math.MaxFloat32))
	case v.Type == "float64":
		return between(fmt.Sprint(-math.MaxFloat64), fmt.Sprint(math.MaxFloat64))
	case v.Type == contract.Object:
		fields := visibleFields(&v.Value)
		required := where(fields, func(f *contract.Value) bool { return f.Required })
		return append(limits, constraint("minProperties", strconv.Itoa(len(required))),
			constraint("maxProperties", strconv.Itoa(len(fields))))
	}
	return limits
}

// nearestInteger returns the inclusive bound that allows the same integers.
func (b bound) nearestInteger(isLower bool) bound {
	n := new(big.Int).Div(b.at.Num(), b.at.Denom()) // Rounds down.
	if isLower && (b.isExclusive || !b.at.IsInt()) {
		n.Add(n, big.NewInt(1))
	} else if !isLower && b.isExclusive && b.at.IsInt() {
		n.Sub(n, big.NewInt(1))
	}
	return bound{at: new(big.Rat).SetInt(n)}
}

// compare returns a positive number if b is tighter than other, and a negative one if it is looser.
func (b bound) compare(other bound, isLower bool) int {
	switch {
	case b.at == nil || other.at == nil:
		return compareBools(b.at != nil, other.at != nil)
	case b.at.Cmp(other.at) == 0:
		return compareBools(b.isExclusive, other.isExclusive)
	case isLower:
		return b.at.Cmp(other.at)
	}
	return other.at.Cmp(b.at)
}

// compareBools orders false before true.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// hasCheckedItems reports whether check= vouches for the items of a list, or for the keys or values of a map.
func (w *walker) hasCheckedItems(v value) bool {
	return slices.ContainsFunc([]*contract.Value{v.Items, v.Key}, func(inner *contract.Value) bool {
		return inner != nil && w.newTypes.Resolve(inner).Checks != nil
	})
}

// compareBounds reports each bound whose effect has changed, however it is written.
func (w *walker) compareBounds(path string, old, now value) {
	var isNarrower, isWider bool // By the range of the type alone.
	for _, k := range model.Keywords {
		if k.Limit != model.AtLeast && k.Limit != model.AtMost {
			continue
		}
		from, to := old.bound(k.Name), now.bound(k.Name)
		switch order := to.compare(from, k.Limit.IsLower()); {
		case order == 0:
		case order < 0 && !k.IsBound() && to.at != nil && to.at.Sign() == 0 && w.hasCheckedItems(now):
			w.report(Safety, path, "it may now be empty, and so avoid its check=")
		case from.stated != to.stated:
			w.reportChange(w.widerIf(order < 0), path, "limit", from.stated, to.stated)
		case k.IsBound() && old.Type != now.Type:
			isNarrower, isWider = isNarrower || order > 0, isWider || order < 0
		}
	}
	if isNarrower || isWider && old.typeName() == now.typeName() {
		w.reportChange(w.widerIf(!isNarrower), path, "range", string(old.Type), string(now.Type))
	}
}
