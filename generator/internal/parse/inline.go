package parse

import (
	"go/token"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/resolve"
)

// inline replaces a struct parameter, among a tool's arguments, by the struct's fields. Until every type is complete,
// the parameter is a required field like any other, so that the rules inside it are worked out as usual.
func (p *parser) inline(arguments *model.Object, field *model.Field, param parameter) {
	keyword, _ := param.annotations.Find("inline")
	inlined := model.Inlined{Selector: field.Selector, Type: field.Type}
	if inlined.ByPointer = field.Type.Kind == model.Pointer; inlined.ByPointer {
		inlined.Type = field.Type.Elem
	}
	switch t := inlined.Type; {
	case t.Underlying().Kind == model.Invalid:
	case t.Kind == model.Message:
		p.Errorf(keyword.Pos, "protojson reads the message %s as a whole, so it cannot stand beside other arguments; "+
			"remove inline", p.TypeString(t.Go))
	case !resolve.IsArgumentStruct(field.Type):
		p.Errorf(keyword.Pos, "inline is for a struct that is read by its fields, which %s is not; remove it",
			p.TypeString(t.Go))
	case len(t.Constraints) > 0 || len(t.Underlying().Constraints) > 0 || t.Default != nil || len(t.Examples) > 0:
		p.Errorf(keyword.Pos, "%s has a limit, a default or an example as a whole, which would have no effect; "+
			"remove that, or inline", p.TypeString(t.Go))
	default:
		p.checkNoKeywords(param)
		field.Name, field.Required = "", true
		p.resolver.Later(func() { p.replaceByFields(arguments, field, inlined, keyword.Pos) })
	}
}

// replaceByFields puts the members of an inlined struct in the place of its field.
func (p *parser) replaceByFields(arguments *model.Object, field *model.Field, inlined model.Inlined, pos token.Pos) {
	body := inlined.Type.Underlying()
	var fields []*model.Field
	for _, inner := range body.Fields {
		if slices.ContainsFunc(arguments.Fields, func(other *model.Field) bool { return other.Name == inner.Name }) {
			p.Errorf(pos, "the field %q of %s has the name of another argument; "+
				"rename one with name=, or leave the field out with keep=", inner.Name, p.TypeString(body.Go))
		}
		moved := *inner
		moved.Selector = slices.Concat(inlined.Selector, inner.Selector)
		fields = append(fields, &moved)
	}
	for _, filled := range body.Filled {
		filled.Selector = slices.Concat(inlined.Selector, filled.Selector)
		arguments.Filled = append(arguments.Filled, filled)
	}
	i := slices.Index(arguments.Fields, field)
	arguments.Fields = slices.Replace(arguments.Fields, i, i+1, fields...)
	arguments.Hidden = append(arguments.Hidden, body.Hidden...)
	arguments.Inlined = append(arguments.Inlined, inlined)
	arguments.IsKept = arguments.IsKept || body.IsKept
}
