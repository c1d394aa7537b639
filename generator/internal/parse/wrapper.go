package parse

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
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

// isCallOptions reports whether a parameter is the call options of an RPC client. With
// keywords, such as from=, it is a parameter like any other.
func isCallOptions(param parameter) bool {
	options, ok := param.Type().(*types.Slice)
	return ok && param.isVariadic && len(param.annotations) == 0 &&
		slices.Contains(callOptions, qualifiedName(options.Elem()))
}

// connectMessage returns the T of a pointer to connect's Request[T] or Response[T],
// whichever is named, and that package. It returns nil for any other type.
func connectMessage(t types.Type, name string) (message types.Type, pkg *types.Package) {
	pointee, isPointer := deref(t)
	named, ok := types.Unalias(pointee).(*types.Named)
	if !isPointer || !ok || named.Obj().Name() != name || named.TypeArgs().Len() != 1 ||
		!slices.Contains(connectPaths, named.Obj().Pkg().Path()) {
		return nil, nil
	}
	return named.TypeArgs().At(0), named.Obj().Pkg()
}

// unwrapRequest makes a connect request that the model gives a pointer to its message.
func (param *parameter) unwrapRequest() {
	message, pkg := connectMessage(param.Type(), "Request")
	if message != nil && !hasAnyOf(param.annotations, []string{"from", "skip"}) {
		param.Var, param.connect = types.NewParam(param.Pos(), param.Pkg(), param.Name(), types.NewPointer(message)), pkg
	}
}

// isEnvelope reports whether [parser.unwrapResult] knows t.
func isEnvelope(t types.Type) bool {
	message, _ := connectMessage(t, "Response")
	return message != nil || isMCPResult(t) || isStream(t)
}

// unwrapResult reads a result that is a library's envelope, and reports whether t is one.
func (p *parser) unwrapResult(tool *model.Tool, t types.Type, u useSite) bool {
	if isMCPResult(t) {
		tool.Returns, tool.Result = model.MCPContent, &model.Type{Kind: model.Any, Go: t}
		return true
	}
	if isStream(t) {
		tool.Result = p.unsupported(t, u, "is a stream, which a model cannot read", "annotate a function that collects it")
		return true
	}
	message, _ := connectMessage(t, "Response")
	if message != nil {
		tool.Returns, tool.Result, tool.InResponse = model.JSON, p.resolve(types.NewPointer(message), u), true
	}
	return message != nil
}

func isMCPResult(t types.Type) bool {
	t, _ = deref(t)
	return slices.Contains(mcpResults, qualifiedName(t))
}

// isStream reports whether t is the client's end of a stream of gRPC or connect.
func isStream(t types.Type) bool {
	t, _ = deref(t)
	if receive, _, _ := types.LookupFieldOrMethod(t, true, nil, "RecvMsg"); receive != nil {
		return receive.Pkg().Path() == "google.golang.org/grpc"
	}
	return slices.ContainsFunc(connectPaths, func(path string) bool {
		name, ok := strings.CutPrefix(qualifiedName(t), path+".")
		return ok && strings.Contains(name, "Stream")
	})
}
