package parse

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
	"github.com/toolgen/toolgen/runtime/codec"
)

// This file describes protobuf messages as protojson reads and writes them. The tags
// that protoc-gen-go puts on their fields say all that is needed, in either API.

const (
	protoreflectPath = "google.golang.org/protobuf/reflect/protoreflect"
	protoimplPath    = "google.golang.org/protobuf/runtime/protoimpl"
	knownTypesPath   = "google.golang.org/protobuf/types/known/"
)

// isMessage reports whether protoc-gen-go generated t for a message.
func isMessage(t types.Type) bool {
	_, hasState := fieldNamed(t, "state")
	return hasState && declaresMethod(t, "ProtoReflect")
}

// declaresMessages reports whether a package has code from protoc-gen-go.
func declaresMessages(pkg *load.Package) bool {
	isProtoimpl := func(imported *load.Package) bool { return imported.Path() == protoimplPath }
	return slices.ContainsFunc(pkg.Imports(), isProtoimpl)
}

// isProtoEnum reports whether protoc-gen-go generated t for an enum.
func isProtoEnum(t types.Type) bool {
	return types.Identical(t.Underlying(), types.Typ[types.Int32]) && declaresMethod(t, "Descriptor")
}

// resolveMessage resolves a message that Go code holds, as opposed to another message.
func (p *parser) resolveMessage(t *types.Named, u useSite) *model.Type {
	validates := !u.result && hasMethod(t, "Validate")
	return &model.Type{Kind: model.Message, Go: t, Elem: p.messageJSON(t, u), Validates: validates}
}

// resolveInMessage describes the JSON of a message's field. No Go value is made from
// it, so the Go types in the result only say how large a number may be.
func (p *parser) resolveInMessage(t types.Type, u useSite) *model.Type {
	inner := u.into("[]")
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return p.resolveInMessage(t.Elem(), u)
	case *types.Slice:
		if !types.Identical(t.Elem(), types.Typ[types.Byte]) {
			return &model.Type{Kind: model.List, Go: t, Elem: p.resolveInMessage(t.Elem(), inner)}
		}
		return &model.Type{Kind: model.Bytes, Go: t, Reader: "Base64"}
	case *types.Map:
		return &model.Type{Kind: model.Map, Go: t, Key: protoKey(t.Key(), u), Elem: p.resolveInMessage(t.Elem(), inner)}
	case *types.Named:
		return p.resolveNamedInMessage(t, u)
	case *types.Basic:
		if t.Kind() != types.Invalid {
			return p.protoScalar(t, u)
		}
	}
	return p.resolveStructure(t, t.Underlying(), u) // It reports what is wrong.
}

func (p *parser) resolveNamedInMessage(t *types.Named, u useSite) *model.Type {
	var resolved *model.Type
	switch {
	case !p.checkSyntax(p.program.Package(t.Obj())):
		return &model.Type{Go: t}
	case qualifiedName(t) == knownTypesPath+"structpb.NullValue":
		return &model.Type{Kind: model.Any, Go: t, Metadata: model.Metadata{Description: "Always null."}}
	case isProtoEnum(t):
		resolved = p.resolveProtoEnum(t, u)
	case isMessage(t):
		resolved = p.messageJSON(t, u)
	default:
		return p.unsupported(t, u, "is not a message that protoc-gen-go generated", "regenerate it, or mark the field skip")
	}
	if u.result {
		return resolved
	}
	a := p.declaration(t, u).annotations
	p.checkNoAs(a)
	p.apply(resolved, a)
	if resolved.Kind == model.Ref {
		// Like any pointer, a message that is absent gets none of the defaults inside it.
		return &model.Type{Kind: model.Pointer, Go: types.NewPointer(t), Elem: resolved}
	}
	return resolved
}

// checkNoAs reports whether something inside a message is free of as=, which is an error there.
func (p *parser) checkNoAs(a annotations) bool {
	as, found := a.find("as")
	if found {
		p.errorf(as.pos, "as= has no effect inside a protobuf message, which protojson reads; remove it, or use skip")
	}
	return !found
}

func (p *parser) protoScalar(t *types.Basic, u useSite) *model.Type {
	scalar := &model.Type{Kind: basicKind(t), Go: t}
	switch isLarge := scalar.IsInteger() && scalar.Bits() == 64; {
	case u.result && scalar.Kind == model.Float:
		scalar.OtherJSONType = "string" // For "NaN" and "Infinity".
	case u.result:
		scalar.Quoted = isLarge
	case isLarge:
		// Results have such an integer in a string, so arguments may too. A schema cannot
		// limit the value in a string, so where keywords do, that form is only repaired.
		p.deferred = append(p.deferred, func() {
			if method, _ := plan.Method(scalar); len(scalar.Constraints) == 0 && len(scalar.Enum) == 0 {
				scalar.Reader, scalar.OtherJSONType = method+"OrString", "string"
			}
		})
	}
	return scalar
}

