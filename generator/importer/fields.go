package importer

import (
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/generator/importer/internal/shape"
	"github.com/toolgen/toolgen/generator/internal/annotation"
)

// addFields gives a struct a field for each property. A variant of a union has none for the tag.
func (b *builder) addFields(d *decl, s *shape.Schema, tag string, u use) {
	b.pending[s] = true
	defer delete(b.pending, s)
	for _, property := range s.Properties {
		switch {
		case tag != "" && property.Name == tag:
		case !annotation.IsJSONName(property.Name): // Any object but the arguments has become a map instead.
			b.lose(property.Schema, "the property is left out, since a struct tag cannot hold its name; rename it")
		default:
			u.word = goName(property.Name)
			d.fields = append(d.fields, b.field(property, u))
		}
	}
}

// field returns the field for a property. Its type and tag say whether the property may be absent or null.
func (b *builder) field(property shape.Property, u use) field {
	s, resolved := property.Schema, property.Schema.Resolved()
	f := field{notes: b.notes(s, u.word), name: property.Name}
	f.goType = b.goType(s, u, &f.notes)
	holdsItself := b.pending[s.Target()] && b.holdsByValue(s.Target(), s.Target(), map[*shape.Schema]bool{})
	hasNil := !resolved.Kind.IsScalar() && resolved.Kind != shape.Object || f.goType.format == "[]byte"
	allowsNull := resolved.Nullable && resolved.Kind != shape.Any
	hasDefault := b.defaultOf(s) != ""

	isPointer := false
	switch {
	case b.isResult:
		isPointer = holdsItself || allowsNull && resolved.Kind != shape.Union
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
func (b *builder) holdsByValue(s, target *shape.Schema, visited map[*shape.Schema]bool) bool {
	visited[s] = true
	return slices.ContainsFunc(s.Properties, func(p shape.Property) bool {
		inner, resolved := p.Schema.Target(), p.Schema.Resolved()
		isValue := p.Required || resolved.Nullable || resolved.Default != ""
		if b.isResult {
			isValue = !resolved.Nullable
		}
		return isValue && (inner == target || !visited[inner] && b.holdsByValue(inner, target, visited))
	})
}
