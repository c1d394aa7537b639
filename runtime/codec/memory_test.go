package codec_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

func repeatedList(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

// binaryTree returns a tree of about n leaves. Its nodes are open + a + middle + b + "}".
func binaryTree(n int, open, middle, leaf string) string {
	if n <= 1 {
		return leaf
	}
	half := binaryTree(n/2, open, middle, leaf)
	return open + half + middle + half + "}"
}

// blockCalls gives each field of the load tool a value with about n blocks of 4 KiB.
var blockCalls = map[string]func(n int) string{
	"values":   func(n int) string { return repeatedList(`{}`, n) },
	"pointers": func(n int) string { return repeatedList(`{}`, n) },
	"holders":  func(n int) string { return repeatedList(`{"block":{}}`, n) },
	"nested":   func(n int) string { return repeatedList(`[{}]`, n) },
	"by_name":  func(n int) string { return "{" + sequence(n, `"%d":{}`) + "}" },
	"refs_by":  func(n int) string { return "{" + sequence(n, `"%d":{}`) + "}" },
	"cargoes":  func(n int) string { return repeatedList(`{"type":"crate"}`, n) },
	"seeded":   func(n int) string { return repeatedList(`{}`, n/4) },
	"branch":   func(n int) string { return binaryTree(n, `{"left":`, `,"right":`, `{}`) },
	"cargo":    func(n int) string { return binaryTree(n, `{"type":"stack","top":`, `,"bottom":`, `{"type":"crate"}`) },
}

func TestMemoryHasALimit(t *testing.T) {
	for version, set := range map[string]*runtime.Toolset{"current": tools, "released": released} {
		for field, value := range blockCalls {
			load := func(arguments string) runtime.Result {
				return set.Dispatch(t.Context(), runtime.Call{Name: "load", Arguments: arguments})
			}
			require.NoError(t, load(`{"`+field+`":`+value(1000)+`}`).Err, "%s %s", version, field)

			call := `{"` + field + `":` + value(20_000) + `}`
			var result runtime.Result
			spent, limit := allocated(func() { result = load(call) }), uint64(16<<20+64*len(call))
			assert.Contains(t, result.Content, "MiB of memory; send fewer items", "%s %s", version, field)
			// A list that grows leaves its earlier arrays to the garbage collector.
			assert.Less(t, spent, 3*limit, "%s %s", version, field)
		}
	}
}

func TestSmallValuesFitTheLimitOnMemory(t *testing.T) {
	for _, item := range []string{`0`, `""`, `[]`, `[0]`, `[[0]]`, `{}`, `{"":0}`, `{"":{"":0}}`} {
		assert.NoError(t, dispatch("load", `{"any":`+repeatedList(item, 300_000/len(item))+`}`).Err, item)
	}
}

func TestEntriesPastTheLimitAreNotKept(t *testing.T) {
	call := `{"few":{` + sequence(20_000, `"%d":{}`) + `}}`
	assert.Less(t, allocated(func() {
		assert.Equal(t, []string{"few: must have at most 3 fields; got 20000"}, faults(dispatch("load", call)))
	}), uint64(len(call)))
}

func TestALongValuePastABoundIsCheckedNoFurther(t *testing.T) {
	check := func(length int) []string {
		return lines(codec.Check(marshal(strings.Repeat("é", length)), func(d *codec.Decoder) {
			_ = d.String()
			d.MaxLength(3)
			d.Pattern(codec.NewPattern("@"))
			d.Format("uri")
		}))
	}
	assert.Len(t, check(4), 3)
	assert.Equal(t, []string{"must have at most 3 characters; got 4000"}, check(4000))
}

func TestMemoryBehindAsHasALimit(t *testing.T) {
	type block struct{ Cells [512]int64 }
	type target struct {
		Values   []block
		Pointers []*block
		ByName   map[string]block `json:"by_name"`
	}
	check := func(text string) []string {
		return lines(codec.Check(text, func(d *codec.Decoder) { d.As(new(target), func() { d.Any() }) }))
	}
	for _, field := range []string{"values", "pointers", "by_name"} {
		assert.Empty(t, check(`{"`+field+`":`+blockCalls[field](1000)+`}`), field)
		faults := check(`{"` + field + `":` + blockCalls[field](20_000) + `}`)
		assert.Contains(t, strings.Join(faults, ""), "MiB of memory", field)
	}
	assert.Empty(t, check(`{"pointers":`+repeatedList("null", 20_000)+`}`))
}

func TestExponentsCountAsTheirDigits(t *testing.T) {
	check := func(number string) string {
		return strings.Join(lines(codec.Check(repeatedList(number, 50_000), func(d *codec.Decoder) {
			for item := range codec.List(d, new([]string)) {
				*item = d.DecimalNumber()
			}
		})), "")
	}
	assert.Empty(t, check("1e18"))
	assert.Contains(t, check("1e999"), "MiB of memory")
}

func TestDefaultsDoNotMultiplyEffectiveArguments(t *testing.T) {
	fields := codec.NewFields([]codec.Field{{Name: strings.Repeat("long", 100), Default: "true"}})
	readOptions := func(d *codec.Decoder, options *[]bool) {
		for option := range codec.List(d, options) {
			for object := d.Object(fields); object.Next(); {
				*option = d.Bool()
			}
		}
	}
	listFields := codec.NewFields([]codec.Field{{Name: "list"}})
	set := codec.NewToolset(func(d *codec.Decoder, _ string) runtime.Binding {
		return codec.Bind(d, func(d *codec.Decoder, options *[]bool) {
			for object := d.Object(listFields); object.Next(); {
				readOptions(d, options)
			}
		}, nil)
	}, runtime.Definition{Name: "set", Description: "Sets.", Parameters: codec.Schema(`{"type":"object"}`)})

	assert.Contains(t, string(bound(t, set, "set", `{"list":`+repeatedList("{}", 100)+`}`).JSON()), `long":true`)
	sent := `{"list":` + repeatedList("{}", 200_000) + `}`
	call := bound(t, set, "set", sent)
	assert.Less(t, allocated(func() { assert.Equal(t, sent, string(call.JSON())) }), uint64(100*len(sent)))

	// Behind as=, the defaults must be written out, so the call is refused.
	faults := codec.Check(repeatedList("{}", 200_000), func(d *codec.Decoder) {
		d.As(new(any), func() { readOptions(d, new([]bool)) })
	})
	assert.Contains(t, strings.Join(lines(faults), ""), "MiB of memory")
}
