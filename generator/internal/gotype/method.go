package gotype

import (
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// methodSignatures has the methods that change how a type is treated.
var methodSignatures = map[string][]string{
	"UnmarshalText":     {"[]byte", "->", "error"},
	"UnmarshalJSON":     {"[]byte", "->", "error"},
	"MarshalText":       {"->", "[]byte", "error"},
	"AppendText":        {"[]byte", "->", "[]byte", "error"},
	"MarshalJSON":       {"->", "[]byte", "error"},
	"UnmarshalJSONFrom": {"*encoding/json/jsontext.Decoder", "->", "error"},
	"MarshalJSONTo":     {"*encoding/json/jsontext.Encoder", "->", "error"},
	"StatusCode":        {"->", "int"},
	"Validate":          {"->", "error"},
	"IsZero":            {"->", "bool"},
	"Scan":              {"any", "->", "error"},
	"ProtoReflect":      {"->", protoreflectPath + ".Message"},
	"Descriptor":        {"->", protoreflectPath + ".EnumDescriptor"},
	"JSONSchema":        {"->", "*github.com/invopop/jsonschema.Schema"},
}

// Method reports whether t or a pointer to it has one of methodSignatures. The path leads through the embedded fields
// from which the method is promoted.
func Method(t types.Type, name string) (path []int, ok bool) {
	obj, index, _ := types.LookupFieldOrMethod(t, true, nil, name)
	function, ok := obj.(*types.Func)
	if _, isPointer := t.Underlying().(*types.Pointer); !ok || isPointer {
		return nil, false
	}
	spell := func(tuple *types.Tuple) (words []string) {
		for v := range tuple.Variables() {
			t := types.Unalias(v.Type())
			if pointee, isPointer := Deref(t); isPointer {
				t = types.NewPointer(types.Unalias(pointee))
			}
			if methods, ok := t.(*types.Interface); ok && methods.Empty() {
				t = types.Universe.Lookup("any").Type()
			}
			words = append(words, strings.Replace(t.String(), "uint8", "byte", 1))
		}
		return words
	}
	signature := slices.Concat(spell(function.Signature().Params()), []string{"->"}, spell(function.Signature().Results()))
	return index[:len(index)-1], slices.Equal(signature, methodSignatures[name])
}

// Promotion returns the embedded fields through which t gets a method, the outermost first, and the type that declares
// the method. A promoted method can reach only that type's fields.
func Promotion(t types.Type, name string) (through []Field, declarer types.Type) {
	path, _ := Method(t, name)
	for _, index := range path {
		embedded := Fields(t)[index]
		through = append(through, embedded)
		t, _ = Deref(embedded.Type())
	}
	return through, t
}

// HasMethod reports whether t or a pointer to it has one of the methods that [Method] knows.
func HasMethod(t types.Type, name string) bool {
	_, ok := Method(t, name)
	return ok
}

// DeclaresMethod is [HasMethod] for a method that is not promoted.
func DeclaresMethod(t types.Type, name string) bool {
	path, ok := Method(t, name)
	return ok && len(path) == 0
}

// FirstMethod returns the first of the named methods that t has, or "".
func FirstMethod(t types.Type, names ...string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return HasMethod(t, name) }); i >= 0 {
		return names[i]
	}
	return ""
}

// MarshalerOf returns the name of the method that encoding/json writes t with, or "".
func MarshalerOf(t types.Type) string {
	return FirstMethod(t, "MarshalJSONTo", "MarshalJSON", "MarshalText", "AppendText")
}

// TextMarshalerOf returns the name of the method that writes t as text, or "".
func TextMarshalerOf(t types.Type) string { return FirstMethod(t, "MarshalText", "AppendText") }

// UnmarshalerOf returns the name of the method that t is to be read with, or "". UnmarshalText is preferred, since its
// schema is known. A JSON unmarshaler wins only if UnmarshalText is promoted from a deeper embedded field.
func UnmarshalerOf(t types.Type) string {
	chosen, depth := "", math.MaxInt
	for _, name := range []string{"UnmarshalText", "UnmarshalJSONFrom", "UnmarshalJSON"} {
		if path, ok := Method(t, name); ok && len(path) < depth {
			chosen, depth = name, len(path)
		}
	}
	return chosen
}

// UnmarshaledFrom returns the JSON types that encoding/json can put into t, or
// nil if it could be any.
func UnmarshaledFrom(t types.Type) []string {
	switch {
	case FirstMethod(t, "UnmarshalJSONFrom", "UnmarshalJSON") != "":
		return nil
	case HasMethod(t, "UnmarshalText"):
		return []string{"string"}
	case WellKnown[QualifiedName(t)] == model.Number:
		return []string{"number", "integer", "string"}
	}
	switch underlying := t.Underlying().(type) {
	case *types.Basic:
		own := (&model.Type{Kind: BasicKind(underlying)}).JSONType()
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

// HasNoJSON reports whether t is of a kind that JSON has nothing for.
func HasNoJSON(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Chan, *types.Signature:
		return true
	case *types.Basic:
		return t.Kind() != types.Invalid && BasicKind(t) == model.Invalid
	}
	return false
}

// IsResultKey reports whether a map with keys of type t can be written as an object.
func IsResultKey(t types.Type) bool {
	basic, _ := t.Underlying().(*types.Basic)
	pointee, _ := Deref(t)
	return TextMarshalerOf(pointee) != "" || basic != nil && basic.Info()&(types.IsInteger|types.IsString) != 0
}

// MethodNames returns the sorted names of the methods of t and of a pointer to it.
func MethodNames(t types.Type) []string {
	var names []string
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			names = append(names, method.Obj().Name())
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
