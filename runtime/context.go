package runtime

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync/atomic"

	"github.com/toolgen/toolgen/runtime/internal/digest"
)

// CallID returns the provider's id of the call that a tool is running for.
func CallID(ctx context.Context) string {
	if c, ok := ctx.Value(callKey{}).(*callContext); ok {
		return c.id
	}
	return ""
}

// IdempotencyKey returns a key for the call that a tool is running for, to pass to a payment or mail service. It
// returns "" outside a tool.
//
// The key is [Call.Key], which in a [Loop] is the same each time that one saved step is answered, and differs between
// any two calls. A call without a Key gets a random one, because providers reuse their ids. If another tool dispatched
// that call, its key is a hash of the call and of that tool's key, so that it repeats when the outer call is retried.
func IdempotencyKey(ctx context.Context) string {
	c, ok := ctx.Value(callKey{}).(*callContext)
	if !ok {
		return ""
	}
	if c.key.Load() == nil {
		c.key.CompareAndSwap(nil, new(c.makeKey()))
	}
	return *c.key.Load()
}

type callKey struct{}

// callContext carries a call to its tool. It is a context of its own so that it takes one allocation, where
// [context.WithValue] would take two.
type callContext struct {
	context.Context
	id   string
	key  atomic.Pointer[string] // Most tools never ask for a key, so it is made on demand.
	call *Call                  // Nil if the key is to be random, which keeps the usual context small.
}

func withCall(ctx context.Context, call *Call) *callContext {
	if call.Key == "" && ctx.Value(callKey{}) == nil {
		return &callContext{Context: ctx, id: call.ID}
	}
	// Every call of a loop has a key, so the context and the copy of the call share one allocation.
	both := &struct {
		callContext
		copied Call
	}{copied: *call}
	both.Context, both.id, both.call = ctx, call.ID, &both.copied
	return &both.callContext
}

func (c *callContext) makeKey() string {
	switch {
	case c.call == nil:
		return digest.Of(rand.Text())
	case c.call.Key != "":
		return c.call.Key
	default:
		return digest.Of(IdempotencyKey(c.Context), c.call.ID, c.call.Name, c.call.Arguments)
	}
}

func (c *callContext) Value(key any) any {
	if key == (callKey{}) {
		return c
	}
	return c.Context.Value(key)
}

// String keeps the arguments out of a log that prints the context.
func (c *callContext) String() string { return fmt.Sprintf("%v.WithCall(%q)", c.Context, c.id) }
