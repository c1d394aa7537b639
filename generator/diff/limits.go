package diff

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/parse"
	"github.com/toolgen/toolgen/internal/pattern"
)

// value is one version of a value, with the limits that its decoder really enforces.
type value struct {
	contract.Schema
	calls calls
	// inner has the limits of a duration, or of a value that travels inside a string.
	inner []model.Constraint
}

// The sentences that the generator adds to a description, for what no keyword can say.
var (
	durationNote = regexp.MustCompile(`(^|\n)A duration with units, .*`)
	limitsNote   = regexp.MustCompile(`(?:^|\n)The value in the string has (.*)\.$`)
)

func newValue(s *contract.Schema, code decoding) value {
	v := value{Schema: s.Resolved(), calls: code.calls[s.Target()]}
	isInString := v.calls.has("Duration") || v.calls.has("Quoted")
	if match := limitsNote.FindStringSubmatch(v.Description); match != nil && isInString {
		v.Description, v.inner = strings.TrimSuffix(v.Description, match[0]), parseLimits(match[1])
	}
	if v.refusesZero() {
		v.Unread = strings.Replace(v.Unread, `{"not":{"const":0}}`, "", 1)
	}
	if v.calls.has("Duration") {
		v.Description = durationNote.ReplaceAllString(v.Description, "")
	}
	if v.calls.has("Duration") || v.calls.has("UnmarshalText") {
		// For these, a pattern or a format may only be there to show a model one way to write them.
		v.Limits = slices.DeleteFunc(slices.Clone(v.Limits), func(c model.Constraint) bool { return !v.calls.has(c.Check) })
	}
	return v
}

// parseLimits reads a list such as "minimum 1s, maximum 8h".
func parseLimits(list string) (limits []model.Constraint) {
	for part := range strings.SplitSeq(list, ", ") {
		name, text, _ := strings.Cut(part, " ")
		asText, asNumber := constraint(name, model.Quote(text)), constraint(name, text)
		switch {
		case asText.Keyword == nil && len(limits) > 0: // The comma was inside a pattern.
			limits[len(limits)-1].JSON = model.Quote(limits[len(limits)-1].Text() + ", " + part)
		case asText.Keyword == nil:
		case asText.Takes != model.PatternValue && asNumber.Rat() != nil && json.Valid([]byte(text)):
			limits = append(limits, asNumber)
		default:
			limits = append(limits, asText)
		}
	}
	return limits
}

func constraint(keyword, value string) model.Constraint {
	return model.Constraint{Keyword: model.FindKeyword(keyword), Literal: model.Literal{JSON: value}}
}

func (v value) isInteger() bool {
	return v.Kind == contract.Integer || v.calls.has("Int") || v.calls.has("Uint")
}

// acceptsZero reports whether the schema takes the zero value of a string or a number.
func (w *walker) compareLimits(path string, old, now value) {
	if old.Unread != now.Unread {
		isLooser := now.Unread == "" || w.isResult && old.Unread != ""
		w.report(w.widens(isLooser), path, "%s", describeChange("rule", quote(old.Unread), quote(now.Unread)))
	}
	w.compareNumbering(path, old, now)
	if w.isResult {
		w.compareOthers(path, old.Limits, now.Limits, old)
		return
	}
	w.compareChecks(path, old, now)
	if old.Enum != nil || now.Enum != nil {
		w.compareEnums(path, old, now)
		return
	}
	w.compareBounds(path, old, now)
	w.compareOthers(path, old.Limits, now.Limits, old)
	w.compareOthers(path, old.inner, now.inner, old)
}

// compareEnums tries each value, since a limit that every one of them meets is no change.
func (w *walker) compareEnums(path string, old, now value) {
	before, after := old.allowed(len(now.Enum)), now.allowed(len(old.Enum))
	if before == nil {
		w.report(Breaking, path, "it must now be one of %s", showValues(after))
		return
	}
	isAllowed := func(v value, allowed []string) func(string) bool {
		set := map[string]bool{}
		for _, text := range allowed {
			set[text] = true
		}
		return func(text string) bool {
			return set[text] || v.Enum == nil && (v.Accepts(text) || v.skipsZero() && text == v.zero())
		}
	}
	if gone := slices.DeleteFunc(slices.Clone(before), isAllowed(now, after)); len(gone) > 0 {
		w.report(Breaking, path, "it can no longer be %s", showValues(gone))
	}
	if after == nil {
		w.report(Compatible, path, "it is no longer limited to %s", showValues(before))
	} else if added := slices.DeleteFunc(after, isAllowed(old, before)); len(added) > 0 {
		w.report(Compatible, path, "it may now be %s", showValues(added))
	}
}

