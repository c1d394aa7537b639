package codec_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec/internal/fixture"
)

// returning calls a tool that returns value.
func returning(t *testing.T, tool string, value any) runtime.Result {
	return fixture.NewSourceTools(&fixture.Source{Value: value}).
		Dispatch(t.Context(), runtime.Call{Name: tool, Arguments: "{}"})
}

func outputSchema(tool string) json.RawMessage {
	only := fixture.NewSourceTools(nil).Filter(func(d runtime.Definition) bool { return d.Name == tool })
	return only.Definitions()[0].Output
}

// filler sets Go values at random. Two with the same seed set the same values,
// except that one may leave its empty lists and maps nil.
type filler struct {
	author
	nils bool
}

func (f filler) fill(v reflect.Value, depth int, mayBeNil bool) {
	switch target := v.Addr().Interface().(type) {
	case *time.Time:
		*target = pick(
			f.Rand,
			[]time.Time{{}, time.Unix(f.Int64N(1<<33), f.Int64N(1e9)).In(time.FixedZone("", 1800*f.IntN(9)))},
		)
		return
	case *json.Number:
		*target = pick(f.Rand, append(someNumbers, ""))
		return
	case *json.RawMessage:
		*target = json.RawMessage(pick(f.Rand, []string{` { "b" : [1.0, "<ž>"], "a" : null } `, "1", "null"}))
		return
	case *any:
		*target = pick(
			f.Rand,
			[]any{
				f.value(nil, 2),
				f.value(nil, 2),
				1.5,
				7,
				uint8(1),
				[]int(nil),
				map[string]any(nil),
				time.Second,
				fixture.Secret("s"),
				&fixture.Address{City: "<ž>"},
			},
		)
		return
	case *runtime.Nullable[fixture.Address], *runtime.Nullable[string]:
		if f.IntN(2) == 0 { // Their own marshaler would escape the text for HTML.
			v.FieldByName("Present").SetBool(true)
			v.FieldByName("Null").SetBool(f.IntN(2) == 0)
		}
		return
	}
	size, zero := f.size(depth+1), f.IntN(4) == 0
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			f.fill(value, depth+1, !strings.Contains(field.Tag.Get("json"), "omitzero"))
		}
	case kind == reflect.Slice && (size > 0 || !f.nils || !mayBeNil):
		v.Set(reflect.MakeSlice(v.Type(), size, size))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			f.fill(v.Index(i), depth+1, true)
		}
	case kind == reflect.Map && (size > 0 || !f.nils || !mayBeNil):
		v.Set(reflect.MakeMap(v.Type()))
		for range size {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			f.fill(key, depth, true)
			f.fill(value, depth+1, true)
			v.SetMapIndex(key, value)
		}
	case zero:
	case kind == reflect.Pointer && depth < 6:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem(), depth+1, true)
	case kind == reflect.Bool:
		v.SetBool(true)
	case kind == reflect.String:
		v.SetString(pick(f.Rand, someTexts) + pick(f.Rand, someTexts))
	case v.CanInt():
		v.SetInt(int64(f.Uint64()) >> f.IntN(64))
	case v.CanUint():
		v.SetUint(f.Uint64() >> f.IntN(64))
	case v.CanFloat():
		v.SetFloat(
			pick(
				f.Rand,
				[]float64{
					math.Copysign(0, -1),
					1e21,
					1e-6,
					1e-7,
					float64(f.IntN(1e6)) / 100,
					f.NormFloat64() * math.Pow10(f.IntN(60)-30),
				},
			),
		)
	}
}

func randomReport(seed uint64, nils bool) (report fixture.Report) {
	filler{author{Rand: rand.New(rand.NewPCG(seed, 2))}, nils}.fill(reflect.ValueOf(&report).Elem(), -1, true)
	return report
}

func TestResultsEqualThoseOfEncodingJSON(t *testing.T) {
	schema := compile(outputSchema("report"))
	for seed := range uint64(300) {
		result := returning(t, "report", randomReport(seed, true))
		require.NoError(t, result.Err, "seed %d", seed)
		require.Equal(t, marshal(new(randomReport(seed, false))), result.Content, "seed %d", seed)
		require.NoError(t, schema.Validate(parse(result.Content)), "seed %d", seed)
	}
	assert.NoError(t, schema.Validate(parse(returning(t, "report", fixture.Report{}).Content)))
}

func TestFloatsAreWrittenAsByEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	floats := []float64{
		math.MaxFloat64,
		math.SmallestNonzeroFloat64,
		1 << 53,
		1<<53 + 2,
		1e15,
		1e20,
		1e21,
		1e-6,
		9.999999e-7,
		0.1 + 0.2,
	}
	for range 5000 {
		floats = append(
			floats,
			float64(random.Int64()>>random.IntN(64))/math.Pow10(random.IntN(20)),
			-float64(random.IntN(1e7))/1000,
		)
		if f := math.Float64frombits(random.Uint64()); !math.IsNaN(f) && !math.IsInf(f, 0) {
			floats = append(floats, f)
		}
	}
	text := marshal(floats)
	require.Equal(t, strings.Split(text, ","), strings.Split(returning(t, "floats", floats).Content, ","))
	assert.Equal(t, floats, received[fixture.Lists](t, "lists", `{"grid":[`+text+`]}`).Grid[0])
}

func TestResultsThatDepartFromEncodingJSON(t *testing.T) {
	schema := compile(outputSchema("departures"))
	for want, value := range map[string]fixture.Departures{
		`{"wait":"1h30m0s"}`: {Wait: 90 * time.Minute},
		`{"waits":{"1s":1}}`: {Waits: map[time.Duration]int{time.Second: 1}},
		`{"lives":{"1m0s":1}}`: {
			Lives: map[fixture.Lifetime]int{fixture.Lifetime(time.Minute): 1},
		},
		`{"link":"https://u:xxxxx@example.com/?a=1&b=2"}`: {Link: must(url.Parse("https://u:secret@example.com/?a=1&b=2"))},
		`{"shapes":[{"type":"circle","radius":1},{"type":"circle","radius":2},{"type":"point"},null,null,` +
			`{"type":"group","shapes":[]}]}`: {
			Shapes: []fixture.Shape{
				fixture.Circle{Radius: 1}, &fixture.Circle{Radius: 2}, fixture.Dot{},
				nil, (*fixture.TextBox)(nil), fixture.Group{},
			},
		},
		"{\"shapes\":[{\"type\":\"text_box\",\"text\":\"<ž&>\u2028\ufffd\\u001b\"}]}": {
			Shapes: []fixture.Shape{&fixture.TextBox{Text: "<ž&>\u2028\xff\x1b"}},
		},
		`{"event":{"type":"custom","a":1}}`: {
			Event: fixture.Custom{JSON: `{ "a": 1 }`},
		},
		`{"event":{"type":"custom","value":1}}`: {Event: fixture.Custom{JSON: `1`}},
		`{"event":{"type":"custom"}}`:           {Event: fixture.Custom{JSON: `{}`}},
		`{"event":{"a":1,"type":"own"}}`: {
			Event: fixture.Custom{JSON: `{"a":1,"type":"own"}`},
		},
		`{"tokens":{"a":"***"}}`: {
			Tokens: map[string]fixture.Token{"a": {Value: "secret"}},
		},
		`{"by_email":{"***":1}}`: {
			ByEmail: map[fixture.Email]int{"a@example.com": 1},
		},
	} {
		assert.Equal(t, want, returning(t, "departures", value).Content)
		assert.NoError(t, schema.Validate(parse(want)))
	}
}

func TestKindsOfResult(t *testing.T) {
	for _, c := range []struct {
		tool  string
		value any
		want  string
	}{
		{"text", "a \"b\"\n<c>", "a \"b\"\n<c>"},
		{"text", "", ""},
		{"act", nil, "OK"},
		{"tree", (*fixture.Tree)(nil), "null"},
		{"floats", []float64(nil), "[]"},
		{"anything", "as it is", "as it is"},
		{"anything", nil, "null"},
		{"anything", []any{[]any(nil), map[string]any(nil), []int(nil)}, "[null,null,null]"},
		{"anything", map[string]any{"b": []any{1, "<"}, "a": json.Number("1e999")}, `{"a":1e999,"b":[1,"<"]}`},
		{"anything", fixture.Token{Value: "secret"}, `"***"`},
		{"anything", []any{fixture.Token{Value: "secret"}, fixture.Email("secret")}, `["***","***"]`},
	} {
		result := returning(t, c.tool, c.value)
		assert.Equal(t, runtime.Succeeded, result.Outcome, "%#v", c.value)
		assert.Equal(t, c.want, result.Content)
	}
	assert.Equal(t, "***", strings.Trim(returning(t, "email", fixture.Email("secret")).Content, `"`))

	assert.NoError(t, compile(outputSchema("tree")).Validate(nil))
	for _, tool := range []string{"text", "act", "image", "files", "captioned"} {
		assert.Nil(t, outputSchema(tool), tool)
	}
	assert.NotRegexp(t, `"(enum|minimum|maximum|minLength|pattern)"`, string(outputSchema("report")))
}

