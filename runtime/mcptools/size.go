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

// outputSize returns the bytes of a result's text and files, before any encoding.
func outputSize(output runtime.Output) int {
	size := len(output.Text)
	for _, file := range output.Media {
		size += len(file.Data)
	}
	return size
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
