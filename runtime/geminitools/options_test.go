package geminitools_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/runtime/geminitools"
	"github.com/toolgen/toolgen/runtime/internal/testtools/shop"
)

func TestOptionsReachTheTools(t *testing.T) {
	convert := func(options ...geminitools.Option) error {
		_, err := geminitools.Config(nil, shop.NewTools(), options...)
		return err
	}
	assert.NoError(t, convert())
	assert.ErrorContains(t, convert(geminitools.WithProfile("tidy")), "tidy")
	assert.ErrorContains(t, convert(geminitools.WithLimits(1, 0)), "tools are more than the limit of 1;")
	assert.ErrorContains(
		t,
		convert(geminitools.WithLimits(0, 10)),
		"bytes of tool definitions are more than the limit of 10;",
	)
}
