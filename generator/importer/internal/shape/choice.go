package shape

import (
	"cmp"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/normal"
	"github.com/toolgen/toolgen/internal/spell"
)

// alternative is one schema of an anyOf.
type alternative struct {
	source           *jsontree.Object
	*jsontree.Object // The source with its references followed.
}

func (a alternative) typeName() string { return jsontree.Get[string](a.Object, "type") }

func (a alternative) properties() *jsontree.Object {
	return jsontree.Get[*jsontree.Object](a.Object, "properties")
}

// alternatives returns the schemas of the anyOf of o. One that allows only null makes s nullable instead.
func (r *reader) alternatives(s *Schema, o *jsontree.Object) (all []alternative) {
	for _, value := range jsontree.Get[[]jsontree.Value](o, "anyOf") {
		if a := (alternative{value.(*jsontree.Object), r.target(value)}); a.typeName() == "null" {
			s.Nullable = true
		} else {
			all = append(all, a)
		}
	}
	return all
}

// expand returns the alternatives, with those of any nested anyOf in its place.
func (r *reader) expand(s *Schema, nested []alternative, visited map[*jsontree.Object]bool) (all []alternative) {
	for _, a := range nested {
		if visited[a.Object] {
			continue
		}
		if visited[a.Object] = a.Has("anyOf"); a.Has("anyOf") {
			r.reportNotes(s, a.Clone())
			all = append(all, r.expand(s, r.alternatives(s, a.Object), visited)...)
		} else {
			all = append(all, a)
		}
	}
	return all
}

// readChoice reads an anyOf.
func (r *reader) readChoice(s *Schema, o *jsontree.Object) {
	alternatives := r.alternatives(s, o)
	if len(alternatives) > 1 {
		alternatives = r.expand(s, alternatives, map[*jsontree.Object]bool{})
	}
	every := func(holds func(alternative) bool) bool {
		return !slices.ContainsFunc(alternatives, func(a alternative) bool { return !holds(a) })
	}
	isObject := func(a alternative) bool { return a.typeName() == "object" }
	switch {
	case len(alternatives) == 0:
		r.readShape(s, jsontree.With("type", "null"))
	case len(alternatives) == 1:
		r.fill(s, alternatives[0].source.Clone())
	case every(func(a alternative) bool { return a.Has("enum") }) && common(alternatives).Has("type"):
		r.readConstants(s, alternatives)
	case allowAnything(alternatives):
		// The kind stays Any, and nothing is lost.
	case s.Path == "" && slices.ContainsFunc(alternatives, isObject):
		r.lose(s, "anyOf", "the arguments cannot be a union, so one struct has the properties of all alternatives")
		r.fill(s, commonObject(alternatives))
	case !every(func(a alternative) bool { return isObject(a) && !a.Has(normal.OpenKey) }):
		r.lose(s, "anyOf", "no Go type is one of these alternatives, so more values are allowed")
		r.fill(s, common(alternatives))
	case !r.readUnion(s, alternatives, jsontree.Get[string](o, normal.TagKey)):
		r.lose(s, "anyOf", "no property names the alternative, so one struct has the properties of all")
		r.fill(s, commonObject(alternatives))
	}
}

// readConstants reads an enum that is written as alternatives, so as to explain each value.
func (r *reader) readConstants(s *Schema, alternatives []alternative) {
	var values []jsontree.Value
	descriptions := map[string]string{}
	for _, a := range alternatives {
		var notes Schema
		readNotes(&notes, a.source.Clone())
		readNotes(&notes, a.Clone())
		for _, value := range jsontree.Get[[]jsontree.Value](a.Object, "enum") {
			values = append(values, value)
			descriptions[literal(value)] = cmp.Or(notes.Description, notes.Title)
		}
	}
	r.fill(s, common(alternatives).Set("enum", values))
	for i, value := range s.Enum {
		s.Enum[i].Description = descriptions[value.JSON]
	}
}

