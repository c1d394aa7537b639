package contract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/constraint"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// readShape reads the type, and the schemas of what is inside it.
func (r *reader) readShape(s *Schema, o *jsontree.Object) {
	r.readKind(s, o)
	switch s.Kind {
	case Array:
		r.readArray(s, o)
	case Object:
		r.readObject(s, o)
	case String:
		if s.Base64 = jsontree.Get[string](o, "contentEncoding") == "base64"; s.Base64 {
			o.Delete("contentEncoding")
		}
	default:
	}
}

var kinds = []Kind{Boolean, Integer, Number, String, Array, Object}

// readKind reads the keyword type. Go has no type for "string or number", so several types become any.
func (r *reader) readKind(s *Schema, o *jsontree.Object) {
	stated := o.Delete("type")
	var types []string
	for _, name := range asList(stated) {
		switch name, _ := name.(string); {
		case name == "null":
			s.Nullable = true
		case slices.Contains(kinds, Kind(name)):
			types = append(types, name)
		default:
			r.lose(s, "type", stated, "%q is not a type of JSON Schema, so it is left out", name)
		}
	}
	if stated != nil && types == nil && s.Unsupported == "" {
		r.lose(s, "type", stated, "no Go type holds only null, so any value is allowed")
	}
	if types == nil {
		types = impliedTypes(s, o)
	}
	if slices.Contains(types, "number") {
		types = slices.DeleteFunc(types, func(name string) bool { return name == "integer" })
	}
	slices.Sort(types)
	switch types = slices.Compact(types); {
	case len(types) == 1:
		s.Kind = Kind(types[0])
	case len(types) > 1:
		r.lose(s, "type", []jsontree.Value{types, o},
			"no Go type is %s, so any value is allowed", strings.Join(types, " or "))
		*o = jsontree.Object{} // One loss is enough.
	}
}

// impliedTypes returns the types of a schema that states none.
func impliedTypes(s *Schema, o *jsontree.Object) (types []string) {
	switch {
	case o.Has("properties") || o.Has("additionalProperties"):
		return []string{"object"}
	case o.Has("items"):
		return []string{"array"}
	}
	for _, value := range jsontree.Get[[]jsontree.Value](o, "enum") {
		if value == nil {
			s.Nullable = true
		} else {
			types = append(types, typeOf(value))
		}
	}
	return types
}

// asList returns a list as it is, nil as an empty one, and any other value as a list of one.
func asList(value jsontree.Value) []jsontree.Value {
	if list, ok := value.([]jsontree.Value); ok || value == nil {
		return list
	}
	return []jsontree.Value{value}
}

// readArray reads the schema of the items. A tuple has one only if all its positions agree.
func (r *reader) readArray(s *Schema, o *jsontree.Object) {
	items := o.Delete("items")
	if tuple, ok := o.Delete("prefixItems").([]jsontree.Value); ok && len(tuple) > 0 {
		isUniform := !slices.ContainsFunc(tuple, func(item jsontree.Value) bool { return literal(item) != literal(tuple[0]) })
		if _, hasRest := items.(*jsontree.Object); isUniform && !hasRest {
			items = tuple[0]
		} else {
			r.lose(s, "prefixItems", []jsontree.Value{tuple, items},
				"a slice has no type for each position, so its items may be any values")
			items = nil
		}
	}
	s.Elem = r.read(items, s.Path+"[]")
}

// readObject reads an object with properties as an [Object], and one without as a [Map].
func (r *reader) readObject(s *Schema, o *jsontree.Object) {
	properties, _ := o.Delete("properties").(*jsontree.Object)
	others := o.Delete("additionalProperties")
	if properties.Len() == 0 && (others != false || o.Has("patternProperties")) {
		r.readMap(s, o, others)
		return
	}
	if others != nil && others != false {
		r.lose(s, "additionalProperties", others, "a struct has no place for additionalProperties, so they are refused")
	}
	required := map[string]bool{}
	properties = properties.Clone()
	for _, name := range asList(o.Delete("required")) {
		if name, ok := name.(string); ok {
			required[name] = true
			if !properties.Has(name) {
				properties.Set(name, true)
			}
		}
	}
	for name, property := range properties.All() {
		if !allowsNothing(property) {
			inner := r.read(property, model.MemberPath(s.Path, name))
			s.Properties = append(s.Properties, Property{name, inner, required[name]})
		}
	}
}

// readMap reads the schemas of a map's keys and values. That of additionalProperties is given as values.
func (r *reader) readMap(s *Schema, o *jsontree.Object, values jsontree.Value) {
	// Some libraries write a map as one pattern, and no other keys.
	patterns := jsontree.Get[*jsontree.Object](o, "patternProperties")
	if patterns.Len() == 1 && (values == nil || values == false) && !o.Has("propertyNames") {
		pattern := patterns.Keys()[0]
		values, _ = patterns.Lookup(pattern)
		o.Set("propertyNames", jsontree.With("pattern", pattern)).Delete("patternProperties")
	}
	s.Kind, s.Elem = Map, r.read(values, s.Path+"[]")
	keys, _ := o.Delete("propertyNames").(*jsontree.Object)
	s.Key = r.read(jsontree.With("type", "string").SetAll(keys), s.Path+"[key]")
	if key := s.Key.Resolved(); key.Kind != String || key.Nullable || key.Base64 {
		r.lose(s, "propertyNames", keys, "propertyNames is left out, since it is not about plain strings")
		s.Key = &Schema{Kind: String}
	}
	if len(jsontree.Get[[]jsontree.Value](o, "required")) == 0 {
		o.Delete("required")
	}
}

// readLimits reads the keywords that are left. It asks the generator whether it can enforce each, so a new keyword
// needs no change here.
func (r *reader) readLimits(s *Schema, o *jsontree.Object) {
	enum := o.Delete("enum")
	for keyword, value := range o.All() {
		if value == false && keyword != "not" {
			continue // Such as uniqueItems or deprecated, for which false is the default.
		}
		t := s.shallowType()
		if err := constraint.Try(t, keyword, model.Literal{JSON: literal(value)}.Text()); err != nil {
			r.lose(s, keyword, value, "%q is left out: %v", keyword, err)
		}
		s.Limits = t.Constraints
	}
	if enum != nil {
		r.readEnum(s, enum)
	}
}

// readEnum reads the allowed values. It leaves out those that break the other keywords, since they are not allowed
// anyway.
func (r *reader) readEnum(s *Schema, enum jsontree.Value) {
	var values []model.EnumValue
	var refused []string
	listed := map[string]bool{"null": true}
	for _, value := range asList(enum) {
		if text, ok := value.(string); ok && (s.Kind == Integer || s.Kind == Number) {
			value = asNumber(text) // Gemini's enums are strings, whatever the type.
		}
		switch text := literal(value); {
		case listed[text]:
			continue
		case s.Kind.IsScalar() && s.accepts(value, ""):
			listed[text] = true
			values = append(values, model.EnumValue{JSON: text})
		default:
			refused = append(refused, text)
		}
	}
	s.Enum = values
	if values == nil {
		r.lose(s, "enum", enum, "the enum is left out: it has no string, number or boolean that the schema allows")
	} else if refused != nil {
		message := fmt.Sprintf("the enum's %.60s is left out, since its own schema refuses it", strings.Join(refused, ", "))
		r.losses = append(r.losses, Loss{s.Path, message})
	}
}
