package parse

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// resolveUnmarshaled resolves an argument's type that reads itself. It returns
// nil for any other type.
func (p *parser) resolveUnmarshaled(t types.Type, u useSite) *model.Type {
	if u.result || types.IsInterface(t) {
		return nil
	}
	for _, name := range []string{"UnmarshalText", "UnmarshalJSON"} {
		path, ok := method(t, name)
		if !ok {
			continue
		}
		holder := t
		for _, index := range path {
			fields := holder.Underlying().(*types.Struct)
			embedded := fields.Field(index)
			if hidesOthers(fields, index) {
				return p.unsupported(t, u, "gets "+name+" from the embedded "+embedded.Name()+", which would hide its other fields", "give that field a name")
			}
			holder = embedded.Type()
			if _, isPointer := deref(holder); isPointer || types.IsInterface(holder) {
				return p.unsupported(t, u, "gets "+name+" from the embedded "+embedded.Name()+", which would be nil", "embed a value, or declare the method")
			}
		}
	}
	const remedy = "say which Go type its JSON has, as in //toolgen:schema as=string"
	switch {
	case hasMethod(t, "UnmarshalText"):
		return &model.Type{Kind: model.Text, Go: t, Validates: hasMethod(t, "Validate")}
	case hasMethod(t, "UnmarshalJSON"):
		return p.unsupported(t, u, "has an UnmarshalJSON method, so its schema is not known", remedy)
	case hasMethod(t, "JSONSchema"):
		return p.unsupported(t, u, "has a JSONSchema method, which toolgen cannot run", remedy)
	}
	return nil
}

// hidesOthers reports whether a struct has fields in JSON besides the one at index.
func hidesOthers(fields *types.Struct, index int) bool {
	for i := range fields.NumFields() {
		field := fields.Field(i)
		if i != index && (field.Exported() || field.Embedded()) && reflect.StructTag(fields.Tag(i)).Get("json") != "-" {
			return true
		}
	}
	return false
}

// unmarshaledFrom returns the JSON types that encoding/json can put into t, or
// nil if it could be any.
func unmarshaledFrom(t types.Type) []string {
	switch {
	case hasMethod(t, "UnmarshalJSON"):
		return nil
	case hasMethod(t, "UnmarshalText"):
		return []string{"string"}
	case wellKnown[qualifiedName(t)] == model.Number:
		return []string{"number", "integer", "string"}
	}
	switch underlying := t.Underlying().(type) {
	case *types.Basic:
		own := (&model.Type{Kind: basicKind(underlying)}).JSONType()
		if own == "number" {
			return []string{own, "integer"}
		}
		return []string{own}
	case *types.Slice:
		if types.Identical(underlying.Elem(), types.Typ[types.Byte]) {
			return []string{"array", "string"}
		}
		return []string{"array"}
	case *types.Array:
		return []string{"array"}
	case *types.Map, *types.Struct:
		return []string{"object"}
	case *types.Interface:
		if underlying.Empty() {
			return nil
		}
	}
	return []string{}
}

// resolveMarshaled resolves a result's type that is left to encoding/json. It
// returns nil for any other type.
func (p *parser) resolveMarshaled(t types.Type) *model.Type {
	named, _ := t.(*types.Named)
	isInterface := types.IsInterface(t)
	switch {
	case isInterface && isUnion(t.Underlying()) && named != nil && p.isUserCode(named.Obj()):
		return nil // Each variant's own marshaler is honoured.
	case hasMethod(t, "MarshalJSON"), isInterface && hasMethod(t, "MarshalText"):
		return &model.Type{Kind: model.Raw, Go: t}
	case hasMethod(t, "MarshalText"):
		return &model.Type{Kind: model.Text, Go: t}
	case named == nil || p.holdsUsersType(named):
		return nil
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		return &model.Type{Kind: model.Opaque, Go: t}
	case *types.Slice, *types.Array, *types.Map:
		return &model.Type{Kind: model.Raw, Go: t}
	case *types.Interface:
		if isUnion(underlying) {
			return &model.Type{Kind: model.Raw, Go: t}
		}
	}
	return nil
}

// holdsUsersType reports whether t is the user's, or has such a type argument,
// whose skipped fields encoding/json would write.
func (p *parser) holdsUsersType(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return p.isUserCode(t.Obj()) || slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), p.holdsUsersType)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return p.isUserCode(f) })
	case interface{ Elem() types.Type }:
		return p.holdsUsersType(t.Elem())
	}
	return false
}
