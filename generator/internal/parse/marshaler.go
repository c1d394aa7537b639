package parse

import (
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// firstMethod returns the first of the named methods that t has, or "".
func firstMethod(t types.Type, names ...string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return hasMethod(t, name) }); i >= 0 {
		return names[i]
	}
	return ""
}

// marshalerOf returns the name of the method that encoding/json writes t with, or "".
func marshalerOf(t types.Type) string {
	return firstMethod(t, "MarshalJSONTo", "MarshalJSON", "MarshalText")
}

// unmarshalerOf returns the name of the method that t is to be read with, or "".
// UnmarshalText comes first, since it has a known schema, unless it is promoted
// from deeper than another that the type has in its place.
func unmarshalerOf(t types.Type) string {
	chosen, depth := "", math.MaxInt
	for _, name := range []string{"UnmarshalText", "UnmarshalJSONFrom", "UnmarshalJSON"} {
		if path, ok := method(t, name); ok && len(path) < depth {
			chosen, depth = name, len(path)
		}
	}
	return chosen
}

// resolveUnmarshaled resolves an argument's type that reads itself. It returns
// nil for any other type.
func (p *parser) resolveUnmarshaled(t types.Type, u useSite) *model.Type {
	if u.result || types.IsInterface(t) {
		return nil
	}
	switch name := unmarshalerOf(t); {
	case name == "" && hasMethod(t, "JSONSchema"):
		return p.needsAs(t, u, "has a JSONSchema method, which toolgen cannot run")
	case name == "":
		return nil
	case !p.checkPromotion(t, name, u):
	case name != "UnmarshalText":
		return p.needsAs(t, u, "has an "+name+" method, so its schema is not known")
	case p.checkMethodHides(t, name, u):
		return &model.Type{Kind: model.Text, Go: t, Validates: hasMethod(t, "Validate")}
	}
	return &model.Type{Go: t}
}

// needsAs reports a type that can be an argument only once as= says what its JSON is.
func (p *parser) needsAs(t types.Type, u useSite, problem string) *model.Type {
	directive := "//toolgen:schema"
	if named, ok := t.(*types.Named); ok && !p.isUserCode(named.Obj()) {
		// This remedy is better than the usual one for another module's type.
		directive, u.isForeign = "//toolgen:type "+named.Obj().Pkg().Name()+"."+named.Obj().Name(), false
	}
	return p.unsupported(t, u, problem, "say which Go type its JSON has, as in "+directive+" as=string")
}

// checkPromotion reports whether an unmarshaler that t may get from an embedded field
// can stand for all of t. If it cannot, that is an error.
func (p *parser) checkPromotion(t types.Type, name string, u useSite) bool {
	path, _ := method(t, name)
	holder := t
	for _, index := range path {
		fields := goFields(holder)
		embedded := fields[index]
		origin := "gets " + name + " from the embedded " + embedded.Name()
		isLost := func(other goField) bool {
			return other != embedded && (other.Exported() || other.Embedded()) && other.tag.Get("json") != "-"
		}
		if slices.ContainsFunc(fields, isLost) {
			p.unsupported(t, u, origin+", which would hide its other fields", "give that field a name")
			return false
		}
		holder = embedded.Type()
		if _, isPointer := deref(holder); isPointer || types.IsInterface(holder) {
			p.unsupported(t, u, origin+", which would be nil", "embed a value, or declare the method")
			return false
		}
	}
	return true
}

// unmarshaledFrom returns the JSON types that encoding/json can put into t, or
// nil if it could be any.
func unmarshaledFrom(t types.Type) []string {
	switch {
	case firstMethod(t, "UnmarshalJSONFrom", "UnmarshalJSON") != "":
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

// resolveMarshaled resolves a result's type that generated code does not write itself:
// one with a marshaler, or another module's. It returns nil for any other type.
func (p *parser) resolveMarshaled(t types.Type, u useSite) *model.Type {
	named, _ := t.(*types.Named)
	switch name := marshalerOf(t); {
	case isUnion(t.Underlying()) && named != nil && p.isUserCode(named.Obj()):
		return nil // Each variant's own marshaler is honoured.
	case name != "" && !p.checkMethodHides(t, name, u):
		return &model.Type{Go: t}
	case name == "MarshalText" && !types.IsInterface(t):
		return &model.Type{Kind: model.Text, Go: t}
	case name != "":
		return &model.Type{Kind: model.Raw, Go: t}
	case named == nil || p.holdsUsersType(named):
		return nil
	}
	if _, found := p.searches.ownForm.find(t); found {
		return nil
	}
	kind := model.Raw
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		kind = model.Opaque
	case *types.Slice, *types.Array, *types.Map:
	default:
		if !isUnion(underlying) {
			return nil
		}
	}
	if part, found := p.searches.unencodable.find(t); found {
		problem := "holds " + p.typeString(part.goType) + " in " + strings.TrimPrefix(part.path, ".")
		return p.unsupported(t, u, problem+", which has no form in JSON", "return a type of your own without it")
	}
	return &model.Type{Kind: kind, Go: t}
}

// unencodableParts matches the parts of a type that encoding/json always fails on.
// It passes over a field that is left out when it is nil, which may be always.
func (p *parser) unencodableParts(t types.Type) []typePart {
	if marshalerOf(t) != "" {
		return nil
	}
	parts := elements(t)
	for _, field := range goFields(t) {
		options := strings.Split(field.tag.Get("json"), ",")[1:]
		_, isPointer := deref(field.Type())
		mayBeLeftOut := slices.Contains(options, "omitzero") || isPointer && slices.Contains(options, "omitempty")
		if field.isInJSON() && !mayBeLeftOut && !hasAnyOf(p.fieldSettings(field), hidesFromResults) {
			parts = append(parts, field.part())
		}
	}
	for i, part := range parts {
		parts[i].isMatch = hasNoJSON(part.goType) && marshalerOf(part.goType) == ""
		if part.path == "[key]" {
			parts[i].isMatch = !isResultKey(part.goType)
		}
	}
	return slices.DeleteFunc(parts, func(part typePart) bool { return part.path == "[key]" && !part.isMatch })
}

// hasNoJSON reports whether t is of a kind that JSON has nothing for.
func hasNoJSON(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Chan, *types.Signature:
		return true
	case *types.Basic:
		return t.Kind() != types.Invalid && basicKind(t) == model.Invalid
	}
	return false
}

// isResultKey reports whether a map with keys of type t can be written as an object.
func isResultKey(t types.Type) bool {
	basic, _ := t.Underlying().(*types.Basic)
	pointee, _ := deref(t)
	return hasMethod(pointee, "MarshalText") || basic != nil && basic.Info()&(types.IsInteger|types.IsString) != 0
}

// holdsUsersType reports whether t is the user's, or has such a type argument, which
// is to be written as it is everywhere else.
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
