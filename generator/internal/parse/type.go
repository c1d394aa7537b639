package parse

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// maxDepth stops the expansion of a recursive type that cannot have functions of
// its own, or that does not compile.
const maxDepth = 500

// maxExpansions limits the copies of one struct in a tool or a declaration. A struct
// without a name has no functions of its own, so each level that uses the next one
// twice doubles the generated code.
const maxExpansions = 250

// declKey identifies a declaration. One Go type has different ones as an argument and as a result.
type declKey struct {
	goType  string
	result  bool
	skipped skippedTags
}

// resolve returns the model of a Go type, with the annotations of its declaration.
func (p *parser) resolve(t types.Type, u useSite) *model.Type {
	if p.tooLarge {
		return &model.Type{Go: t}
	}
	if p.tooLarge = u.depth > maxDepth; p.tooLarge {
		u.chain = "" // It is as long as the limit.
		return p.unsupported(t, u, "never ends", "name the part that repeats, as an exported struct")
	}
	if u.inMessage {
		return p.resolveInMessage(t, u)
	}
	switch t := t.(type) {
	case *types.Alias:
		declaration := p.declaration(t, u)
		resolved := p.resolveAnnotated(t.Rhs(), declaration.annotations, u)
		declaration.describe(resolved)
		resolved.Unwrapped().FromDeclaration = true
		if p.canName(t) {
			resolved.Go = t
		}
		return resolved
	case *types.Named:
		return p.resolveNamed(t, u)
	}
	return p.resolveStructure(t, t, u)
}

// resolveAnnotated is resolve with the annotations of a field, a parameter or an alias.
func (p *parser) resolveAnnotated(t types.Type, a annotations, u useSite) *model.Type {
	quoted := u.quoted
	u.quoted = false
	var resolved *model.Type
	if as, ok := a.find("as"); ok && !u.result {
		resolved = p.resolveAs(t, as, u)
	} else {
		resolved = p.resolve(t, u)
	}
	if quoted {
		quote(resolved)
	}
	p.applyByName(resolved, a, u)
	p.annotate(resolved, a, u)
	return resolved
}

// annotate applies annotations to one use of a type. A result takes only the description.
func (p *parser) annotate(t *model.Type, a annotations, u useSite) {
	inner := t.Unwrapped()
	if !u.result {
		if p.apply(t, a); len(a) > 0 && (inner.Default != nil || len(inner.Examples) > 0) {
			p.deferValueChecks(t) // The type's own may break the new limits.
		}
	} else if description, ok := a.find("description"); ok {
		inner.Describe(description.value)
	}
}

// resolveNamed resolves a named type by the first rule that fits: a type that toolgen knows,
// as=, its own marshalers, or its structure.
func (p *parser) resolveNamed(t *types.Named, u useSite) *model.Type {
	switch kind := wellKnown[qualifiedName(t)]; {
	case kind == model.Nullable:
		return &model.Type{Kind: kind, Go: t, Elem: p.resolve(t.TypeArgs().At(0), u)}
	case kind != model.Invalid:
		return p.withTypeOverrides(t, &model.Type{Kind: kind, Go: t}, u)
	case t.TypeParams().Len() > t.TypeArgs().Len():
		return p.unsupported(t, u, "is generic", "give it type arguments")
	case !p.checkSyntax(p.program.Package(t.Obj())):
		return &model.Type{Go: t}
	case u.result:
		if known := p.resolveLibraryType(t, u); known != nil {
			return p.withTypeOverrides(t, known, u)
		}
		if delegated := p.resolveMarshaled(t, u); delegated != nil {
			return delegated
		}
	}
	declaration := p.declaration(t, u)
	a := declaration.annotations
	var resolved *model.Type
	if as, ok := a.find("as"); ok && !u.result {
		resolved = p.resolveAs(t, as, u)
	} else if resolved = p.resolveLibraryType(t, u); resolved != nil {
		declaration.description = "" // Its comment is about the Go type, which the model does not see.
	} else if resolved = p.resolveUnmarshaled(t, u); resolved == nil {
		resolved, a = p.resolveDeclared(t, a, u)
	}
	declaration.describe(resolved)
	p.applyByName(resolved, a, u)
	if !u.result {
		if resolved.Kind == model.Text {
			p.checkFillable(resolved, u)
		}
		p.apply(resolved, a)
	}
	resolved.Unwrapped().FromDeclaration = true
	return resolved
}

// resolveDeclared resolves a named type by its structure. It returns the
// annotations that are still to be applied to this use.
func (p *parser) resolveDeclared(t *types.Named, a annotations, u useSite) (*model.Type, annotations) {
	underlying := t.Underlying()
	_, isStruct := underlying.(*types.Struct)
	_, isPointer := underlying.(*types.Pointer)
	hasOwnFunctions := isStruct || isUnion(underlying) || containsItself(t)
	switch {
	case isPointer && hasOwnFunctions:
		return p.unsupported(t, u, "points to itself", "use a struct"), nil
	case p.timeUnder(t) != nil:
		base := p.timeUnder(t)
		resolved := &model.Type{Kind: wellKnown[qualifiedName(base)], Go: t, Base: base, Validates: hasMethod(t, "Validate")}
		return p.requireNameable(resolved, u), a
	case !hasOwnFunctions || !p.canName(t):
		resolved := p.resolveBody(t, u)
		if resolved.IsScalar() {
			resolved = p.requireNameable(resolved, u) // For its conversion.
		}
		if !u.result {
			p.findEnum(resolved, t)
		}
		return resolved, a
	}
	// Constraints go in the type's own function. Descriptions and defaults differ from use to use.
	isConstraint := func(s setting) bool { return model.FindKeyword(s.key).Fits != nil }
	key := declKey{goType: t.String(), result: u.result, skipped: u.skipped}
	decl := p.decls[key]
	if decl != nil {
		p.cycles.reach(decl)
	} else {
		decl = &model.Decl{
			Name:        model.Identifier(t),
			Description: p.declaration(t, useSite{}).description,
			Body:        &model.Type{Kind: containerKind(underlying), Go: t},
		}
		p.decls[key] = decl
		outer := p.expansions
		p.expansions = map[*types.Struct]int{}
		p.cycles.define(decl, func() { *decl.Body = *p.resolveBody(t, u) })
		p.expansions = outer
		if !u.result {
			p.apply(decl.Body, slices.DeleteFunc(slices.Clone(a), func(s setting) bool { return !isConstraint(s) }))
		}
	}
	return &model.Type{Kind: model.Ref, Go: t, Decl: decl}, slices.DeleteFunc(slices.Clone(a), isConstraint)
}

