package codec_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime/codec"
)

func TestCollectLosesNoItemOfAQueue(t *testing.T) {
	queue := []int{1, 2, 3, 4, 5}
	take := func(yield func(int) bool) {
		for len(queue) > 0 {
			item := queue[0]
			if queue = queue[1:]; !yield(item) {
				return
			}
		}
	}
	takeOrFail := func(yield func(int, error) bool) { take(func(item int) bool { return yield(item, nil) }) }

	assert.Equal(t, codec.Collected[int]{Items: []int{1, 2}, Truncated: true}, codec.Collect(take, 2))
	collected, err := codec.CollectOrError(takeOrFail, 2)
	require.NoError(t, err)
	assert.Equal(t, codec.Collected[int]{Items: []int{3, 4}, Truncated: true}, collected)
	assert.Equal(t, codec.Collected[int]{Items: []int{5}}, codec.Collect(take, 2))
}

func TestCollectFailsOnAnErrorAfterSomeItems(t *testing.T) {
	broken := errors.New("broken")
	_, err := codec.CollectOrError(func(yield func(int, error) bool) { _ = yield(1, nil) && yield(0, broken) }, 2)
	assert.ErrorIs(t, err, broken)
}

// lateContext is past its deadline, and has not noticed yet.
type lateContext struct{ context.Context }

func (lateContext) Deadline() (time.Time, bool) { return time.Now(), true }

func TestItemsAreNotCompleteOnceTheContextHasEnded(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for ctx, want := range map[context.Context]bool{t.Context(): false, cancelled: true, lateContext{t.Context()}: true} {
		collected := codec.Collect(slices.Values([]int{1}), 2)
		collected.TruncateIfEnded(ctx)
		assert.Equal(t, want, collected.Truncated)
	}
}
