package parameters

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Narrow returns the schema with the string at path limited to values, on top of the earlier restrictions. The new
// restriction keeps only those values that the schema allowed before.
func (s *Schema) Narrow(earlier []Restriction, path string, values []string) (json.RawMessage, Restriction, error) {
	declared, err := s.parse()
	if err != nil {
		return nil, Restriction{}, err
	}
	schema := declared
	var n *narrower
	for _, restriction := range append(slices.Clip(earlier), Restriction{Path: path, Values: values}) {
		n = &narrower{root: declared, wanted: restriction.Values, allowed: map[string]bool{}, demands: map[string]*demand{}}
		schema, _ = n.narrow(schema, restriction.Path, 0)
	}
	switch {
	case n.foundOther:
		return nil, Restriction{}, fmt.Errorf("the argument %q is not a string", path)
	case !n.foundString || path == "":
		return nil, Restriction{}, fmt.Errorf("it has no argument %q", path)
	}
	restriction := Restriction{Path: path, Values: n.values, allowed: n.allowed, demands: n.demands}
	return json.RawMessage(jsontree.Text(schema)), restriction, nil
}

// narrower applies one restriction. It copies the schemas along the path, and shares all others with the original.
type narrower struct {
	root   *jsontree.Object
	wanted []string

	values      []string // The wanted values that the schema allows, in order and without repeats.
	allowed     map[string]bool
	demands     map[string]*demand
	foundString bool
	foundOther  bool
}

// maxReferences bounds the references that are followed for one step of a path, since they may form a cycle.
const maxReferences = 8

// narrow returns a copy of schema with the strings at the rest of the path limited. It also reports whether the value
// is needed, which means that without the value the tool would lack an allowed string where it expects one.
func (n *narrower) narrow(schema *jsontree.Object, rest string, references int) (_ *jsontree.Object, isNeeded bool) {
	if inlined := inline(schema, n.root); inlined != nil && references < maxReferences {
		// Other arguments may refer to the same definition, so this one gets a copy of its own.
		return n.narrow(inlined, rest, references+1)
	}
	schema = schema.Clone()
	hasBranches, isNeeded := n.narrowBranches(schema, rest, references)
	switch items := jsontree.Get[*jsontree.Object](schema, "items"); {
	case items != nil:
		items, _ = n.narrow(items, rest, references)
		schema.Set("items", items)
		// A tool cannot tell an empty list of the strings from a list that was left out. A list of objects may be
		// empty.
		if rest == "" {
			isNeeded = true
			if least, ok := schema.Lookup("minItems"); !ok || jsontree.Text(least) == "0" {
				schema.Set("minItems", json.Number("1"))
			}
		}
	case rest != "":
		isNeeded = n.narrowProperties(schema, rest) || isNeeded
	case hasType(schema, "string"):
		n.narrowString(schema)
		isNeeded = true
	case !hasBranches && !hasType(schema, "null"):
		n.foundOther = true
	}
	if isNeeded {
		refuseNull(schema)
	}
	return schema, isNeeded
}

// narrowBranches narrows each branch of a union, and reports whether there are any and whether any is needed.
func (n *narrower) narrowBranches(schema *jsontree.Object, rest string, references int) (found, isNeeded bool) {
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		branches := slices.Clone(jsontree.Get[[]jsontree.Value](schema, keyword))
		for i, branch := range branches {
			branch, isObject := branch.(*jsontree.Object)
			if !isObject {
				continue
			}
			branch, branchIsNeeded := n.narrow(branch, rest, references)
			if d := n.demandAt(rest); branchIsNeeded {
				d.bound = append(d.bound, tagsOf(branch)...)
			} else if keyword != "allOf" {
				d.exempt = append(d.exempt, tagsOf(branch)...)
			}
			branches[i], isNeeded = branch, isNeeded || branchIsNeeded
		}
		if len(branches) > 0 {
			schema.Set(keyword, branches)
			found = true
		}
	}
	return found, isNeeded
}

// tagsOf returns the members of a union's variant that have only one value.
func tagsOf(variant *jsontree.Object) (tags []tag) {
	for name, property := range jsontree.Get[*jsontree.Object](variant, "properties").All() {
		property, _ := property.(*jsontree.Object)
		values := jsontree.Get[[]jsontree.Value](property, "enum")
		if constant, ok := property.Lookup("const"); ok {
			values = []jsontree.Value{constant}
		}
		if len(values) == 1 {
			tags = append(tags, tag{name, jsontree.Text(values[0])})
		}
	}
	return tags
}

func (n *narrower) demandAt(path string) *demand {
	if n.demands[path] == nil {
		n.demands[path] = new(demand)
	}
	return n.demands[path]
}

// narrowProperties narrows the member of an object that the path leads to, and reports whether the object is needed.
func (n *narrower) narrowProperties(schema *jsontree.Object, path string) (isNeeded bool) {
	properties := jsontree.Get[*jsontree.Object](schema, "properties").Clone()
	for name, property := range properties.All() {
		rest, onPath := below(path, name)
		property, isObject := property.(*jsontree.Object)
		if !onPath || !isObject {
			continue
		}
		property, memberIsNeeded := n.narrow(property, rest, 0)
		property.Delete("examples")
		schema.Set("properties", properties.Set(name, property))
		standard, hasDefault := property.Lookup("default")
		if !memberIsNeeded && !hasDefault {
			continue
		}
		isNeeded, n.demandAt(path).member = true, name
		if isAllowed := rest == "" && n.allows(standard); !isAllowed {
			n.demandAt(path).isRequired = true
			property.Delete("default")
			if required := jsontree.Get[[]jsontree.Value](schema, "required"); !slices.Contains(required, any(name)) {
				schema.Set("required", append(slices.Clip(required), name))
			}
		}
	}
	return isNeeded
}

// refuseNull takes null out of the types and the branches of a schema.
func refuseNull(schema *jsontree.Object) {
	isNull := func(value jsontree.Value) bool {
		branch, _ := value.(*jsontree.Object)
		return value == "null" || jsontree.Get[string](branch, "type") == "null"
	}
	for _, keyword := range []string{"type", "anyOf", "oneOf"} {
		choices := slices.DeleteFunc(slices.Clone(jsontree.Get[[]jsontree.Value](schema, keyword)), isNull)
		if len(choices) == 1 && keyword == "type" {
			schema.Set(keyword, choices[0])
		} else if len(choices) > 0 {
			schema.Set(keyword, choices)
		}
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
	schema.Set("enum", enum)
}

// allows reports whether a default, which may be a list, has allowed strings and nothing else.
func (n *narrower) allows(value jsontree.Value) bool {
	switch value := value.(type) {
	case string:
		return n.allowed[value]
	case []jsontree.Value:
		return len(value) > 0 && !slices.ContainsFunc(value, func(item jsontree.Value) bool { return !n.allows(item) })
	}
	return false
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
