package parameters

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Narrow returns the schema with the string at path limited to values, on top of the earlier restrictions. The new
// restriction has those of the values that the schema allowed before.
func (s *Schema) Narrow(earlier []Restriction, path string, values []string) (json.RawMessage, Restriction, error) {
	declared, err := s.parse()
	if err != nil {
		return nil, Restriction{}, err
	}
	schema := declared
	var n *narrower
	for _, restriction := range append(slices.Clip(earlier), Restriction{Path: path, Values: values}) {
		n = &narrower{root: declared, wanted: restriction.Values, allowed: map[string]bool{}}
		schema = n.narrow(schema, restriction.Path, 0)
	}
	switch {
	case n.foundOther:
		return nil, Restriction{}, fmt.Errorf("the argument %q is not a string", path)
	case !n.foundString || path == "":
		return nil, Restriction{}, fmt.Errorf("it has no argument %q", path)
	}
	restriction := Restriction{Path: path, Values: n.values, allowed: n.allowed, required: n.required}
	return json.RawMessage(jsontree.Text(schema)), restriction, nil
}

// narrower applies one restriction. It copies the schemas along the path, and shares all others with the original.
type narrower struct {
	root   *jsontree.Object
	wanted []string

	values      []string // The wanted values that the schema allows, in order and without repeats.
	allowed     map[string]bool
	required    string // The argument's name, if its default is not allowed.
	foundString bool
	foundOther  bool
}

// maxReferences bounds the references that are followed for one step of a path, since they may form a cycle.
const maxReferences = 8

// narrow returns a copy of schema with the strings at the rest of the path limited.
func (n *narrower) narrow(schema *jsontree.Object, rest string, references int) *jsontree.Object {
	if inlined := inline(schema, n.root); inlined != nil && references < maxReferences {
		// Other arguments may refer to the same definition, so this one gets a copy of its own.
		return n.narrow(inlined, rest, references+1)
	}
	schema = schema.Clone()
	isLeaf := true
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		branches := slices.Clone(jsontree.Get[[]jsontree.Value](schema, keyword))
		for i, branch := range branches {
			if branch, ok := branch.(*jsontree.Object); ok {
				branches[i] = n.narrow(branch, rest, references)
			}
		}
		if len(branches) > 0 {
			schema.Set(keyword, branches)
			isLeaf = false
		}
	}
	switch items := jsontree.Get[*jsontree.Object](schema, "items"); {
	case items != nil:
		schema.Set("items", n.narrow(items, rest, references))
	case rest != "":
		n.narrowProperties(schema, rest)
	case hasType(schema, "string"):
		n.narrowString(schema)
	case isLeaf && !hasType(schema, "null"):
		n.foundOther = true
	}
	return schema
}

func (n *narrower) narrowProperties(schema *jsontree.Object, path string) {
	properties := jsontree.Get[*jsontree.Object](schema, "properties").Clone()
	for name, property := range properties.All() {
		rest, onPath := below(path, name)
		property, isObject := property.(*jsontree.Object)
		if !onPath || !isObject {
			continue
		}
		property = n.narrow(property, rest, 0)
		if rest == "" {
			property.Delete("examples")
			// A call that leaves out this argument would be refused for its default, so the model must give it.
			if standard, ok := property.Lookup("default"); ok && !n.allows(standard) {
				property.Delete("default")
				n.required = name
				if required := jsontree.Get[[]jsontree.Value](schema, "required"); !slices.Contains(required, any(name)) {
					schema.Set("required", append(slices.Clip(required), name))
				}
			}
		}
		schema.Set("properties", properties.Set(name, property))
	}
}

func (n *narrower) narrowString(schema *jsontree.Object) {
	n.foundString = true
	declared := jsontree.Get[[]jsontree.Value](schema, "enum")
	if constant := schema.Delete("const"); constant != nil {
		declared = []jsontree.Value{constant}
	}
	listed := make(map[string]bool, len(declared))
	for _, value := range declared {
		if text, ok := value.(string); ok {
			listed[text] = true
		}
	}
	enum, added := []jsontree.Value{}, make(map[string]bool, len(n.wanted))
	for _, value := range n.wanted {
		if added[value] || declared != nil && !listed[value] {
			continue
		}
		added[value] = true
		enum = append(enum, value)
		if !n.allowed[value] {
			n.allowed[value] = true
			n.values = append(n.values, value)
		}
	}
	if hasType(schema, "null") {
		enum = append(enum, nil)
	}
	schema.Set("enum", enum)
}

// allows reports whether a default, which may be a list, has only allowed strings.
func (n *narrower) allows(value jsontree.Value) bool {
	switch value := value.(type) {
	case string:
		return n.allowed[value]
	case []jsontree.Value:
		return !slices.ContainsFunc(value, func(item jsontree.Value) bool { return !n.allows(item) })
	}
	return true
}

func hasType(schema *jsontree.Object, name string) bool {
	return jsontree.Get[string](schema, "type") == name ||
		slices.Contains(jsontree.Get[[]jsontree.Value](schema, "type"), any(name))
}

// below returns what remains of a path inside the member with this name, and reports whether the path leads there. The
// name may itself have dots.
func below(path, name string) (rest string, ok bool) {
	if path == name {
		return "", true
	}
	rest, ok = strings.CutPrefix(path, name+".")
	return rest, ok && rest != ""
}
