// Package pattern runs the regular expressions of JSON Schema on package regexp,
// and tells which ones other engines would read differently.
package pattern

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode/utf8"
)

// Pattern is a regular expression with the syntax of package regexp, and the
// escapes \uXXXX and \cX as well. In it \s, \S and the dot mean what they do in
// JSON Schema.
type Pattern struct {
	expression string
	once       sync.Once
	regexp     *regexp.Regexp
	states     []state // states is nil if the expression has no small DFA.
}

// New returns the pattern of an expression that passes [Check]. It is compiled
// on first use, so that a program pays only for the tools that are called.
func New(expression string) *Pattern { return &Pattern{expression: expression} }

// Check says why an expression is not valid, or returns nil.
func Check(expression string) error {
	_, err := regexp.Compile(goSyntax(expression))
	if invalid, ok := errors.AsType[*syntax.Error](err); ok && !strings.Contains(expression, invalid.Expr) {
		invalid.Expr = expression // Quote what the user wrote.
	}
	return err
}

// String returns the expression.
func (p *Pattern) String() string { return p.expression }

// Matches reports whether the pattern matches anywhere in text.
func (p *Pattern) Matches(text string) bool {
	p.once.Do(p.compile)
	states := p.states
	if states == nil || text == "" {
		return p.regexp.MatchString(text)
	}
	current := &states[0]
	for i := range len(text) {
		c := text[i]
		if c >= utf8.RuneSelf {
			return p.regexp.MatchString(text)
		}
		current = &states[current.next[c]]
	}
	return current.accepts
}

func (p *Pattern) compile() {
	p.regexp = regexp.MustCompile(goSyntax(p.expression))
	p.states = buildTable(program(p.expression))
}

// program compiles an expression that passes [Check], so neither step can fail.
func program(expression string) *syntax.Prog {
	parsed, _ := syntax.Parse(goSyntax(expression), syntax.Perl)
	compiled, _ := syntax.Compile(parsed.Simplify())
	return compiled
}
