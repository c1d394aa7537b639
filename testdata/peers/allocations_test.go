// The race detector makes a sync.Pool drop values at random, which adds allocations.

//go:build !race

package peers

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFlatCallAllocatesAtMostThreeTimes(t *testing.T) {
	call, arguments := dispatcher(NewTools(), ToolWeather), `{"city":"Oslo","units":"celsius"}`
	require.LessOrEqual(t, testing.AllocsPerRun(1000, func() { _, _ = call(t.Context(), arguments) }), 3.0)
}
