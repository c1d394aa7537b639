package resolve

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime/codec"
)

func (w *Walker) resolveUnion(t *types.Named, u Site) *model.Type {
	choice := &model.Choice{Tag: "type"}
	if given, ok := w.declaration(t, u).annotations.Find("discriminator"); ok {
		choice.Tag = given.Value
	}
	union, candidates := w.candidatesOf(t)
	for _, named := range candidates {
		at := w.enter(u, ".("+named.Obj().Name()+")", named.Obj())
		if named.TypeParams().Len() > 0 {
			w.Unsupported(named, at, "is a generic variant, so its types are not known", "declare the method on a concrete type")
		} else if types.Implements(types.NewPointer(named), union) {
			w.NeedDeclaration(named.Obj().Name(), named.Obj().Pos())
			w.addVariant(choice, named, !types.Implements(named, union), at)
		}
	}
	if len(choice.Variants) == 0 {
		return w.Unsupported(t, u, "is a union with no variants", "declare its unexported method on one or more structs")
	}
	return &model.Type{Kind: model.Union, Go: t, Choice: choice}
}

// candidatesOf returns a union's interface, and the types that declare one of its unexported methods.
func (r *Resolver) candidatesOf(t *types.Named) (union *types.Interface, candidates []*types.Named) {
	union = r.Program.FromSource(t).Underlying().(*types.Interface)
	for _, marker := range gotype.Markers(union) {
		candidates = append(candidates, r.Program.Receivers(marker)...)
	}
	slices.SortFunc(candidates, func(a, b *types.Named) int { return cmp.Compare(a.Obj().Pos(), b.Obj().Pos()) })
	return union, slices.Compact(candidates)
}

// nameableVariants returns the variants of t, if it is a union that generated code can write. Any other union of
// another module is left to reflection.
func (r *Resolver) nameableVariants(t types.Type) (variants []types.Type) {
	named, ok := t.(*types.Named)
	if !ok || !gotype.IsUnion(t.Underlying()) || !r.CanName(t) || r.Program.Package(named.Obj()).IsStandard() {
		return nil
	}
	_, candidates := r.candidatesOf(named)
	for _, candidate := range candidates {
		if candidate.TypeParams().Len() > 0 || !r.CanName(candidate) {
			return nil
		}
		variants = append(variants, candidate)
	}
	return variants
}

func (w *Walker) addVariant(choice *model.Choice, t *types.Named, byPointer bool, u Site) {
	variant := model.Variant{Name: model.Snake(t.Obj().Name()), ByPointer: byPointer}
	if given, ok := w.declaration(t, u).annotations.Find("variant"); ok {
		variant.Name = given.Value
	}
	u.Name = variant.Name
	if !w.CanName(t) {
		variant.Type = w.Unsupported(t, u, "is a variant that cannot be named from package "+w.Pkg.Name(), "export it")
	} else {
		variant.Type = w.direction.variant(w.Type(t, u), choice.Tag, u)
	}
	if slices.ContainsFunc(choice.Variants, func(other model.Variant) bool { return other.Name == variant.Name }) {
		w.errorIn(u, fmt.Sprintf("two variants are named %q", variant.Name), "rename one with //toolgen:schema variant=")
	}
	choice.Variants = append(choice.Variants, variant)
	// The variant may be in the middle of being resolved.
	w.Later(func() { w.checkVariant(choice.Tag, variant.Type, u) })
}

func (r *Resolver) checkVariant(tag string, t *model.Type, u Site) {
	shape := t.Underlying()
	switch {
	case shape.Kind == model.Invalid, t.Kind == model.Raw, t.Kind == model.Opaque: // A result's variant may write itself.
	case shape.Kind != model.Struct || t != t.Unwrapped():
		r.Unsupported(t.Go, u, "is a variant but not a plain struct, so it has no place for the tag", "wrap it in a struct")
	default:
		for _, field := range shape.Fields {
			if spell.SameName(field.Name, tag) {
				r.errorIn(u, fmt.Sprintf("its field %q clashes with the union's tag",
					field.Name), "rename it, or choose another tag with //toolgen:schema discriminator= on the interface")
			}
		}
	}
}

// variant refuses a default, since the model must name the variant that it means.
func (w arguments) variant(t *model.Type, _ string, _ Site) *model.Type {
	w.CheckNoDefault(t, "a variant")
	return t
}

// variant puts a list or a scalar into an object, which has a place for the tag.
func (w results) variant(t *model.Type, tag string, u Site) *model.Type {
	isObject := t.Kind == model.Ref && t.Underlying().Kind == model.Struct
	if isObject || t.Kind == model.Invalid || t.Kind == model.Raw || t.Kind == model.Opaque {
		return t
	}
	value := &model.Field{Name: codec.VariantKey(tag), Type: t, Pos: w.Position(u.Pos)}
	return &model.Type{Kind: model.Struct, Go: t.Go, Object: &model.Object{Fields: []*model.Field{value}}}
}
