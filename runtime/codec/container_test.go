package codec_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec/internal/fixture"
)

// sequence returns format applied to each of 0 to n-1, with commas between.
func sequence(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

func TestLists(t *testing.T) {
	assertAccepted(t, []acceptance{
		{
			"lists",
			`{"ints":[],"grid":[[],[1.5]],"point":[1,2],"hash":[0,255],"gaps":[null,1],"pairs":[{"key":"a","value":[1]}],` +
				`"units":[{},{}]}`,
			"",
		},
		{"lists", `{"ints":[` + sequence(1000, "%d") + `],"texts":[` + sequence(5, `"%d"`) + `]}`, ""},
	})
	assertRefused(t, []refusal{
		{"lists", `{"point":[1]}`, "point: must have exactly 2 items; got 1"},
		{"lists", `{"point":[1,2,3]}`, "point: must have exactly 2 items; got 3"},
		{"lists", `{"digits":[]}`, "digits: must have at least 1 item; got 0"},
		{"lists", `{"digits":[1,2,3,-1]}`, "digits: must have at most 3 items; got 4"},
		{
			"lists",
			`{"modes":["r","x"],"hosts":["a"]}`,
			`modes[1]: must be one of "r", "w"; got "x"` + "\n" + `hosts[0]: must be an IPv4 address; got "a"`,
		},
		{"lists", `{"pairs":[{"key":"a","value":[1,65536]}]}`, "pairs[0].value[1]: must be at most 65535; got 65536"},
	})
}

func TestUniqueItems(t *testing.T) {
	assertAccepted(t, []acceptance{
		{
			"unique",
			`{"tags":["a","A",""],"ints":[9007199254740992,9007199254740993,1,-1,10],"bools":[true,false],"plain":["a","a"]}`,
			"",
		},
		{"unique", `{"sets":[["a","b"],["b","a"],["ab"],["a"],[]]}`, ""},
		{"unique", `{"maps":[{"a":1,"b":2},{"a":2,"b":1},{"a":1},{}]}`, ""},
		{"unique", `{"anys":[1,"1",true,"true",null,"null",0,false,"",[],{},[[]],[null],{"":null},[1,[2]],[[1],2]]}`, ""},
		{"unique", `{"maybe":null,"plain":["a","a"]}`, `{"plain":["a","a"]}`},
		{"unique", `{"sets":[[` + sequence(40, `"%d"`) + `],` + sequence(40, `["%d"]`) + `]}`, ""},
	})
	for arguments, path := range map[string]string{
		`{"tags":["a","b","\u0061"]}`:                          "tags[2]",
		`{"maybe":["a","a"]}`:                                  "maybe[1]",
		`{"ints":[100,1e2]}`:                                   "ints[1]",
		`{"ints":[1,"1"]}`:                                     "ints[1]",
		`{"ints":"[0,-0]"}`:                                    "ints[1]",
		`{"floats":[0.50,5e-1]}`:                               "floats[1]",
		`{"floats":[0,-0.0]}`:                                  "floats[1]",
		`{"bools":[True,"true"]}`:                              "bools[1]",
		`{"currencies":["EUR","eur"]}`:                         "currencies[1]",
		`{"sets":[["a"],"[\"a\"]"]}`:                           "sets[1]",
		`{"sets":[["a"],["b","b"]]}`:                           "sets[1][1]",
		`{"maps":[{"a":1,"b":2},{"b":2.0,"a":1}]}`:             "maps[1]",
		`{"anys":[{"a":[1]},{"a":[1.0]}]}`:                     "anys[1]",
		`{"raws":[{"a":1,"b":2},{ "b":2, "a":1 }]}`:            "raws[1]",
		`{"ints":[` + sequence(100, "%d") + `,3]}`:             "ints[100]",
		`{"ints":[` + sequence(100, "%d") + `,99]}`:            "ints[100]",
		`{"shapes":[{"type":"point"},"{\"TYPE\":\"Point\"}"]}`: "shapes[1]",
		`{"items":[{"sku":"abc","quantity":1},{"Quantity":"1","giftNote":null,'SKU':'abc'}]}`: "items[1]",
	} {
		assertRefused(t, []refusal{{"unique", arguments, path + ": repeats an earlier item; the items must be unique"}})
	}
	assertRefused(t, []refusal{
		{"unique", `{"tags":5,"plain":["a","a"]}`, "tags: must be an array; got 5"},
		{"unique", `{"ints":[true,true]}`, "ints[0]: must be an integer; got true\nints[1]: must be an integer; got true"},
	})
}

func TestMaps(t *testing.T) {
	assert.Equal(t, fixture.Maps{
		ByText:     map[string]int{"": 1, "ž\n": 2},
		BySlug:     map[fixture.Slug]bool{},
		ByInt:      map[int64]string{-9007199254740993: "a"},
		ByUint:     map[uint8]string{255: "b"},
		ByPriority: map[fixture.Priority]string{fixture.High: "c"},
		ByColour:   map[fixture.Colour]int{{R: 255}: 3},
		ByTime:     map[time.Time]int{time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC): 4},
		Nested:     map[string]map[int][]fixture.Item{"a": {1: {{SKU: "abc", Quantity: 1}}, 2: {}}, "b": {}},
	}, received[fixture.Maps](t, "maps", `{"by_text":{"":1,"\u017e\n":2},"by_slug":{},"by_int":{"-9007199254740993":"a"},
		"by_uint":{"255":"b"},"by_priority":{"10":"c"},"by_colour":{"#ff0000":3},"by_time":{"2024-02-29T00:00:00Z":4},
		"nested":{"a":{"1":[{"sku":"abc","quantity":1}],"2":[]},"b":{}}}`))

	assertRefused(t, []refusal{
		{
			"maps",
			`{"by_slug":{"A":true,"b":1}}`,
			`by_slug.A: the key must match ^[a-z]+$; got "A"` + "\nby_slug.b: must be true or false; got 1",
		},
		{"maps", `{"by_currency":{"GBP":1}}`, `by_currency.GBP: the key must be one of "CZK", "EUR", "USD"; got "GBP"`},
		{"maps", `{"by_int":{"01":"a"}}`, `by_int.01: the key must be an integer in a string, such as "12"; got "01"`},
		{"maps", `{"by_uint":{"256":"a"}}`, "by_uint.256: the key must be at most 255; got 256"},
		{"maps", `{"by_priority":{"2":"a"}}`, "by_priority.2: the key must be one of 1, 10; got 2"},
		{"maps", `{"by_colour":{"red":1}}`, `by_colour.red: the key "red" is not a colour`},
		{"maps", `{"nested":{"a":{"7":[{"sku":"abc"}]}}}`, "nested.a.7[0].quantity: is required"},
		{"maps", `{"few":{}}`, "few: must have at least 1 field; got 0"},
		{"maps", `{"few":{"a":null,"b":[1],"c":{}}}`, "few: must have at most 2 fields; got 3"},
	})
	for arguments, path := range map[string]string{
		`{"by_text":{"a":1,"\u0061":1}}`:                                            "by_text.a",
		`{"by_currency":{"eur":1,"EUR":2}}`:                                         "by_currency.EUR",
		`{"by_int":{"0":"a","-0":"b"}}`:                                             "by_int.-0",
		`{"by_colour":{"#FF0000":1,"#ff0000":2}}`:                                   "by_colour.#ff0000",
		`{"by_time":{"2024-02-29T00:00:00+01:30":1,"2024-02-29T00:00:00+01:30":2}}`: "by_time.2024-02-29T00:00:00+01:30",
	} {
		assertRefused(t, []refusal{{"maps", arguments, path + ": is given more than once"}})
	}
}

