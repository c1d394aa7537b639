package schema

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator/internal/model"
)

func TestDurationPatternsInviteOnlyWhatTheDecoderTakes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices string) string {
		words := strings.Split(choices, " ")
		return words[random.IntN(len(words))]
	}
	for expression, units := range map[string]string{
		DurationPattern:    "h h m s ms us ns d H M S W",
		ISODurationPattern: "Y M W D DT H M S",
	} {
		pattern, matches := regexp.MustCompile(expression), 0
		for range 20_000 {
			text := pick(" - P PT")
			for range random.IntN(6) {
				text += pick("0 7 1.5 0.0001 9999 99999 99999.999 999999 999999999") + pick(units)
			}
			if pattern.MatchString(text) {
				matches++
				_, ok := model.ParseDuration(text)
				require.True(t, ok, text)
			}
		}
		assert.Greater(t, matches, 100)
	}
}

func TestDurationPatternsTakeTheUsualForms(t *testing.T) {
	for _, text := range []string{"90s", "1h30m", "1.5h", "250ms", "86400s", "-5m", "0s", "10ns", "PT1H30M", "P1D"} {
		assert.Regexp(t, DurationPattern, text)
	}
	for _, text := range []string{"PT90S", "PT1H30M", "P2W", "P1DT12H"} {
		assert.Regexp(t, ISODurationPattern, text)
	}
}
