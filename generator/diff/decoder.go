package diff

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/contract"
)

// A decoder refuses some values that its schema allows, such as a string that is no
// URL. This file finds those checks in the generated code.

// calls has the calls that read and check one value, by the names of their codec.Decoder methods.
type calls map[string]*ast.CallExpr

func (c calls) has(method string) bool { return c[method] != nil }

// lastArgument returns the source of a call's last argument, or "".
func (c calls) lastArgument(method string) string {
	if call := c[method]; call != nil && len(call.Args) > 0 {
		return types.ExprString(call.Args[len(call.Args)-1])
	}
	return ""
}

// decoding is what a tool's decoders do with each value of its arguments.
type decoding struct {
	calls  map[*contract.Schema]calls  // By the target of the value's schema.
	oneofs map[*contract.Schema]string // The protobuf oneof of a property, if it is in one.
}

// decoderReader goes through a tool's decoders and its schema together, to learn which value each call is about.
type decoderReader struct {
	decoding
	pkg     *toolPackage
	visited map[decoderUse]bool
}

// decoderUse is a function that decodes one value of the schema. One function may decode several.
type decoderUse struct {
	function *ast.FuncDecl
	schema   *contract.Schema
}

func readDecoders(t *tool, arguments *contract.Schema) decoding {
	r := &decoderReader{pkg: t.pkg, visited: map[decoderUse]bool{}}
	r.calls, r.oneofs = map[*contract.Schema]calls{}, map[*contract.Schema]string{}
	r.walk(t.binding, arguments)
	return r.decoding
}

// walk reads code that decodes a value of the schema.
func (r *decoderReader) walk(code ast.Node, s *contract.Schema) {
	if code == nil || s == nil {
		return
	}
	s = s.Target()
	ast.Inspect(code, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			return false // Its name is a field's, and not a decoder's.
		case *ast.Ident:
			if use := (decoderUse{r.pkg.funcs[node.Name], s}); isDecoder(use.function) && !r.visited[use] {
				r.visited[use] = true
				r.walk(use.function.Body, s)
			}
		case *ast.CallExpr:
			subject := r.subject(node, s)
			if r.calls[subject] == nil {
				r.calls[subject] = calls{}
			}
			// IntWithin and IntOrString count as Int, since the schema says what they add.
			method := strings.TrimSuffix(strings.TrimSuffix(calleeName(node), "Within"), "OrString")
			r.calls[subject][method] = node
			if subject != s {
				r.walk(node.Fun, subject)
				return false
			}
		case *ast.RangeStmt:
			r.walk(node.X, s.Key)
			r.walk(node.Body, r.subject(node.X, s).Elem)
			return false
		case *ast.SwitchStmt:
			r.walkCases(node, s)
			return false
		}
		return true
	})
}

// subject returns the schema of the value that a call is about. That is s, unless the call
// is in the code for from= fields, and names a member as in f.Field("address").
func (r *decoderReader) subject(expr ast.Expr, s *contract.Schema) *contract.Schema {
	call, ok := expr.(*ast.CallExpr)
	if !ok {
		return s
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		s = r.subject(method.X, s)
	}
	switch {
	case len(call.Args) == 0:
		return s
	case calleeName(call) != "Field":
		return r.subject(call.Args[0], s)
	}
	if property := s.Property(r.pkg.text(call.Args[0])); property != nil {
		return property.Schema.Target()
	}
	return s
}

// walkCases reads a switch on an object's keys, or on a union's variants.
func (r *decoderReader) walkCases(code *ast.SwitchStmt, s *contract.Schema) {
	parts := map[string]*contract.Schema{}
	if call, _ := code.Tag.(*ast.CallExpr); calleeName(call) == "Variant" && len(call.Args) > 0 {
		for _, variant := range variantsOf(s, r.pkg.text(call.Args[0])) {
			parts[variant.Name] = variant.Schema
		}
	} else {
		for _, property := range s.Properties {
			parts[property.Name] = property.Schema
		}
	}
	for _, statement := range code.Body.List {
		if clause := statement.(*ast.CaseClause); len(clause.List) == 1 {
			part := parts[r.pkg.text(clause.List[0])]
			r.oneofs[part] = oneofOf(clause)
			r.walk(clause, part)
		}
	}
}

// oneofOf returns a name for the protobuf oneof that a field is in, or "". The case of such a field starts with a call
// to the Add method of the oneof's variable.
func oneofOf(clause *ast.CaseClause) string {
	if len(clause.Body) == 0 {
		return ""
	}
	if statement, ok := clause.Body[0].(*ast.ExprStmt); ok {
		if call, _ := statement.X.(*ast.CallExpr); calleeName(call) == "Add" {
			return types.ExprString(call.Fun)
		}
	}
	return ""
}

// isDecoder reports whether a function decodes a value, or fills its from= fields.
func isDecoder(function *ast.FuncDecl) bool {
	if function == nil || function.Body == nil || function.Type.Params.NumFields() == 0 {
		return false
	}
	first := types.ExprString(function.Type.Params.List[0].Type)
	return strings.HasSuffix(first, ".Decoder") || strings.HasSuffix(first, ".Filler")
}
