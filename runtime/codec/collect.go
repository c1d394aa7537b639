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

// CollectOrError is [Collect] for an iterator that can fail. It stops at the first error, and also returns the
// items before that.
func CollectOrError[T any](items func(yield func(T, error) bool), limit int) (Collected[T], error) {
	var collected Collected[T]
	if items != nil {
		for item, err := range items {
			if err != nil {
				collected.Truncated = true
				return collected, err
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

// Failure returns the error of an iterator, once e has written the items before that error. The model then reads
// those items too, since they may be gone from their source.
func (c *Collected[T]) Failure(e *Encoder, err error) error {
	if len(c.Items) == 0 {
		return err
	}
	return &lateError{err, string(e.buffer[:len(e.buffer)-1])}
}

// lateError is the failure of a tool that had already produced a part of its result. That part stays out of the error's
// text, which hosts write to their logs.
type lateError struct {
	cause error
	part  string
}

func (e *lateError) Error() string       { return e.cause.Error() }
func (e *lateError) Unwrap() error       { return e.cause }
func (e *lateError) ResultSoFar() string { return e.part }
