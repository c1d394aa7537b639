package prose

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLinesForOtherProgramsAreLeftOut(t *testing.T) {
	for _, line := range []string{
		"+optional", "+kubebuilder:validation:Enum=a;b", "+k8s:deepcopy-gen=true", `+default="a b"`, "+listType=atomic",
		"nolint", "nolint: lll // It is a URL.", "#nosec G101 -- a name", "lint:ignore U1000 used by tests",
		"swagger:model User", "@Router /pets [get]", "\t@Param id path int true \"ID\"", `@gotags: json:"a"`,
		"go:generate stringer", "ENUM(red, green)",
	} {
		assert.Equal(t, "Before.\nAfter.\n", withoutMarkers("Before.\n"+line+"\nAfter.\n"), line)
	}
	assert.Equal(t, "One.\n\nTwo.\n", withoutMarkers("One.\n\n+optional\n\nTwo.\n"))
	assert.Equal(t, "The region.\n", withoutMarkers("The region. //nolint:lll // Long.\n"))
	assert.Equal(t, "Lists pets.\n", withoutMarkers("@Summary  Lists pets.\n"))
}

func TestProseThatLooksLikeAMarkerStays(t *testing.T) {
	for _, line := range []string{
		"+420 555 0100.", "+ a list item", "+Inf", "+word requires the word.", "+1", "+02:00 is the offset.",
		"repo:owner/name", "@name mentions a user.", "nolinter", "\t+optional", "See https://example.com/#nosec.",
	} {
		assert.Equal(t, line+"\n", withoutMarkers(line+"\n"))
	}
}
