package schema

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// render writes a schema with a line for each property and each alternative, so
// that a change to one field is a change to one line. The library's own output
// has "type" late, an empty schema as true, and "<" escaped.
func render(s *jsonschema.Schema) string { return jsontree.Format(tree(s)) }

// tree returns a schema with the keywords that hold other schemas last.
func tree(s *jsonschema.Schema) jsontree.Value {
	if s == jsonschema.FalseSchema {
		return false
	}
	object := simpleKeywords(*s)
	if s.PropertyNames != nil {
		object.Set("propertyNames", tree(s.PropertyNames))
	}
	if s.Items != nil {
		object.Set("items", tree(s.Items))
	}
	if s.AnyOf != nil {
		object.Set("anyOf", alternatives(s.AnyOf))
	}
	if s.Properties != nil {
		properties := new(jsontree.Object)
		for pair := s.Properties.Oldest(); pair != nil; pair = pair.Next() {
			properties.Set(pair.Key, tree(pair.Value))
		}
		object.Set("properties", jsontree.Multiline{Value: properties})
	}
	if s.Required != nil {
		var names []jsontree.Value
		for _, name := range s.Required {
			names = append(names, name)
		}
		object.Set("required", names)
	}
	if s.AdditionalProperties != nil {
		object.Set("additionalProperties", tree(s.AdditionalProperties))
	}
	if s.Definitions != nil {
		definitions := new(jsontree.Object)
		for _, name := range slices.Sorted(maps.Keys(s.Definitions)) {
			definitions.Set(name, tree(s.Definitions[name]))
		}
		object.Set("$defs", jsontree.Multiline{Value: definitions})
	}
	return object
}

// alternatives returns the value of anyOf. The list stays on one line if its last alternative is just null, a string or
// an integer.
func alternatives(schemas []*jsonschema.Schema) jsontree.Value {
	var list []jsontree.Value
	for _, s := range schemas {
		list = append(list, tree(s))
	}
	if slices.Contains([]string{"null", "string", "integer"}, schemas[len(schemas)-1].Type) {
		return list
	}
	return jsontree.Multiline{Value: list}
}

// leadingKeywords has the keywords that a reader wants first. The others follow by name.
var leadingKeywords = func() []string {
	names := []string{"$ref", "type", "title", "description", "enum"}
	for _, keyword := range model.Keywords {
		if keyword.IsConstraint() {
			names = append(names, keyword.Name)
		}
	}
	return names
}()

// simpleKeywords returns the keywords of s that hold no schemas.
func simpleKeywords(s jsonschema.Schema) *jsontree.Object {
	s.PropertyNames, s.Items, s.AnyOf, s.AdditionalProperties = nil, nil, nil, nil
	s.Properties, s.Required, s.Definitions = nil, nil, nil
	data, err := json.Marshal(&s)
	if err != nil {
		panic(err) // The parser has checked every raw message in a schema.
	}
	value, _ := jsontree.Parse(data)
	unordered, _ := value.(*jsontree.Object) // An empty schema is written as true.
	ordered := new(jsontree.Object)
	for _, keyword := range slices.Concat(leadingKeywords, slices.Sorted(slices.Values(unordered.Keys()))) {
		if value, ok := unordered.Lookup(keyword); ok {
			ordered.Set(keyword, value)
		}
	}
	return ordered
}
