package mcptools

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
)

// returnedResult is the CallToolResult that a served tool returned. A [runtime.Result] has only the part that is meant
// for a model, and the client is to get all of it.
type returnedResult struct {
	whole    json.RawMessage
	forModel [sha256.Size]byte // The digest of the result that middleware gets.
}

// KeepMCPResult records a result, unless it belongs to another call that the served tool has dispatched itself.
func (c *servedCall) KeepMCPResult(
	ctx context.Context, whole json.RawMessage, forModel runtime.Output, failure error,
) {
	if runtime.CallID(ctx) != c.ID {
		return
	}
	result := runtime.Result{Outcome: runtime.Succeeded, Content: forModel.Text, Media: forModel.Media}
	if failure != nil {
		result = runtime.Result{Outcome: runtime.Failed, Content: "Error: " + failure.Error()}
	}
	c.returned.Store(&returnedResult{whole: whole, forModel: digestOf(result)})
}

// wholeResult returns the CallToolResult that the tool returned, or nil if there is none. It also returns nil if
// middleware or redaction has since changed the result, because sending the original would undo that change.
func (c *servedCall) wholeResult(result runtime.Result) *mcp.CallToolResult {
	latest, reply := c.returned.Load(), new(mcp.CallToolResult)
	if latest == nil || latest.forModel != digestOf(result) || json.Unmarshal(latest.whole, reply) != nil {
		return nil
	}
	// The SDK has read the numbers as float64, so the parts that can have any are put back as they were written.
	written := gjson.ParseBytes(latest.whole)
	if reply.StructuredContent != nil {
		reply.StructuredContent = json.RawMessage(written.Get("structuredContent").Raw)
	}
	for key, value := range written.Get("_meta").Map() {
		if mayBeRounded(reply.Meta[key]) {
			reply.Meta[key] = json.RawMessage(value.Raw)
		}
	}
	for i, block := range written.Get("content").Array() {
		if mayBeRounded(block.Get("_meta").Value()) || mayBeRounded(block.Get("resource._meta").Value()) {
			reply.Content[i] = writtenContent{Content: reply.Content[i], written: block.Raw}
		}
	}
	return &mcp.CallToolResult{
		Meta: reply.Meta, Content: reply.Content, StructuredContent: reply.StructuredContent, IsError: reply.IsError,
	}
}

// writtenContent is a content block that is sent as it was written.
type writtenContent struct {
	mcp.Content
	written string
}

// MarshalJSON returns the block as it was written.
func (c writtenContent) MarshalJSON() ([]byte, error) { return []byte(c.written), nil }

func digestOf(result runtime.Result) [sha256.Size]byte {
	digest := sha256.New()
	fmt.Fprintf(digest, "%s %d %s", result.Outcome, len(result.Content), result.Content)
	for _, file := range result.Media {
		fmt.Fprintf(digest, "%q %q %d %s", file.MIMEType, file.Name, len(file.Data), file.Data)
	}
	return [sha256.Size]byte(digest.Sum(nil))
}
