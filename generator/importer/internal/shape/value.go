package shape

import (
	"encoding/base64"
	"encoding/json"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/normal"
)

// shallowType returns the generator's type for s, with its limits, but with any value
// allowed inside it.
func (s *Schema) shallowType() *model.Type {
	anything := &model.Type{Kind: model.Any}
	t := &model.Type{Kind: model.Any, Constraints: s.Limits}
	switch s.Kind {
	case Boolean:
		t.Kind, t.Go = model.Bool, types.Typ[types.Bool]
	case Integer:
		t.Kind, t.Go = model.Int, types.Typ[types.Int]
	case Number:
		t.Kind, t.Go = model.Float, types.Typ[types.Float64]
	case String:
		t.Kind, t.Go = model.String, types.Typ[types.String]
	case Array:
		t.Kind, t.Elem = model.List, anything
	case Map:
		t.Kind, t.Key, t.Elem = model.Map, (&Schema{Kind: String}).shallowType(), anything
	case Object:
		t.Kind, t.Object = model.Struct, new(model.Object)
		for _, property := range s.Properties {
			t.Fields = append(t.Fields, &model.Field{Name: property.Name, Type: anything})
		}
	default:
	}
	return t
}

// Accepts reports whether a JSON value is valid.
func (s *Schema) Accepts(text string) bool {
	value, err := jsontree.Parse([]byte(text))
	return err == nil && s.accepts(value, "")
}

// accepts reports whether a value is valid. For a variant, tag names the property that its union has already checked.
func (s *Schema) accepts(value jsontree.Value, tag string) bool {
	r := s.Resolved()
	if r.Kind == Any || value == nil {
		return r.Kind == Any || r.Nullable
	}
	text := literal(value)
	if r.Enum != nil && !slices.ContainsFunc(r.Enum, func(v model.EnumValue) bool { return v.JSON == text }) {
		return false
	}
	if !hasType(value, r.Kind.JSONType()) || len(plan.Check(r.shallowType(), text)) > 0 {
		return false
	}
	switch value := value.(type) {
	case string:
		_, err := base64.StdEncoding.DecodeString(value)
		return !r.Base64 || err == nil
	case []jsontree.Value:
		return !slices.ContainsFunc(value, func(item jsontree.Value) bool { return !r.Elem.accepts(item, "") })
	case *jsontree.Object:
		return r.acceptsObject(value, tag)
	}
	return true
}

func (s *Schema) acceptsObject(object *jsontree.Object, tag string) bool {
	if s.Kind == Union {
		name := jsontree.Get[string](object, s.Tag)
		return slices.ContainsFunc(s.Variants, func(v Variant) bool {
			return v.Name == name && v.Schema.accepts(object, s.Tag)
		})
	}
	for key, member := range object.All() {
		switch property := s.Property(key); {
		case s.Kind == Map:
			if !s.Key.accepts(key, "") || !s.Elem.accepts(member, "") {
				return false
			}
		case tag != "" && key == tag:
			continue
		case property == nil || !property.Schema.accepts(member, ""):
			return false
		}
	}
	return !slices.ContainsFunc(s.Properties, func(p Property) bool { return p.Required && !object.Has(p.Name) })
}

func hasType(value jsontree.Value, jsonType string) bool {
	return normal.TypeOf(value) == jsonType || normal.TypeOf(value) == "integer" && jsonType == "number"
}

// literal returns a value as JSON. A number has one spelling, so that 5.0 is 5.
func literal(value jsontree.Value) string {
	number, ok := value.(json.Number)
	if !ok || !strings.ContainsAny(number.String(), ".eE") {
		return jsontree.Text(value)
	}
	nearest, err := number.Float64()
	if err != nil {
		return number.String()
	}
	return jsontree.Text(nearest)
}
