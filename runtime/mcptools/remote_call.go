package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// remoteCall is a [runtime.Binding]. It sends the text, not the decoded map, so
// that keys keep their order and numbers their digits.
type remoteCall struct {
	tool *remoteTool
	text string
	args map[string]any
}

// Args returns the arguments as the server will get them.
func (c *remoteCall) Args() any { return &c.args }

// Run calls the server's tool.
func (c *remoteCall) Run(ctx context.Context) (string, []runtime.Media, error) {
	params := &mcp.CallToolParams{Name: c.tool.name, Arguments: json.RawMessage(c.text)}
	token, stop := receiveProgress(ctx)
	defer stop()
	params.SetProgressToken(token)
	result, err := c.tool.session.CallTool(ctx, params)
	if err != nil {
		return "", nil, callError(err)
	}
	if result.NeedsInput() {
		return "", nil, errors.New("the MCP server asked for input, which this client does not give")
	}
	output, err := outputOf(result)
	if err == nil && result.IsError {
		// Dispatch adds the prefix again.
		err = errors.New(cmp.Or(strings.TrimPrefix(output.Text, "Error: "), "the tool failed and gave no reason"))
	}
	return output.Text, output.Media, err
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