// namedNumber matches the line of a description that gives a number its constant's name.
var namedNumber = regexp.MustCompile(`(?m)^- (-?\d+): ([\pL\d_]+)(?:\.|$)`)

// compareNumbering reports a number that now stands for another of an enum's constants, as
// when one is inserted among those that count by iota. A constant that is only renamed
// means what it did.
func (w *walker) compareNumbering(path string, old, now value) {
	if old.Description == now.Description || old.Kind != contract.Integer && !old.calls.has("Quoted") {
		return
	}
	nameOf, isOldName, isNewName := map[string]string{}, map[string]bool{}, map[string]bool{}
	for _, match := range namedNumber.FindAllStringSubmatch(now.Description, -1) {
		nameOf[match[1]], isNewName[match[2]] = match[2], true
	}
	earlier := namedNumber.FindAllStringSubmatch(old.Description, -1)
	for _, match := range earlier {
		isOldName[match[2]] = true
	}
	for _, match := range earlier {
		number, was := match[1], match[2]
		if is := nameOf[number]; is != "" && is != was && (isNewName[was] || isOldName[is]) {
			w.report(Breaking, path, "%s", describeChange("meaning of "+number, quote(was), quote(is)))
		}
	}
}

// allowed returns every valid value as JSON. Without an enum, it returns nil unless
// there are at most as many as given.
func (v value) allowed(most int) (values []string) {
	switch low, high := v.bound("minimum"), v.bound("maximum"); {
	case v.Enum != nil:
		for _, value := range v.Enum {
			values = append(values, value.JSON)
		}
	case v.Kind == contract.Boolean:
		values = []string{"false", "true"}
	case v.Kind == contract.Integer && new(big.Rat).Sub(high.at, low.at).Cmp(big.NewRat(int64(most), 1)) < 0:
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

// compareOthers compares the limits that are not bounds. In a result, it compares all.
func (w *walker) compareOthers(path string, before, after []model.Constraint, old value) {
	find := func(limits []model.Constraint, k *model.Keyword) (c model.Constraint) {
		if i := slices.IndexFunc(limits, func(c model.Constraint) bool { return c.Keyword == k }); i >= 0 {
			c = limits[i]
		}
		return c
	}
	for _, k := range model.Keywords {
		from, to := find(before, k), find(after, k)
		if from.JSON == to.JSON || k.Limit != 0 && !w.isResult {
			continue
		}
		message := describeChange(k.Name, showJSON(from.JSON), showJSON(to.JSON))
		if k.Takes == model.NoValue {
			named := strings.NewReplacer("true", k.Name)
			message = describeChange("limit", named.Replace(from.JSON), named.Replace(to.JSON))
		}
		switch {
		case to.JSON == "":
			w.report(w.widens(true), path, "%s", message)
		case w.isResult && from.JSON == "":
			w.report(Compatible, path, "%s", message)
		case w.isResult:
			w.report(Breaking, path, "%s", message)
		case from.JSON == "" && old.calls.has("UnmarshalText") && !w.before.pkg.listsHidden && parse.IsLibraryForm(to):
			w.report(Wording, path, "%s, since toolgen now states the usual form of its type", message)
		case k.Takes == model.PatternValue:
			w.comparePatterns(path, from.Text(), to.Text(), message)
		case k.Takes == model.DivisorValue:
			isLooser := divides(to.Rat(), from.Rat()) || old.isInteger() && divides(to.Rat(), big.NewRat(1, 1))
			w.report(w.widens(isLooser), path, "%s", message)
		case k.Name == "uniqueItems" && old.bound("maxItems").compare(bound{at: big.NewRat(1, 1)}, false) >= 0:
			w.report(Compatible, path, "%s", message)
		default:
			w.report(Breaking, path, "%s", message)
		}
	}
}

func divides(divisor, number *big.Rat) bool {
	return divisor != nil && number != nil && divisor.Sign() > 0 && new(big.Rat).Quo(number, divisor).IsInt()
}

func (w *walker) comparePatterns(path, before, after, message string) {
	if pattern.Check(before) != nil || pattern.Check(after) != nil {
		w.report(Breaking, path, "%s", message)
		return
	}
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
