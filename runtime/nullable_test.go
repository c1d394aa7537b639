package runtime_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

func TestNullableTellsNullFromAbsent(t *testing.T) {
	for data, want := range map[string]runtime.Nullable[int]{
		`{}`:         {},
		`{"n":null}`: {Present: true, Null: true},
		`{"n":0}`:    {Present: true},
		`{"n":5}`:    {Present: true, Value: 5},
	} {
		var got struct {
			N runtime.Nullable[int] `json:"n,omitzero"`
		}
		require.NoError(t, json.Unmarshal([]byte(data), &got))
		assert.Equal(t, want, got.N)
		written, err := json.Marshal(got)
		require.NoError(t, err)
		assert.Equal(t, data, string(written))
	}
}
