package anthropictools_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/runtime/anthropictools"
	"github.com/toolgen/toolgen/runtime/internal/testtools/shop"
)

func TestOptionsReachTheTools(t *testing.T) {
	convert := func(options ...anthropictools.Option) error {
		_, err := anthropictools.Tools(shop.NewTools(), options...)
		return err
	}
	assert.NoError(t, convert())
	assert.ErrorContains(t, convert(anthropictools.WithProfile("tidy")), "tidy")
	assert.ErrorContains(t, convert(anthropictools.WithLimits(1, 0)), "tools are more than the limit of 1;")
	assert.ErrorContains(
		t,
		convert(anthropictools.WithLimits(0, 10)),
		"bytes of tool definitions are more than the limit of 10;",
	)
}
