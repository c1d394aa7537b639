package runtime

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

type (
	callKey     struct{}
	progressKey struct{}
)

// callContext carries a call in one allocation, where context.WithValue takes two.
type callContext struct {
	context.Context
	call Call
}

func (c *callContext) Value(key any) any {
	if key == (callKey{}) {
		return &c.call
	}
	return c.Context.Value(key)
}

// CallID returns the provider's id of the call that a tool is running for.
func CallID(ctx context.Context) string {
	if call, ok := ctx.Value(callKey{}).(*Call); ok {
		return call.ID
	}
	return ""
}

// IdempotencyKey returns a key for the call that a tool is running for, or ""
// outside a tool. It is the call's Key, which in a [Loop] is the same each time
// that one saved step is answered and differs between any two calls. For a call
// without a Key it is a hash of the id, the name and the arguments.
func IdempotencyKey(ctx context.Context) string {
	call, ok := ctx.Value(callKey{}).(*Call)
	if !ok {
		return ""
	}
	if call.Key != "" {
		return call.Key
	}
	return digest(call.ID, call.Name, call.Arguments)
}

// withCall returns a context that carries call.
func withCall(ctx context.Context, call Call) context.Context {
	if call.Key == "" && call.ID == "" {
		// Nothing tells this call from a later one with the same arguments.
		call.Key = rand.Text()
	}
	return &callContext{ctx, call}
}

// digest hashes parts so that no other list of strings gives the same result.
func digest(parts ...string) string {
	var text []byte
	for _, part := range parts {
		text = fmt.Appendf(text, "%d:%s", len(part), part)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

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
