package codec

import "context"

// Returned passes on the Go value that a tool has returned, for the Value of an event. It copies the value only if a
// stream is being read.
func Returned[T any](e *Encoder, value T) {
	if e.onReturn != nil {
		e.onReturn(value)
	}
}

// OnReturn has Run give the tool's Go value to listen. It wraps the run function rather than adding a field to the
// call, so that calls without a listener pay nothing.
func (c *functionCall[A]) OnReturn(listen func(any)) {
	run := c.run
	c.run = func(ctx context.Context, e *Encoder, args *A) error {
		e.onReturn = listen
		return run(ctx, e, args)
	}
}

// OnReturn is [functionCall.OnReturn] for a method.
func (c *methodCall[R, A]) OnReturn(listen func(any)) {
	run := c.run
	c.run = func(ctx context.Context, e *Encoder, receiver R, args *A) error {
		e.onReturn = listen
		return run(ctx, e, receiver, args)
	}
}
