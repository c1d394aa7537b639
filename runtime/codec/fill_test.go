package codec_test

import (
	"context"
	"errors"
	"math/big"
	"net/netip"
	"sync"
	"testing"
	"time"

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

// hashOf returns what a saved run would hold of a host's value.
func hashOf(t *testing.T, value any) (hash string) {
	tools := filledBy(func(context.Context) (any, error) { return value, nil })
	result := tools.WithPolicy(func(_ context.Context, call runtime.BoundCall) runtime.Decision {
		hash = call.HostHash("salt")
		assert.JSONEq(t, `{}`, string(call.JSON()))
		return runtime.Approve()
	}).Dispatch(t.Context(), runtime.Call{Name: "tool", Arguments: `{}`})
	require.NoError(t, result.Err)
	return hash
}

type (
	redacted  int
	principal struct {
		id      redacted
		roles   map[string][]string
		manager *principal
		since   time.Time
	}
)

func (redacted) String() string { return "hidden" }

func TestHostValuesAreComparedByContent(t *testing.T) {
	now := time.Now()
	values := func(since time.Time) []any {
		cyclic := &principal{id: 1}
		cyclic.manager = cyclic
		return []any{
			nil, "", "1", 1, int64(1), 1.5, true, false, redacted(1), redacted(2),
			[]string{"a", "b"}, []string{`a";"b`}, [][]string{{"a"}, {"b"}}, [][]string{{"a", "b"}},
			big.NewInt(1), big.NewInt(-1), netip.MustParseAddr("fe80::1%a"), netip.MustParseAddr("fe80::1%b"),
			principal{id: 1}, principal{id: 2}, &principal{id: 1}, cyclic,
			&principal{id: 1, manager: &principal{id: 1}}, &principal{id: 1, manager: &principal{id: 2}},
			principal{roles: map[string][]string{"a": {"x"}, "b": {"y"}, "c": nil}},
			principal{roles: map[string][]string{"a": {"y"}, "b": {"x"}, "c": nil}},
			principal{since: since}, principal{since: since.Add(1)},
		}
	}
	again, seen := values(now.Round(0).In(time.FixedZone("east", 3600))), map[string]int{}
	for i, value := range values(now) {
		hash := hashOf(t, value)
		assert.Equal(t, hash, hashOf(t, again[i]), "value %d", i)
		assert.NotContains(t, seen, hash, "value %d is taken for value %d", i, seen[hash])
		seen[hash] = i
	}
}

func TestHostValueWithALockIsComparedByAddress(t *testing.T) {
	type pool struct {
		sync.Mutex
		open int
	}
	a, b := new(pool), new(pool)
	before := hashOf(t, a)
	a.open++
	assert.Equal(t, before, hashOf(t, a))
	assert.NotEqual(t, before, hashOf(t, b))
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
