// Package callctx carries a call's identity in the context of its tool.
package callctx

import (
	"context"
	"crypto/rand"
	"sync"

	"github.com/toolgen/toolgen/runtime/internal/digest"
)

// Call has the fields of runtime.Call.
type Call struct{ ID, Name, Arguments, Key string }

type contextKey struct{}

// callContext takes one allocation, where context.WithValue takes two.
type callContext struct {
	context.Context
	call   Call
	derive sync.Once // Most tools never ask for a key, so a missing one is made on demand.
}

func (c *callContext) Value(key any) any {
	if key == (contextKey{}) {
		return c
	}
	return c.Context.Value(key)
}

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
	c.Context = ctx
	c.call.ID, c.call.Name, c.call.Arguments, c.call.Key = call.ID, call.Name, call.Arguments, call.Key // Quicker than *call.
	return c
}

// ID returns the id of the innermost call, or "" if there is none.
func ID(ctx context.Context) string {
	if c, ok := ctx.Value(contextKey{}).(*callContext); ok {
		return c.call.ID
	}
	return ""
}

// Key returns the idempotency key of the innermost call, or "" if there is none.
func Key(ctx context.Context) string {
	c, ok := ctx.Value(contextKey{}).(*callContext)
	if !ok {
		return ""
	}
	c.derive.Do(func() {
		if c.call.Key != "" {
			return
		}
		outer := Key(c.Context)
		if outer == "" && c.call.ID == "" {
			outer = rand.Text() // Nothing else tells this call from a later one like it.
		}
		c.call.Key = digest.Of(outer, c.call.ID, c.call.Name, c.call.Arguments)
	})
	return c.call.Key
}