func TestFieldsFollowEncodingJSON(t *testing.T) {
	assert.Equal(t, fixture.Record{Audit: fixture.Audit{Author: "a"}, Name: "n"},
		received[fixture.Record](t, "record", `{"author":"a","name":"n","parent":null}`))
	assert.Equal(t, fixture.Record{Extra: &fixture.Extra{Note: new("x")}, Untagged: new(1), Parent: new(2)},
		received[fixture.Record](t, "record", `{"author":"","name":"","parent":2,"note":"x","Untagged":1}`))
	assertRefused(t, []refusal{{"record", `{}`, "author: is required\nname: is required\nparent: is required"}})
	assert.Contains(t, dispatch("record", `{"Ignored":"x"}`).Content, "Ignored: is not a known field")
}

func TestHiddenFields(t *testing.T) {
	assertAccepted(t, []acceptance{{"register", `{"name":"a","password":"b","age":null}`, `{"name":"a","id":7,"age":0}`}})
	for _, key := range []string{"admin", "Admin", "tenant", "id"} {
		assertRefused(
			t,
			[]refusal{
				{
					"register",
					`{"name":"a","` + key + `":1}`,
					key + `: is not a known field; expected one of "name", "password", "age"`,
				},
			},
		)
	}
}

func TestNullableTellsNullFromAbsent(t *testing.T) {
	call := func(change string) string { return `{"author":"a","name":"n","parent":1,"change":` + change + `}` }
	for change, want := range map[string]runtime.Nullable[string]{
		`{"rank":1}`:       {},
		`{"title":null}`:   {Present: true, Null: true},
		`{"title":None}`:   {Present: true, Null: true},
		`{"title":"null"}`: {Present: true, Value: "null"},
	} {
		assert.Equal(t, want, received[fixture.Record](t, "record", call(change)).Change.Title, change)
	}
	assertRefused(t, []refusal{
		{"record", call(`{"title":""}`), "change.title: must have at least 1 character; got 0"},
		{"record", call(`{"title":null,"owner":null,"rank":1}`), "change: must have at most 2 fields; got 3"},
	})
}

