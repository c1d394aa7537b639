package profile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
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

var errTooDeep = fmt.Errorf("the schema is nested more than %d levels deep", jsontree.MaxDepth)

// normalize reads the schema of a tool's arguments.
func normalize(data json.RawMessage) (*document, error) {
	if data = bytes.TrimSpace(data); len(data) == 0 || string(data) == "null" {
		data = []byte("{}")
	}
	parsed, err := jsontree.Parse(data)
	if errors.Is(err, jsontree.ErrTooDeep) {
		return nil, errTooDeep
	} else if err != nil {
		return nil, errors.New("the schema is not valid JSON")
	}
	source, ok := parsed.(*object)
	if !ok && parsed != true {
		return nil, errors.New("the schema is not a JSON object")
	}
	n := normalizer{
		references: newReferences(source),
		inlining:   map[*object]bool{},
		open:       map[*object]bool{},
		budget:     200_000 + 4*len(data),
	}
	root, done := n.flatten(parsed, true)
	if types := typesOf(root); root.Has("type") && !slices.Contains(types, "object") {
		return nil, fmt.Errorf("the schema's type is %s, but arguments are an object", jsontree.Text(root.Delete("type")))
	}
	root.Delete("nullable")
	moveToNotes(root, "enum", "const")
	root = n.shape(n.mergeAlternatives(root.Set("type", "object")))
	done()
	for name, definition := range n.defs.All() { // A definition may add further ones.
		n.defs.Set(name, n.schema(definition))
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

// schema returns the normalized form of a subschema.
func (n *normalizer) schema(v value) *object {
	if n.depth++; n.depth > jsontree.MaxDepth {
		n.err = errTooDeep
	}
	defer func() { n.depth-- }()
	if !n.spend(1) {
		return new(object)
	}
	if source, ok := v.(*object); ok {
		if n.open[source] { // Merging has brought a schema into itself.
			return jsontree.With("$ref", defsPrefix+n.nameOf(source))
		}
		n.open[source] = true
		defer delete(n.open, source)
	}
	s, done := n.flatten(v, false)
	defer done()
	return n.shape(s)
}

// rarelyRead lists keywords with subschemas that few services read.
var rarelyRead = []string{
	"not", "if", "then", "else", "dependencies", "dependentRequired", "dependentSchemas",
	"contains", "minContains", "maxContains", "unevaluatedItems", "contentSchema",
}

// shape normalizes a schema that flatten returned.
func (n *normalizer) shape(s *object) *object {
	moveToNotes(s, rarelyRead...)
	modernize(s)
	if s.Delete("nullable") == true {
		return orNull(n.shape(s))
	}
	if target, ok := valueAt(s, "$ref").(*object); ok {
		return s.Set("$ref", defsPrefix+n.nameOf(target))
	}
	if s.Has("properties") {
		s = n.mergeAlternatives(s)
	}
	if alternatives := takeAlternatives(s); len(alternatives) > 0 {
		return n.union(s, alternatives)
	}
	types := typesOf(s)
	switch len(types) {
	case 0:
		s.Delete("type")
		return s
	case 1:
		return n.typed(s.Set("type", types[0]))
	}
	union, rest := splitAnnotations(s)
	var alternatives []value
	for _, name := range types {
		if only := restrictTo(name, rest); only != nil {
			alternatives = append(alternatives, n.typed(only))
		}
	}
	if len(alternatives) == 0 {
		return n.shape(union.Set("enum", valueAt(rest, "enum")))
	}
	return anyOf(alternatives, union)
}

// modernize respells the keywords of older drafts, and drops malformed ones.
func modernize(s *object) {
	for exclusive, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if flag, isFlag := valueAt(s, exclusive).(bool); flag && s.Has(bound) {
			s.Set(exclusive, s.Delete(bound))
		} else if isFlag {
			s.Delete(exclusive)
		}
	}
	if s.Has("const") {
		s.Set("enum", []value{s.Delete("const")})
	}
	if s.Has("enum") && len(listAt(s, "enum")) == 0 {
		moveToNotes(s, "enum")
	}
	if tuple, ok := valueAt(s, "items").([]value); ok {
		s.Set("prefixItems", tuple).Set("items", s.Delete("additionalItems"))
	}
	s.Delete("additionalItems")
	if rest := s.Delete("unevaluatedProperties"); rest != nil && !s.Has("additionalProperties") {
		s.Set("additionalProperties", rest)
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
		if shared.Len() > 0 {
			alternative = jsontree.With("allOf", []value{alternative, shared})
		}
		members = append(members, n.schema(alternative))
	}
	if len(members) == 0 {
		note(union, "anyOf", alternatives)
		return union
	}
	return anyOf(members, union)
}

// typed normalizes the subschemas of a schema with one type.
func (n *normalizer) typed(s *object) *object {
	typeName := stringAt(s, "type")
	for _, name := range s.Keys() {
		if !keywords[name].isAbout(typeName) {
			s.Delete(name)
		}
	}
	// Moonshot refuses an enum of mixed types, whose other values could never be valid.
	if values := enumOfType(s, typeName); len(values) > 0 {
		s.Set("enum", values)
	} else {
		moveToNotes(s, "enum")
	}
	switch typeName {
	case "object":
		n.members(s)
	case "array":
		n.elements(s)
	}
	return s
}

// members normalizes the keywords of an object.
func (n *normalizer) members(s *object) {
	properties := new(object)
	for name, property := range objectAt(s, "properties").All() {
		if property == false {
			note(s, "never send", name)
		} else {
			properties.Set(name, n.schema(property))
		}
	}
	s.Set("properties", properties)
	if patterns := objectAt(s, "patternProperties"); patterns.Len() > 0 {
		note(s, "patternProperties", patterns)
		if s.Has("additionalProperties") {
			note(s, "additionalProperties", valueAt(s, "additionalProperties"))
		}
		s.Set("additionalProperties", true)
	}
	s.Delete("patternProperties")
	if rest, ok := valueAt(s, "additionalProperties").(*object); ok {
		s.Set("additionalProperties", n.schema(rest))
	} else if _, ok := valueAt(s, "additionalProperties").(bool); !ok {
		s.Delete("additionalProperties")
	}
	if names, ok := s.Lookup("propertyNames"); ok && strings.Contains(jsontree.Text(names), `"$ref"`) {
		moveToNotes(s, "propertyNames")
	}
	required := requiredOf(s)
	for name := range required.All() {
		if !properties.Has(name) { // Services refuse a required name that is not declared.
			properties.Set(name, objectAt(s, "additionalProperties").Clone())
		}
	}
	if listAt(s, "required") == nil {
		s.Delete("required")
	} else {
		s.Set("required", keysOf(required))
	}
}

// elements normalizes the keywords of a list. A tuple becomes a list of any of its
// types, with a note on their order.
func (n *normalizer) elements(s *object) {
	items := valueAt(s, "items")
	tuple, _ := s.Delete("prefixItems").([]value)
	if items == false && !s.Has("maxItems") {
		s.Set("maxItems", json.Number(fmt.Sprint(len(tuple))))
	}
	if len(tuple) > 0 {
		note(s, "prefixItems", tuple)
		if items == nil && jsontree.Text(valueAt(s, "maxItems")) == fmt.Sprint(len(tuple)) {
			items = false
		}
		if items != nil {
			items = jsontree.With("anyOf", distinct(append(slices.Clip(tuple), items)))
		}
	}
	if items == false {
		items = true
	}
	s.Set("items", n.schema(items))
}
