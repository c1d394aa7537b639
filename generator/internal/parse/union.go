package parse

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/runtime/codec"
)

// isUnion reports whether t is an interface that only its own package can implement.
func isUnion(t types.Type) bool { return len(markers(t)) > 0 }

// markers returns an interface's unexported methods.
func markers(t types.Type) []*types.Func {
	methods, ok := t.(*types.Interface)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(methods.Methods()), (*types.Func).Exported)
}

func (p *parser) resolveUnion(t *types.Named, u use) *model.Type {
	choice := &model.Choice{Tag: "type"}
	if given, ok := p.declaration(t, u).annotations.find("discriminator"); ok {
		choice.Tag = given.value
	}
	for _, obj := range p.program.Declarations(markers(t.Underlying())[0]) {
		named, ok := obj.Type().(*types.Named)
		if !ok || named.Obj() != obj || types.IsInterface(named) {
			continue
		}
		if byPointer, ok := implementsItself(named, t.Underlying().(*types.Interface)); ok {
			p.addVariant(choice, named, byPointer, u)
		}
	}
	if len(choice.Variants) == 0 {
		return p.unfit(t, u, "is a union with no variants", "declare its unexported method on one or more structs")
	}
	return &model.Type{Kind: model.Union, Go: t, Choice: choice}
}

// implementsItself reports whether t has all of a union's methods, and declares
// one of the unexported ones. Signatures are compared as text, since the two may
// have been loaded apart.
func implementsItself(t *types.Named, union *types.Interface) (byPointer, ok bool) {
	for wanted := range union.Methods() {
		obj, index, _ := types.LookupFieldOrMethod(t, true, wanted.Pkg(), wanted.Name())
		found, isMethod := obj.(*types.Func)
		if !isMethod || signatureText(found) != signatureText(wanted) {
			return false, false
		}
		onValue, _, _ := types.LookupFieldOrMethod(t, false, wanted.Pkg(), wanted.Name())
		byPointer, ok = byPointer || onValue == nil, ok || !wanted.Exported() && len(index) == 1
	}
	return byPointer, ok
}

func signatureText(function *types.Func) (text string) {
	for _, tuple := range []*types.Tuple{function.Signature().Params(), function.Signature().Results()} {
		for v := range tuple.Variables() {
			text += types.Unalias(v.Type()).String() + ","
		}
		text += ";"
	}
	return text
}

func (p *parser) addVariant(choice *model.Choice, t *types.Named, byPointer bool, u use) {
	variant := model.Variant{Name: model.Snake(t.Obj().Name()), ByPointer: byPointer}
	u = u.into(".(" + t.Obj().Name() + ")")
	u.pos = t.Obj().Pos()
	if given, ok := p.declaration(t, u).annotations.find("variant"); ok {
		variant.Name = given.value
	}
	u.name = variant.Name
	if !p.canName(t) {
		variant.Type = p.unfit(t, u, "is a variant that cannot be named from package "+p.pkg.Source().Types.Name(), "export it")
	} else {
		variant.Type = p.resolve(t, u)
	}
	if slices.Contains(choice.Names(), variant.Name) {
		p.errorf(u.pos, "%s: two variants are named %q; rename one with //toolgen:schema variant=", u.chain, variant.Name)
	}
	choice.Variants = append(choice.Variants, variant)
	// The variant may be in the middle of being resolved.
	p.later = append(p.later, func() { p.checkVariant(choice.Tag, variant.Type, u) })
}

func (p *parser) checkVariant(tag string, t *model.Type, u use) {
	shape := t.Shape()
	switch {
	case shape.Kind == model.Invalid, u.result && (shape.Kind == model.Raw || shape.Kind == model.Opaque):
	case shape.Kind != model.Struct || t.Kind != model.Ref:
		p.unfit(t.Go, u, "is a variant but not a plain struct, so it has no place for the tag", "wrap it in a struct")
	default:
		for _, field := range shape.Fields {
			if codec.SameName(field.Name, tag) {
				p.errorAt(field.Pos, "%s: the field %q clashes with the union's tag; rename it, or choose another tag with //toolgen:schema discriminator= on the interface", u.chain, field.Name)
			}
		}
	}
}
