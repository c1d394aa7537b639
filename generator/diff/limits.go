package diff

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/pattern"
)

// value is one version of a value, with the limits that its decoder really enforces.
type value struct {
	contract.Schema
	calls      calls
	secondType string // A JSON type that it may have in place of its own.
	// inString has the limits of a duration, or of a number that is written as a string.
	inString []model.Constraint
}

// The sentences that the generator adds to a description, for what no keyword can say.
var (
	durationNote = regexp.MustCompile(`(^|\n)A duration with units, .*`)
	limitsNote   = regexp.MustCompile(`(?:^|\n)The value in the string has (.*)\.$`)
)

// newValue returns a value of a version. What its description or its pattern only says for the model's benefit is
// taken out, so that a newer toolgen's way of saying it is no change.
func newValue(s *contract.Schema, of version) value {
	v := value{Schema: s.Resolved(), calls: of.calls[s.Target()]}
	v.Description = of.repeats.Restore(v.Description)
	v.takeSecondType()
	isInString := v.calls.has("Duration") || v.calls.has("Quoted")
	if match := limitsNote.FindStringSubmatch(v.Description); match != nil && isInString {
		v.Description = strings.TrimSuffix(v.Description, match[0])
		v.inString = parseLimits(match[1])
	}
	if v.refusesZero() {
		v.Unsupported = strings.Replace(v.Unsupported, `{"not":{"const":0}}`, "", 1) // The call says the same.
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

// compareLimits compares all that restricts a value besides its type.
func (w *walker) compareLimits(path string, old, now value) {
	if old.Unsupported != now.Unsupported {
		isLooser := now.Unsupported == "" || w.isResult && old.Unsupported != ""
		w.report(w.widerIf(isLooser), path, "%s", describeChange("rule", quote(old.Unsupported), quote(now.Unsupported)))
	}
	w.compareSecondTypes(path, old, now)
	w.compareNumbering(path, old, now)
	if w.isResult {
		w.compareKeywords(path, old.Limits, now.Limits, old)
		return
	}
	w.compareChecks(path, old, now)
	if old.Enum != nil || now.Enum != nil {
		w.compareEnums(path, old, now)
		return
	}
	w.compareBounds(path, old, now)
	w.compareKeywords(path, old.Limits, now.Limits, old)
	w.compareKeywords(path, old.inString, now.inString, old)
}

// compareKeywords compares two lists of limits, keyword by keyword. For arguments it leaves out the bounds, which
// [walker.compareBounds] compares by their effect.
func (w *walker) compareKeywords(path string, before, after []model.Constraint, old value) {
	for _, k := range model.Keywords {
		from, to := findLimit(before, k), findLimit(after, k)
		if from.JSON == to.JSON || k.Limit != 0 && !w.isResult {
			continue
		}
		message := describeChange(k.Name, showJSON(from.JSON), showJSON(to.JSON))
		if k.Takes == model.NoValue { // Its value is true, which says less than its name.
			named := strings.NewReplacer("true", k.Name)
			message = describeChange("limit", named.Replace(from.JSON), named.Replace(to.JSON))
		}
		isFirstRelease := !w.before.pkg.listsHidden
		switch {
		case to.JSON == "":
			w.report(w.wider(), path, "%s", message)
		case w.isResult && from.JSON == "":
			w.report(Compatible, path, "%s", message)
		case w.isResult:
			w.report(Breaking, path, "%s", message)
		case from.JSON == "" && isFirstRelease && old.calls.has("UnmarshalText") && library.IsOwnConstraint(to):
			w.report(Wording, path, "%s, since toolgen now states the usual form of its type", message)
		case k.Takes == model.PatternValue:
			w.comparePatterns(path, from.Text(), to.Text(), message)
		case k.Takes == model.DivisorValue:
			isLooser := divides(to.Rat(), from.Rat()) || old.isInteger() && divides(to.Rat(), big.NewRat(1, 1))
			w.report(w.widerIf(isLooser), path, "%s", message)
		case k.Name == "uniqueItems" && old.hasAtMostOneItem():
			w.report(Compatible, path, "%s", message)
		default:
			w.report(Breaking, path, "%s", message)
		}
	}
}

// findLimit returns the limit with a keyword, or the zero value.
func findLimit(limits []model.Constraint, k *model.Keyword) model.Constraint {
	if i := slices.IndexFunc(limits, func(c model.Constraint) bool { return c.Keyword == k }); i >= 0 {
		return limits[i]
	}
	return model.Constraint{}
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
