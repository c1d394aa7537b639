// Package callctx carries a call's identity in the context of its tool.
package callctx

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync/atomic"

	"github.com/toolgen/toolgen/runtime/internal/digest"
)

// Call has the fields of runtime.Call.
type Call struct{ ID, Name, Arguments, Key string }

type contextKey struct{}

// callContext is allocated for every call, so it is kept small.
type callContext struct {
	context.Context
	id, name string
	seed     string                 // The arguments, or the key if there is no name.
	derived  atomic.Pointer[string] // Most tools never ask for a key, so it is made on demand.
}

func (c *callContext) Value(key any) any {
	if key == (contextKey{}) {
		return c
	}
	return c.Context.Value(key)
}

// String keeps the arguments out of a log that prints the context.
func (c *callContext) String() string { return fmt.Sprintf("%v.WithCall(%q)", c.Context, c.id) }

// Space is room for the context of one call. A binding that embeds it saves that
// call an allocation.
type Space struct{ context callContext }

func (s *Space) room() *callContext { return &s.context }

// With returns a context that carries call. If binding embeds a [Space], it must
// not be given here again.
func With(ctx context.Context, call *Call, binding any) context.Context {
	holder, ok := binding.(interface{ room() *callContext })
	if !ok {
		holder = new(Space)
	}
	c := holder.room()
	if c.Context, c.id = ctx, call.ID; call.Key != "" {
		c.seed = call.Key
	} else {
		c.name, c.seed = call.Name, call.Arguments
	}
	return c
}

// ID returns the id of the innermost call, or "" if there is none.
func ID(ctx context.Context) string {
	if c, ok := ctx.Value(contextKey{}).(*callContext); ok {
		return c.id
	}
	return ""
}

// Key returns the idempotency key of the innermost call, or "" if there is none.
func Key(ctx context.Context) string {
	c, ok := ctx.Value(contextKey{}).(*callContext)
	if !ok {
		return ""
	}
	if c.name == "" {
		return c.seed
	}
	if c.derived.Load() == nil {
		outer := Key(c.Context)
		if outer == "" && c.id == "" {
			outer = rand.Text() // Nothing else tells this call from a later one like it.
		}
		c.derived.CompareAndSwap(nil, new(digest.Of(outer, c.id, c.name, c.seed)))
	}
	return *c.derived.Load()
}
