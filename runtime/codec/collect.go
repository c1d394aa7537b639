package codec

import (
	"context"
	"time"
)

// Collected is the first items of an iterator that a tool has returned.
type Collected[T any] struct {
	Items     []T
	Truncated bool // The iterator may have more.
}

// Collect returns at most limit items of an iterator, which may have no end. It does not look for one more, since
// taking an item may use it up, as with a queue.
func Collect[T any](items func(yield func(T) bool), limit int) Collected[T] {
	var collected Collected[T]
	if items != nil {
		for item := range items {
			if collected.add(item, limit); collected.Truncated {
				break
			}
		}
	}
	return collected
}

// CollectOrError is [Collect] for an iterator that can fail. It stops at the first error.
func CollectOrError[T any](items func(yield func(T, error) bool), limit int) (Collected[T], error) {
	var collected Collected[T]
	if items != nil {
		for item, err := range items {
			if err != nil {
				return Collected[T]{}, err
			}
			if collected.add(item, limit); collected.Truncated {
				break
			}
		}
	}
	return collected, nil
}

func (c *Collected[T]) add(item T, limit int) {
	c.Items = append(c.Items, item)
	c.Truncated = len(c.Items) >= limit
}

// TruncateIfEnded marks the items as truncated if the tool's context has ended, since that may be why the iterator
// stopped.
func (c *Collected[T]) TruncateIfEnded(ctx context.Context) {
	// A connection that was given the deadline can notice it before the context does.
	deadline, hasDeadline := ctx.Deadline()
	if ctx.Err() != nil || hasDeadline && !time.Now().Before(deadline) {
		c.Truncated = true
	}
}
