package parse

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/spell"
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

func (p *parser) resolveUnion(t *types.Named, u useSite) *model.Type {
	choice := &model.Choice{Tag: "type"}
	if given, ok := p.declaration(t, u).annotations.find("discriminator"); ok {
		choice.Tag = given.value
	}
	union := p.program.FromSource(t).Underlying().(*types.Interface)
	var candidates []*types.Named
	for _, marker := range markers(union) {
		candidates = append(candidates, p.program.Receivers(marker)...)
	}
	slices.SortFunc(candidates, func(a, b *types.Named) int { return cmp.Compare(a.Obj().Pos(), b.Obj().Pos()) })
	for _, named := range slices.Compact(candidates) {
		at := p.enter(u, ".("+named.Obj().Name()+")", named.Obj())
		if named.TypeParams().Len() > 0 {
			p.unsupported(named, at, "is a generic variant, so its types are not known", "declare the method on a concrete type")
		} else if types.Implements(types.NewPointer(named), union) {
			p.needDeclaration(named.Obj().Name(), named.Obj().Pos())
			p.addVariant(choice, named, !types.Implements(named, union), at)
		}
	}
	if len(choice.Variants) == 0 {
		return p.unsupported(t, u, "is a union with no variants", "declare its unexported method on one or more structs")
	}
	return &model.Type{Kind: model.Union, Go: t, Choice: choice}
}

func (p *parser) addVariant(choice *model.Choice, t *types.Named, byPointer bool, u useSite) {
	variant := model.Variant{Name: model.Snake(t.Obj().Name()), ByPointer: byPointer}
	if given, ok := p.declaration(t, u).annotations.find("variant"); ok {
		variant.Name = given.value
	}
	u.name = variant.Name
	if !p.canName(t) {
		variant.Type = p.unsupported(t, u, "is a variant that cannot be named from package "+p.pkg.Name(), "export it")
	} else {
		variant.Type = p.resolve(t, u)
	}
	if slices.ContainsFunc(choice.Variants, func(other model.Variant) bool { return other.Name == variant.Name }) {
		p.errorIn(u, fmt.Sprintf("two variants are named %q", variant.Name), "rename one with //toolgen:schema variant=")
	}
	choice.Variants = append(choice.Variants, variant)
	// The variant may be in the middle of being resolved.
	p.deferred = append(p.deferred, func() { p.checkVariant(choice.Tag, variant.Type, u) })
}

func (p *parser) checkVariant(tag string, t *model.Type, u useSite) {
	shape := t.Underlying()
	switch {
	case shape.Kind == model.Invalid, u.result && (shape.Kind == model.Raw || shape.Kind == model.Opaque):
	case shape.Kind != model.Struct || t.Kind != model.Ref:
		p.unsupported(t.Go, u, "is a variant but not a plain struct, so it has no place for the tag", "wrap it in a struct")
	default:
		for _, field := range shape.Fields {
			if spell.SameName(field.Name, tag) {
				p.errorIn(u, fmt.Sprintf("its field %q clashes with the union's tag",
					field.Name), "rename it, or choose another tag with //toolgen:schema discriminator= on the interface")
			}
		}
	}
}
