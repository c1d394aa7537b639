package peers

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func BenchmarkGrowth(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, input := range []struct {
		name, tool string
		n          int
		make       func(n int) (arguments string, result any)
	}{
		{"1MB-of-items", ToolPlace, 11000, func(n int) (string, any) {
			order := newOrder(random, n)
			receipt, _ := Place(b.Context(), order)
			return compact(b, order), receipt
		}},
		{"1MB-of-escapes", ToolSave, 16, func(n int) (string, any) {
			newFile, parts := sourceFiles(b, 64<<10), make([]string, n)
			for i := range parts {
				parts[i] = newFile(random).Content
			}
			content := strings.Join(parts, "")
			return compact(b, File{"big.go", content}), Size{len(content)}
		}},
		{"10000-unique-items", ToolUnique, 10000, func(n int) (string, any) {
			ids := make([]int, n)
			for i := range ids {
				ids[i] = 1e6 + i
			}
			return `{"ids":` + compact(b, ids) + `}`, Size{n}
		}},
		{"10000-small-lists", ToolLists, 10000, func(n int) (string, any) {
			return `{"lists":[` + strings.Repeat(`[1,2,3,4,5],`, n) + `[]]}`, Size{n + 1}
		}},
		{"12-unions-tag-last", ToolDepth, 12, func(n int) (string, any) {
			leaf := `{"words":[` + strings.Repeat(`"word",`, 100*n) + `"end"],"type":"in"}`
			return strings.Repeat(`{"filter":`, n+1) + leaf + strings.Repeat(`,"type":"not"}`, n) + `}`, Size{n}
		}},
	} {
		for _, times := range []int{1, 10} {
			b.Run(fmt.Sprintf("input=%s/with=x%d", input.name, times), func(b *testing.B) {
				call := dispatcher(NewTools(), input.tool)
				arguments, want := input.make(times * input.n)
				got, err := call(b.Context(), arguments)
				require.NoError(b, err)
				require.JSONEq(b, compact(b, want), got)
				measure(b, call, arguments)
			})
		}
	}
}

func BenchmarkPastLimit(b *testing.B) {
	for _, input := range [][3]string{
		{"64MB", `{"lists":[` + strings.Repeat(`[],`, 64<<20/3) + `[]]}`, "the limit is"},
		{"1M-levels", `{"lists":` + strings.Repeat(`[`, 1<<20), "levels deep"},
	} {
		b.Run("input="+input[0]+"/with=toolgen", func(b *testing.B) {
			call := dispatcher(NewTools(), ToolLists)
			_, err := call(b.Context(), input[1])
			require.ErrorContains(b, err, input[2])
			measure(b, call, input[1])
		})
	}
}
