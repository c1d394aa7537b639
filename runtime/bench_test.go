package runtime_test

import (
	"context"
	"fmt"
	goruntime "runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/shop"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// constant is a tool that costs nothing, so that only the runtime is measured.
type constant struct{}

func (constant) Args() any { return nil }

func (constant) Run(context.Context) (string, []runtime.Media, error) { return "ok", nil, nil }

func bindConstant(string, string) (runtime.Binding, []runtime.Remark, []runtime.Remark) {
	return constant{}, nil, nil
}

func constants(t testing.TB, n int) *runtime.Toolset {
	definitions := make([]runtime.Definition, n)
	for i := range definitions {
		definitions[i].Name = fmt.Sprintf("tool_%03d", i+1)
	}
	tools, err := runtime.NewToolset(definitions, bindConstant)
	require.NoError(t, err)
	return tools
}

func TestDispatchAllocatesOnlyTheContext(t *testing.T) {
	tools, ctx := constants(t, 3), t.Context()
	for _, call := range []runtime.Call{{Name: "tool_001"}, {Name: "tool_001", ID: "id"}} {
		require.Equal(t, "ok", tools.Dispatch(ctx, call).Content)
		assert.LessOrEqual(t, testing.AllocsPerRun(100, func() { tools.Dispatch(ctx, call) }), 1.0)
	}
}

func BenchmarkDispatch(b *testing.B) {
	pass := func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result { return next(ctx) }
	for _, c := range []struct {
		name  string
		tools *runtime.Toolset
		tool  string
	}{
		{"only", constants(b, 1), "tool_001"},
		{"first-of-128", constants(b, 128), "tool_001"},
		{"last-of-128", constants(b, 128), "tool_128"},
		{"policy", constants(b, 1).WithPolicy(always(runtime.Allow())), "tool_001"},
		{"middleware", constants(b, 1).WithMiddleware(pass), "tool_001"},
	} {
		b.Run(c.name, func(b *testing.B) {
			ctx, call := context.Background(), runtime.Call{ID: "id", Name: c.tool, Arguments: "{}"}
			require.Equal(b, "ok", c.tools.Dispatch(ctx, call).Content)
			b.ReportAllocs()
			for b.Loop() {
				c.tools.Dispatch(ctx, call)
			}
		})
	}
}

// caller is a model that takes this many steps, and does not read its history.
type caller int

func (steps caller) Respond(_ context.Context, request runtime.Request) (runtime.Message, runtime.Usage, error) {
	if len(request.Messages)/2+1 == int(steps) {
		return runtime.Message{Text: "done"}, runtime.Usage{Input: 1}, nil
	}
	calls := []runtime.Call{{ID: "id", Name: "tool_001", Arguments: "{}"}}
	return runtime.Message{Calls: calls}, runtime.Usage{Input: 1}, nil
}

func runSteps(t testing.TB, tools *runtime.Toolset, steps int) {
	run, err := runtime.Loop{Model: caller(steps), Tools: tools, MaxSteps: steps}.Run(t.Context(), hello)
	require.NoError(t, err)
	require.Len(t, run.Steps, steps)
}

func TestMemoryGrowsInStepWithTheHistory(t *testing.T) {
	tools := constants(t, 1)
	allocated := func(steps int) float64 {
		var before, after goruntime.MemStats
		goruntime.ReadMemStats(&before)
		runSteps(t, tools, steps)
		goruntime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	assert.Less(t, allocated(1000)/allocated(100), 15.0)
}

func BenchmarkHistory(b *testing.B) {
	tools := constants(b, 1)
	for _, steps := range []int{20, 200, 2000} {
		b.Run(fmt.Sprint(steps, "-steps"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				runSteps(b, tools, steps)
			}
		})
	}
}

// BenchmarkRunOnNewTools is a short run as a web handler makes it, with a toolset that has nothing cached.
func BenchmarkRunOnNewTools(b *testing.B) {
	for i := 0; b.Loop(); i++ {
		loop := looping(shop.NewTools(), tooltest.Call(shop.ToolOrderStatus, fmt.Sprintf(`{"order":%d}`, 12+i%2)))
		if _, err := loop.Run(b.Context(), hello); err != nil {
			b.Fatal(err)
		}
	}
}
