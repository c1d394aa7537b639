package pattern_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/internal/pattern"
)

// Every pair of expressions is compared, and held against every short text.
func TestDifferenceAgreesWithMatching(t *testing.T) {
	expressions := []string{
		``, `a`, `^a`, `a$`, `^a+$`, `^[ab]*$`, `^(a|b)*$`, `^\w{2}$`, `^..?$`, `\bb`, `(?i)^A`, `(?m)^b`, `^[^a]`, `\s`, `ž`,
	}
	texts := []string{""}
	for i := 0; len([]rune(texts[i])) < 3; i++ {
		for _, r := range "abA0 \nž" {
			texts = append(texts, texts[i]+string(r))
		}
	}
	for _, matching := range expressions {
		for _, failing := range expressions {
			a, b := pattern.New(matching), pattern.New(failing)
			example, found, err := pattern.Difference(matching, failing)
			require.NoError(t, err)
			if found {
				assert.True(t, a.Matches(example) && !b.Matches(example), "%q %q: %q", matching, failing, example)
				continue
			}
			for _, text := range texts {
				require.False(t, a.Matches(text) && !b.Matches(text), "%q %q: %q", matching, failing, text)
			}
		}
	}
}

func TestDifferenceGivesUpOnTooManyStates(t *testing.T) {
	_, _, err := pattern.Difference(`^[ab]*a[ab]{40}$`, `^[ab]*a[ab]{40}c?$`)
	assert.ErrorIs(t, err, pattern.ErrUndecided)
}
