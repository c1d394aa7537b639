package library

import (
	"go/types"
	"slices"
	"strings"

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

// IsEnvelope reports whether t is a connect response, an MCP result or a stream.
func IsEnvelope(t types.Type) bool {
	message, _ := ConnectMessage(t, "Response")
	return message != nil || IsMCPResult(t) || IsStream(t)
}

// IsMCPResult reports whether t is an MCP library's CallToolResult, or a pointer to one.
func IsMCPResult(t types.Type) bool {
	t, _ = gotype.Deref(t)
	return slices.Contains(mcpResults, gotype.QualifiedName(t))
}

// IsStream reports whether t is the client's end of a stream of gRPC or connect.
func IsStream(t types.Type) bool {
	t, _ = gotype.Deref(t)
	if receive, _, _ := types.LookupFieldOrMethod(t, true, nil, "RecvMsg"); receive != nil {
		return receive.Pkg().Path() == "google.golang.org/grpc"
	}
	return slices.ContainsFunc(connectPaths, func(path string) bool {
		name, ok := strings.CutPrefix(gotype.QualifiedName(t), path+".")
		return ok && strings.Contains(name, "Stream")
	})
}

// AreCallOptions reports whether t is a slice of the call options of an RPC client.
func AreCallOptions(t types.Type) bool {
	options, ok := t.(*types.Slice)
	return ok && slices.Contains(callOptions, gotype.QualifiedName(options.Elem()))
}
