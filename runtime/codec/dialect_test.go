package codec_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime/codec"
)

func matches(pattern *codec.Pattern, text string) bool {
	return len(codec.Check(marshal(text), func(d *codec.Decoder) {
		_ = d.String()
		d.Pattern(pattern)
	})) == 0
}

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
		pattern := codec.NewPattern(c.expression)
		require.NoError(t, pattern.Err())
		assert.True(t, matches(pattern, c.match), "%s on %q", c.expression, c.match)
		assert.False(t, matches(pattern, c.other), "%s on %q", c.expression, c.other)
	}
	assert.EqualError(t, codec.NewPattern(`(\s`).Err(), "error parsing regexp: missing closing ): `(\\s`")
}

func TestSpaceInPatterns(t *testing.T) {
	space, other := codec.NewPattern(`^\s$`), codec.NewPattern(`^[\S]$`)
	for r := range rune(0x10001) {
		want := isWiderSpace(r) || strings.ContainsRune(" \t\n\f", r)
		if matches(space, string(r)) != want || matches(other, string(r)) == want {
			assert.Fail(t, "wrong class", "%U", r)
		}
	}
}
