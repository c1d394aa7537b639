package profile

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPatternsAreRespeltForAGrammar(t *testing.T) {
	for expression, want := range map[string]string{
		`^[A-Z]{2}-[0-9]{3}$`: `^[A-Z]{2}-[0-9]{3}$`,
		`^\d{5}(?:-\d{4})?$`:  `^[0-9]{5}(-[0-9]{4})?$`,
		`^[\w.\-]+\.go$`:      `^[_0-9A-Za-z.-]+\.go$`,
		`^[a\-z\.\]]\D\W$`:    `^[a\x2dz.\]][^0-9][^_0-9A-Za-z]$`,
		`^v\.?1\/\$\\d$`:      ``,
		`^v\.?1\/\$$`:         `^v[.]?1[/][$]$`,
		`^café+$`:             `^caf[é]+$`,
		`^[^"\\]{1,1000}$`:    `^[^"\\]{1,1000}$`,
	} {
		got, ok := grammarPattern(expression)
		if assert.Equal(t, want != "", ok, expression) && ok {
			assert.Equal(t, want, got)
		}
	}
}

func TestPatternsThatNoGrammarTakes(t *testing.T) {
	for _, expression := range []string{
		`\d`, `^a`, `^a\$`, `^a|b$`, `^a$|^b$`, `^(^a)$`, `^a+?$`, `^\bx$`, `^\s$`, `^[\S]$`, `^\x41$`, `^"a"$`,
		`^a{x}$`, `^[]a]$`, `^a{1,600}b{1,600}$`,
	} {
		_, ok := grammarPattern(expression)
		assert.False(t, ok, expression)
	}
}

func TestRespellingKeepsTheMeaning(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	join := func(most int, parts ...string) string {
		var text strings.Builder
		for range random.IntN(most + 1) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		return text.String()
	}
	parts := strings.Fields(`a é - . [ [ ] ] [^ ( (?: ) | * + ? {2} \d \w \D \W \. \- \/ \^ \$ \[ \] \\ \x2e`)
	respelt := 0
	for range 5000 {
		expression := "^" + join(6, parts...) + "$"
		got, ok := grammarPattern(expression)
		if !ok {
			continue
		}
		respelt++
		before, after := regexp.MustCompile(expression), regexp.MustCompile(got)
		for range 50 {
			text := join(3, strings.Split(`aé-.1_/^$[]\,`, "")...)
			require.Equal(t, before.MatchString(text), after.MatchString(text), "%s and %s on %q", expression, got, text)
		}
	}
	assert.Greater(t, respelt, 1000)
}
