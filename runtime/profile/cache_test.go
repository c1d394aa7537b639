package profile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

func TestCallersDoNotShareASchema(t *testing.T) {
	const schema = `{"type":"object","properties":{"a":{"type":"string"}}}`
	for range 2 {
		tools, err := Portable.Apply([]runtime.Definition{{Name: "f", Parameters: []byte(schema)}})
		require.NoError(t, err)
		assert.JSONEq(t, schema, string(tools[0].Parameters))
		clear(tools[0].Parameters)
	}
}

func TestTheCacheIsBounded(t *testing.T) {
	var c cache
	for i := range 10 {
		_, err := c.get(Portable, fmt.Appendf(nil, `{"description":"%d%s"}`, i, strings.Repeat("x", maxCached/16)))
		require.NoError(t, err)
	}
	assert.Len(t, c.entries, 3, "seven fit, and then it starts over")
}
