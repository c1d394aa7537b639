package resolve

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// resolveUnmarshaled resolves an argument's type that reads itself. It returns
// nil for any other type.
func (w arguments) resolveUnmarshaled(t types.Type, u Site) *model.Type {
	if types.IsInterface(t) || w.goesByFields(t, gotype.UnmarshalerOf(t), u) {
		return nil
	}
	switch name := gotype.UnmarshalerOf(t); {
	case name == "" && gotype.HasMethod(t, "JSONSchema"):
		return w.needsAs(t, u, "has a JSONSchema method, which toolgen cannot run")
	case name == "":
		return nil
	case !w.checkPromotion(t, name, u):
	case name != "UnmarshalText":
		return w.needsAs(t, u, "has an "+name+" method, so its schema is not known")
	case w.checkMethodHides(t, name, u):
		return &model.Type{Kind: model.Text, Go: t, Validates: gotype.HasMethod(t, "Validate")}
	}
	return &model.Type{Go: t}
}

// needsAs reports a type that can be an argument only once as= says what its JSON is.
func (w arguments) needsAs(t types.Type, u Site, problem string) *model.Type {
	directive := "//toolgen:schema"
	if named, ok := t.(*types.Named); ok && !w.IsUserCode(named.Obj()) && named.TypeArgs().Len() == 0 {
		// This remedy is better than the usual one for another module's type, unless its instances differ.
		directive, u.isForeign = "//toolgen:type "+named.Obj().Pkg().Name()+"."+named.Obj().Name(), false
	}
	return w.Unsupported(t, u, problem, "say which Go type its JSON has, as in "+directive+" as=string")
}

// checkPromotion reports whether an unmarshaler that t may get from an embedded field
// can stand for all of t. If it cannot, that is an error.
func (w arguments) checkPromotion(t types.Type, name string, u Site) bool {
	path, _ := gotype.Method(t, name)
	holder := t
	for _, index := range path {
		fields := gotype.Fields(holder)
		embedded := fields[index]
		origin := "gets " + name + " from the embedded " + embedded.Name()
		isLost := func(other gotype.Field) bool {
			return other != embedded && (other.Exported() || other.Embedded()) && other.Tag.Get("json") != "-"
		}
		if slices.ContainsFunc(fields, isLost) {
			w.Unsupported(t, u, origin+", which would hide its other fields", "give that field a name")
			return false
		}
		holder = embedded.Type()
		if _, isPointer := gotype.Deref(holder); isPointer || types.IsInterface(holder) {
			w.Unsupported(t, u, origin+", which would be nil", "embed a value, or declare the method")
			return false
		}
	}
	return true
}
