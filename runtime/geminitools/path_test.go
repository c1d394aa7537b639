package geminitools

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime/provider"
)

func TestArgumentsByPath(t *testing.T) {
	var arguments node
	reply := new(provider.Reply)
	for _, piece := range [][2]string{
		{"$.z.a", `"\ud83d"`}, {"$.rows[0]['a.b']", "9007199254740993"}, {"$.z.a", `"\ude42"`}, {`$["z"].b`, "null"},
	} {
		require.True(t, arguments.addAt(piece[0], piece[1], reply))
	}
	assert.Equal(t, `{"z":{"a":"\ud83d\ude42","b":null},"rows":[{"a.b":9007199254740993}]}`,
		string(arguments.appendJSON(nil)))

	for _, path := range []string{"z", "$.z.b", "$.z.a.deeper", "$.rows[2]", "$.rows.name", "$.z[0]", "$..", "$"} {
		assert.False(t, arguments.addAt(path, "1", reply), path)
	}
}

// FuzzPaths checks that whatever paths are accepted give valid JSON.
func FuzzPaths(f *testing.F) {
	f.Add(`$.rows[0]['a\'b']`, `$["rows"][1]`)
	f.Fuzz(func(t *testing.T, first, second string) {
		var arguments node
		if reply := new(provider.Reply); arguments.addAt(first, `"a"`, reply) && arguments.addAt(second, "1", reply) {
			require.True(t, json.Valid(arguments.appendJSON(nil)))
		}
	})
}
