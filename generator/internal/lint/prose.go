package lint

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/spell"
)

// The rules in this file find limits that a comment states and no keyword enforces.

// The parts of a list of values.
const (
	quotedValue  = "(?:'[^']{1,30}'|\"[^\"]{1,30}\"|`[^`]{1,30}`)"
	glossedValue = quotedValue + `(?: for [^,.;']+| \([^)]*\))?`
	anyValue     = `(?:` + glossedValue + `|[\w/+-]+)`
	separator    = `(?:,? or |, (?:and )?| ?\| ?)`
	listEnd      = `\s*(?:[.;)\]]|$|\(|, default)`
)

var (
	// closedList matches words that announce every value, and the values.
	closedList = regexp.MustCompile(`(?i)\b(?:(?:one of|either|must be|(?:allowed|valid|possible|accepted|supported|` +
		`available) (?:values|options)(?: are)?|(?:options|choices|values)(?: are|:))(?: the following| these)?:? \[?` +
		anyValue + `(?:` + separator + anyValue + `)+` + listEnd + `|(?:can be|may be):? ` + glossedValue +
		`(?:` + separator + glossedValue + `)+` + listEnd + `)`)
	// choice matches quoted values that are set off from the text, as in: The order, "asc" or "desc".
	choice = regexp.MustCompile(`(?:^|[:,.] |\()` + quotedValue + `(?:, ` + quotedValue + `)*,? or ` +
		quotedValue + listEnd)
	// openEnded matches the signs that a list is only of examples.
	openEnded = regexp.MustCompile(`(?i)\b(?:e\.?g\b|such as|like|etc\b|examples?|for instance|include|including|other|` +
		`formats?\b.*[YD]{2}|comma|custom)|\.\.\.|…`)
)

func checkProseEnum(p *pass) {
	for _, a := range p.arguments() {
		text, t := a.description(), innermost(a.Type)
		if t.Kind != model.String && !t.IsInteger() || t.Enum != nil || t.Constraints != nil || t.Validates {
			continue
		}
		// Most comments have no list at all, and this test is far quicker than the regular expressions.
		if !strings.Contains(text, " or ") && !strings.ContainsAny(text, ",|") {
			continue
		}
		if list := cmp.Or(closedList.FindString(text), choice.FindString(text)); list != "" && !openEnded.MatchString(text) {
			p.report(a.tool, a.Pos, "the values of %q are only in its comment (%s), so none is enforced; "+
				"give it a type with constants, or enum=", a.Name, excerpt(list))
		}
	}
}

const number = `-?\d+(?:[.,]\d+)*%?`

var (
	numberRange = regexp.MustCompile(`(?i)\b(?:between ` + number + ` and ` + number +
		`|(?:from|range(?: of| is)?:?|scale of) ` + number + `(?: \([^)]*\))?(?: to |-)` + number +
		`)|\(` + number + `(?: to |-|\.\.)` + number + `\)`)
	upperBound = regexp.MustCompile(`(?i)\b(?:max(?:imum)?(?: allowed)?(?: value)?(?: is| of)?[:.]?|at most|up to|` +
		`no more than|(?:cannot|must not|not to) exceed) ` + number + `(?: [a-z]+)?`)
	lowerBound = regexp.MustCompile(`(?i)\b(?:min(?:imum)?(?: allowed)?(?: value)?(?: is| of)?[:.]?|at least|` +
		`must be greater than) ` + number + `(?: [a-z]+)?`)
	// notALimit matches the signs that a range is only usual, or is of something else.
	notALimit = regexp.MustCompile(`(?i)\b(?:e\.?g\b|such as|example|typical|usual|recommend|normal|generally|` +
		`decimal places|digits)`)
	inLetters = regexp.MustCompile(`(?i) (?:characters|chars)$`)
)

func checkProseBounds(p *pass) {
	for _, a := range p.arguments() {
		text, t := a.description(), a.Type.Unwrapped()
		if !strings.ContainsAny(text, "0123456789") || innermost(t).Enum != nil || t.Validates {
			continue
		}
		stated := unenforcedBound(text, t)
		if keywords := keywordsFor(stated, t); stated != "" && keywords != "" && !notALimit.MatchString(text) {
			p.report(a.tool, a.Pos, "a bound of %q is only in its comment (%s), so it is not enforced; add %s",
				a.Name, excerpt(stated), keywords)
		}
	}
}

// unenforcedBound returns the words of a description that state a bound on a side where t has none, or "".
func unenforcedBound(description string, t *model.Type) (stated string) {
	isLimited := func(isSide func(model.Limit) bool) bool {
		return slices.ContainsFunc(slices.Concat(t.Constraints, innermost(t).Constraints), func(c model.Constraint) bool {
			return isSide(c.Limit) || c.Takes == model.PatternValue // A pattern may limit the length.
		})
	}
	if !isLimited(model.Limit.IsUpper) {
		stated = cmp.Or(upperBound.FindString(description), numberRange.FindString(description))
	}
	if stated == "" && !isLimited(model.Limit.IsLower) && t.Kind != model.Uint {
		stated = lowerBound.FindString(description)
	}
	return stated
}

// keywordsFor returns the keywords that would enforce a stated bound, or "" if it does not seem to be about t.
func keywordsFor(stated string, t *model.Type) string {
	isRange, isLength := numberRange.MatchString(stated), inLetters.MatchString(stated)
	switch {
	case isNumber(t), isNumber(innermost(t)) && isRange:
		return "minimum= or maximum="
	case t.Kind == model.String && isLength:
		return "minLength= or maxLength="
	case t.Kind == model.List && !isLength && !isRange:
		return "minItems= or maxItems="
	}
	return ""
}

func excerpt(match string) string { return spell.Quote(strings.Trim(match, " .,:;()[]")) }
