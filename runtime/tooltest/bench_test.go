package tooltest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/shop"
	"github.com/toolgen/toolgen/runtime/internal/testtools/tracker"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// BenchmarkEval times five trials of each case on a model that answers at once. Half of the cases fail.
func BenchmarkEval(b *testing.B) {
	turn := file(ticket(`,"links":[{"project":"a","number":0}]`))
	loop := runtime.Loop{
		Model: tooltest.Reply(func(runtime.Request) tooltest.Turn { return turn }),
		Tools: tracker.NewTools(),
	}
	for _, count := range []int{20, 200} {
		cases := make([]tooltest.Case, count)
		for i := range cases {
			cases[i] = tooltest.Case{Messages: question, Want: file(fmt.Sprintf(`{"links":[{"number":%d}]}`, i%2))}
		}
		b.Run(fmt.Sprint("cases=", count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				report, err := tooltest.Eval(b.Context(), loop, 5, cases...)
				require.NoError(b, err)
				require.Equal(b, 5*count/2, report.Passed)
			}
		})
	}
}

func BenchmarkReplay(b *testing.B) {
	for _, steps := range []int{20, 200} {
		var turns []tooltest.Turn
		for i := range steps {
			turns = append(turns, tooltest.Call("order_status", fmt.Sprintf(`{"order":%d}`, 12+i%2)))
		}
		turns = append(turns, tooltest.Say("Done."))
		loop := runtime.Loop{Model: tooltest.Script(turns...), Tools: shop.NewTools(), MaxSteps: -1}
		recorded, err := loop.Run(b.Context(), question...)
		require.NoError(b, err)
		b.Run(fmt.Sprint("steps=", steps), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				loop.Model = tooltest.Replay(recorded)
				_, err := loop.Run(b.Context(), question...)
				require.NoError(b, err)
			}
		})
	}
}