func TestMoreThan64Fields(t *testing.T) {
	assertAccepted(t, []acceptance{
		{"wide", `{"f68":4,"f64":3,"f63":2,"f00":1}`, `{"f00":1,"f63":2,"f64":3,"f68":4,"f69":69}`},
		{"wide", `{` + sequence(70, `"f%02d":1`) + `}`, ""},
	})
	assertRefused(t, []refusal{
		{"wide", `{"f00":1,"f63":1}`, "f64: is required"},
		{"wide", `{"f64":1}`, "f00: is required\nf63: is required"},
		{"wide", `{"f00":1,"f63":1,"f64":1,"f65":1,"f01":1,"F65":1}`, "f65: is given more than once"},
	})
}

func TestDefaults(t *testing.T) {
	defaults := func() fixture.Settings {
		return fixture.Settings{
			Retry:    &fixture.Retry{Tries: 3},
			Currency: fixture.EUR,
			Enabled:  new(true),
			Wait:     90 * time.Second,
			Ints: []int{
				1,
				2,
			},
			Counts:  map[string]int{"a": 1},
			Shape:   fixture.Circle{Radius: 1},
			Colour:  fixture.Colour{R: 255, G: 128},
			Label:   runtime.Nullable[string]{Present: true, Value: "none"},
			Options: fixture.Options{Sort: "name", Paging: fixture.Paging{Size: 20}},
		}
	}
	first := received[fixture.Settings](t, "configure", `{}`)
	assert.Equal(t, defaults(), first)
	first.Ints[0], first.Counts["a"], *first.Enabled = 9, 9, false // No call may share these.
	assert.Equal(
		t,
		defaults(),
		received[fixture.Settings](t, "configure", `{"tries":null,"ints":null,"shape":null,"options":null,"maybe":null}`),
	)
	assert.NoError(t, tools.Exact().Dispatch(t.Context(), runtime.Call{Name: "configure", Arguments: `{}`}).Err)

	want := defaults()
	want.Tries, want.Enabled, want.Ints, want.Counts = 0, new(false), []int{}, map[string]int{"b": 2}
	want.Label = runtime.Nullable[string]{Present: true, Null: true}
	want.Options.Owner, want.Maybe = "o", &fixture.Paging{Size: 20}
	want.Pages, want.ByName = []fixture.Paging{{Size: 0}, {Size: 20}}, map[string]fixture.Paging{"a": {Size: 20}}
	assert.Equal(
		t,
		want,
		received[fixture.Settings](t, "configure", `{"tries":0,"enabled":false,"ints":[],"counts":{"b":2},"label":null,
		"options":{"owner":"o","paging":{}},"maybe":{},"pages":[{"size":0},{}],"by_name":{"a":"{}"}}`),
	)

	assertRefused(t, []refusal{
		{"configure", `{"options":{}}`, "options.owner: is required\noptions.paging: is required"},
		{"configure", `{"pages":[{},{"size":null}]}`, "pages[1]: repeats an earlier item; the items must be unique"},
	})
}

