package resolve

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// resolveMarshaled resolves a result's type that generated code does not write itself:
// one with a marshaler, or another module's. It returns nil for any other type.
func (w results) resolveMarshaled(t types.Type, u Site) *model.Type {
	named, _ := t.(*types.Named)
	switch name := gotype.MarshalerOf(t); {
	case gotype.IsUnion(t.Underlying()) && named != nil && w.IsUserCode(named.Obj()):
		return nil // Each variant's own marshaler is honoured.
	case w.goesByFields(t, name, u):
		return nil
	case name != "" && (!w.checkMethodHides(t, name, u) || !w.checkMarshalerChoices(t, name, u)):
		return &model.Type{Go: t}
	case name != "" && w.guardsInterface(t, name):
		return w.Unsupported(t, u, "has a lock and the method "+name+", so nobody can tell whether an interface inside it "+
			"holds a hidden field", "return a copy of its values")
	case u.isInKept && embeddedTime(t) != "":
		return &model.Type{Kind: model.Time, Go: t, ValueField: embeddedTime(t)}
	case name != "" && name == gotype.TextMarshalerOf(t) && !types.IsInterface(t):
		return &model.Type{Kind: model.Text, Go: t}
	case name != "":
		return &model.Type{Kind: model.Raw, Go: t}
	case named == nil || w.holdsUsersType(named) || library.IsReply(t):
		return nil
	case (u.choices != choices{} || u.isInKept) && (!types.IsInterface(t) || w.nameableVariants(t) != nil):
		return nil
	}
	if _, found := w.searches.ownForm.Find(t); found {
		return nil
	}
	kind := model.Raw
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		kind = model.Opaque
	case *types.Slice, *types.Array, *types.Map:
	default:
		if !gotype.IsUnion(underlying) {
			return nil
		}
	}
	if part, found := w.searches.unencodable.Find(t); found {
		problem := "holds " + w.TypeString(part.Type) + " in " + strings.TrimPrefix(part.Path, ".")
		return w.Unsupported(t, u, problem+", which has no form in JSON", "return a type of your own without it")
	}
	return &model.Type{Kind: kind, Go: t}
}

// unencodableParts matches the parts of a type that encoding/json always fails on, and streams.
// It passes over a field that is left out when it is nil, which may be always.
func (r *Resolver) unencodableParts(t types.Type) []gotype.Part {
	if gotype.MarshalerOf(t) != "" {
		return nil
	}
	parts := gotype.Elements(t)
	for _, field := range gotype.Fields(t) {
		options := strings.Split(field.Tag.Get("json"), ",")[1:]
		_, isPointer := gotype.Deref(field.Type())
		mayBeLeftOut := slices.Contains(options, "omitzero") || isPointer && slices.Contains(options, "omitempty")
		if field.IsInJSON() && !mayBeLeftOut && !r.fieldHas(field, annotation.HidesFromResults) {
			parts = append(parts, field.Part())
		}
	}
	for i, part := range parts {
		parts[i].IsMatch = gotype.HasNoJSON(part.Type) && gotype.MarshalerOf(part.Type) == "" ||
			library.IsStream(part.Type) || library.IsReply(part.Type)
		if part.Path == "[key]" {
			parts[i].IsMatch = !gotype.IsResultKey(part.Type)
		}
	}
	return slices.DeleteFunc(parts, func(part gotype.Part) bool { return part.Path == "[key]" && !part.IsMatch })
}

// holdsUsersType reports whether t is the user's, or has such a type argument, which
// is to be written as it is everywhere else.
func (r *Resolver) holdsUsersType(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return r.IsUserCode(t.Obj()) || slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), r.holdsUsersType)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return r.IsUserCode(f) })
	case interface{ Elem() types.Type }:
		return r.holdsUsersType(t.Elem())
	}
	return false
}