// resolveBody resolves a named type by its underlying type, and notes its Validate method.
func (p *parser) resolveBody(t *types.Named, u useSite) *model.Type {
	body := p.resolveStructure(t, t.Underlying(), u)
	body.Validates = !u.result && declaresMethod(t, "Validate") && !types.IsInterface(t)
	return body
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
func (p *parser) resolveStructure(t, underlying types.Type, u useSite) *model.Type {
	switch underlying := underlying.(type) {
	case *types.Basic:
		if underlying.Kind() == types.Invalid {
			if named, ok := t.(*types.Named); ok {
				u.pos = p.program.Site(named.Obj()).Pos
			}
			p.errorIn(u, "the type is not valid ("+p.typeError(u.pos)+")", "fix that first")
			return &model.Type{Go: t}
		}
		if kind := basicKind(underlying); kind != model.Invalid {
			return &model.Type{Kind: kind, Go: t}
		}
	case *types.Pointer:
		u.depth++
		return &model.Type{Kind: model.Pointer, Go: t, Elem: p.requireNameable(p.resolve(underlying.Elem(), u), u)}
	case *types.Slice:
		return p.resolveSlice(t, underlying.Elem(), u)
	case *types.Array:
		return &model.Type{Kind: model.Array, Go: t, Len: underlying.Len(), Elem: p.resolve(underlying.Elem(), u.into("[]"))}
	case *types.Map:
		key := p.resolveKey(underlying.Key(), u.into("[key]"))
		return &model.Type{Kind: model.Map, Go: t, Key: key, Elem: p.resolve(underlying.Elem(), u.into("[]"))}
	case *types.Struct:
		if p.expansions[underlying]++; p.expansions[underlying] > maxExpansions {
			p.tooLarge, u.chain = true, ""
			return p.unsupported(t, u, fmt.Sprintf("would be written out more than %d times", maxExpansions),
				"declare the structs that repeat as exported types")
		}
		return p.resolveStruct(t, underlying, u)
	case *types.Interface:
		named, _ := t.(*types.Named)
		switch {
		case underlying.Empty():
			return &model.Type{Kind: model.Any, Go: t}
		case named != nil && isUnion(underlying):
			return p.resolveUnion(named, u)
		case u.result && u.isForeign:
			return &model.Type{Kind: model.Raw, Go: t} // As it is in a struct that is written by reflection.
		case isContext(t):
			return p.unsupported(t, u, "cannot come from a model", "make it the function's first parameter")
		}
		return p.unsupported(t, u, "is an open interface, so its types are not known",
			"use a concrete type, give the interface an unexported method to make it a union, or mark the field skip")
	}
	return p.unsupported(t, u, "has no form in JSON", `use another type, `+
		`or leave the field out with json:"-" or //toolgen:schema skip`)
}

func (p *parser) resolveSlice(t, elem types.Type, u useSite) *model.Type {
	if basic, ok := elem.Underlying().(*types.Basic); ok && basic.Kind() == types.Uint8 {
		if types.Identical(elem, basic) {
			return &model.Type{Kind: model.Bytes, Go: t}
		}
		if u.result && marshalerOf(elem) == "" && !p.hasByName(elem) {
			return &model.Type{Kind: model.Raw, Go: t, Elem: p.resolve(elem, u)} // Base64 too, in encoding/json.
		}
	}
	return &model.Type{Kind: model.List, Go: t, Elem: p.resolve(elem, u.into("[]"))}
}

// resolveKey resolves a map's key, which JSON has as a string.
func (p *parser) resolveKey(t types.Type, u useSite) *model.Type {
	if u.result {
		pointee, _ := deref(t)
		switch marshals := hasMethod(pointee, "MarshalText"); {
		case !marshals && p.isDuration(t):
			return &model.Type{Kind: model.Duration, Go: t}
		case marshals && !p.checkMethodHides(pointee, "MarshalText", u):
			return &model.Type{Go: t}
		case p.hasByName(t) || isProtoEnum(t):
			return p.resolve(t, u)
		case isResultKey(t):
			return &model.Type{Kind: model.String, Go: t}
		}
	} else {
		key := p.resolve(t, u)
		key.Quoted, key.OrNull = key.IsInteger(), false
		isString := key.JSONType() == "string" && key.Kind != model.Pointer && key.Kind != model.Nullable
		if isString || key.Unwrapped().Kind == model.Invalid {
			return p.requireNameable(key, u)
		}
	}
	return p.unsupported(t, u, "cannot be the key of a JSON object",
		"use a string, an integer, or a type with MarshalText and UnmarshalText")
}
