package codec_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec/internal/fixture"
)

// The fixture's generated code lists none of these types, so their tags must be enough.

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

// careful promises by its json tag that its marshaler leaves the hidden field alone.
type careful struct {
	Name string
	Hash string `json:"-" jsonschema:"-"`
}

func (c careful) MarshalText() ([]byte, error) { return []byte(c.Name), nil }

type appended struct{ Value any }

func (*appended) AppendText(text []byte) ([]byte, error) { return append(text, "masked"...), nil }

type humaUser struct {
	Name     string `hidden:"false"`
	Admin    bool   `readOnly:"true"`
	Password string `writeOnly:"true"`
	Notes    string `hidden:"true"`
	Score    string `swaggerignore:"true"`
}

type locked struct {
	sync.Mutex
	Account account
}

// cache has a marshaler whose values cannot be looked at without its lock.
type cache struct {
	mutex  sync.Mutex
	values map[string]any
}

func (c *cache) MarshalJSON() ([]byte, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return json.Marshal(c.values)
}

func TestTagsHideFieldsInsideAny(t *testing.T) {
	ada := account{Name: "ada", Hash: "secret", PIN: new(1234), Admin: true}
	const visible = `{"name":"ada","admin":true}`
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
		{humaUser{"ada", true, "secret", "secret", "secret"}, `{"Name":"ada","Admin":true}`},
		{[]any{wrapper{1}, wrapper{(*account)(nil)}, ada}, `[1,null,` + visible + `]`},
		{careful{"ada", "secret"}, `"ada"`},
	} {
		assert.Equal(t, c.want, returning(t, "anything", c.value).Content, "%T", c.value)
	}
}

func TestResultFailsWhereAMarshalerCouldReachAHiddenField(t *testing.T) {
	ada := &account{Hash: "secret"}
	ring := &node{Secret: "secret"}
	ring.Next = &node{Next: ring, Secret: "secret"}
	for _, value := range []any{
		private{ada}, wrapper{[]any{1, private{ada}}}, wrapper{&locked{Account: *ada}}, wrapper{account{}},
		map[string]wrapper{"a": {map[int]account{1: *ada}}}, map[printed]int{{*ada}: 1}, ring,
		wrapper{humaUser{Notes: "secret"}}, appended{ada}, &cache{values: map[string]any{"a": ada}},
		wrapper{&http.Response{Header: http.Header{"Set-Cookie": {"secret"}}}},
	} {
		result := returning(t, "anything", value)
		assert.Equal(t, runtime.Failed, result.Outcome, "%T", value)
		assert.Contains(t, result.Content, "could write a hidden field")
		assert.NotContains(t, result.Content, "secret")
	}
}

type guarded[T any] struct {
	sync.Mutex
	Value T
}

func TestResultFailsWhereAMarshalerCouldReachAnInterfaceBehindALock(t *testing.T) {
	ada := &account{Hash: "secret"}
	var shared sync.Map
	shared.Store("a", ada)
	var current atomic.Pointer[any]
	current.Store(new(any(ada)))
	for _, value := range []any{&guarded[any]{Value: ada}, &guarded[[]error]{}, &shared, &current} {
		assert.Contains(t, returning(t, "anything", wrapper{value}).Content, "whose lock prevents a search", "%T", value)
	}

	type withClient struct {
		ID     int
		Client *guarded[any] `json:"-" jsonschema:"-"`
	}
	values := []any{&guarded[int]{Value: 1}, withClient{2, &guarded[any]{Value: ada}}}
	assert.Equal(t, runtime.Succeeded, returning(t, "anything", wrapper{values}).Outcome)
}

func TestHTTPRequestsAndResponsesAreLeftOut(t *testing.T) {
	header := http.Header{"Authorization": {"secret"}}
	response := &http.Response{Header: header, Request: &http.Request{Header: header}}
	type defined http.Response
	type reply struct {
		Own defined
		*http.Response
		Tries []*http.Request
		Extra any
		Stock int
	}
	value := reply{defined(*response), response, []*http.Request{response.Request}, *response, 7}
	assert.Equal(t, `{"Extra":null,"Stock":7}`, returning(t, "anything", value).Content)
}

func TestAppendTextWritesItsType(t *testing.T) {
	value := []any{appended{"secret"}, map[appended]*appended{{"secret"}: {"secret"}}}
	assert.Equal(t, `["masked",{"masked":"masked"}]`, returning(t, "anything", value).Content)
}

func TestEmbedOption(t *testing.T) {
	type page struct{ Limit int }
	type order struct {
		ID     int
		Page   *page              `json:",embed"`
		Custom map[string]account `json:",embed"`
	}
	type passedOn struct {
		Rest json.RawMessage `json:",embed"`
	}
	custom := map[string]account{"by": {Name: "ada", Hash: "secret"}, "ID": {}}
	values := []any{order{7, &page{5}, custom}, order{}, passedOn{[]byte(`{"a": 1}`)}, passedOn{}}
	const want = `[{"ID":7,"Limit":5,"by":{"name":"ada"}},{"ID":0},{"a":1},{}]`
	assert.Equal(t, want, returning(t, "anything", values).Content)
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
