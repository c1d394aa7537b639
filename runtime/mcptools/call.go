package mcptools

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// Packages runtime and codec look for these interfaces in a call's context, each under a nil pointer to its type. Both
// sides declare the type as an alias, which makes the key the same for both.
type (
	callWatcher = interface {
		WatchCall(id string, isGenerated func(content string) bool, hostHashes func(salt string) map[string]string)
	}
	resultKeeper = interface {
		KeepMCPResult(ctx context.Context, whole json.RawMessage, forModel runtime.Output, failure error)
	}
)

// servedCall is one tools/call request. It also collects the facts about the call that a [runtime.Result] lacks.
type servedCall struct {
	runtime.Call
	request *mcp.CallToolRequest

	// The runtime supplies these functions just before the call's middleware runs.
	isGenerated func(content string) bool           // Reports whether generated code wrote a result.
	hostHashes  func(salt string) map[string]string // Returns a hash of each identifying from= value, by its field.
	isWatched   bool

	returned atomic.Pointer[returnedResult] // Middleware may run the tool again, or on another goroutine.
}

// newCall returns the call that a request makes to the tool.
func (t *servedTool) newCall(request *mcp.CallToolRequest) *servedCall {
	id := callID(request)
	return &servedCall{
		Call: runtime.Call{
			ID:        id,
			Key:       id, // An argument that comes from the key must be the same after the answer as it was in the question.
			Name:      t.name,
			Arguments: withoutKeys(cmp.Or(string(request.Params.Arguments), "{}"), t.ignoredKeys),
		},
		request:     request,
		isGenerated: func(string) bool { return false },
		hostHashes:  func(string) map[string]string { return nil },
	}
}

// callID returns a random id for a call, since JSON-RPC ids repeat from one client to the next. A call that comes back
// with an answer keeps the id in its ticket, and runs only if the ticket's signature is valid.
func callID(request *mcp.CallToolRequest) string {
	if t, ok := parseTicket(request.Params.RequestState); ok && answerIn(request) != nil {
		return t.callID
	}
	return rand.Text()
}

// addTo returns the context in which to dispatch the call.
func (c *servedCall) addTo(ctx context.Context) context.Context {
	ctx = context.WithValue(ctx, (*callWatcher)(nil), callWatcher(c))
	return context.WithValue(ctx, (*resultKeeper)(nil), resultKeeper(c))
}

// WatchCall keeps the functions, unless they belong to another call that the served tool has dispatched itself.
func (c *servedCall) WatchCall(id string, isGenerated func(string) bool, hostHashes func(string) map[string]string) {
	if id == c.ID && !c.isWatched {
		c.isGenerated, c.hostHashes, c.isWatched = isGenerated, hostHashes, true
	}
}
