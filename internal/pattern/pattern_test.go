package pattern_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/internal/pattern"
)

// isWiderSpace reports whether r is space in ECMA-262, other than the four that
// package regexp treats alike.
func isWiderSpace(r rune) bool {
	return r != ' ' && unicode.Is(unicode.Z, r) || strings.ContainsRune("\v\r\ufeff", r)
}

func TestPatternsMeanWhatTheyDoInASchema(t *testing.T) {
	for _, c := range []struct{ expression, match, other string }{
		{`^[\u4e00-\u9FA5]+$`, "中文", "ab"},
		{`^\u00e9\u002e$`, "é.", "éx"},
		{`^\ud83d\udc32+\u{1F409}$`, "🐲🐲🐉", "🐉"},
		{`^\cC[\cj]$`, "\x03\n", `\cC`},
		{`^\\u0041\\s$`, `\u0041\s`, "A "},
		{`^a.b$`, "ažb", "a\rb"},
		{`(?s)^a.b$`, "a\rb", "ab"},
		{`^[].]\.[[:digit:].]$`, "]..", "x.."},
		{`^\Q.\s\E$`, `.\s`, "a "},
		{`^[\s-9]$`, "-", "5"},
		{`^[\s\S]$`, "\u2028", ""},
	} {
		require.NoError(t, pattern.Check(c.expression))
		compiled := pattern.New(c.expression)
		assert.True(t, compiled.Matches(c.match), "%s on %q", c.expression, c.match)
		assert.False(t, compiled.Matches(c.other), "%s on %q", c.expression, c.other)
	}
	assert.EqualError(t, pattern.Check(`(\s`), "error parsing regexp: missing closing ): `(\\s`")
}

func TestSpaceInPatterns(t *testing.T) {
	space, other := pattern.New(`^\s$`), pattern.New(`^[\S]$`)
	for r := range rune(0x10001) {
		want := isWiderSpace(r) || strings.ContainsRune(" \t\n\f", r)
		if space.Matches(string(r)) != want || other.Matches(string(r)) == want {
			assert.Fail(t, "wrong class", "%U", r)
		}
	}
}

func TestSyntaxThatOtherEnginesLack(t *testing.T) {
	for _, c := range []struct {
		expression, goOnly string
		portable           bool
	}{
		{`^(?:a|\d)+[(?i]\\z$`, "", true},
		{`(?i)a`, "(?i", false},
		{`(?P<year>\d+)`, "(?P", false},
		{`[x[:alpha:]]`, "[:alpha:]", false},
		{`\Aa\z`, `\A`, false},
		{`[\pL]`, `\p`, false},
		{`\x{41}`, `\x{`, false},
		{`[\p{L}]`, "", false},
		{`(?<year>\d+)`, "", false},
		{`(?<!a)b`, "", false},
	} {
		assert.Equal(t, c.goOnly, pattern.GoOnlySyntax(c.expression), c.expression)
		assert.Equal(t, c.portable, pattern.IsPortable(c.expression), c.expression)
	}
}

var (
	somePatterns = []string{
		``, `^`, `$`, `^$`, `$^`, `a`, `^a`, `a$`, `^a*$`, `(^a|b$)`, `a^b`, `(a$)?b`,
		`^(a|ab)(c|bcd)?$`, `^a{1,3}$`, `a*?b`, `(?i)^k+$`,
		`^.$`, `(?s)^.$`, `(?m)^a$`, `\ba\b`, `\Aa\z`, `^[^a]$`, `^\d+\s\w$`, `^\p{L}+$`,
		`[^\x00-\x{10FFFF}]`, `^(a*)*$`, `a[ab]{11}$`, `ž|\x00`,
	}
	someSubjects = []string{
		"", "a", "b", "ab", "aaab", "abcd", "aaaa", "b\na\n", "\n", "K", "\u212a", "12 x", "ž", "až", "\x00",
		"a a", "bbabbbbbbbbbbb",
	}
)

func FuzzPattern(f *testing.F) {
	for _, expression := range somePatterns {
		f.Add(expression, "ba")
	}
	f.Fuzz(func(t *testing.T, expression, text string) {
		want, err := regexp.Compile(expression)
		// On the wider spaces, a schema's pattern is meant to differ from package regexp.
		if err != nil || len(expression) > 200 || strings.ContainsFunc(text, isWiderSpace) {
			return
		}
		compiled := pattern.New(expression)
		for _, text := range slices.Concat(someSubjects, []string{strings.ToValidUTF8(text, "?")}) {
			require.Equal(t, want.MatchString(text), compiled.Matches(text), "%q on %q", expression, text)
		}
	})
}
