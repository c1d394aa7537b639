package pattern

import (
	"regexp"
	"regexp/syntax"
)

var (
	// syntaxPart matches an escape or the start of a special group, and a whole
	// bracketed class, in which a parenthesis is an ordinary character.
	syntaxPart = regexp.MustCompile(`(?s)\\[pPx]\{|\\.|` + anyClass + `|\(\?.`)
	classPart  = regexp.MustCompile(`(?s)\\[pPx]\{|\\.|\[:\^?\w+:\]`)

	// goOnlyPart matches what ECMA-262 lacks: flags, (?P<name>), POSIX classes,
	// \x{…}, \pL without braces, and anchors and quoting written with a backslash.
	goOnlyPart = regexp.MustCompile(`^(\\[AzQpP]|\\x\{|\(\?[^:<]|\[:\^?\w+:\])$`)
	// recentPart matches what only recent editions of ECMA-262 have: Unicode
	// classes and named groups.
	recentPart = regexp.MustCompile(`^(\\[pP]\{|\(\?<)$`)
)

// GoOnlySyntax returns the first part of an expression that Go has and JSON
// Schema's dialect, ECMA-262, lacks. It returns "" if there is none.
func GoOnlySyntax(expression string) string { return findPart(expression, goOnlyPart) }

// IsPortable reports whether an expression means the same to every engine that
// a provider may use. Go's parser rules out lookaround and backreferences.
func IsPortable(expression string) bool {
	_, err := syntax.Parse(expression, syntax.Perl)
	return err == nil && GoOnlySyntax(expression) == "" && findPart(expression, recentPart) == ""
}

// findPart returns the first part of an expression that wanted matches, or "".
func findPart(expression string, wanted *regexp.Regexp) string {
	for _, outer := range syntaxPart.FindAllString(expression, -1) {
		parts := []string{outer}
		if outer[0] == '[' {
			parts = classPart.FindAllString(outer, -1)
		}
		for _, part := range parts {
			if wanted.MatchString(part) {
				return part
			}
		}
	}
	return ""
}
