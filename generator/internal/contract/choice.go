package contract

import (
	"cmp"
	"path"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// takeAlternatives removes the anyOf of o, and returns its schemas. One that allows only null makes s nullable instead.
func takeAlternatives(s *Schema, o *jsontree.Object) (alternatives []jsontree.Value, ok bool) {
	for _, alternative := range asList(o.Delete("anyOf")) {
		o := normalize(alternative)
		if literal(asList(o.Delete("type"))) == `["null"]` || literal(o.Delete("enum")) == "[null]" {
			s.Nullable = true
		} else if !allowsNothing(alternative) {
			alternatives = append(alternatives, alternative)
		}
	}
	return alternatives, len(alternatives) > 0
}

// alternative is one schema of an anyOf.
type alternative struct {
	source jsontree.Value
	flat   *jsontree.Object // The source with its references followed, and with the keywords beside the anyOf.
}

// expand returns the alternatives, with those of any nested anyOf in its place.
func (r *reader) expand(s *Schema, shared *jsontree.Object, sources []jsontree.Value) (expanded []alternative) {
	defer r.leave()
	if !r.enter() {
		return nil
	}
	for _, source := range sources {
		flat := r.combine(s, shared, r.flatten(s, source))
		if nested, ok := takeAlternatives(s, flat); ok {
			flat.Delete("description")
			flat.Delete("title")
			flat.Delete("discriminator")
			expanded = append(expanded, r.expand(s, flat, nested)...)
			continue
		}
		if shared.Has("properties") || shared.Has("required") {
			source = flat
		}
		expanded = append(expanded, alternative{source, flat})
	}
	return expanded
}

// readChoice reads an anyOf or a oneOf. The other keywords of the schema are in o.
func (r *reader) readChoice(s *Schema, o *jsontree.Object, sources []jsontree.Value) {
	discriminator, _ := o.Delete("discriminator").(*jsontree.Object)
	alternatives := r.expand(s, r.flatten(s, o), sources)
	every := func(holds func(flat *jsontree.Object) bool) bool {
		return len(alternatives) > 0 && !slices.ContainsFunc(alternatives, func(a alternative) bool { return !holds(a.flat) })
	}
	switch {
	case every(func(flat *jsontree.Object) bool { return flat.Has("enum") }):
		r.readConstants(s, alternatives)
	case allowAnything(alternatives):
		// The kind stays Any, and nothing is lost.
	case !every(func(flat *jsontree.Object) bool { return flat.Has("properties") }):
		r.lose(s, "anyOf", sources, "no Go type is one of these alternatives, so more values are allowed")
		r.readShape(s, commonType(alternatives))
	case s.Path == "":
		r.lose(s, "anyOf", sources, "the arguments cannot be a union, so one struct has the properties of all alternatives")
		r.readShape(s, commonObject(alternatives))
	case !r.readUnion(s, alternatives, discriminator):
		r.lose(s, "anyOf", sources, "no property names the alternative, so one struct has the properties of all")
		r.readShape(s, commonObject(alternatives))
	}
}

// readConstants reads an enum that is written as alternatives, so as to explain each value.
func (r *reader) readConstants(s *Schema, alternatives []alternative) {
	var values []jsontree.Value
	descriptions := map[string]string{}
	for _, a := range alternatives {
		var notes Schema
		readNotes(&notes, a.flat)
		for _, value := range asList(a.flat.Delete("enum")) {
			values = append(values, value)
			descriptions[literal(value)] = cmp.Or(notes.Description, notes.Title)
		}
	}
	r.fill(s, jsontree.With("enum", values))
	for i, value := range s.Enum {
		s.Enum[i].Description = descriptions[value.JSON]
	}
}

// readUnion reports whether a property tells the objects apart, and if so reads them.
func (r *reader) readUnion(s *Schema, alternatives []alternative, discriminator *jsontree.Object) bool {
	tags := jsontree.Get[*jsontree.Object](alternatives[0].flat, "properties").Keys()
	if stated := jsontree.Get[string](discriminator, "propertyName"); stated != "" {
		tags = []string{stated}
	}
	for _, tag := range tags {
		names := r.variantNames(alternatives, tag, discriminator)
		if names == nil {
			continue
		}
		s.Kind, s.Tag = Union, tag
		for i, a := range alternatives {
			for _, name := range names[i] {
				s.Variants = append(s.Variants, Variant{name, r.read(a.source, model.VariantPath(s.Path, name))})
			}
			if discriminator == nil && !slices.Contains(jsontree.Get[[]jsontree.Value](a.flat, "required"), any(tag)) {
				r.lose(s, "tag", names[i], "%q is now required of the variant %q, since it names it", tag, names[i][0])
			}
		}
		return true
	}
	return false
}

// variantNames returns the values that each alternative allows for a property, or nil
// unless those are strings that tell the alternatives apart.
func (r *reader) variantNames(alternatives []alternative, tag string, discriminator *jsontree.Object) [][]string {
	names, taken := make([][]string, len(alternatives)), map[string]bool{"": true}
	for i, a := range alternatives {
		property, _ := jsontree.Get[*jsontree.Object](a.flat, "properties").Lookup(tag)
		values := jsontree.Get[[]jsontree.Value](r.flatten(new(Schema), property), "enum")
		if ref := jsontree.Get[string](normalize(a.source), "$ref"); values == nil && ref != "" && discriminator != nil {
			values = mappedNames(ref, jsontree.Get[*jsontree.Object](discriminator, "mapping"))
		}
		for _, value := range values {
			name, _ := value.(string)
			if taken[name] {
				return nil
			}
			taken[name] = true
			names[i] = append(names[i], name)
		}
		if names[i] == nil {
			return nil
		}
	}
	return names
}

// mappedNames returns the names that OpenAPI's discriminator gives to a reference.
func mappedNames(ref string, mapping *jsontree.Object) (names []jsontree.Value) {
	for name, target := range mapping.All() {
		if target == any(ref) {
			names = append(names, name)
		}
	}
	if names == nil {
		return []jsontree.Value{path.Base(ref)}
	}
	return names
}

// allowAnything reports whether the alternatives only spell out that a value may be of any type.
func allowAnything(alternatives []alternative) bool {
	missing := []string{"string", "number", "boolean", "array", "object"}
	for _, a := range alternatives {
		hasLimit := slices.ContainsFunc(a.flat.Keys(), func(keyword string) bool {
			return !slices.Contains([]string{"type", "items", "properties", "additionalProperties"}, keyword)
		})
		if !hasLimit && jsontree.Get[*jsontree.Object](a.flat, "properties").Len() == 0 {
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == jsontree.Get[string](a.flat, "type") })
		}
	}
	return len(missing) == 0
}