func protoKey(t types.Type, u useSite) *model.Type {
	key := &model.Type{Kind: model.String, Go: types.Typ[types.String]}
	switch basic, _ := t.(*types.Basic); {
	case u.result || basic == nil:
	case basic.Kind() == types.Bool:
		key.Enum = []model.EnumValue{{JSON: `"false"`}, {JSON: `"true"`}}
	case basic.Kind() != types.String:
		key = &model.Type{Kind: basicKind(basic), Go: basic, Quoted: true}
	}
	return key
}

// resolveProtoEnum takes an enum's names from the map that protoc-gen-go declares for
// them. Those of its constants have a prefix that depends on where it is nested.
func (p *parser) resolveProtoEnum(t *types.Named, u useSite) *model.Type {
	source := p.program.Package(t.Obj()).Source()
	var entries []ast.Expr
	if table := source.Types.Scope().Lookup(t.Obj().Name() + "_value"); table != nil {
		if literal, ok := p.program.Site(table).Value.(*ast.CompositeLit); ok {
			entries = literal.Elts
		}
	}
	var names []enumName
	constants := p.program.Constants(t)
	for _, entry := range entries {
		pair, ok := entry.(*ast.KeyValueExpr)
		if !ok || source.Info.Types[pair.Key].Value == nil || source.Info.Types[pair.Value].Value == nil {
			continue
		}
		name := enumName{text: constant.StringVal(source.Info.Types[pair.Key].Value)}
		name.number = source.Info.Types[pair.Value].Value
		// The constants are declared in the order of the map.
		if i := len(names); i < len(constants) {
			name.description = Description(name.text, name.text, p.program.Site(constants[i]).Comments...)
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return p.unsupported(t, u, "is an enum whose names are not in "+t.Obj().Name()+"_value", "regenerate it")
	}
	resolved := &model.Type{Go: t, Reader: "NameOrNumber"}
	setNames(resolved, names, u)
	p.declaration(t, u).describe(resolved)
	return resolved
}

// messageJSON describes the JSON of a message.
func (p *parser) messageJSON(t *types.Named, u useSite) *model.Type {
	if known := p.wellKnownMessage(t, u); known != nil {
		return known
	}
	if u.result && !p.isUserCode(t.Obj()) {
		return &model.Type{Kind: model.Opaque, Go: t} // As for any struct of another module.
	}
	key := declKey{goType: "message " + t.String(), result: u.result}
	decl := p.decls[key]
	if decl != nil {
		p.cycles.reach(decl)
	} else {
		decl = &model.Decl{
			Name:        strings.ReplaceAll(model.Identifier(t), "_", ""),
			Description: p.declaration(t, useSite{}).description,
			Body:        &model.Type{Kind: model.Struct, Go: t, Object: new(model.Object)},
		}
		p.decls[key] = decl
		p.cycles.define(decl, func() { p.addMessageFields(decl.Body.Object, t, u) })
	}
	resolved := &model.Type{Kind: model.Ref, Go: t, Decl: decl}
	p.declaration(t, u).describe(resolved)
	resolved.FromDeclaration = true
	return resolved
}

// fieldMaskPattern matches the paths of a FieldMask, which protojson wants in camel case.
const fieldMaskPattern = `^([A-Za-z][A-Za-z0-9]*([.,][A-Za-z][A-Za-z0-9]*)*)?$`

// wellKnownMessage describes a message that has a JSON form of its own. It returns nil
// for any other.
func (p *parser) wellKnownMessage(t *types.Named, u useSite) *model.Type {
	text := func(pattern, reader, description string) *model.Type {
		resolved := &model.Type{Kind: model.String, Go: t, Reader: reader}
		if !u.result {
			resolved.Description, resolved.Constraints = description, []model.Constraint{textConstraint("pattern", pattern)}
		}
		return resolved
	}
	anything := &model.Type{Kind: model.Any, Go: t}
	name, isKnown := strings.CutPrefix(qualifiedName(t), knownTypesPath)
	switch {
	case !isKnown:
	case name == "timestamppb.Timestamp":
		return &model.Type{Kind: model.Time, Go: t}
	case name == "durationpb.Duration":
		return text(codec.SecondsPattern, "Seconds", `A duration in seconds, such as "90s".`)
	case name == "fieldmaskpb.FieldMask":
		return text(fieldMaskPattern, "", `Paths of fields in camelCase, with commas between: "displayName,address.zipCode".`)
	case name == "emptypb.Empty":
		return &model.Type{Kind: model.Struct, Go: t, Object: new(model.Object)}
	case name == "structpb.Value":
		return anything
	case name == "structpb.ListValue":
		return &model.Type{Kind: model.List, Go: t, Elem: anything}
	case name == "structpb.Struct":
		return &model.Type{Kind: model.Map, Go: t, Key: protoKey(types.Typ[types.String], u), Elem: anything}
	case name == "anypb.Any" && !u.result:
		return p.unsupported(t, u, "can hold any message, so its schema is not known", "mark the field skip")
	case strings.HasPrefix(name, "wrapperspb."):
		value, _ := fieldNamed(t, "Value")
		return p.resolveInMessage(value.Type(), u)
	}
	return nil
}