func TestMediaResults(t *testing.T) {
	png := runtime.Media{MIMEType: "image/png", Data: []byte{0x89, 'P', 'N', 'G'}}
	pdf := runtime.Media{MIMEType: "application/pdf", Name: "a b.pdf", Data: []byte("%PDF")}
	for _, c := range []struct {
		tool  string
		value any
		want  runtime.Output
	}{
		{"image", png, runtime.Output{Media: []runtime.Media{png}}},
		{"files", []runtime.Media{png, pdf}, runtime.Output{Media: []runtime.Media{png, pdf}}},
		{"files", []runtime.Media(nil), runtime.Output{Text: "OK"}},
		{
			"captioned",
			runtime.Output{Text: "A chart.", Media: []runtime.Media{png}},
			runtime.Output{Text: "A chart.", Media: []runtime.Media{png}},
		},
		{"anything", &pdf, runtime.Output{Media: []runtime.Media{pdf}}},
		{"text", "No media.", runtime.Output{Text: "No media."}},
	} {
		result := returning(t, c.tool, c.value)
		assert.Equal(t, c.want, runtime.Output{Text: result.Content, Media: result.Media}, c.tool)
	}
}

func TestResultsThatAreNotJSON(t *testing.T) {
	ring, list, object := &fixture.Tree{}, []any{nil}, map[string]any{}
	ring.Next, list[0], object["self"] = ring, list, object
	type stray struct{ fixture.Circle }

	for _, c := range []struct {
		name, tool string
		value      any
		cause      string
	}{
		{"NaN", "floats", []float64{1, math.NaN()}, "NaN"},
		{"infinity", "anything", map[string]any{"a": math.Inf(-1)}, "-Inf"},
		{"cycle of pointers", "tree", ring, "contains itself"},
		{"cycle of lists", "anything", list, "contains itself"},
		{"cycle of maps", "anything", object, "contains itself"},
		{"cycle in an interface", "anything", ring, "contains itself"},
		{"channel", "anything", make(chan int), "unsupported"},
		{"distant year", "report", fixture.Report{When: time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)}, "year"},
		{"broken raw value", "report", fixture.Report{Raw: json.RawMessage("{")}, "unexpected end"},
		{"marshaler's error", "departures", fixture.Departures{Event: fixture.Custom{}}, "nothing to write"},
		{"stray variant", "departures", fixture.Departures{Shapes: []fixture.Shape{stray{}}}, "none of its variants"},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := returning(t, c.tool, c.value)
			assert.Equal(t, runtime.Failed, result.Outcome)
			assert.Contains(t, result.Content, "Error: the tool ran, but its result cannot be written as JSON: ")
			assert.Contains(t, result.Content, c.cause)
			assert.Equal(t, "[1]", returning(t, "floats", []float64{1}).Content, "the next result")
		})
	}
}

func TestCycleIsFoundBeforeItFillsMemory(t *testing.T) {
	ring := map[string]any{"a": strings.Repeat("a", 40_000)}
	ring["self"] = ring
	// Writing stops at 64 MiB, and append allocates five times what it ends with.
	assert.Less(t, allocated(func() { assert.Error(t, returning(t, "anything", ring).Err) }), uint64(6*64<<20))
}

func TestErrorReplacesTheResult(t *testing.T) {
	cause := &url.Error{Op: "Get", URL: "https://user:secret@example.com/a?key=secret", Err: errors.New("timeout")}
	source := fixture.NewSourceTools(&fixture.Source{Value: fixture.Report{}, Err: cause})
	for _, tool := range []string{"report", "act"} {
		result := source.Dispatch(t.Context(), runtime.Call{Name: tool, Arguments: "{}"})
		assert.Equal(t, `Error: Get "https://example.com/a": timeout`, result.Content)
		assert.ErrorIs(t, result.Err, cause)
	}

	result := returning(t, "report", "of a type that makes the tool panic")
	assert.ErrorAs(t, result.Err, new(*runtime.PanicError))
	assert.Equal(
		t,
		"Error: an internal error occurred\nThe tool was interrupted; whether it took effect is unknown.",
		result.Content,
	)
}