// commonType returns a schema with the one type that all alternatives have, if any.
func commonType(alternatives []alternative) *jsontree.Object {
	common := new(jsontree.Object)
	for _, a := range alternatives {
		name := jsontree.Get[string](a.flat, "type")
		switch earlier := jsontree.Get[string](common, "type"); {
		case name == "":
			return new(jsontree.Object)
		case earlier == "" || earlier == name:
			common.Set("type", name)
		case earlier == "integer" && name == "number", earlier == "number" && name == "integer":
			common.Set("type", "number")
		default:
			return new(jsontree.Object)
		}
	}
	return common
}

// commonObject returns an object with the properties of all alternatives. It requires
// those that all of them require.
func commonObject(alternatives []alternative) *jsontree.Object {
	properties := new(jsontree.Object)
	required := slices.Clone(jsontree.Get[[]jsontree.Value](alternatives[0].flat, "required"))
	for _, a := range alternatives {
		for name, property := range jsontree.Get[*jsontree.Object](a.flat, "properties").All() {
			if earlier, ok := properties.Lookup(name); ok && literal(earlier) != literal(property) {
				property = jsontree.With("anyOf", []jsontree.Value{earlier, property})
			}
			properties.Set(name, property)
		}
		own := jsontree.Get[[]jsontree.Value](a.flat, "required")
		required = slices.DeleteFunc(required, func(name jsontree.Value) bool {
			text, _ := name.(string)
			return !slices.Contains(own, any(text))
		})
	}
	return jsontree.With("properties", properties).Set("required", required)
}