// readUnion reports whether a property tells the objects apart, and if so reads them. The schema may have stated which.
func (r *reader) readUnion(s *Schema, alternatives []alternative, stated string) bool {
	tags := alternatives[0].properties().Keys()
	if stated != "" {
		tags = []string{stated}
	}
	for _, tag := range tags {
		names := r.variantNames(alternatives, tag)
		if names == nil {
			continue
		}
		s.Kind, s.Tag = Union, tag
		for i, a := range alternatives {
			for _, name := range names[i] {
				s.Variants = append(s.Variants, Variant{name, r.read(a.source, model.VariantPath(s.Path, name))})
			}
			if stated == "" && !normal.Required(a.Object).Has(tag) {
				r.lose(s, "tag", "%q is now required of the variant %q, since it names it", tag, names[i][0])
			}
		}
		return true
	}
	return false
}

// variantNames returns the values that each alternative allows for a property, or nil unless those are strings that
// tell the alternatives apart. A variant is a struct, in which no field's name is like the tag's.
func (r *reader) variantNames(alternatives []alternative, tag string) [][]string {
	names, taken := make([][]string, len(alternatives)), map[string]bool{"": true}
	fitsNoVariant := func(name string) bool { return name != tag && spell.SameName(name, tag) || fitsNoTag(name) }
	for i, a := range alternatives {
		property, _ := a.properties().Lookup(tag)
		values := jsontree.Get[[]jsontree.Value](r.target(property), "enum")
		if values == nil {
			values = jsontree.Get[[]jsontree.Value](a.source, normal.VariantKey)
		}
		for _, value := range values {
			name, _ := value.(string)
			if taken[name] {
				return nil
			}
			taken[name] = true
			names[i] = append(names[i], name)
		}
		if names[i] == nil || slices.ContainsFunc(a.properties().Keys(), fitsNoVariant) {
			return nil
		}
	}
	return names
}

// allowAnything reports whether the alternatives only spell out that a value may be of any type.
func allowAnything(alternatives []alternative) bool {
	missing := []string{"string", "number", "boolean", "array", "object"}
	for _, a := range alternatives {
		hasLimit := slices.ContainsFunc(a.Keys(), func(keyword string) bool {
			return !slices.Contains([]string{"type", "items", "properties", "additionalProperties", normal.OpenKey}, keyword)
		})
		if !hasLimit && a.properties().Len() == 0 {
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == a.typeName() })
		}
	}
	return len(missing) == 0
}

// common returns a schema with the limits on which all alternatives agree, and their type if they have one.
func common(alternatives []alternative) *jsontree.Object {
	shared := alternatives[0].Clone()
	readNotes(new(Schema), shared)
	shared.Delete("properties")
	shared.Delete("$ref")
	isNumber := true
	for _, a := range alternatives {
		isNumber = isNumber && (a.typeName() == "integer" || a.typeName() == "number")
		for _, keyword := range shared.Keys() {
			own, _ := a.Lookup(keyword)
			if first, _ := shared.Lookup(keyword); literal(own) != literal(first) {
				shared.Delete(keyword)
			}
		}
	}
	switch name := jsontree.Get[string](shared, "type"); {
	case name == "" && isNumber:
		shared.Set("type", "number")
	case name == "object":
		shared.Set(normal.OpenKey, true).Delete("additionalProperties")
	}
	return shared
}

// commonObject returns an object with the properties of all alternatives. It requires those that all of them require.
func commonObject(alternatives []alternative) *jsontree.Object {
	choices, required := new(jsontree.Object), normal.Required(alternatives[0].Object)
	for _, a := range alternatives {
		for name, property := range a.properties().All() {
			earlier := jsontree.Get[[]jsontree.Value](choices, name)
			isSame := func(other jsontree.Value) bool { return literal(other) == literal(property) }
			// An alternative that only requires a property says nothing against the others' schemas for it.
			if choices.Set(name, earlier); !slices.ContainsFunc(earlier, isSame) && property.(*jsontree.Object).Len() > 0 {
				choices.Set(name, append(earlier, property))
			}
		}
		own := normal.Required(a.Object)
		for _, name := range required.Keys() {
			if !own.Has(name) {
				required.Delete(name)
			}
		}
	}
	properties := new(jsontree.Object)
	for name := range choices.All() {
		switch schemas := jsontree.Get[[]jsontree.Value](choices, name); len(schemas) {
		case 0:
			properties.Set(name, new(jsontree.Object))
		case 1:
			properties.Set(name, schemas[0])
		default:
			properties.Set(name, jsontree.With("anyOf", schemas))
		}
	}
	object := common(alternatives).Set("type", "object").Set("properties", properties)
	object.Delete(normal.OpenKey)
	return object.Set("required", normal.KeysOf(required))
}
