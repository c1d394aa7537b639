package mcptools

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
)

// Only a plain JSON response over HTTP can carry such a result, and slowly.
func TestRemoteResultOverTheLimit(t *testing.T) {
	image := &mcp.ImageContent{Data: make([]byte, maxPayload)}
	_, err := outputOf(&mcp.CallToolResult{Content: []mcp.Content{image, &mcp.TextContent{Text: "."}}})
	assert.ErrorContains(t, err, "the tool ran, but its result has 16711681 bytes")
}
