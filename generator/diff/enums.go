package diff

import (
	"math/big"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/contract"
)

// compareEnums compares two arguments of which at least one is an enum. It tries each of the enum's values on the other
// version, since a limit that every one of them meets is no change.
func (w *walker) compareEnums(path string, old, now value) {
	before, after := old.allowed(len(now.enum())), now.allowed(len(old.enum()))
	if before == nil {
		w.report(Breaking, path, "it must now be one of %s", showValues(after))
		return
	}
	if gone := now.refusedAmong(before, after); len(gone) > 0 {
		w.report(Breaking, path, "it can no longer be %s", showValues(gone))
	}
	if after == nil {
		w.report(Compatible, path, "it is no longer limited to %s", showValues(before))
	} else if added := old.refusedAmong(after, before); len(added) > 0 {
		w.report(Compatible, path, "it may now be %s", showValues(added))
	}
}

// refusedAmong returns the candidates that v refuses. Those that [value.allowed] returned for v are given.
func (v value) refusedAmong(candidates, allowed []string) []string {
	isListed := map[string]bool{}
	for _, text := range allowed {
		isListed[text] = true
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(text string) bool {
		return isListed[text] || allowed == nil && v.accepts(text)
	})
}

// allowed returns every valid value as JSON. For a value that is not an enum or a boolean, it returns nil unless they
// are integers in a range of at most maxCount.
func (v value) allowed(maxCount int) (values []string) {
	switch low, high := v.bound("minimum"), v.bound("maximum"); {
	case v.enum() != nil:
		for _, constant := range v.enum() {
			values = append(values, v.onWire(string(constant.Value)))
		}
	case v.Type == contract.Bool:
		values = []string{v.onWire("false"), v.onWire("true")}
	case v.isInteger() && new(big.Rat).Sub(high.at, low.at).Cmp(big.NewRat(int64(maxCount), 1)) < 0:
		for n := new(big.Rat).Set(low.at); n.Cmp(high.at) <= 0; n.Add(n, big.NewRat(1, 1)) {
			if text := v.onWire(n.RatString()); v.accepts(text) {
				values = append(values, text)
			}
		}
	}
	if values != nil && v.hasZeroRule() {
		values = slices.DeleteFunc(values, func(value string) bool { return value == v.zero() })
		if v.skipsZero() {
			values = append(values, v.zero())
		}
	}
	return values
}

// compareConstants reports a constant that now has another value, as when one is inserted among those that count by
// iota. A constant that is only renamed means what it did.
func (w *walker) compareConstants(path string, old, now value) {
	byConstant, byValue := map[string]contract.Constant{}, map[string]contract.Constant{}
	for _, c := range now.enum() {
		byConstant[c.Name], byValue[string(c.Value)] = c, c
	}
	var gone, added []string
	wasListed := map[string]bool{}
	for _, c := range old.enum() {
		value := string(c.Value)
		namesake, hasNamesake := byConstant[c.Name]
		later, isListed := byValue[value]
		wasListed[value] = true
		switch moved := string(namesake.Value); {
		case c.Name != "" && hasNamesake && moved != value && (isListed || w.isResult):
			w.reportChange(Breaking, path, "value of "+quote(c.Name), showJSON(value), showJSON(moved))
			wasListed[moved] = true
		case !isListed:
			gone = append(gone, value)
		case c.Name != later.Name && later.Name != "" && slices.ContainsFunc(old.Constants, isNamed(later.Name)):
			w.reportChange(Breaking, path, "meaning of "+showJSON(value), quote(c.Name), quote(later.Name))
		default:
			w.compareText(path, "description of "+showJSON(value), c.Description, later.Description)
		}
	}
	for _, c := range now.enum() {
		if !wasListed[string(c.Value)] {
			added = append(added, string(c.Value))
		}
	}
	if !w.isResult {
		return // The values of arguments are tried one by one.
	}
	if gone != nil {
		w.report(Breaking, path, "its constants no longer include %s", showValues(gone))
	}
	if added != nil {
		w.report(Compatible, path, "its constants now include %s", showValues(added))
	}
}

func isNamed(name string) func(contract.Constant) bool {
	return func(c contract.Constant) bool { return c.Name == name }
}
