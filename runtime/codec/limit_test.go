package codec_test

import (
	goruntime "runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime/codec"
	"github.com/toolgen/toolgen/runtime/codec/internal/fixture"
)

// allocated returns how many bytes work allocates.
func allocated(work func()) uint64 {
	var before, after goruntime.MemStats
	goruntime.ReadMemStats(&before)
	work()
	goruntime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func nest(n int, opener, core, closer string) string {
	return strings.Repeat(opener, n) + core + strings.Repeat(closer, n)
}

func TestSizeLimit(t *testing.T) {
	largest := `{"word":"` + strings.Repeat("a", 16<<20-len(`{"word":""}`)) + `"}`
	assert.Equal(t, "reviewed", dispatch("review", largest).Content)

	tooLarge := largest + " "
	assert.Less(t, allocated(func() {
		assert.Equal(
			t,
			[]string{"the arguments have 16777217 bytes; the limit is 16777216"},
			faults(dispatch("review", tooLarge)),
		)
	}), uint64(1<<20))
}

func TestDepthLimit(t *testing.T) {
	for name, c := range map[string]struct {
		tool string
		call func(levels int) string
	}{
		"structs": {"tree", func(n int) string { return nest(n-1, `{"next":`, `{}`, `}`) }},
		"any":     {"special", func(n int) string { return `{"any":` + nest(n-1, `[`, ``, `]`) + `}` }},
		"raw":     {"special", func(n int) string { return `{"raw":` + nest(n-1, `{"a":`, `1`, `}`) + `}` }},
		"unique":  {"unique", func(n int) string { return `{"anys":` + nest(n-1, `[`, ``, `]`) + `}` }},
		"as": {"converted", func(n int) string {
			return `{"sketch":{"shapes":[],"raw":` + nest(n-2, `[`, ``, `]`) + `}}`
		}},
		"tag last": {"unions", func(n int) string {
			return `{"filter":` + nest(n-2, `{"filter":`, `{"type":"a","value":1,"op":"equals"}`, `,"op":"not"}`) + `}`
		}},
	} {
		assert.NoError(t, dispatch(c.tool, c.call(128)).Err, name)
		for _, levels := range []int{129, 100_000} {
			assert.Equal(
				t,
				[]string{"the arguments are nested more than 128 levels deep"},
				faults(dispatch(c.tool, c.call(levels))),
				name,
			)
		}
	}
	assertRefused(t, []refusal{
		{"ping", `{"unknown":` + strings.Repeat("[", 1_000_000), "the arguments are nested more than 128 levels deep"},
		{
			"tree",
			nest(100, `{"next":`, marshal(nest(28, `{"next":`, `{}`, `}`)), `}`),
			"the arguments are nested more than 128 levels deep",
		},
	})
}

func TestStringsWithinStringsHaveALimit(t *testing.T) {
	call := `{}`
	for range 4 {
		call = `{"next":` + marshal(call) + `}`
	}
	assert.Equal(t, nest(4, `{"next":`, `{}`, `}`), dispatch("tree", call).Content)
	assertRefused(
		t,
		[]refusal{{"tree", `{"next":` + marshal(call) + `}`, `next.next.next.next.next: must be an object; got "{}"`}},
	)
}

func TestItemsPastTheLimitAreNotKept(t *testing.T) {
	call := "[" + strings.Repeat("1,", 100_000) + `"x"]`
	var list [][1024]int64
	assert.Less(t, allocated(func() {
		refused := codec.Check(call, func(d *codec.Decoder) {
			d.MaxItems(3)
			for item := range codec.List(d, &list) {
				item[0] = d.Int(0, 9)
			}
		})
		assert.Equal(t, []string{"must have at most 3 items; got 100001"}, lines(refused))
	}), uint64(1<<20))
}

func TestALargeCallIsNotKeptInMemory(t *testing.T) {
	call := `{"named":{"key":{}}}` + strings.Repeat(" ", 2<<20)
	kept := weak.Make(unsafe.StringData(call))
	require.NoError(t, dispatch("tree", call).Err)
	goruntime.GC() // What a pool holds survives one collection.
	assert.Nil(t, kept.Value())
}

// costlyCalls are shapes of call that a careless decoder takes more than linear
// time or memory over. Each grows in proportion to n.
var costlyCalls = map[string]struct {
	tool string
	call func(n int) string
}{
	"unique items": {"unique", func(n int) string { return `{"ints":[` + sequence(n, "1%06d") + `]}` }},
	"small lists":  {"lists", func(n int) string { return `{"grid":[` + strings.Repeat(`[1,2,3,4,5],`, n) + `[]]}` }},
	"exponents":    {"lists", func(n int) string { return `{"anys":[` + strings.Repeat(`1e999999999,`, n) + `0]}` }},
	"digits":       {"limits", func(n int) string { return `{"steps":` + strings.Repeat("5", 10*n) + `}` }},
	"escapes":      {"lists", func(n int) string { return `{"texts":[` + strings.Repeat(`"a\nb",`, n) + `""]}` }},
	"quoted lists": {"lists", func(n int) string { return `{"grid":[` + strings.Repeat(`"[\"1\"]",`, n) + `[]]}` }},
	"late slip":    {"lists", func(n int) string { return `{"ints":[` + strings.Repeat(`1000,`, n) + `]}` }},
	"tags last": {"unions", func(n int) string {
		return `{"shape":` + nest(
			60,
			`{"shapes":[`,
			strings.Repeat(`{"type":"point"},`, n)+`{"type":"point"}`,
			`],"type":"group"}`,
		) + `}`
	}},
	"validated after a fault": {"review", func(n int) string {
		return `{"unknown":1,"groups":{"` + strings.Repeat("k", 4*n) + `":[` + strings.Repeat(`"a",`, n) + `"a"]}}`
	}},
	"repeats after a fault": {"tree", func(n int) string {
		return nest(60, `{"named":{"`+strings.Repeat("k ", 30)+`":`, `{"value":"x"`+strings.Repeat(`,"value":1`, n)+`}`, `}}`)
	}},
}

func TestMemoryIsAMultipleOfTheInput(t *testing.T) {
	if build, ok := debug.ReadBuildInfo(); ok &&
		slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes pools drop what they hold")
	}
	for name, c := range costlyCalls {
		call := c.call(5000)
		assert.Less(t, allocated(func() { dispatch(c.tool, call) }), uint64(100*len(call)), name)
	}
}

