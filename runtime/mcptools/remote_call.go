package mcptools

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

// remoteCall is a [runtime.Binding].
type remoteCall struct {
	tool *remoteTool
	text string // The arguments are sent as text, so that keys keep their order and numbers their digits.
	// decoded is a binding from package codec, so a model reads the same of a remote result as of a generated tool's.
	decoded runtime.Binding
}

// Args returns the arguments as the server will get them.
func (c *remoteCall) Args() any { return c.decoded.Args() }

// Run calls the server's tool.
func (c *remoteCall) Run(ctx context.Context) (string, []runtime.Media, error) {
	return c.decoded.Run(ctx)
}

func (c *remoteCall) call(ctx context.Context, e *codec.Encoder, _ *map[string]any) error {
	params := &mcp.CallToolParams{Name: c.tool.name, Arguments: json.RawMessage(c.text)}
	token, stop := receiveProgress(ctx)
	defer stop()
	params.SetProgressToken(token)
	result, err := c.tool.session.CallTool(ctx, params)
	if err != nil {
		return callError(err)
	}
	if result.NeedsInput() {
		return errors.New("the MCP server asked for input, which this client does not give")
	}
	// The result's _meta is about this connection, so it must not reach the client of a server that relays the tool.
	result = &mcp.CallToolResult{
		Content: result.Content, StructuredContent: exactStructured(result), IsError: result.IsError,
	}
	// The SDK bounds a message on every transport but HTTP with a plain JSON response.
	if size := wireSize(result); size > maxPayload {
		return tooLarge(size)
	}
	return e.MCPResult(result)
}

// callError words a failed request for the model. The SDK's own text is kept
// from it, since that can hold the server's address with a token in it.
func callError(err error) error {
	reported, ok := errors.AsType[*jsonrpc.Error](err)
	if ok && reported.Code == jsonrpc.CodeInvalidParams {
		return &maskedError{"the MCP server refused the call: " + reported.Message, err}
	}
	text := "the call to the MCP server failed"
	if ok {
		text += " (" + reported.Message + ")"
	}
	return &maskedError{text, errors.Join(runtime.ErrInterrupted, err)}
}
