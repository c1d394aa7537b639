package runtime

import (
	"context"

	"github.com/toolgen/toolgen/runtime/internal/callctx"
)

// CallID returns the provider's id of the call that a tool is running for.
func CallID(ctx context.Context) string { return callctx.ID(ctx) }

// IdempotencyKey returns a key for the call that a tool is running for, or ""
// outside a tool. It is the call's Key, which in a [Loop] is the same each time
// that one saved step is answered and differs between any two calls. Without a
// Key it is a hash of the call and of the key of any tool that dispatched it, or
// random if there is neither such a tool nor an ID.
func IdempotencyKey(ctx context.Context) string { return callctx.Key(ctx) }

type progressKey struct{}

// Progress is how far a tool has got.
type Progress struct {
	Done    float64 // Rises with each report.
	Total   float64 // Zero if unknown.
	Message string
}

// WithProgress returns a context in which [ReportProgress] calls listen.
func WithProgress(ctx context.Context, listen func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, listen)
}

// ReportProgress tells the caller of a tool, such as an MCP client, how far the
// tool has got. It does nothing if nobody listens.
func ReportProgress(ctx context.Context, progress Progress) {
	if listen, ok := ctx.Value(progressKey{}).(func(Progress)); ok {
		listen(progress)
	}
}
