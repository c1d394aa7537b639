// The race detector makes a sync.Pool drop values at random, which adds allocations.

//go:build !race

package peers

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

func TestAFlatCallAllocatesAtMostThreeTimes(t *testing.T) {
	call, arguments := dispatcher(NewTools(), ToolWeather), `{"city":"Oslo","units":"celsius"}`
	require.LessOrEqual(t, testing.AllocsPerRun(1000, func() { _, _ = call(t.Context(), arguments) }), 3.0)
}

func TestAKeyCostsNoAllocation(t *testing.T) {
	tools := NewTools()
	call := runtime.Call{ID: "call_1", Key: "key", Name: ToolWeather, Arguments: `{"city":"Oslo","units":"celsius"}`}
	require.Equal(t, runtime.Succeeded, tools.Dispatch(t.Context(), call).Outcome)
	require.LessOrEqual(t, testing.AllocsPerRun(1000, func() { tools.Dispatch(t.Context(), call) }), 3.0)
}
