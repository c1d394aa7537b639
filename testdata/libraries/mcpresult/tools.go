// Package mcpresult has tools that return the results of two MCP libraries.
package mcpresult

import (
	mark3labs "github.com/mark3labs/mcp-go/mcp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

//go:generate go tool toolgen

// Account has a hidden field.
type Account struct {
	Name string `json:"name"`
	Hash string `json:"hash"` //toolgen:schema skip
}

// Source has the results to return.
type Source struct {
	OfSDK       *mcp.CallToolResult
	OfMark3labs *mark3labs.CallToolResult
	Err         error
}

// Official returns a result of the official SDK.
//
//toolgen:tool
func (s Source) Official() (*mcp.CallToolResult, error) { return s.OfSDK, s.Err }

// Mark3labs returns a result of mark3labs.
//
//toolgen:tool name=mark3labs
func (s Source) Mark3labs() *mark3labs.CallToolResult { return s.OfMark3labs }
