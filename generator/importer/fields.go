package importer

import (
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/internal/spell"
)

// addFields gives a struct a field for each property. A variant of a union has none for the tag.
func (b *builder) addFields(d *decl, s *contract.Schema, tag string, u use) {
	b.pending[s] = true
	defer delete(b.pending, s)
	for _, property := range s.Properties {
		switch {
		case tag != "" && property.Name == tag:
		case tag != "" && spell.SameName(property.Name, tag):
			b.lose(property.Schema, "the property is left out, since its name is too like the union's tag")
		case !annotation.IsJSONName(property.Name):
			b.lose(property.Schema, "the property is left out, since a struct tag cannot hold its name")
		default:
			u.word = goName(property.Name)
			d.fields = append(d.fields, b.field(property, u))
		}
	}
}

// field returns the field for a property. Its type and tag say whether the property may be absent or null.
func (b *builder) field(property contract.Property, u use) field {
	s, resolved := property.Schema, property.Schema.Resolved()
	f := field{notes: b.notes(s, u.word), name: property.Name}
	f.goType = b.goType(s, u, &f.notes)
	holdsItself := b.pending[s.Target()] && b.holdsByValue(s.Target(), s.Target(), map[*contract.Schema]bool{})
	hasNil := !resolved.Kind.IsScalar() && resolved.Kind != contract.Object || f.goType.format == "[]byte"
	allowsNull := resolved.Nullable && resolved.Kind != contract.Any
	hasDefault := b.defaultOf(s) != ""

	isPointer := false
	switch {
	case b.isResult:
		isPointer = holdsItself || allowsNull && resolved.Kind != contract.Union
	case allowsNull && !property.Required && resolved.Default == "" && !holdsItself:
		f.goType = b.nullable(s, f.goType) // Null may mean something other than absence.
	default:
		// A pointer tells an absent value or null from zero.
		isPointer = !hasNil && (holdsItself || allowsNull || !property.Required && !hasDefault)
		if property.Required && (isPointer || hasDefault) {
			f.keywords = append(f.keywords, "required")
		}
		if allowsNull {
			f.keywords = append(f.keywords, "nullable")
		}
	}
	if isPointer {
		f.goType = compose("*%s", f.goType)
	}

	options := ""
	switch isOptional := !property.Required && !hasDefault; {
	case isOptional && isPointer:
		options = ",omitempty"
	case isOptional:
		options = ",omitzero"
	case property.Name == "-":
		options = "," // Alone, the name would leave the field out.
	}
	f.tag = fmt.Sprintf(`json:"%s%s"`, property.Name, options)
	return f
}

// holdsByValue reports whether a struct would contain the target other than through a
// pointer, a slice, a map or an interface.
func (b *builder) holdsByValue(s, target *contract.Schema, visited map[*contract.Schema]bool) bool {
	visited[s] = true
	return slices.ContainsFunc(s.Properties, func(p contract.Property) bool {
		inner, resolved := p.Schema.Target(), p.Schema.Resolved()
		isValue := p.Required || resolved.Nullable || resolved.Default != ""
		if b.isResult {
			isValue = !resolved.Nullable
		}
		return isValue && (inner == target || !visited[inner] && b.holdsByValue(inner, target, visited))
	})
}
