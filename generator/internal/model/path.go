package model

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A path leads from a tool's arguments to a value, by wire names: "lines[].sku" is a member of a list's items or a
// map's values, and "shape(circle).radius" is a member of a union's variant.

// ResultPath is the path of a tool's result. The path of its arguments is "".
const ResultPath = "result"

// MemberPath returns the path of an object's member.
func MemberPath(object, name string) string {
	switch {
	case needsQuotes(name):
		return object + "[" + strconv.Quote(name) + "]"
	case object == "":
		return name
	}
	return object + "." + name
}

// VariantPath returns the path of a union's variant.
func VariantPath(union, name string) string {
	if needsQuotes(name) {
		name = strconv.Quote(name)
	}
	return union + "(" + name + ")"
}

func needsQuotes(name string) bool {
	return name == "" || strings.ContainsFunc(name, func(r rune) bool {
		return strings.ContainsRune(` .[]()"`, r) || !strconv.IsPrint(r)
	})
}

// Structs yields each struct in t or in its outline, with the struct's path, which starts at path. A declared type is
// visited only at its first use, so the walk is linear and ends on recursive types.
func (t *Type) Structs(path string) iter.Seq2[string, *Object] {
	return func(yield func(string, *Object) bool) {
		visited := map[*Decl]bool{}
		var walk func(t *Type, path string) bool
		walk = func(t *Type, path string) bool {
			if t == nil {
				return true
			}
			switch t = t.Unwrapped(); {
			case t.Outline != nil:
				return walk(t.Outline, path)
			case t.Decl != nil && !visited[t.Decl]:
				visited[t.Decl] = true
				return walk(t.Decl.Body, path)
			case t.Object != nil:
				return yield(path, t.Object) &&
					!slices.ContainsFunc(t.Fields, func(f *Field) bool { return !walk(f.Type, MemberPath(path, f.Name)) })
			case t.Choice != nil:
				return !slices.ContainsFunc(t.Variants, func(v Variant) bool { return !walk(v.Type, VariantPath(path, v.Name)) })
			}
			return walk(t.Elem, path+"[]")
		}
		walk(t, path)
	}
}
