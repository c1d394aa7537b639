package profile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/normal"
)

// maxInlined is how many subschemas may be written before a definition that is
// used again is no longer repeated. Without it, inlining could be exponential.
const maxInlined = 5000

// writer rewrites a document in one dialect.
type writer struct {
	dialect
	source *document

	defs     *object
	usage    usage
	obstacle string // The first thing that a strict mode cannot express.

	written  int               // The number of subschemas so far.
	firstUse map[string]string // The path at which a definition was written out.
}

// place is where a subschema stands.
type place struct {
	path  string // Such as items[].sku; empty for the root.
	depth int    // The objects and lists around it.
	refs  int    // The references that were followed to reach it.

	repeats float64 // The product of the item counts of the lists around it; zero for none.

	inProperty  bool // A property of the current definition holds it.
	bareElement bool // A list or a map holds it, and no such property.
}

// property returns the place of a property of the object at p.
func (p place) property(name string) place {
	p.path = strings.TrimPrefix(p.path+"."+name, ".")
	p.depth++
	p.inProperty, p.bareElement = true, false
	return p
}

// element returns the place of the elements of the list or the map at p.
func (p place) element(suffix string) place {
	p.path += suffix
	p.depth++
	p.bareElement = !p.inProperty
	return p
}

// rewritten is a schema in one dialect.
type rewritten struct {
	text      string
	rootNotes []normal.Note
	usage     usage
	obstacle  string
}

// rewrite returns a schema of any draft in the target dialect.
func rewrite(schema []byte, target dialect) (rewritten, error) {
	source, err := read(schema)
	if err != nil {
		return rewritten{}, err
	}
	w := &writer{dialect: target, source: source, defs: new(object), firstUse: map[string]string{}}
	root := w.keywords(source.Root, place{})
	if w.defs.Len() > 0 {
		root.Set("$defs", w.defs)
	}
	notes, _ := root.Delete(normal.NotesKey).([]normal.Note)
	return rewritten{text: jsontree.Text(root), rootNotes: notes, usage: w.usage, obstacle: w.obstacle}, nil
}

// notStrict records why the tool cannot be strict, unless a reason is known already.
func (w *writer) notStrict(at place, why string) {
	w.obstacle = cmp.Or(w.obstacle, cmp.Or(at.path, "the root")+" "+why)
}

// schema returns a subschema in the dialect, with its notes in its description.
func (w *writer) schema(s *object, at place) *object {
	w.written++
	// A list or a map that holds itself has no property to make optional.
	if s.Has("$ref") && (w.inlinesRefs || w.optionalLoops && at.refs > 0 && at.bareElement && w.source.recursive(s)) {
		return w.inline(s, at)
	}
	out := w.keywords(s, at)
	if notes, _ := out.Delete(normal.NotesKey).([]normal.Note); len(notes) > 0 {
		out.Set("description", withNotes(stringAt(out, "description"), notes))
	}
	if !s.Has("type") && !s.Has("anyOf") && !s.Has("$ref") {
		w.notStrict(at, "accepts any JSON value")
		if w.explicitTypes {
			w.defs.Set(normal.AnyValueName, json.RawMessage(normal.AnyValueSchema))
			out.Set("$ref", normal.DefsPrefix+normal.AnyValueName)
		}
	}
	if out.Has("$ref") && w.bareRefs && out.Len() > 1 {
		return normal.AnyOf([]value{jsontree.With("$ref", out.Delete("$ref"))}, out)
	}
	return out
}

