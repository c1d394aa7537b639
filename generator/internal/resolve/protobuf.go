package resolve

import (
	"go/ast"
	"go/constant"
	"go/types"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/prose"
)

// This file describes protobuf messages as protojson reads and writes them. Their Go
// declarations give the types and the comments, and their descriptors give the rest.

// resolveInMessage describes the JSON of a message's field. No Go value is made from
// it, so the Go types in the result only say how large a number may be.
func (w *Walker) resolveInMessage(t types.Type, u Site) *model.Type {
	inner := u.Into("[]")
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return w.resolveInMessage(t.Elem(), u)
	case *types.Slice:
		if !types.Identical(t.Elem(), types.Typ[types.Byte]) {
			return &model.Type{Kind: model.List, Go: t, Elem: w.resolveInMessage(t.Elem(), inner)}
		}
		return &model.Type{Kind: model.Bytes, Go: t, Reader: "Base64"}
	case *types.Map:
		key := w.direction.protoKey(t.Key())
		return &model.Type{Kind: model.Map, Go: t, Key: key, Elem: w.resolveInMessage(t.Elem(), inner)}
	case *types.Named:
		return w.resolveNamedInMessage(t, u)
	case *types.Basic:
		if t.Kind() != types.Invalid {
			scalar := &model.Type{Kind: gotype.BasicKind(t), Go: t}
			w.direction.finishProtoScalar(scalar)
			return scalar
		}
	}
	return w.resolveStructure(t, t.Underlying(), u) // It reports what is wrong.
}

func (w *Walker) resolveNamedInMessage(t *types.Named, u Site) *model.Type {
	var resolved *model.Type
	u = w.withChoicesOf(t, u)
	switch {
	case !w.CheckSyntax(w.Program.Package(t.Obj())):
		return &model.Type{Go: t}
	case gotype.QualifiedName(t) == library.KnownTypesPath+"structpb.NullValue":
		return &model.Type{Kind: model.Any, Go: t, Metadata: model.Metadata{Description: "Always null."}}
	case library.IsProtoEnum(t):
		resolved = w.resolveProtoEnum(t, u)
	case library.IsMessage(t):
		resolved = w.messageJSON(t, u)
	default:
		return w.Unsupported(t, u, "is not a message that protoc-gen-go generated", "regenerate it, or mark the field skip")
	}
	return w.direction.annotateInMessage(resolved, t, u)
}

// checkFitsMessage reports whether something inside a message is free of the keywords that would change
// protobuf's JSON, which are errors there.
func (r *Resolver) checkFitsMessage(a annotation.List) bool {
	fits := true
	for _, s := range a {
		if keyword, isRefused := map[string]string{"as": "as=", "name": "name=", "text": "text"}[s.Key]; isRefused {
			r.Errorf(s.Pos, "%s has no effect inside a protobuf message, whose JSON is fixed; remove it, or use skip", keyword)
			fits = false
		}
	}
	return fits
}

// resolveProtoEnum takes an enum's names from the map that protoc-gen-go declares for
// them. Those of its constants have a prefix that depends on where it is nested.
func (w *Walker) resolveProtoEnum(t *types.Named, u Site) *model.Type {
	source := w.Program.Package(t.Obj()).Source()
	var entries []ast.Expr
	if table := source.Types.Scope().Lookup(t.Obj().Name() + "_value"); table != nil {
		if literal, ok := w.Program.Site(table).Value.(*ast.CompositeLit); ok {
			entries = literal.Elts
		}
	}
	var names []enumName
	constants := w.Program.Constants(t)
	for _, entry := range entries {
		pair, ok := entry.(*ast.KeyValueExpr)
		if !ok || source.Info.Types[pair.Key].Value == nil || source.Info.Types[pair.Value].Value == nil {
			continue
		}
		name := enumName{text: constant.StringVal(source.Info.Types[pair.Key].Value)}
		name.number = source.Info.Types[pair.Value].Value
		// The constants are declared in the order of the map.
		if i := len(names); i < len(constants) {
			name.description = prose.Description(name.text, name.text, w.Program.Site(constants[i]).Comments...)
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return w.Unsupported(t, u, "is an enum whose names are not in "+t.Obj().Name()+"_value", "regenerate it")
	}
	resolved := &model.Type{Go: t, Reader: "NameOrNumber"}
	w.setNames(resolved, names)
	w.declaration(t, u).describe(resolved)
	return resolved
}

// messageJSON describes the JSON of a message.
func (w *Walker) messageJSON(t *types.Named, u Site) *model.Type {
	if !library.IsRecentEnough(t) {
		w.Errorf(u.Pos, "%s needs google.golang.org/protobuf v1.26.0 or later; upgrade that with go get", w.TypeString(t))
		return &model.Type{Go: t}
	}
	if known := w.wellKnownMessage(t, u); known != nil {
		return known
	}
	if whole := w.direction.wholeMessage(t, u); whole != nil {
		return whole
	}
	key := declKey{goType: "message " + t.String(), keep: u.keep.key(), isInKept: u.isInKept && u.keep == nil}
	decl := w.decls[key]
	if decl != nil {
		w.cycles.reach(decl)
	} else {
		decl = &model.Decl{
			Name:        strings.ReplaceAll(model.Identifier(t), "_", "") + u.keep.suffix(),
			Description: w.declaration(t, Site{}).description,
			Body:        &model.Type{Kind: model.Struct, Go: t, Object: new(model.Object)},
		}
		w.decls[key] = decl
		w.cycles.define(decl, func() { w.addMessageFields(decl.Body.Object, t, u) })
	}
	resolved := &model.Type{Kind: model.Ref, Go: t, Decl: decl}
	w.declaration(t, u).describe(resolved)
	resolved.FromDeclaration = true
	return resolved
}

// wellKnownMessage describes a message that has a JSON form of its own, which is the same in both
// directions. It returns nil for any other.
func (w *Walker) wellKnownMessage(t *types.Named, u Site) *model.Type {
	anything := &model.Type{Kind: model.Any, Go: t}
	name, isKnown := strings.CutPrefix(gotype.QualifiedName(t), library.KnownTypesPath)
	switch {
	case !isKnown:
	case name == "timestamppb.Timestamp":
		return &model.Type{Kind: model.Time, Go: t}
	case name == "emptypb.Empty":
		return &model.Type{Kind: model.Struct, Go: t, Object: new(model.Object)}
	case name == "structpb.Value":
		return anything
	case name == "structpb.ListValue":
		return &model.Type{Kind: model.List, Go: t, Elem: anything}
	case name == "structpb.Struct":
		return &model.Type{Kind: model.Map, Go: t, Key: stringKey(), Elem: anything}
	case strings.HasPrefix(name, "wrapperspb."):
		value, _ := gotype.FieldNamed(t, "Value")
		return w.resolveInMessage(value.Type(), u)
	}
	return nil
}
