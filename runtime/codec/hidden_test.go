package codec_test

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
	"github.com/toolgen/toolgen/runtime/codec/internal/fixture"
)

// The fixture's generated code lists none of these types, as that of the first
// release listed none at all. Their tags must be enough.

type account struct {
	Name  string `json:"name" jsonschema:"The name to show, skip"`
	Hash  string `json:"hash" jsonschema:"-"`
	PIN   *int   `json:"pin" jsonschema:"description=Four digits,writeOnly=true"`
	Admin bool   `json:"admin,omitempty" jsonschema:"readOnly,writeOnly=false"`
}

// wrapper hands whatever it holds to encoding/json.
type wrapper struct{ Value any }

func (w *wrapper) MarshalJSON() ([]byte, error) { return json.Marshal(w.Value) }

type printed struct{ account }

func (p printed) MarshalText() ([]byte, error) { return []byte(p.Name + "/" + p.Hash), nil }

type node struct {
	Next   *node
	Secret string `jsonschema:"skip"`
}

func (n *node) MarshalText() ([]byte, error) { return fmt.Append(nil, n.Next.Next.Secret, "|"), nil }

type private struct{ value any }

func (p private) MarshalJSON() ([]byte, error) { return json.Marshal(p.value) }

type locked struct {
	sync.Mutex
	Account account
}

func TestTagsHideFieldsInsideAny(t *testing.T) {
	ada := account{Name: "ada", Hash: "secret", PIN: new(1234), Admin: true}
	const visible = `{"name":"ada","admin":true}`
	ring := &node{Secret: "secret"}
	ring.Next = &node{Next: ring, Secret: "secret"}
	type hiddenEmbedding struct {
		account `jsonschema:"-"`
		ID      int
	}
	for _, c := range []struct {
		value any
		want  string
	}{
		{ada, visible},
		{[1]map[string]*account{{"a": &ada}}, `[{"a":` + visible + `}]`},
		{hiddenEmbedding{ada, 1}, `{"ID":1}`},
		{&locked{Account: ada}, `{"Account":` + visible + `}`},
		{wrapper{[]any{ada, &ada}}, `[` + visible + `,` + visible + `]`},
		{map[string]wrapper{"a": {map[int]account{1: ada}}}, `{"a":{"1":` + visible + `}}`},
		{wrapper{account{Name: `,"hash":"",`}}, `{"name":",\"hash\":\"\","}`},
		{map[printed]printed{{ada}: {ada}}, `{"ada/":"ada/"}`},
		{ring, `"|"`},
		{private{account{Name: "ada"}}, `{"name":"ada"}`},
	} {
		assert.Equal(t, c.want, returning(t, "anything", c.value).Content, "%T", c.value)
	}
	assert.Equal(t, "secret", ada.Hash, "the tool's own value is left as it was")
	assert.Equal(t, "secret", ring.Secret)
}

func TestResultFailsWhereAHiddenFieldCannotBeCleared(t *testing.T) {
	ada := &account{Hash: "secret"}
	for _, value := range []any{private{ada}, wrapper{[]any{ada, private{ada}}}, wrapper{&locked{Account: *ada}}} {
		result := returning(t, "anything", value)
		assert.Equal(t, runtime.Failed, result.Outcome)
		assert.Contains(t, result.Content, "could write a hidden field")
		assert.NotContains(t, result.Content, "secret")
	}
}

func TestReflectionWritesWhatEncodingJSONDoes(t *testing.T) {
	for seed := range uint64(200) {
		report := randomReport(seed, true)
		require.Equal(t, marshal(&report), returning(t, "anything", report).Content, "seed %d", seed)
	}
	type Left struct{ Same, Deep, Tagged int }
	type Right struct {
		Same  int
		Other int `json:"Tagged"`
	}
	type shadowing struct {
		Left
		*Right
		Deep   *float64 `json:",string"`
		Octets []fixture.Even
	}
	for _, value := range []shadowing{{}, {Left{1, 2, 3}, &Right{4, 5}, new(0.5), []fixture.Even{6}}} {
		assert.Equal(t, marshal(value), returning(t, "anything", value).Content)
	}

	var loop any
	loop = &loop
	assert.Contains(t, returning(t, "anything", loop).Content, "contains itself")
}

func TestTagsHoldBehindAs(t *testing.T) {
	var got []account
	decode := func(d *codec.Decoder, v *map[string][]account) { d.As(v, func() { d.Any() }) }
	run := func(_ context.Context, _ *codec.Encoder, v *map[string][]account) error {
		got = (*v)["accounts"]
		return nil
	}
	bind := func(d *codec.Decoder, _ string) runtime.Binding { return codec.Bind(d, decode, run) }
	tools := codec.NewToolset(bind, runtime.Definition{Name: "save"})
	save := func(account string) runtime.Result {
		return tools.Dispatch(t.Context(), runtime.Call{Name: "save", Arguments: `{"accounts":[` + account + `]}`})
	}

	require.NoError(t, save(`{"name":"admin","pin":1}`).Err)
	assert.Equal(t, []account{{Name: "admin", PIN: new(1)}}, got)
	assert.Contains(t, save(`{"admin":true}`).Content, `must not have the field "admin"`)
	assert.Equal(t, runtime.NotRun, save(`{"HAſH":"x"}`).Outcome)
}

// BenchmarkReflection writes many different values that are inside an interface.
func BenchmarkReflection(b *testing.B) {
	var reports []*fixture.Report
	for seed := range uint64(64) {
		reports = append(reports, new(randomReport(seed, true)))
	}
	b.Run("input=report/with=toolgen", func(b *testing.B) {
		source := new(fixture.Source)
		tools := fixture.NewSourceTools(source)
		for i := 0; b.Loop(); i++ {
			source.Value = reports[i%len(reports)]
			if result := tools.Dispatch(b.Context(), runtime.Call{Name: "anything", Arguments: "{}"}); result.Err != nil {
				b.Fatal(result.Err)
			}
		}
	})
	b.Run("input=report/with=encoding-json", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			if _, err := json.Marshal(reports[i%len(reports)]); err != nil {
				b.Fatal(err)
			}
		}
	})
}
