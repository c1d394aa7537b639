package ownvalidator

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/testdata/libraries/internal/check"
)

func TestFaultsInAnInlineStructHaveTheNamesThatTheModelKnows(t *testing.T) {
	faults := check.Refused(t, NewOfferTools(), ToolOffer, `{"item":"tea","currency":"euro","price":{"currency":"x"}}`)
	assert.Contains(t, faults, "- currency: must meet the rule iso4217")
	assert.Equal(t, 1, strings.Count(faults, "- price.currency: must meet the rule iso4217"))
	check.Runs(t, NewOfferTools(), ToolOffer, `{"item":"tea","currency":"EUR"}`)
}
