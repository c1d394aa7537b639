// Package normal brings a JSON Schema of any draft, or of OpenAPI or Gemini, to the one form that toolgen generates.
// The profiles rewrite that form for a service, and toolgen import makes Go types from it.
//
// In that form every subschema is an object, and is one of: a $ref to a definition, an anyOf, a schema with one type,
// or untyped. Only properties, items, additionalProperties and anyOf hold subschemas. A constraint that the form cannot
// hold becomes a [Note].
package normal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Document is a schema in normal form.
type Document struct {
	Root, Defs *object
	// IsNamed has the keys of Defs that are the source's own names for definitions.
	IsNamed map[string]bool
}

// normalizer turns a schema of any draft into a document.
type normalizer struct {
	references
	forTypes bool
	inlining map[*object]bool // The targets of references that are being merged in.
	open     map[*object]bool // The subschemas that are being normalized.
	depth    int
	budget   int // Merging can multiply a small schema, so its steps are counted.
	err      error
}

// ErrTooDeep is the error for a schema that is nested beyond [jsontree.MaxDepth].
var ErrTooDeep = fmt.Errorf("the schema is nested more than %d levels deep", jsontree.MaxDepth)

func newNormalizer(source *object) *normalizer {
	n := &normalizer{references: newReferences(source), inlining: map[*object]bool{}, open: map[*object]bool{}}
	n.budget = 200_000 + 40*n.size
	return n
}

// ForServices returns the schema of a tool's arguments as services take it. The root is an object, and no object has
// alternatives beside its properties.
func ForServices(source *object) (Document, error) {
	n := newNormalizer(source)
	root, done := n.flatten(source, true)
	if types := typesOf(root); root.Has("type") && !slices.Contains(types, "object") {
		return Document{}, fmt.Errorf("the schema's type is %s, but arguments are an object",
			jsontree.Text(root.Delete("type")))
	}
	root.Delete("nullable")
	MoveToNotes(root, "enum", "const")
	root = n.shape(n.mergeAlternatives(root.Set("type", "object")))
	done()
	return n.finish(root)
}

// ForTypes returns the schema of any value, with what is needed to declare types for it. Alternatives stay apart,
// propertyNames is a subschema, and an object declares every property that its notes mention.
func ForTypes(source *object) (Document, error) {
	n := newNormalizer(source)
	n.forTypes = true
	return n.finish(n.schema(source))
}

