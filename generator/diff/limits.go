package diff

import (
	"maps"
	"math/big"
	"reflect"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/pattern"
)

// compareLimits compares all that restricts a value besides its type and its Go methods.
func (w *walker) compareLimits(path string, old, now value) {
	if old.OrType != now.OrType && old.OrType != "" {
		w.report(w.widerIf(now.jsonType() == old.OrType), path, "it can no longer be of the type %s", quote(old.OrType))
	}
	if old.OrType != now.OrType && now.OrType != "" {
		w.report(w.widerIf(true), path, "it may now also be of the type %s", quote(now.OrType))
	}
	if old.Type == now.Type && reflect.DeepEqual(old.Limits, now.Limits) && reflect.DeepEqual(old.enum(), now.enum()) {
		return
	}
	w.compareConstants(path, old, now)
	isEnum := !w.isResult && (old.enum() != nil || now.enum() != nil)
	if isEnum {
		w.compareEnums(path, old, now)
	} else if !w.isResult {
		w.compareBounds(path, old, now)
	}
	if had, has := old.allowsZero(), now.allowsZero(); had != has && (old.hasZeroRule() || now.hasZeroRule()) {
		w.report(w.widerIf(has), path, "it %s be zero or empty", mayNow(has))
	}
	names := slices.Concat(slices.Collect(maps.Keys(old.Limits)), slices.Collect(maps.Keys(now.Limits)))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		k := model.FindKeyword(name)
		isCompared := k != nil && (isEnum || k.Limit != 0 && !w.isResult) || name == notZero || name == contract.OrZero
		if !isCompared {
			w.compareLimit(path, name, old, now)
		}
	}
	if (old.has("emailAddress") || old.has("absoluteURL")) && !now.has("emailAddress") && !now.has("absoluteURL") &&
		now.has("format") {
		w.report(Breaking, path, "it must now have its format as JSON Schema defines that")
	}
}

// compareLimit compares one limit by itself. A change to an argument's is breaking unless it is known to be looser.
func (w *walker) compareLimit(path, name string, old, now value) {
	from, to := model.Literal{JSON: string(old.Limits[name])}, model.Literal{JSON: string(now.Limits[name])}
	if from == to {
		return
	}
	message := describeChange(quoteUnlessWord(name), showJSON(from.JSON), showJSON(to.JSON))
	if from.JSON == "" && to.JSON == "true" { // The value says less than the name.
		message = describeChange("limit", "", quoteUnlessWord(name))
	} else if from.JSON == "true" && to.JSON == "" {
		message = describeChange("limit", quoteUnlessWord(name), "")
	}
	order := 0
	if from.Rat() != nil && to.Rat() != nil {
		order = to.Rat().Cmp(from.Rat())
	}
	kind := Breaking
	switch {
	case w.isResult && name == "maxItems" && !old.has("minItems"): // It is how many items an iterator gives.
		kind = Compatible
	case to.JSON == "":
		kind = w.widerIf(true)
	case w.isResult && from.JSON == "":
		kind = Compatible
	case w.isResult:
	case name == "pattern":
		w.comparePatterns(path, from.Text(), to.Text(), message)
		return
	case name == "multipleOf" && (divides(to.Rat(), from.Rat()) || old.isInteger() && divides(to.Rat(), big.NewRat(1, 1))),
		name == "uniqueItems" && old.hasAtMostOneItem(),
		name == "minBytes" && (order < 0 || to.JSON == "0"),
		name == "maxBytes" && order > 0:
		kind = Compatible
	}
	w.report(kind, path, "%s", message)
}

// compareGoTypes compares the Go types whose own methods read or write a value. What they do cannot be seen.
func (w *walker) compareGoTypes(path string, old, now value) {
	switch {
	case old.Go == now.Go:
	case w.isResult && now.Go == "" && (now.Type == contract.Object || looksSecret(&now.Value)):
		w.report(Safety, path, "%s no longer writes itself, so anything that its method held back is shown", quote(old.Go))
	case old.Go != "" && now.Go != "", w.isResult && old.typeName() == now.typeName():
		w.reportChange(Breaking, path, "Go type with its own JSON methods", quote(old.Go), quote(now.Go))
	}
}

func (v value) hasAtMostOneItem() bool {
	most := v.bound("maxItems").at
	return most != nil && most.Cmp(big.NewRat(1, 1)) <= 0
}

func divides(divisor, number *big.Rat) bool {
	return divisor != nil && number != nil && divisor.Sign() > 0 && new(big.Rat).Quo(number, divisor).IsInt()
}

// comparePatterns compares the strings that two patterns match. If that cannot be done, the change counts as breaking.
func (w *walker) comparePatterns(path, before, after, message string) {
	switch example, isTighter, err := pattern.Difference(before, after); {
	case err != nil:
		w.report(Breaking, path, "%s", message)
	case isTighter:
		w.report(Breaking, path, "%s, which refuses %s", message, showJSON(model.Quote(example)))
	default:
		if _, isLooser, err := pattern.Difference(after, before); isLooser || err != nil {
			w.report(Compatible, path, "%s", message)
		}
	}
}
