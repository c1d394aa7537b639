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

// declaration reads the comment on t. A type defined from another of the user's,
// as in `type Priority Level`, keeps the keywords that it does not give itself.
func (p *parser) declaration(t declared, u use) declaration {
	obj := t.Obj()
	pkg := p.program.Package(obj)
	if pkg == nil || wellKnown[qualifiedName(t)] != model.Invalid && !pkg.IsUsers() {
		return declaration{}
	}
	site := p.program.Site(obj)
	d := declaration{prose(site.Comments...), p.recognize(p.schemaSettings(site.Comments), onType)}
	if pkg.IsStandard() {
		d.description, _, _ = strings.Cut(d.description, "\n\n") // The rest is for Go programmers.
	}
	d.description = rename(d.description, obj.Name(), cmp.Or(u.name, model.Snake(obj.Name())))
	if given, ok := d.annotations.find("description"); ok {
		d.description = given.value
	}
	if origin := p.definedFrom(t); origin != nil {
		own := d.annotations
		inherited := slices.DeleteFunc(p.declaration(origin, u).annotations, func(s setting) bool {
			return own.has(s.key) || slices.Contains([]string{"as", "variant", "description"}, s.key)
		})
		d.annotations = append(inherited, own...)
	}
	return d
}

func (d declaration) describe(t *model.Type) {
	t.Core().Description = cmp.Or(d.description, t.Core().Description)
}

// definedFrom returns the B of `type A B`, if that is one of the user's types.
func (p *parser) definedFrom(t types.Type) *types.Named {
	named, ok := t.(*types.Named)
	if !ok || !p.isUsers(named.Obj()) || named.Underlying() == types.Typ[types.Invalid] {
		return nil
	}
	info := p.program.Package(named.Obj()).Source().Info
	origin, ok := types.Unalias(info.Types[p.program.Site(named.Obj()).Type].Type).(*types.Named)
	if !ok || !p.isUsers(origin.Obj()) {
		return nil
	}
	return origin
}

// findEnum makes an enum of a string type of the user's that has several constants.
func (p *parser) findEnum(t *model.Type, named *types.Named) {
	if t.Kind == model.String && p.isUsers(named.Obj()) {
		if values := p.constants(t); len(values) > 1 {
			t.Enum = values
		}
	}
}

// constants returns the distinct values of the constants that are declared with
// t's type, or else with the type that it is defined from.
func (p *parser) constants(t *model.Type) []model.EnumValue {
	named, _ := types.Unalias(t.Go).(*types.Named)
	if t.Kind == model.Text && t.Basic() != types.String {
		return nil // Only MarshalText knows how they are written.
	}
	var found []*types.Const
	for ; named != nil && len(found) == 0; named = p.definedFrom(named) {
		found = p.program.Constants(named.Obj())
	}
	if slices.ContainsFunc(found, (*types.Const).Exported) {
		found = slices.DeleteFunc(slices.Clone(found), func(c *types.Const) bool { return !c.Exported() })
	}
	var values []model.EnumValue
	listed := map[string]bool{}
	for _, c := range found {
		if text := constantJSON(c.Val(), t); !listed[text] {
			description := rename(prose(p.program.Site(c).Comments...), c.Name(), model.Literal{JSON: text}.Text())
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
