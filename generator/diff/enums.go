package diff

import (
	"math/big"
	"regexp"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/contract"
)

// compareEnums compares two values of which at least one is an enum. It tries each of the enum's values on the other
// version, since a limit that every one of them meets is no change.
func (w *walker) compareEnums(path string, old, now value) {
	before, after := old.allowed(len(now.Enum)), now.allowed(len(old.Enum))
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
		if isListed[text] || v.Enum != nil {
			return isListed[text]
		}
		return v.Accepts(text) || v.skipsZero() && text == v.zero()
	})
}

// allowed returns every valid value as JSON. For a value that is not an enum or a boolean, it returns nil unless they
// are integers in a range of at most maxCount.
func (v value) allowed(maxCount int) (values []string) {
	switch low, high := v.bound("minimum"), v.bound("maximum"); {
	case v.Enum != nil:
		for _, value := range v.Enum {
			values = append(values, value.JSON)
		}
	case v.Kind == contract.Boolean:
		values = []string{"false", "true"}
	case v.Kind == contract.Integer && new(big.Rat).Sub(high.at, low.at).Cmp(big.NewRat(int64(maxCount), 1)) < 0:
		for n := new(big.Rat).Set(low.at); n.Cmp(high.at) <= 0; n.Add(n, big.NewRat(1, 1)) {
			if v.Accepts(n.RatString()) {
				values = append(values, n.RatString())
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

// namedNumber matches the line of a description that gives a number its constant's name.
var namedNumber = regexp.MustCompile(`(?m)^- (-?\d+): ([\pL\d_]+)(?:\.|$)`)

// compareNumbering reports a number that now stands for another of an enum's constants, as when one is inserted among
// those that count by iota. A constant that is only renamed means what it did.
func (w *walker) compareNumbering(path string, old, now value) {
	if old.Description == now.Description || old.Kind != contract.Integer && !old.calls.has("Quoted") {
		return
	}
	newNames, isOldName, isNewName := map[string]string{}, map[string]bool{}, map[string]bool{}
	for _, match := range namedNumber.FindAllStringSubmatch(now.Description, -1) {
		number, name := match[1], match[2]
		newNames[number], isNewName[name] = name, true
	}
	earlier := namedNumber.FindAllStringSubmatch(old.Description, -1)
	for _, match := range earlier {
		isOldName[match[2]] = true
	}
	for _, match := range earlier {
		number, oldName := match[1], match[2]
		newName := newNames[number]
		if newName != "" && newName != oldName && (isNewName[oldName] || isOldName[newName]) {
			w.report(Breaking, path, "%s", describeChange("meaning of "+number, quote(oldName), quote(newName)))
		}
	}
}
