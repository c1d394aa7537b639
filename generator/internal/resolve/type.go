package resolve

import (
	"fmt"
	"go/types"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/rules"
)

// maxDepth stops the expansion of a recursive type that cannot have functions of
// its own, or that does not compile.
const maxDepth = 500

// maxExpansions limits the copies of one struct in a tool or a declaration. A struct
// without a name has no functions of its own, so each level that uses the next one
// twice doubles the generated code.
const maxExpansions = 250

// declKey identifies a declaration. One Go type may have several.
type declKey struct {
	goType   string
	skipped  rules.Skipped
	keep     string
	isInKept bool
}

// Type returns the model of a Go type, with the annotations of its declaration.
func (w *Walker) Type(t types.Type, u Site) *model.Type {
	if w.tooLarge {
		return &model.Type{Go: t}
	}
	if w.tooLarge = u.depth > maxDepth; w.tooLarge {
		u.Chain = "" // It is as long as the limit.
		return w.Unsupported(t, u, "never ends", "name the part that repeats, as an exported struct")
	}
	if u = w.withChoicesOf(t, u); !w.checkKeepReaches(t, u) {
		return &model.Type{Go: t}
	}
	if resolved := w.resolveChosen(t, u); w.applyChoices(resolved, u) {
		return resolved
	}
	return &model.Type{Go: t}
}

// resolveChosen is [Walker.Type] once u has all the choices that hold for t.
func (w *Walker) resolveChosen(t types.Type, u Site) *model.Type {
	if u.inMessage {
		return w.resolveInMessage(t, u)
	}
	switch t := t.(type) {
	case *types.Alias:
		declaration := w.declaration(t, u)
		resolved := w.resolveAnnotated(t.Rhs(), declaration.annotations, u)
		declaration.describe(resolved)
		resolved.Unwrapped().FromDeclaration = true
		if w.CanName(t) {
			resolved.Go = t
		}
		return resolved
	case *types.Named:
		return w.resolveNamed(t, u)
	}
	return w.resolveStructure(t, t, u)
}

// resolveAnnotated is [Walker.Type] with the annotations of a field, a parameter or an alias.
func (w *Walker) resolveAnnotated(t types.Type, a annotation.List, u Site) *model.Type {
	quoted := u.quoted
	u.quoted = false
	resolved := w.direction.substitute(t, a, u)
	if resolved == nil {
		resolved = w.Type(t, u)
	}
	if quoted {
		quote(resolved)
	}
	w.applyByName(resolved, a)
	w.direction.annotate(resolved, a)
	return resolved
}

// resolveNamed resolves a named type: one of the standard library that has a JSON form, or else as the direction says.
func (w *Walker) resolveNamed(t *types.Named, u Site) *model.Type {
	switch kind := gotype.WellKnown[gotype.QualifiedName(t)]; {
	case kind == model.Nullable:
		return &model.Type{Kind: kind, Go: t, Elem: w.Type(t.TypeArgs().At(0), u)}
	case kind != model.Invalid:
		return w.withTypeOverrides(t, &model.Type{Kind: kind, Go: t}, u)
	case t.TypeParams().Len() > t.TypeArgs().Len():
		return w.Unsupported(t, u, "is generic", "give it type arguments")
	case !w.CheckSyntax(w.Program.Package(t.Obj())):
		return &model.Type{Go: t}
	}
	return w.direction.named(t, u)
}

// resolveDeclared resolves a named type by its structure. It reports whether that made a new declaration.
func (w *Walker) resolveDeclared(t *types.Named, u Site) (resolved *model.Type, isNew bool) {
	underlying := t.Underlying()
	_, isStruct := underlying.(*types.Struct)
	_, isPointer := underlying.(*types.Pointer)
	hasOwnFunctions := isStruct || gotype.IsUnion(underlying) || gotype.ContainsItself(t)
	switch {
	case isPointer && hasOwnFunctions:
		return w.Unsupported(t, u, "points to itself", "use a struct"), false
	case w.timeUnder(t) != nil:
		base := w.timeUnder(t)
		return w.RequireNameable(&model.Type{Kind: gotype.WellKnown[gotype.QualifiedName(base)], Go: t, Base: base}, u), false
	case !hasOwnFunctions || !w.CanName(t):
		if resolved = w.resolveStructure(t, underlying, u); resolved.IsScalar() {
			resolved = w.RequireNameable(resolved, u) // For its conversion.
		}
		return resolved, false
	}
	key := w.keyOf(t, u)
	decl := w.decls[key]
	if isNew = decl == nil; isNew {
		decl = &model.Decl{
			Name:        model.Identifier(t) + u.keep.suffix(),
			Description: w.declaration(t, Site{}).description,
			Body:        &model.Type{Kind: containerKind(underlying), Go: t},
		}
		w.decls[key] = decl
		outer := w.expansions
		w.expansions = map[*types.Struct]int{}
		w.cycles.define(decl, func() { *decl.Body = *w.resolveStructure(t, underlying, u) })
		w.expansions = outer
	} else {
		w.cycles.reach(decl)
	}
	return &model.Type{Kind: model.Ref, Go: t, Decl: decl}, isNew
}

