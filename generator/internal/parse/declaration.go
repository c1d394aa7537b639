package parse

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// declaration is what the comments on a type's declaration say of it.
type declaration struct {
	description string
	annotations annotations
}

// declaration reads the comment on t. A type defined from another, as in
// `type Priority Level`, keeps the keywords that it does not give itself.
func (p *parser) declaration(t model.Declared, u useSite) declaration {
	obj := t.Obj()
	pkg := p.program.Package(obj)
	if pkg == nil || wellKnown[qualifiedName(t)] != model.Invalid && !pkg.InModuleOf(p.pkg) {
		return declaration{}
	}
	site := p.program.Site(obj)
	description := Description(obj.Name(), cmp.Or(u.name, model.Snake(obj.Name())), site.Comments...)
	own := p.checkKeywords(p.schemaSettings(site.Comments), model.OnType)
	d := declaration{description, p.override(own, p.overrides.types[declarationKey(obj)], model.OnType)}
	if pkg.IsStandard() {
		d.description, _, _ = strings.Cut(d.description, "\n\n") // The rest is for Go programmers.
	}
	if given, ok := d.annotations.find("description"); ok {
		d.description = given.value
	}
	if origin := p.definedFrom(t); origin != nil {
		own, inherited := d.annotations, p.declaration(origin, u).annotations
		// Methods are not kept, so one of the two may be text while the other is not.
		basic, _ := t.Underlying().(*types.Basic)
		sameForm := basic != nil && basic.Kind() == types.String ||
			hasMethod(t, "UnmarshalText") == hasMethod(origin, "UnmarshalText")
		if sameForm && !own.has("as") && !inherited.has("as") {
			d.annotations = append(slices.DeleteFunc(inherited, func(s setting) bool {
				return own.has(s.key) || s.key == "variant" || s.key == "description"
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
func (p *parser) definedFrom(t types.Type) *types.Named {
	named, ok := t.(*types.Named)
	if !ok || !p.isUserCode(named.Obj()) || named.Underlying() == types.Typ[types.Invalid] {
		return nil
	}
	info := p.program.Package(named.Obj()).Source().Info
	origin, _ := types.Unalias(info.Types[p.program.Site(named.Obj()).Type].Type).(*types.Named)
	return origin
}

// timeUnder returns the time.Time or time.Duration that t is defined from, or nil.
// Such a type would otherwise be an empty object, or nanoseconds without a unit.
func (p *parser) timeUnder(t *types.Named) types.Type {
	for origin := p.definedFrom(t); origin != nil; origin = p.definedFrom(origin) {
		if kind := wellKnown[qualifiedName(origin)]; kind == model.Time || kind == model.Duration {
			return origin
		}
	}
	return nil
}

// isDuration reports whether t is time.Duration, or is defined from it.
func (p *parser) isDuration(t types.Type) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok && p.timeUnder(named) != nil {
		t = p.timeUnder(named)
	}
	return wellKnown[qualifiedName(t)] == model.Duration
}