func (n *normalizer) finish(root *object) (Document, error) {
	for name, definition := range n.defs.All() { // A definition may add further ones.
		n.defs.Set(name, n.schema(definition))
	}
	return Document{root, n.defs, n.isNamed}, n.err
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
		n.err = ErrTooDeep
	}
	defer func() { n.depth-- }()
	if !n.spend(1) {
		return new(object)
	}
	if source, ok := v.(*object); ok {
		if n.open[source] { // Merging has brought a schema into itself.
			return jsontree.With("$ref", DefsPrefix+n.nameOf(source))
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
	MoveToNotes(s, rarelyRead...)
	modernize(s)
	if s.Delete("nullable") == true {
		return OrNull(n.shape(s))
	}
	if target, ok := valueAt(s, "$ref").(*object); ok {
		return s.Set("$ref", DefsPrefix+n.nameOf(target))
	}
	if s.Has("properties") && !n.forTypes {
		s = n.mergeAlternatives(s)
	}
	discriminator, _ := s.Delete("discriminator").(*object)
	alternatives := takeAlternatives(s)
	if n.collectMentioned(s); len(alternatives) > 0 {
		return n.union(s, alternatives, discriminator)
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
	for _, name := range types {
		if only := restrictTo(name, rest); only != nil {
			alternatives = append(alternatives, n.typed(only))
		}
	}
	if len(alternatives) == 0 {
		return n.shape(union.Set("enum", valueAt(rest, "enum")))
	}
	return AnyOf(alternatives, union)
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
		MoveToNotes(s, "enum")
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
func (n *normalizer) union(s *object, alternatives []value, discriminator *object) *object {
	union, shared := splitAnnotations(s)
	if tag := stringAt(discriminator, "propertyName"); tag != "" {
		union.Set(TagKey, tag)
	}
	var members []value
	for _, alternative := range alternatives {
		if allowsNothing(alternative) {
			continue
		}
		source, _ := alternative.(*object)
		ref := stringAt(source, "$ref")
		if shared.Len() > 0 && !n.alreadyHas(ref, shared) {
			alternative = jsontree.With("allOf", []value{alternative, shared})
		}
		member := n.schema(alternative)
		if ref != "" && union.Has(TagKey) {
			member.Set(VariantKey, mappedNames(ref, objectAt(discriminator, "mapping")))
		}
		members = append(members, member)
	}
	if len(members) == 0 {
		AddNote(union, "anyOf", alternatives)
		return union
	}
	return AnyOf(members, union)
}

// alreadyHas reports whether the target of a reference has all of these keywords, so that the reference can stay.
func (n *normalizer) alreadyHas(ref string, keywords *object) bool {
	target, found := n.resolve(ref)
	return ref != "" && found && !slices.ContainsFunc(keywords.Keys(), func(keyword string) bool {
		return jsontree.Text(valueAt(target, keyword)) != jsontree.Text(valueAt(keywords, keyword))
	})
}

// mappedNames returns the names that OpenAPI's discriminator gives to a reference.
func mappedNames(ref string, mapping *object) (names []value) {
	for name, target := range mapping.All() {
		if target == value(ref) {
			names = append(names, name)
		}
	}
	if names == nil {
		return []value{path.Base(ref)}
	}
	return names
}

// typed normalizes the subschemas of a schema with one type.
func (n *normalizer) typed(s *object) *object {
	typeName := stringAt(s, "type")
	for _, name := range s.Keys() {
		if !isAbout(name, typeName) {
			s.Delete(name)
		}
	}
	// Moonshot refuses an enum of mixed types, whose other values could never be valid.
	if values := enumOfType(s, typeName); len(values) > 0 {
		s.Set("enum", values)
	} else {
		MoveToNotes(s, "enum")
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
	if allowsNothing(valueAt(s, "additionalProperties")) {
		s.Set("additionalProperties", false)
	}
	patternAsMap(s)
	if n.forTypes && objectAt(s, "properties").Len() == 0 && (valueAt(s, "additionalProperties") != false ||
		s.Has("patternProperties")) {
		s.Set(OpenKey, true)
	}
	for name, property := range objectAt(s, "properties").All() {
		if allowsNothing(property) {
			AddNote(s, "never send", name)
		} else {
			properties.Set(name, n.schema(property))
		}
	}
	n.declareMentioned(s, properties)
	s.Set("properties", properties)
	if patterns := objectAt(s, "patternProperties"); patterns.Len() > 0 {
		AddNote(s, "patternProperties", patterns)
		if s.Has("additionalProperties") {
			AddNote(s, "additionalProperties", valueAt(s, "additionalProperties"))
		}
		s.Set("additionalProperties", true)
	}
	s.Delete("patternProperties")
	if rest, ok := valueAt(s, "additionalProperties").(*object); ok {
		s.Set("additionalProperties", n.schema(rest))
	} else if _, ok := valueAt(s, "additionalProperties").(bool); !ok {
		s.Delete("additionalProperties")
	}
	if names, ok := s.Lookup("propertyNames"); ok && n.forTypes {
		s.Set("propertyNames", n.schema(names))
	} else if ok && strings.Contains(jsontree.Text(names), `"$ref"`) {
		MoveToNotes(s, "propertyNames")
	}
	required := Required(s)
	for name := range required.All() {
		if !properties.Has(name) { // Services refuse a required name that is not declared.
			properties.Set(name, objectAt(s, "additionalProperties").Clone())
		}
	}
	if listAt(s, "required") == nil {
		s.Delete("required")
	} else {
		s.Set("required", KeysOf(required))
	}
}

// patternAsMap respells a map that is written as one pattern and no other keys, as some libraries do.
func patternAsMap(s *object) {
	patterns, others := objectAt(s, "patternProperties"), valueAt(s, "additionalProperties")
	if patterns.Len() == 1 && (others == nil || others == false) && objectAt(s, "properties").Len() == 0 &&
		!s.Has("propertyNames") {
		pattern := patterns.Keys()[0]
		s.Set("propertyNames", jsontree.With("pattern", pattern)).Set("additionalProperties", valueAt(patterns, pattern))
		s.Delete("patternProperties")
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
		AddNote(s, "prefixItems", tuple)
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