// BenchmarkGrowth shows that the bytes read in a second do not fall as a call grows.
func BenchmarkGrowth(b *testing.B) {
	for name, c := range costlyCalls {
		for size, n := range map[string]int{"1x": 5000, "10x": 50_000} {
			b.Run(name+"/"+size, func(b *testing.B) {
				call := c.call(n)
				b.SetBytes(int64(len(call)))
				for b.Loop() {
					dispatch(c.tool, call)
				}
			})
		}
	}
}

func TestCallsLeaveNothingBehind(t *testing.T) {
	type call struct{ tool, arguments string }
	var calls []call
	for _, c := range repairCases {
		calls = append(calls, call{c.tool, c.arguments})
	}
	calls = append(
		calls,
		call{"configure", `{}`},
		call{"create_order", `{}`},
		call{"unique", `{"ints":[` + sequence(40, "%d") + `],"plain":["a","a"]}`},
	)
	want := make([]string, len(calls))
	outcome := func(c call) string {
		result := dispatch(c.tool, c.arguments)
		return result.Content + strings.Join(lines(result.Repairs), "\n")
	}
	for i, c := range calls {
		want[i] = outcome(c)
	}

	// Each of these abandons the decoder in the middle of something.
	abandoned := []call{
		{"review", `{"words":"[\"boom\"]"}`},
		{"unique", `{"ints":[` + sequence(40, "%d")},
		{"converted", `{"sketch":{"shapes":[{"type":"point"},{"type":"circle",`},
		{"unions", `{"shape":"{\"type\":\"point\",` + sequence(30, `\"a%d\":1`) + `}"}`},
		{"maps", `{"by_uint":{` + sequence(30, `"-%d":"a"`) + `}}`},
		{"wide", `{"f00":1,"f63":1,"f64":1,"f65":`},
		{"tree", nest(200, `{'next':`, ``, ``)},
	}
	var group sync.WaitGroup
	for _, first := range abandoned {
		group.Go(func() {
			for i, c := range calls {
				assert.Error(t, dispatch(first.tool, first.arguments).Err)
				assert.Equal(t, want[i], outcome(c), "after %s", first.arguments)
			}
		})
	}
	group.Wait()
}

func TestValuesOutliveTheirCall(t *testing.T) {
	special := received[fixture.Special](t, "special", `{"any":{"k\n":"v\n"},"raw":["\n"],"number":"1\u0032"}`)
	converted := received[fixture.Converted](t, "converted", `{"words":["a\n"]}`)
	refused, echoed := dispatch("tree", `{"k\u0065y":1}`), dispatch("scalars", `{"text":"first"}`)
	listed := slices.Clone(faults(refused))
	for range 10 {
		require.NoError(t, dispatch("converted", `{"words":["xxxxxxxxxxxx\t","yyyyyyyyyyyy\t"]}`).Err)
		require.Error(t, dispatch("tree", `{"\tother":1}`).Err)
	}
	assert.Equal(t, fixture.Special{Any: map[string]any{"k\n": "v\n"}, Raw: []byte(`["\n"]`), Number: "12"}, special)
	assert.Equal(t, `["a\n"]`, converted.Words.JSON)
	assert.Equal(t, listed, faults(refused))
	assert.Equal(t, `{"text":"first"}`, echoed.Content)
}
