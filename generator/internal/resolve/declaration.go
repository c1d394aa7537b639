package resolve

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/prose"
)

// declaration is what the comments on a type's declaration say of it.
type declaration struct {
	description string
	annotations annotation.List
}

// declaration reads the comment on t. A type defined from another, as in
// `type Priority Level`, keeps the keywords that it does not give itself.
func (r *Resolver) declaration(t model.Declared, u Site) declaration {
	obj := t.Obj()
	pkg := r.Program.Package(obj)
	if pkg == nil || gotype.WellKnown[gotype.QualifiedName(t)] != model.Invalid && !pkg.InModuleOf(r.Pkg) {
		return declaration{}
	}
	site := r.Program.Site(obj)
	description := prose.Description(obj.Name(), cmp.Or(u.Name, model.Snake(obj.Name())), site.Comments...)
	own := annotation.CheckKeywords(r.Log, annotation.SchemaSettings(r.Log, site.Comments), model.OnType)
	d := declaration{description, annotation.Override(r.Log, own, r.typeOverrides(obj), model.OnType)}
	if pkg.IsStandard() {
		d.description, _, _ = strings.Cut(d.description, "\n\n") // The rest is for Go programmers.
	}
	if given, ok := d.annotations.Find("description"); ok {
		d.description = given.Value
	}
	if origin := r.definedFrom(t); origin != nil {
		own, inherited := d.annotations, r.declaration(origin, u).annotations
		// Methods are not kept, so one of the two may be text while the other is not.
		basic, _ := t.Underlying().(*types.Basic)
		sameForm := basic != nil && basic.Kind() == types.String ||
			gotype.HasMethod(t, "UnmarshalText") == gotype.HasMethod(origin, "UnmarshalText")
		if sameForm && !own.Has("as") && !inherited.Has("as") {
			d.annotations = append(slices.DeleteFunc(inherited, func(s annotation.Setting) bool {
				return own.Has(s.Key) && s.Key != "check" || s.Key == "variant" || s.Key == "description"
			}), own...)
		}
	}
	return d
}

func (d declaration) describe(t *model.Type) {
	if d.description != "" {
		t.Unwrapped().Describe(d.description)
	}
}

// definedFrom returns the B of the user's `type A B`, or nil.
func (r *Resolver) definedFrom(t types.Type) *types.Named {
	named, ok := t.(*types.Named)
	if !ok || !r.IsUserCode(named.Obj()) || named.Underlying() == types.Typ[types.Invalid] {
		return nil
	}
	info := r.Program.Package(named.Obj()).Source().Info
	origin, _ := types.Unalias(info.Types[r.Program.Site(named.Obj()).Type].Type).(*types.Named)
	return origin
}

// timeUnder returns the time.Time or time.Duration that t is defined from, or nil.
// Such a type would otherwise be an empty object, or nanoseconds without a unit.
func (r *Resolver) timeUnder(t *types.Named) types.Type {
	for origin := r.definedFrom(t); origin != nil; origin = r.definedFrom(origin) {
		if kind := gotype.WellKnown[gotype.QualifiedName(origin)]; kind == model.Time || kind == model.Duration {
			return origin
		}
	}
	return nil
}

// isDuration reports whether t is time.Duration, or is defined from it.
func (r *Resolver) isDuration(t types.Type) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok && r.timeUnder(named) != nil {
		t = r.timeUnder(named)
	}
	return gotype.WellKnown[gotype.QualifiedName(t)] == model.Duration
}
