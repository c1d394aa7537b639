// Package shape reads a JSON Schema into the few shapes that a Go type can have. Package normal has already given each
// thing one spelling, and this package decides what Go can say of it.
package shape

import (
	"cmp"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// Kind is the shape of a value.
type Kind string

// The kinds. Those that are types of JSON Schema have its names for them.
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
	Path string // Where it is first used, as in "lines[].sku".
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
	Properties []Property // The members of an Object.
	Tag        string     // The property that names a Union's variant.
	Variants   []Variant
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
