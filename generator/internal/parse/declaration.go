package parse

import (
	"cmp"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// declaration is what a type's declaration says of it.
type declaration struct {
	description string
	annotations annotations
}

// declaration reads the comment on t. A type defined from another, as in
// `type Priority Level`, keeps the keywords that it does not give itself.
func (p *parser) declaration(t model.Declared, u useSite) declaration {
	obj := t.Obj()
	pkg := p.program.Package(obj)
	if pkg == nil || wellKnown[qualifiedName(t)] != model.Invalid && !pkg.IsUserCode() {
		return declaration{}
	}
	site := p.program.Site(obj)
	description := Description(obj.Name(), cmp.Or(u.name, model.Snake(obj.Name())), site.Comments...)
	d := declaration{description, p.checkKeywords(p.schemaSettings(site.Comments), model.OnType)}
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
		travelsAlike := basic != nil && basic.Kind() == types.String || hasMethod(t, "UnmarshalText") == hasMethod(origin, "UnmarshalText")
		if travelsAlike && !own.has("as") && !inherited.has("as") {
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

// findEnum makes an enum of a string type of the user's that has several constants.
func (p *parser) findEnum(t *model.Type, named *types.Named) {
	if t.Kind != model.String {
		return
	}
	if owner := p.ownerOfConstants(named); owner != nil && p.isUserCode(owner) {
		if values := p.constants(t); len(values) > 1 {
			t.Enum = values
		}
	}
}

// ownerOfConstants returns t if it has constants, or else the type with some that
// it is defined from, or nil.
func (p *parser) ownerOfConstants(t types.Type) *types.TypeName {
	for named, _ := types.Unalias(t).(*types.Named); named != nil; named = p.definedFrom(named) {
		if len(p.program.Constants(named.Obj())) > 0 {
			return named.Obj()
		}
	}
	return nil
}

// constants returns the distinct values of the constants of t's type.
func (p *parser) constants(t *model.Type) []model.EnumValue {
	owner := p.ownerOfConstants(t.Go)
	if owner == nil || t.Kind == model.Text && t.Basic() != types.String {
		return nil // For text, only MarshalText knows how they are written.
	}
	found := p.program.Constants(owner)
	if slices.ContainsFunc(found, (*types.Const).Exported) {
		found = slices.DeleteFunc(slices.Clone(found), func(c *types.Const) bool { return !c.Exported() })
	}
	var values []model.EnumValue
	listed := map[string]bool{}
	for _, c := range found {
		if text := constantJSON(c.Val(), t); !listed[text] {
			description := Description(c.Name(), model.Literal{JSON: text}.Text(), p.program.Site(c).Comments...)
			values, listed[text] = append(values, model.EnumValue{JSON: text, Description: description}), true
		}
	}
	return values
}

func constantJSON(value constant.Value, t *model.Type) string {
	switch {
	case value.Kind() == constant.String:
		return model.Quote(constant.StringVal(value))
	case t.Kind == model.Float:
		nearest, _ := constant.Float64Val(value)
		return strconv.FormatFloat(nearest, 'f', -1, t.Bits())
	}
	return value.ExactString()
}
