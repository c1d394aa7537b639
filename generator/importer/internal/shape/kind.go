package shape

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/constraint"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/normal"
)

// restatedTypes has the formats of OpenAPI and Gemini that only restate the type.
var restatedTypes = strings.Fields(`int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float double enum
	password`)

// readShape reads a schema that has at most one type.
func (r *reader) readShape(s *Schema, o *jsontree.Object) {
	format := jsontree.Get[string](o, "format")
	if format == "byte" || slices.Contains(restatedTypes, format) {
		o.Delete("format")
	}
	name, _ := o.Delete("type").(string)
	switch s.Kind = Kind(name); s.Kind {
	case "null":
		r.lose(s, "type", "no Go type holds only null, so any value is allowed")
		s.Kind, s.Nullable = Any, true
		return
	case Array:
		s.Elem = r.read(o.Delete("items"), s.Path+"[]")
	case Object:
		r.readObject(s, o)
	case String:
		if s.Base64 = format == "byte" || jsontree.Get[string](o, "contentEncoding") == "base64"; s.Base64 {
			o.Delete("contentEncoding")
		}
	default:
	}
	r.readLimits(s, o)
}

// readObject reads an object that declares properties as an [Object], and one that does not as a [Map]. The arguments
// of a tool cannot be a map, so they get any properties that the schema mentions.
func (r *reader) readObject(s *Schema, o *jsontree.Object) {
	properties, _ := o.Delete("properties").(*jsontree.Object)
	others, required := o.Delete("additionalProperties"), normal.Required(o)
	if o.Delete(normal.OpenKey) == true && (s.Path != "" || properties.Len() == 0) {
		if required.Len() == 0 {
			o.Delete("required")
		}
		r.readMap(s, o, others)
		return
	}
	if i := slices.IndexFunc(properties.Keys(), fitsNoTag); i >= 0 && s.Path != "" {
		r.lose(s, "properties", "a struct tag cannot hold the name %q, so the object is a map", properties.Keys()[i])
		o.Delete("required")
		r.readMap(s, o, nil)
		return
	}
	if others != nil && others != false {
		r.lose(s, "additionalProperties", "a struct has no place for additionalProperties, so they are refused")
	}
	o.Delete("required")
	for name, property := range properties.All() {
		inner := r.read(property, model.MemberPath(s.Path, name))
		s.Properties = append(s.Properties, Property{name, inner, required.Has(name)})
	}
}

func fitsNoTag(name string) bool { return !annotation.IsJSONName(name) }

// readMap reads the schemas of a map's keys and values. That of additionalProperties is given as values.
func (r *reader) readMap(s *Schema, o *jsontree.Object, values jsontree.Value) {
	s.Kind, s.Elem = Map, r.read(values, s.Path+"[]")
	keys, _ := o.Delete("propertyNames").(*jsontree.Object)
	if !keys.Has("$ref") && !keys.Has("anyOf") {
		keys = jsontree.With("type", "string").SetAll(keys)
	}
	s.Key = r.read(keys, s.Path+"[key]")
	if key := s.Key.Resolved(); key.Kind != String || key.Nullable || key.Base64 {
		r.lose(s, "propertyNames", "propertyNames is left out, since it is not about plain strings")
		s.Key = &Schema{Kind: String}
	}
}

// readLimits reads the keywords that are left. It asks the generator whether it can enforce each, so a new keyword
// needs no change here.
func (r *reader) readLimits(s *Schema, o *jsontree.Object) {
	enum, _ := o.Delete("enum").([]jsontree.Value)
	for keyword, value := range o.All() {
		if value == false {
			continue // Such as uniqueItems or deprecated, for which false is the default.
		}
		t := s.shallowType()
		if err := constraint.Try(t, keyword, model.Literal{JSON: literal(value)}.Text()); err != nil {
			r.lose(s, keyword, "%q is left out: %v", keyword, err)
		}
		s.Limits = t.Constraints
	}
	if enum != nil {
		r.readEnum(s, enum)
	}
}

const noEnum = "the enum is left out: it has no string, number or boolean that the schema allows"

// readEnum reads the allowed values. It leaves out those that break the other keywords, since they are not allowed
// anyway.
func (r *reader) readEnum(s *Schema, enum []jsontree.Value) {
	var values []model.EnumValue
	listed := map[string]bool{}
	for _, value := range enum {
		if text := literal(value); !listed[text] && s.Kind.IsScalar() && s.accepts(value, "") {
			listed[text] = true
			values = append(values, model.EnumValue{JSON: text})
		}
	}
	if s.Enum = values; values == nil {
		r.lose(s, "enum", noEnum)
	}
}
