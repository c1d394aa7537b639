package diff_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator/diff"
	"github.com/toolgen/toolgen/internal/testmodule"
)

// families has fields as "TYPE|TAGS|KEYWORDS", where TAGS follows the name in the json tag.
// Most edits stay within a family, and the others lead to the first of another.
var families = [][]string{
	{
		"int", "int8", "uint8", "uint64", "int||minimum=1", "int||exclusiveMinimum=0", "int||minimum=1 maximum=3",
		"int||maximum=2.5", "int||exclusiveMaximum=3", "int||enum=1 enum=2 enum=3", "int||enum=1 enum=2", "*int",
		"int||multipleOf=2", "int||multipleOf=4", "int||multipleOf=0.5", "int||nullable", "float64", "float32",
		"float64||minimum=1", "float64||exclusiveMinimum=1", "float64||enum=1 enum=2", "float64||multipleOf=0.5",
	},
	{
		"string", "string||minLength=0", "string||minLength=2", "string||maxLength=1", "string||enum=a enum=b",
		"string||enum=a", "string||optional", "string||nullable", "string||pattern=^a", "string||pattern=^[ab]",
		"string||pattern=^(a|b).*", "string||pattern=^a+$", "any", "bool", "bool||enum=true",
	},
	{"string", "string||format=ipv4", "time.Time", "time.Time||format=date", "any"},
	{"string", "netip.Addr"},
	{"string", "url.URL", "*url.URL"},
	validated("int", "required", "gt=0", "min=0", "required,min=0", "omitempty,min=1", "omitempty,min=2", "min=2",
		"oneof=1 2", "oneof=0 1 2", "omitempty,oneof=1 2"),
	validated("string", "required", "min=1", "omitempty,min=1", "omitempty,min=2", "max=1",
		"omitempty,oneof=a b", "oneof=a b"),
	validated("time.Duration", "required", "min=1m", "omitempty,min=1m", "max=1h"),
	validated("[]byte", "min=1", "min=2", "max=1", "max=2", "omitempty"),
	{
		"time.Duration", "time.Duration||maximum=1h", "time.Duration||maximum=60m", "time.Duration||maximum=1m",
		"time.Duration||minimum=1m", "string",
	},
	{"int|,string", "uint8|,string", "int|,string|minimum=2", "int|,string|maximum=2", "float64|,string", "string"},
	{
		"[]int", "[]int8", "[]float64", "[]int||minItems=1", "[]int||maxItems=1", "[]int||uniqueItems", "[2]int",
		"[]int||minItems=2 maxItems=2", "[]int||minimum=2", "[]any", "[]runtime.Nullable[int]",
	},
	{
		"map[string]int", "map[string]int8", "map[int]int", "map[string]any", "map[string]int||maxProperties=1",
		"map[string]int||minProperties=1", "struct{ A int }", "struct{ A *int }", "struct{ A, B *int }", "struct{}",
		"struct{ A int; B *int }", "struct{ A, B *int }||minProperties=1", "struct{ A int }||minProperties=1", "Checked",
	},
}

func validated(goType string, rules ...string) (fields []string) {
	for _, rule := range rules {
		fields = append(fields, goType+`|" validate:"`+rule)
	}
	return fields
}

// values tells any two of the fields apart, if anything does. The empty one leaves the field out.
var values = append(strings.Fields(`null true false -129 -4 -1 0 1 2 3 4 6 128 256 1.5 1.25 0.5 1e60
	18446744073709551615 "" "a" "b" "c" "aa" "ab" "ba" "%" "10.0.0.1" "::1"
	"2026-01-31" "2026-01-31T12:00:00Z" "0s" "1s" "2m" "2h"
	"1" "2" "3" "-1" "256" "1.5" [] [1] [2] [1,1] [1,2] [2,3] [1,300] [300] [1.5] ["a"] [null] [1,2,3]
	"YQ==" "YWE=" "YWFh" {}
	{"A":1} {"A":2} {"A":300} {"A":"a"} {"B":1} {"A":1,"B":1} {"C":1} {"1":1} {"1":300} {"1":1,"2":2}`), "")

