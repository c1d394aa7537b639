package spell_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/internal/spell"
)

func TestNearest(t *testing.T) {
	candidates := []string{"city", "cite", "get_weather", "город", "quantity"}
	for word, want := range map[string]string{
		"citi": "city", "ciyt": "city", "CITE": "cite", "GetWeather": "get_weather", "Горот": "город",
		"quantities": "quantity", "town": "", "": "", strings.Repeat("city", 100): "",
	} {
		assert.Equal(t, want, spell.Nearest(word, candidates), word)
	}
}

func TestCutSplitsNoCharacter(t *testing.T) {
	const text = "😀aя語😀"
	for n := range len(text) + 2 {
		got := spell.Cut(text, n)
		assert.True(t, utf8.ValidString(got), n)
		assert.LessOrEqual(t, len(got), n)
		if _, next := utf8.DecodeRuneInString(text[len(got):]); next > 0 {
			assert.Greater(t, len(got)+next, n, "one more character would fit")
		}
	}
	assert.Len(t, spell.Cut(strings.Repeat("\x80", 20), 10), 10)
}

func TestQuoteStaysShortAndOnOneLine(t *testing.T) {
	assert.Equal(t, `"a\nя"`, spell.Quote("a\nя"))
	assert.Equal(t, `"`+strings.Repeat("語", 21)+`…"`, spell.Quote(strings.Repeat("語", 22)))
}
