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

			if version == "released" && (field == "branch" || field == "cargo") {
				continue // That code tells the decoder nothing of what it allocates outside lists and maps.
			}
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