// keywords rewrites each keyword of a schema.
func (w *writer) keywords(s *object, at place) *object {
	if slices.ContainsFunc(w.reservedNames, objectAt(s, "properties").Has) {
		s = w.withoutReservedNames(s, at)
	}
	out := jsontree.With(normal.NotesKey, normal.Notes(s))
	for keyword, v := range s.All() {
		switch keyword {
		case normal.NotesKey:
		case "type", "description", "required":
			out.Set(keyword, v)
		case "$ref":
			w.reference(out, normal.Referent(s), at)
		case "anyOf":
			w.usage.unions++
			var alternatives []value
			for _, alternative := range v.([]value) {
				alternatives = append(alternatives, w.schema(alternative.(*object), at))
			}
			out.Set(keyword, alternatives)
		case "items":
			w.usage.depth = max(w.usage.depth, at.depth+1)
			out.Set(keyword, w.schema(v.(*object), w.itemsPlace(s, at)))
		case "properties":
			out.Set(keyword, w.properties(s, at))
		case "additionalProperties":
			w.otherProperties(out, v, at)
		default:
			w.constraint(out, keyword, v, at)
		}
	}
	if s.Has("properties") {
		w.finishObject(out, s, at)
	}
	return out
}

// withoutReservedNames returns an object's schema with a note in the place of each
// property whose name the service refuses. The object is left open, so that the model
// can still send such a property.
func (w *writer) withoutReservedNames(s *object, at place) *object {
	properties, required := objectAt(s, "properties").Clone(), normal.Required(s)
	s = s.Clone()
	for _, name := range w.reservedNames {
		if property, ok := properties.Delete(name).(*object); ok {
			kind := "optional"
			if required.Has(name) {
				kind = "required"
			}
			required.Delete(name)
			normal.AddNote(s, fmt.Sprintf("one more %s property, %q", kind, name), w.quoted(property, at.property(name)))
		}
	}
	if objectAt(s, "additionalProperties") != nil {
		normal.MoveToNotes(s, "additionalProperties")
	}
	return s.Set("properties", properties).Set("required", normal.KeysOf(required)).Set("additionalProperties", true)
}

// quoted returns a subschema as it is written in a description.
func (w *writer) quoted(s *object, at place) *object {
	outside := w.dialect
	defer func() { w.dialect = outside }()
	w.dialect = asText
	return w.schema(s, at)
}

// itemsPlace returns the place of a list's items, which its counts repeat.
func (w *writer) itemsPlace(list *object, at place) place {
	inside := at.element("[]")
	for _, name := range []string{"minItems", "maxItems"} {
		if count, ok := w.accepts(name, valueAt(list, name), at); ok {
			inside.repeats = max(inside.repeats, max(at.repeats, 1)*numberOf(count))
		}
	}
	return inside
}

// constraint keeps a keyword without subschemas, or moves it into the description.
func (w *writer) constraint(out *object, keyword string, v value, at place) {
	sent, ok := w.accepts(keyword, v, at)
	if !ok {
		normal.AddNote(out, keyword, v)
		return
	}
	out.Set(keyword, sent)
	if keyword == "enum" {
		w.usage.countEnum(listAt(out, keyword))
	}
}

// properties rewrites the properties of an object.
func (w *writer) properties(s *object, at place) *object {
	out, required := new(object), normal.Required(s)
	w.usage.depth = max(w.usage.depth, at.depth+1)
	for name, v := range objectAt(s, "properties").All() {
		w.usage.properties++
		w.usage.characters += utf8.RuneCountInString(name)
		property := w.schema(v.(*object), at.property(name))
		if !required.Has(name) {
			w.usage.optional++
			if w.requiresAll {
				if w.source.acceptsNull(v.(*object), map[string]bool{}) {
					w.notStrict(at.property(name), "tells null from absent, and strict mode must always send it")
				}
				property = normal.OrNull(property)
			}
		}
		out.Set(name, property)
	}
	return out
}

