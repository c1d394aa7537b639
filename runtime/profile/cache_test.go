package profile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile/internal/sample"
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

// A loop sends the same schemas at every step, which is what the cache is for.
func BenchmarkRewrite(b *testing.B) {
	definitions := sample.NewTools().Definitions()
	b.Run("with=cache", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			_, _ = rewrites.get(Portable, definitions[i%len(definitions)].Parameters)
		}
	})
	b.Run("with=none", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			_, _ = rewrite(definitions[i%len(definitions)].Parameters, dialects[Portable])
		}
	})
}
