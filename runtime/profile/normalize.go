package profile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// document is a schema in the form that toolgen generates, so that each dialect
// has one form to deal with. Every subschema is an *object, and is one of: a
// $ref to a member of defs, an anyOf, a schema with one type, or untyped. Only
// properties, items, additionalProperties and anyOf hold subschemas.
type document struct {
	root  *object
	defs  *object
	loops map[string]bool // Whether a member of defs leads to recursion.
}

// normalizer turns a schema of any draft into a document.
type normalizer struct {
	references
	inlining map[*object]bool // The targets of references that are being merged in.
	open     map[*object]bool // The subschemas that are being normalized.
	depth    int
	budget   int // Merging can multiply a small schema, so its steps are counted.
	err      error
}

func normalize(data json.RawMessage) (*document, error) {
	if data = bytes.TrimSpace(data); len(data) == 0 || string(data) == "null" {
		data = []byte("{}")
	}
	parsed, err := parseJSON(data)
	if err != nil {
		return nil, err
	}
	source, ok := parsed.(*object)
	if !ok && parsed != true {
		return nil, errors.New("the schema is not a JSON object")
	}
	n := normalizer{references: newReferences(source), inlining: map[*object]bool{}, open: map[*object]bool{}, budget: 200_000 + 4*len(data)}
	root, done := n.flatten(parsed, true)
	if types := typesOf(root); root.has("type") && !slices.Contains(types, "object") {
		return nil, fmt.Errorf("the schema's type is %s, but arguments are an object", jsonText(root.take("type")))
	}
	root.take("nullable")
	for _, keyword := range []string{"enum", "const"} {
		if root.has(keyword) {
			root.note(keyword, root.take(keyword))
		}
	}
	root = n.shape(n.mergeAlternatives(root.set("type", "object")))
	done()
	for i := 0; i < n.defs.len(); i++ { // The list grows as it is read.
		name := n.defs.keys[i]
		n.defs.set(name, n.schema(n.defs.values[name]))
	}
	return &document{root: root, defs: n.defs, loops: map[string]bool{}}, n.err
}

// spend counts work, and reports whether there may be more.
func (n *normalizer) spend(steps int) bool {
	if n.budget -= steps; n.budget < 0 {
		n.err = cmp.Or(n.err, errors.New("the schema grows too large when its allOf members are merged"))
	}
	return n.err == nil
}

// schema returns the normal form of a subschema.
func (n *normalizer) schema(v value) *object {
	if n.depth++; n.depth > maxDepth {
		n.err = errTooDeep
	}
	defer func() { n.depth-- }()
	if !n.spend(1) {
		return new(object)
	}
	if source, ok := v.(*object); ok {
		if n.open[source] { // Merging has brought a schema into itself.
			return with("$ref", defsPrefix+n.nameOf(source))
		}
		n.open[source] = true
		defer delete(n.open, source)
	}
	s, done := n.flatten(v, false)
	defer done()
	return n.shape(s)
}

// inWords lists keywords with subschemas that few services read.
var inWords = []string{
	"not", "if", "then", "else", "dependencies", "dependentRequired", "dependentSchemas",
	"contains", "minContains", "maxContains", "unevaluatedItems", "contentSchema",
}

// shape normalizes a schema that flatten returned.
func (n *normalizer) shape(s *object) *object {
	for _, keyword := range inWords {
		if s.has(keyword) {
			s.note(keyword, s.take(keyword))
		}
	}
	modernize(s)
	if s.take("nullable") == true {
		return orNull(n.shape(s))
	}
	if target, ok := get[value](s, "$ref").(*object); ok {
		return s.set("$ref", defsPrefix+n.nameOf(target))
	}
	if s.has("properties") {
		s = n.mergeAlternatives(s)
	}
	if alternatives := takeAlternatives(s); len(alternatives) > 0 {
		return n.union(s, alternatives)
	}
	types := typesOf(s)
	switch len(types) {
	case 0:
		s.take("type")
		return s
	case 1:
		return n.typed(s.set("type", types[0]))
	}
	union, rest := splitAnnotations(s)
	var alternatives []value
	for _, name := range types {
		if only := restrictTo(name, rest); only != nil {
			alternatives = append(alternatives, n.typed(only))
		}
	}
	if len(alternatives) == 0 {
		return n.shape(union.set("enum", get[value](rest, "enum")))
	}
	return with("anyOf", alternatives).add(union)
}