// otherProperties rewrites additionalProperties, whose value is v.
func (w *writer) otherProperties(out *object, v value, at place) {
	if v != false {
		w.notStrict(at, "has keys that the schema does not list")
	}
	values, isSchema := v.(*object)
	switch {
	case w.onlyNamedFields && isSchema:
		normal.AddNote(out, "additionalProperties", w.quoted(values, at.element(".*")))
	case w.onlyNamedFields:
		if v == true {
			normal.AddNote(out, "additionalProperties", v)
		}
	case isSchema && w.explicitTypes && values.Len() == 0:
		out.Set("additionalProperties", true)
	case isSchema:
		out.Set("additionalProperties", w.schema(values, at.element(".*")))
	default:
		out.Set("additionalProperties", v)
	}
}

// finishObject adds what the dialect asks of every object.
func (w *writer) finishObject(out, s *object, at place) {
	properties := objectAt(out, "properties")
	if w.requiresAll {
		out.Set("required", normal.KeysOf(properties))
	}
	if w.strict() && !s.Has("additionalProperties") {
		if properties.Len() == 0 {
			w.notStrict(at, "has keys that the schema does not list")
		}
		out.Set("additionalProperties", false)
	}
	// To llama.cpp an object is closed unless it says otherwise, so this one could only be {}.
	if w.explicitTypes && at.depth > 0 && properties.Len() == 0 && !s.Has("additionalProperties") {
		out.Set("additionalProperties", true)
	}
	if w.optionalLoops && at.refs > 0 && s.Has("required") {
		out.Set("required", slices.DeleteFunc(normal.KeysOf(normal.Required(s)), func(name value) bool {
			loops := w.holdsLoop(objectAt(objectAt(s, "properties"), name.(string)))
			if loops {
				normal.AddNote(out, "required", name)
			}
			return loops
		}))
	}
	if w.listsOrder && properties.Len() > 1 {
		out.Set("propertyOrdering", normal.KeysOf(properties))
	}
}

// holdsLoop reports whether a property leads to recursion with no other
// property in between.
func (w *writer) holdsLoop(s *object) bool {
	return s.Has("$ref") && w.source.recursive(s) || slices.ContainsFunc(unnamedParts(s), w.holdsLoop)
}

// reference keeps a $ref, and writes its definition on first use.
func (w *writer) reference(out *object, name string, at place) {
	out.Set("$ref", normal.DefsPrefix+name)
	if !w.defs.Has(name) {
		w.usage.characters += utf8.RuneCountInString(name)
		w.firstUse[name] = at.path
		w.defs.Set(name, nil)
		// A chain of definitions must not make paths grow without end.
		inside := place{path: at.path, depth: at.depth, refs: at.refs + 1, repeats: at.repeats}
		if at.refs > jsontree.MaxDepth {
			inside.path = name
		}
		w.defs.Set(name, w.schema(objectAt(w.source.Defs, name), inside))
	}
}

// inline writes a definition in place of the reference to it. One that is
// recursive is written once, and later uses point to that place.
func (w *writer) inline(s *object, at place) *object {
	name, beside := normal.Referent(s), s.Clone()
	beside.Delete("$ref")
	_, repeated := w.firstUse[name]
	switch {
	case repeated && w.source.recursive(s):
		w.notStrict(at, "is recursive")
	case repeated && w.written > maxInlined || at.refs > jsontree.MaxDepth:
		w.notStrict(at, "is too large to write without references")
	default:
		if !repeated {
			w.firstUse[name] = at.path
		}
		at.refs++
		return w.schema(overlay(objectAt(w.source.Defs, name).Clone(), beside), at)
	}
	return w.schema(overlay(w.sameAs(name), beside), at)
}

// sameAs returns a schema with the type of a definition, and a note on where
// the rest is written.
func (w *writer) sameAs(name string) *object {
	out := new(object)
	switch typeName := stringAt(objectAt(w.source.Defs, name), "type"); typeName {
	case "object":
		out.Set("type", typeName).Set("properties", new(object))
	case "array":
		out.Set("type", typeName).Set("items", new(object))
	}
	normal.AddNote(out, "same schema as", cmp.Or(w.firstUse[name], name))
	return out
}
