package rpc

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator"
)

func TestMistakes(t *testing.T) {
	result, err := generator.Generate(t.Context(), generator.Config{Dir: "testdata/mistakes"})
	require.NoError(t, err)
	want := []string{
		"is a stream",
		"as= has no effect inside a protobuf message",
		"cannot fill Approver, since it is in a oneof",
		"required has no effect on a oneof",
		"is a stream",
		"give the field a JSON name",
		"anypb.Any can hold any message",
		"Embedding has no exported fields",
		"cannot be part of an object",
		"pgtype.Circle has no form in JSON",
		"pgtype.Range[pgtype.Date] has no form in JSON",
		"Defined is defined from a protobuf message",
		"Cache has a lock and the method MarshalJSON",
		"Marshaled is defined from a protobuf message",
		"User_builder is the builder of a protobuf message",
	}
	require.Len(t, result.Diagnostics, len(want))
	for i, diagnostic := range result.Diagnostics {
		assert.Contains(t, diagnostic.Message, want[i])
	}
}
