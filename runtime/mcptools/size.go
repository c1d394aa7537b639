package mcptools

import (
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// maxPayload bounds a call's arguments and its result. It leaves room for the
// envelope in the longest message that the SDK reads; a longer one would close the
// connection, and with it every other call.
const maxPayload = mcp.DefaultMaxLineLength - 64<<10

// tooLarge is the error for a result that is over maxPayload.
func tooLarge(size int) error {
	return fmt.Errorf("the tool ran, but its result has %d bytes and the limit is %d", size, maxPayload)
}

// mayBeTooLarge reports whether a result is large enough to be worth measuring. A result may be sent both as text and
// as structured content, and an escaped byte takes six.
func mayBeTooLarge(result runtime.Result) bool {
	size := len(result.Content)
	for _, file := range result.Media {
		size += len(file.Data)
	}
	return 2*6*size > maxPayload
}

// wireSize returns the length of a message as JSON.
func wireSize(message mcp.Result) int {
	encoded, _ := json.Marshal(message) // The SDK reports a message that cannot be encoded.
	return len(encoded)
}

// shorten returns text, or its first characters and an ellipsis if it has more than most.
func shorten(text string, most int) string {
	if start := fmt.Sprintf("%.*s", most, text); len(start) < len(text) {
		return start + "…"
	}
	return text
}
