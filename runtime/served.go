package runtime

import (
	"context"
	"sync/atomic"

	"github.com/toolgen/toolgen/runtime/internal/host"
)

// mcpServer is what package mcptools puts in the context of a call that it serves, under a nil pointer to this type.
// Both packages declare the type as an alias, which makes the key the same in both, with no name in either's API.
type mcpServer = interface {
	// WatchCall is called before a call's middleware. The function isGenerated reports whether generated code wrote a
	// result's content, and hostHashes returns a salted hash of each identifying from= value, by its field.
	WatchCall(id string, isGenerated func(content string) bool, hostHashes func(salt string) map[string]string)
}

// showToServer tells the MCP server that made the call, if one did, what the server's middleware cannot see. The
// parameter own holds the tool's latest result once the tool has run.
func (j *job) showToServer(ctx context.Context, own *atomic.Pointer[Result]) {
	server, ok := ctx.Value((*mcpServer)(nil)).(mcpServer)
	if !ok {
		return
	}
	isGenerated := func(content string) bool {
		_, hasEncoder := j.binding.(valueBinding)
		result := own.Load()
		return hasEncoder && result != nil && result.Outcome == Succeeded && result.Content == content
	}
	hostHashes := func(salt string) (hashes map[string]string) {
		defer catch(new(error)) // The hashes only name a field, so a from= function that panics here costs only the name.
		hashes = map[string]string{}
		for _, value := range j.identity(ctx) {
			hashes[value.Name()] = host.Hash(salt, value)
		}
		return hashes
	}
	server.WatchCall(j.call.ID, isGenerated, hostHashes)
}