// places has the types that hold the edited struct, and the calls that reach it.
var places = []struct{ decl, call string }{
	{"type Args# = Inner#", `%s`},
	{"type Args# struct{ List []Inner# }", `{"List":[%s]}`},
	{"type Args# struct{ Map map[string]*Inner# }", `{"Map":{"k":%s}}`},
	{"type Args# struct{ Next *Args#; Leaf *Inner# }", `{"Next":{"Leaf":%s}}`},
	{"type Args# struct{ U U# }\ntype U# interface{ is#() }\n//toolgen:schema variant=v\n" +
		"type V# struct{ U *U#; In *Inner# }\nfunc (V#) is#() {}",
		`{"U":{"type":"v","U":{"type":"v","In":%s}}}`},
}

const prelude = `package %s

import ("errors"; "net/netip"; "net/url"; "time"; "github.com/toolgen/toolgen/runtime")

var _ = []any{netip.Addr{}, url.URL{}, time.Second, runtime.Call{}}

type Checked struct{ A int }

func (c Checked) Validate() error {
	if c.A == 2 {
		return errors.New("no")
	}
	return nil
}
`

// driver prints the tools for which some call is valid before and refused after.
const driver = `package main

import ("context"; "encoding/json"; "os")
import ("example.com/shop"; "example.com/shop/before"; "github.com/toolgen/toolgen/runtime")

func main() {
	var calls []runtime.Call
	text, _ := os.ReadFile("calls.json")
	json.Unmarshal(text, &calls)
	old, now, broken := before.NewTools().Exact(), shop.NewTools().Exact(), map[string]string{}
	for _, call := range calls {
		if old.Dispatch(context.Background(), call).Err == nil && now.Dispatch(context.Background(), call).Err != nil {
			broken[call.Name] = call.Arguments
		}
	}
	json.NewEncoder(os.Stdout).Encode(broken)
}
`

func toolSource(i int, field, place, comment string) string {
	parts := append(strings.SplitN(field, "|", 3), "", "")
	directive := ""
	if parts[2] != "" {
		directive = "//toolgen:schema " + parts[2]
	}
	return strings.ReplaceAll(fmt.Sprintf("\ntype Inner# struct {\n// %s\n%s\nV %s `json:\"v%s\"`\n}\n%s\n"+
		"\n// %[1]s\n//toolgen:tool\nfunc Tool#(Args#) {}\n",
		comment, directive, parts[0], parts[1], place), "#", fmt.Sprint(i))
}

// The two versions' own decoders say whether an edit breaks a call, and diff must agree.
func TestBreakingMeansThatAValidCallIsRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 1))
	const strayEvery = 10
	var before, after string
	var edits []string
	var calls []map[string]string
	for i := range 150 {
		family, place := families[random.IntN(len(families))], places[random.IntN(len(places))]
		from := family[random.IntN(len(family))]
		to := family[random.IntN(len(family))]
		if i%strayEvery == 0 {
			to = families[random.IntN(len(families))][0]
		}
		before += toolSource(i, from, place.decl, "Old words.")
		after += toolSource(i, to, place.decl, "New words.")
		edits = append(edits, from+" to "+to)
		for _, value := range values {
			if value != "" {
				value = `"v":` + value
			}
			arguments := fmt.Sprintf(place.call, "{"+value+"}")
			calls = append(calls, map[string]string{"name": fmt.Sprint("tool", i), "arguments": arguments})
		}
	}
	report := edit(t, fmt.Sprintf(prelude, "shop")+before, fmt.Sprintf(prelude, "shop")+after)

	text, err := json.Marshal(calls)
	require.NoError(t, err)
	testmodule.Write(t, "calls.json", string(text))
	testmodule.Write(t, "before/shop.go", fmt.Sprintf(prelude, "before")+before)
	generate(t)
	testmodule.Write(t, "driver/main.go", driver)
	var broken map[string]string
	require.NoError(t, json.Unmarshal([]byte(testmodule.Run(t, "go", "run", "./driver")), &broken))
	require.Greater(t, min(len(broken), len(edits)-len(broken)), len(edits)/5)

	for i, edit := range edits {
		name := fmt.Sprint("tool", i)
		breaking := slices.DeleteFunc(slices.Clone(report.Changes), func(c diff.Change) bool {
			return c.Tool != name || c.Kind != diff.Breaking
		})
		if broken[name] != "" {
			assert.NotEmpty(t, breaking, "%s refuses %s", edit, broken[name])
		} else if i%strayEvery != 0 { // Between families, a doubt may count as breaking.
			assert.Empty(t, breaking, edit)
		}
	}
}
