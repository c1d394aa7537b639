package pattern

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/toolgen/toolgen/internal/jsonstring"
)

// A schema's patterns are those of ECMA-262. Package regexp has other spellings
// for some of their parts, and narrower meanings for others.

// The members of these classes begin and end with a range, so that a "-" beside
// them cannot form one.
const (
	spaceClass    = `\t-\r \xa0\x{1680}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}\x{2000}-\x{200a}`
	nonSpaceClass = `\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
	dotClass = `[^\n\r\x{2028}\x{2029}]`
)

const (
	surrogatePair = `\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`
	anyEscape     = surrogatePair + `|\\u[[:xdigit:]]{4}|\\u\{|\\c[A-Za-z]|\\.`
	literalText   = `\\Q.*?(\\E|$)`
	anyClass      = `\[\^?\]?(\\.|\[:\^?\w+:\]|[^\]\\])*\]`
)

var (
	expressionPart = regexp.MustCompile(`(?s)` + literalText + `|` + anyEscape + `|` + anyClass + `|\.`)
	classEscape    = regexp.MustCompile(`(?s)` + anyEscape)
	dotFlag        = regexp.MustCompile(`\(\?[imU]*s`)
)

// goSyntax returns the expression that means to package regexp what this one means
// in a schema.
func goSyntax(expression string) string {
	setsDot := dotFlag.MatchString(expression) // Only Go has that flag.
	return expressionPart.ReplaceAllStringFunc(expression, func(part string) string {
		switch {
		case part == "." && !setsDot:
			return dotClass
		case part == `\s` || part == `\S`:
			return "[" + goEscape(part) + "]"
		case part[0] == '[':
			return classEscape.ReplaceAllStringFunc(part, goEscape)
		}
		return goEscape(part)
	})
}

// goEscape returns an escape as package regexp has it inside a class. Anything
// else it returns as it is.
func goEscape(escape string) string {
	switch {
	case escape == `\s`:
		return spaceClass
	case escape == `\S`:
		return nonSpaceClass
	case escape == `\u{`:
		return `\x{`
	case strings.HasPrefix(escape, `\c`) && len(escape) == len(`\cX`):
		return fmt.Sprintf(`\x{%x}`, escape[2]%32)
	}
	r := jsonstring.CodeUnit(escape)
	if r < 0 {
		return escape
	}
	if low := jsonstring.CodeUnit(escape[len(`\uXXXX`):]); low >= 0 {
		r = utf16.DecodeRune(r, low)
	}
	return fmt.Sprintf(`\x{%x}`, r)
}