// modernize respells the keywords of older drafts, and drops malformed ones.
func modernize(s *object) {
	for exclusive, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if flag, isFlag := get[value](s, exclusive).(bool); flag && s.has(bound) {
			s.set(exclusive, s.take(bound))
		} else if isFlag {
			s.take(exclusive)
		}
	}
	if s.has("const") {
		s.set("enum", []value{s.take("const")})
	}
	if s.has("enum") && len(get[[]value](s, "enum")) == 0 {
		s.note("enum", s.take("enum"))
	}
	if tuple, ok := get[value](s, "items").([]value); ok {
		s.set("prefixItems", tuple).set("items", s.take("additionalItems"))
	}
	s.take("additionalItems")
	if rest := s.take("unevaluatedProperties"); rest != nil && !s.has("additionalProperties") {
		s.set("additionalProperties", rest)
	}
}

// union gives each alternative the constraints that stood beside anyOf.
func (n *normalizer) union(s *object, alternatives []value) *object {
	union, shared := splitAnnotations(s)
	var members []value
	for _, alternative := range alternatives {
		if alternative == false {
			continue
		}
		if shared.len() > 0 {
			alternative = with("allOf", []value{alternative, shared})
		}
		members = append(members, n.schema(alternative))
	}
	if len(members) == 0 {
		union.note("anyOf", alternatives)
		return union
	}
	return with("anyOf", members).add(union)
}

// typed normalizes the subschemas of a schema with one type.
func (n *normalizer) typed(s *object) *object {
	name := get[string](s, "type")
	for _, keyword := range slices.Clone(s.keys) {
		if !appliesTo(name, keyword) {
			s.take(keyword)
		}
	}
	switch name {
	case "object":
		n.members(s)
	case "array":
		n.elements(s)
	}
	return s
}

func (n *normalizer) members(s *object) {
	properties := new(object)
	for name, property := range get[*object](s, "properties").all() {
		if property == false {
			s.note("never send", name)
		} else {
			properties.set(name, n.schema(property))
		}
	}
	s.set("properties", properties)
	if patterns := get[*object](s, "patternProperties"); patterns.len() > 0 {
		s.note("patternProperties", patterns)
		if s.has("additionalProperties") {
			s.note("additionalProperties", get[value](s, "additionalProperties"))
		}
		s.set("additionalProperties", true)
	}
	s.take("patternProperties")
	if rest, ok := get[value](s, "additionalProperties").(*object); ok {
		s.set("additionalProperties", n.schema(rest))
	} else if _, ok := get[value](s, "additionalProperties").(bool); !ok {
		s.take("additionalProperties")
	}
	if names, ok := s.lookup("propertyNames"); ok && strings.Contains(jsonText(names), `"$ref"`) {
		s.note("propertyNames", s.take("propertyNames"))
	}
	required := requiredOf(s)
	for name := range required.all() {
		if !properties.has(name) { // Services refuse a required name that is not declared.
			properties.set(name, new(object).add(cmp.Or(get[*object](s, "additionalProperties"), new(object))))
		}
	}
	if get[[]value](s, "required") == nil {
		s.take("required")
	} else {
		s.set("required", keysOf(required))
	}
}

func (n *normalizer) elements(s *object) {
	items := get[value](s, "items")
	tuple, _ := s.take("prefixItems").([]value)
	if items == false && !s.has("maxItems") {
		s.set("maxItems", json.Number(fmt.Sprint(len(tuple))))
	}
	if len(tuple) > 0 {
		s.note("prefixItems", tuple)
		if items == nil && jsonText(get[value](s, "maxItems")) == fmt.Sprint(len(tuple)) {
			items = false
		}
		if items != nil {
			items = with("anyOf", distinct(append(slices.Clip(tuple), items)))
		}
	}
	if items == false {
		items = true
	}
	s.set("items", n.schema(items))
}