func TestUnions(t *testing.T) {
	assert.Equal(t, fixture.Unions{
		Shapes: []fixture.Shape{
			fixture.Circle{Radius: 1},
			&fixture.TextBox{Text: `"type":"point"`, Currency: new(fixture.CZK)},
			fixture.Dot{},
		},
		Named:  map[string]fixture.Shape{"type": fixture.Group{Shapes: []fixture.Shape{fixture.Dot{}}}},
		Filter: fixture.Not{Filter: fixture.Equals{Type: "a", Value: map[string]any{"op": "not"}}},
	}, received[fixture.Unions](t, "unions", `{
		"shapes":[{"type":"circle","radius":1},{"text":"\"type\":\"point\"","type":"text_box","currency":"CZK"},
			{"\u0074ype":"point"}],
		"named":{"type":{"shapes":[{"type":"point"}],"type":"group"}},
		"filter":{"filter":{"value":{"op":"not"},"type":"a","op":"equals"},"op":"not"}}`))

	const variants = `one of "circle", "text_box", "point", "group"`
	const wantObject = `must be an object whose "type" is ` + variants
	assertRefused(t, []refusal{
		{"unions", `{"shape":{"radius":1}}`, "shape.type: is required, and must be " + variants},
		{
			"unions",
			`{"shapes":[{"type":"dot"},{"type":null},null]}`,
			"shapes[0].type: must be " + variants + `; got "dot"` + "\nshapes[1].type: must be " + variants +
				"; got null\nshapes[2]: " + wantObject + "; got null",
		},
		{
			"unions",
			`{"shape":"{\"type\":\"x\"}","after":{"city":"a"}}`,
			"shape.type: must be " + variants + `; got "x"` + "\nafter.zip: is required",
		},
		{"unions", `{"shape":"circle"}`, "shape: " + wantObject + `; got "circle"`},
		{"unions", `{"shape":{"radius":-1,"type":"circle"}}`, "shape.radius: must be at least 0; got -1"},
		{
			"unions",
			`{"shape":{"type":"point","radius":1}}`,
			`shape.radius: is not a known field; "point" has no other fields`,
		},
		{"unions", `{"shape":{"type":"point","type":"point"}}`, "shape.type: is given more than once"},
		{"unions", `{"shape":{"Type":"point","type":"circle"}}`, "shape.type: is given more than once"},
		{
			"unions",
			`{"shape":{"type":"point"},"after":{"type":"point","city":"a","zip":"b"}}`,
			`after.type: is not a known field; expected one of "city", "zip"`,
		},
	})
}

func TestAs(t *testing.T) {
	got := received[fixture.Converted](t, "converted", `{"big":9.007199254740993e15,"words":[ "a\u0062", "<\n>" ],
		"sketches":[{"serial":"5","shapes":[],"raw":{"a":[1.0,null]}},
			{"origin":{"zip":"1","city":"x"},"scale":2,"shapes":[{"radius":0.5,"type":"circle"}]}]}`)
	assert.Equal(t, big.NewInt(9007199254740993), &got.Big.Int)
	assert.Equal(t, `["ab","<\n>"]`, got.Words.JSON)
	assert.Equal(t, `{"serial":"5","shapes":[],"raw":{"a":[1.0,null]},"scale":1}`, got.Sketches[0].JSON)
	assert.Equal(
		t,
		`{"origin":{"zip":"1","city":"x"},"scale":2,"shapes":[{"radius":0.5,"type":"circle"}]}`,
		got.Sketches[1].JSON,
	)

	assertAccepted(t, []acceptance{{"narrow", `{"n":127}`, "127"}})

	const repeats = ": repeats an earlier item; the items must be unique"
	assertRefused(t, []refusal{
		{"narrow", `{"n":128}`, `n: cannot take "number 128"`},
		{
			"converted",
			`{"big":-1,"words":["a","a","b"]}`,
			"big: must be at least 0; got -1\nwords[1]" + repeats + "\nwords: must have at most 2 items; got 3",
		},
		{
			"converted",
			`{"big":{},"sketch":{"shapes":[],"origin":{"city":"x"}}}`,
			"big: must be an integer; got an object\nsketch.origin.zip: is required",
		},
		{"converted", `{"sketch":{"shapes":[{"type":"point"},{'Type':'POINT'}]}}`, "sketch.shapes[1]" + repeats},
		{"converted", `{"sketches":[{"shapes":[]},{"scale":null,"shapes":"[]"}]}`, "sketches[1]" + repeats},
	})
}

func TestNullReachesTheUnmarshalerBehindAs(t *testing.T) {
	null := fixture.Patch{JSON: "null"}
	assert.Equal(t, fixture.Notes{}, received[fixture.Notes](t, "amend", `{"pointer":null}`))
	assert.Equal(t,
		fixture.Notes{Value: null, List: []fixture.Patch{{JSON: `"a"`}, null}, ByName: map[string]fixture.Patch{"a": null}},
		received[fixture.Notes](t, "amend", `{"value":null,"list":["a",null],"by_name":{"a":null}}`))
}