// keyOf returns the key of the declaration that t has at this use.
func (w *Walker) keyOf(t *types.Named, u Site) declKey {
	key := declKey{goType: t.String(), skipped: u.skipped, keep: u.keep.key()}
	if u.isInKept && u.keep == nil {
		_, key.isInKept = w.searches.reflected.Find(t.Underlying()) // For most types it makes no difference.
	}
	return key
}

// containerKind returns the kind that a declaration will have. A recursive type's uses of
// itself need that before it is resolved.
func containerKind(underlying types.Type) model.Kind {
	switch underlying.(type) {
	case *types.Struct:
		return model.Struct
	case *types.Interface:
		return model.Union
	case *types.Map:
		return model.Map
	}
	return model.List
}

// resolveStructure resolves t by its underlying type.
func (w *Walker) resolveStructure(t, underlying types.Type, u Site) *model.Type {
	switch underlying := underlying.(type) {
	case *types.Basic:
		if underlying.Kind() == types.Invalid {
			if named, ok := t.(*types.Named); ok {
				u.Pos = w.Program.Site(named.Obj()).Pos
			}
			w.errorIn(u, "the type is not valid ("+w.TypeError(u.Pos)+")", "fix that first")
			return &model.Type{Go: t}
		}
		if kind := gotype.BasicKind(underlying); kind != model.Invalid {
			return &model.Type{Kind: kind, Go: t}
		}
	case *types.Pointer:
		u.depth++
		return &model.Type{Kind: model.Pointer, Go: t, Elem: w.RequireNameable(w.Type(underlying.Elem(), u), u)}
	case *types.Slice:
		return w.resolveSlice(t, underlying.Elem(), u)
	case *types.Array:
		return &model.Type{Kind: model.Array, Go: t, Len: underlying.Len(), Elem: w.Type(underlying.Elem(), u.Into("[]"))}
	case *types.Map:
		key := w.resolveKey(underlying.Key(), u.Into("[key]").withoutChoices())
		return &model.Type{Kind: model.Map, Go: t, Key: key, Elem: w.Type(underlying.Elem(), u.Into("[]"))}
	case *types.Struct:
		if w.expansions[underlying]++; w.expansions[underlying] > maxExpansions {
			w.tooLarge, u.Chain = true, ""
			return w.Unsupported(t, u, fmt.Sprintf("would be written out more than %d times", maxExpansions),
				"declare the structs that repeat as exported types")
		}
		return w.direction.object(t, underlying, u)
	case *types.Interface:
		named, _ := t.(*types.Named)
		switch {
		case underlying.Empty():
			return &model.Type{Kind: model.Any, Go: t}
		case named != nil && gotype.IsUnion(underlying):
			return w.resolveUnion(named, u)
		}
		if delegated := w.direction.delegated(t, u); delegated != nil {
			return delegated
		}
		if gotype.IsContext(t) {
			return w.Unsupported(t, u, "cannot come from a model", "make it the function's first parameter")
		}
		return w.Unsupported(t, u, "is an open interface, so its types are not known",
			"use a concrete type, give the interface an unexported method to make it a union, or mark the field skip")
	}
	return w.Unsupported(t, u, "has no form in JSON", `use another type, `+
		`or leave the field out with json:"-" or //toolgen:schema skip`)
}

func (w *Walker) resolveSlice(t, elem types.Type, u Site) *model.Type {
	if types.Identical(elem, types.Typ[types.Byte]) {
		return &model.Type{Kind: model.Bytes, Go: t}
	}
	if delegated := w.direction.delegated(t, u); delegated != nil {
		return delegated
	}
	return &model.Type{Kind: model.List, Go: t, Elem: w.Type(elem, u.Into("[]"))}
}

// resolveKey resolves a map's key, which JSON has as a string.
func (w *Walker) resolveKey(t types.Type, u Site) *model.Type {
	if key := w.direction.key(t, u); key != nil {
		return key
	}
	return w.Unsupported(t, u, "cannot be the key of a JSON object",
		"use a string, an integer, or a type with MarshalText and UnmarshalText")
}
