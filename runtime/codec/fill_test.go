package codec_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

// filledBy returns a tool whose only argument comes from the host's function.
func filledBy(from func(context.Context) (any, error)) *runtime.Toolset {
	decode := func(d *codec.Decoder, _ *any) { d.EmptyObject() }
	run := func(context.Context, *codec.Encoder, *any) error { return nil }
	fill := func(f codec.Filler, v *any) { *v = codec.FromOrError(f, "identity", from) }
	return codec.NewToolset(func(d *codec.Decoder, _ string) runtime.Binding {
		return codec.WithFill(codec.Bind(d, decode, run), fill)
	}, runtime.Definition{Name: "tool"})
}

func TestValuesThatFillUsesIdentifyACallWithoutAList(t *testing.T) {
	hashFor := func(user string) string {
		tools := filledBy(func(context.Context) (any, error) { return user, nil })
		call, err := tools.Check(t.Context(), runtime.Call{Name: "tool", Arguments: `{}`})
		require.NoError(t, err)
		assert.JSONEq(t, `{}`, string(call.JSON()))
		return call.HostHash("salt")
	}
	ada := hashFor("ada")
	assert.Equal(t, ada, hashFor("ada"))
	assert.NotEqual(t, ada, hashFor("bob"))
}

func TestOnlyTheHostLearnsWhyFillingFailed(t *testing.T) {
	expired := errors.New("the session has expired")
	call := runtime.Call{Name: "tool", Arguments: `{}`}
	result := filledBy(func(context.Context) (any, error) { return nil, expired }).Dispatch(t.Context(), call)
	assert.Equal(t, runtime.NotRun, result.Outcome)
	assert.ErrorIs(t, result.Err, expired)
	assert.NotContains(t, result.Content, "expired")

	result = filledBy(func(context.Context) (any, error) { panic(expired) }).Dispatch(t.Context(), call)
	assert.ErrorContains(t, result.Err, "expired")
	assert.NotContains(t, result.Content, "expired")
}
