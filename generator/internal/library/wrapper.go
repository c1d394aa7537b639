package library

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/gotype"
)

// This file has the types that RPC and MCP libraries put around a function's real
// arguments and results. The model sees none of them.

var (
	// callOptions are the types of a final variadic parameter that is left out.
	callOptions = []string{"google.golang.org/grpc.CallOption", "github.com/googleapis/gax-go/v2.CallOption"}

	// connectPaths are the packages with a Request[T], a Response[T] and NewRequest.
	connectPaths = []string{"connectrpc.com/connect", "github.com/bufbuild/connect-go"}

	// mcpResults are the types that marshal to the protocol's CallToolResult.
	mcpResults = []string{
		"github.com/modelcontextprotocol/go-sdk/mcp.CallToolResult",
		"github.com/mark3labs/mcp-go/mcp.CallToolResult",
	}
)

// ConnectMessage returns the T of a pointer to connect's Request[T] or Response[T],
// whichever is named, and that package. It returns nil for any other type.
func ConnectMessage(t types.Type, name string) (message types.Type, pkg *types.Package) {
	pointee, isPointer := gotype.Deref(t)
	named, ok := types.Unalias(pointee).(*types.Named)
	if !isPointer || !ok || named.Obj().Name() != name || named.TypeArgs().Len() != 1 ||
		!slices.Contains(connectPaths, named.Obj().Pkg().Path()) {
		return nil, nil
	}
	return named.TypeArgs().At(0), named.Obj().Pkg()
}

// IsEnvelope reports whether t is a connect response or an MCP result.
func IsEnvelope(t types.Type) bool {
	message, _ := ConnectMessage(t, "Response")
	return message != nil || IsMCPResult(t)
}

// IsMCPResult reports whether t is an MCP library's CallToolResult, or a pointer to one.
func IsMCPResult(t types.Type) bool {
	t, _ = gotype.Deref(t)
	return slices.Contains(mcpResults, gotype.QualifiedName(t))
}

// AreCallOptions reports whether t is a slice of a client's options for one call: those of an RPC library, or
// functions, which edit the request or the client's settings.
func AreCallOptions(t types.Type) bool {
	options, ok := t.(*types.Slice)
	if !ok {
		return false
	}
	_, areFunctions := options.Elem().Underlying().(*types.Signature)
	return areFunctions || slices.Contains(callOptions, gotype.QualifiedName(options.Elem()))
}
