// Package contract reads a JSON Schema into the few shapes that a Go type can
// have. The same contract has many spellings: a type list or an anyOf with null, a
// reference or a copy. Importing and comparing tools work on what is meant.
package contract

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// Kind is the shape of a value.
type Kind string

// The kinds. Those that JSON Schema has a type for are named as it is.
const (
	Any     Kind = ""
	Boolean Kind = "boolean"
	Integer Kind = "integer"
	Number  Kind = "number"
	String  Kind = "string"
	Array   Kind = "array"
	Object  Kind = "object" // It has known properties and no others.
	Map     Kind = "map"
	Union   Kind = "union" // Objects that one property tells apart.
)

// JSONType returns the kind's type in JSON Schema, or "" for any.
func (k Kind) JSONType() string {
	if k == Map || k == Union {
		return string(Object)
	}
	return string(k)
}

// IsScalar reports whether the kind is a boolean, a number or a string.
func (k Kind) IsScalar() bool { return k == Boolean || k == Integer || k == Number || k == String }

// Schema describes a value. Schemas form a graph, which has a cycle for each
// recursive type.
type Schema struct {
	Path string // Of its first use, as in "lines[].sku".
	Name string // Its key in $defs, if it has one.

	// Ref is the schema that this one refers to. Then only Nullable and Notes are set.
	Ref      *Schema
	Nullable bool
	Notes

	Kind   Kind
	Enum   []model.EnumValue
	Limits []model.Constraint
	Base64 bool

	Elem       *Schema    // The items of an Array, or the values of a Map.
	Key        *Schema    // The keys of a Map.
	Properties []Property // Of an Object.
	Tag        string     // The property that names a Union's variant.
	Variants   []Variant

	// Unread is the JSON of the keywords that the fields above cannot hold.
	Unread string
}

// Notes is what a schema says of a value without limiting it.
type Notes struct {
	Title, Description string
	Default            string   // As JSON; empty if there is none.
	Examples           []string // As JSON.
}

// Property is a member of an Object.
type Property struct {
	Name     string
	Schema   *Schema
	Required bool
}

// Variant is one of a Union's objects. Its properties may include the tag.
type Variant struct {
	Name   string
	Schema *Schema
}

// Target returns the schema at the end of s's references, which may be s.
func (s *Schema) Target() *Schema {
	for s.Ref != nil {
		s = s.Ref
	}
	return s
}

// Resolved returns a copy of the [Schema.Target], with what the references add.
func (s *Schema) Resolved() Schema {
	if s.Ref == nil {
		return *s
	}
	resolved := s.Ref.Resolved()
	resolved.Nullable = resolved.Nullable || s.Nullable
	resolved.Title = cmp.Or(s.Title, resolved.Title)
	resolved.Description = cmp.Or(s.Description, resolved.Description)
	resolved.Default = cmp.Or(s.Default, resolved.Default)
	if s.Examples != nil {
		resolved.Examples = s.Examples
	}
	return resolved
}

// Limit returns the limit with this keyword, and whether there is one.
func (s *Schema) Limit(keyword string) (model.Constraint, bool) {
	i := slices.IndexFunc(s.Limits, func(c model.Constraint) bool { return c.Name == keyword })
	if i < 0 {
		return model.Constraint{}, false
	}
	return s.Limits[i], true
}

// Property returns the property with this name, or nil.
func (s *Schema) Property(name string) *Property {
	i := slices.IndexFunc(s.Properties, func(p Property) bool { return p.Name == name })
	if i < 0 {
		return nil
	}
	return &s.Properties[i]
}

// outline returns the generator's type for s, with its limits, but with any value
// allowed inside it.
func (s *Schema) outline() *model.Type {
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
		t.Kind, t.Key, t.Elem = model.Map, (&Schema{Kind: String}).outline(), anything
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

// accepts leaves out the property tag, which a union has already checked.
func (s *Schema) accepts(value jsontree.Value, tag string) bool {
	r := s.Resolved()
	if r.Kind == Any || value == nil {
		return r.Kind == Any || r.Nullable
	}
	text := literal(value)
	if r.Enum != nil && !slices.ContainsFunc(r.Enum, func(v model.EnumValue) bool { return v.JSON == text }) {
		return false
	}
	if !hasType(value, r.Kind.JSONType()) || len(plan.Check(r.outline(), text)) > 0 {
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
		case property == nil || !property.Schema.accepts(member, ""):
			return false
		}
	}
	return !slices.ContainsFunc(s.Properties, func(p Property) bool { return p.Required && !object.Has(p.Name) })
}

// typeOf returns the narrowest type of JSON Schema that a value has.
func typeOf(value jsontree.Value) string {
	switch value := value.(type) {
	case bool:
		return "boolean"
	case string:
		return "string"
	case json.Number:
		if strings.ContainsAny(literal(value), ".eE") {
			return "number"
		}
		return "integer"
	case []jsontree.Value:
		return "array"
	case *jsontree.Object:
		return "object"
	}
	return "null"
}

func hasType(value jsontree.Value, jsonType string) bool {
	return typeOf(value) == jsonType || typeOf(value) == "integer" && jsonType == "number"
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
