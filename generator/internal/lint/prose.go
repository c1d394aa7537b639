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
		// The words are looked for first, since the expressions are slow.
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
		has := func(side func(model.Limit) bool) bool {
			return slices.ContainsFunc(slices.Concat(t.Constraints, innermost(t).Constraints), func(c model.Constraint) bool {
				return side(c.Limit) || c.Takes == model.PatternValue
			})
		}
		var stated string
		if !has(model.Limit.IsUpper) {
			stated = cmp.Or(upperBound.FindString(text), numberRange.FindString(text))
		}
		if stated == "" && !has(model.Limit.IsLower) && t.Kind != model.Uint {
			stated = lowerBound.FindString(text)
		}
		keywords := ""
		switch {
		case isNumber(t), isNumber(innermost(t)) && numberRange.MatchString(stated):
			keywords = "minimum= or maximum="
		case t.Kind == model.String && inLetters.MatchString(stated):
			keywords = "minLength= or maxLength="
		case t.Kind == model.List && !inLetters.MatchString(stated) && !numberRange.MatchString(stated):
			keywords = "minItems= or maxItems="
		}
		if stated != "" && keywords != "" && !notALimit.MatchString(text) {
			p.report(a.tool, a.Pos, "a bound of %q is only in its comment (%s), so it is not enforced; add %s",
				a.Name, excerpt(stated), keywords)
		}
	}
}

func excerpt(match string) string { return spell.Quote(strings.Trim(match, " .,:;()[]")) }
