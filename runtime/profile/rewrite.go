package profile

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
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

	written  int
	firstUse map[string]string // The path at which a definition was written out.
}

// place is where a subschema stands.
type place struct {
	path  string // Such as items[].sku; empty for the root.
	depth int    // The objects and lists around it.
	refs  int    // The references that were followed to reach it.

	inProperty  bool // A property of the current definition holds it.
	bareElement bool // A list or a map holds it, and no such property.
}

func (p place) property(name string) place {
	return place{path: strings.TrimPrefix(p.path+"."+name, "."), depth: p.depth + 1, refs: p.refs, inProperty: true}
}

func (p place) element(suffix string) place {
	return place{path: p.path + suffix, depth: p.depth + 1, refs: p.refs, inProperty: p.inProperty, bareElement: !p.inProperty}
}

// rewritten is a schema in one dialect.
type rewritten struct {
	text      string
	rootNotes []string
	usage     usage
	obstacle  string
}

func rewrite(schema []byte, target dialect) (rewritten, error) {
	source, err := normalize(schema)
	if err != nil {
		return rewritten{}, err
	}
	w := &writer{dialect: target, source: source, defs: new(object), firstUse: map[string]string{}}
	root := w.schema(source.root, place{})
	if w.defs.len() > 0 {
		root.set("$defs", w.defs)
	}
	notes := root.notes
	root.notes = nil
	return rewritten{jsonText(root), notes, w.usage, w.obstacle}, nil
}

func (w *writer) notStrict(at place, why string) {
	w.obstacle = cmp.Or(w.obstacle, cmp.Or(at.path, "the root")+" "+why)
}

func (w *writer) schema(s *object, at place) *object {
	w.written++
	// A list or a map that holds itself has no property to make optional.
	if s.has("$ref") && (w.inlinesRefs || w.optionalLoops && at.refs > 0 && at.bareElement && w.source.recursive(s)) {
		return w.inline(s, at)
	}
	out := &object{notes: slices.Clip(s.notes)}
	for keyword, v := range s.all() {
		switch keyword {
		case "type", "description", "required":
			out.set(keyword, v)
		case "$ref":
			w.reference(out, referent(s), at)
		case "anyOf":
			w.usage.unions++
			var alternatives []value
			for _, alternative := range v.([]value) {
				alternatives = append(alternatives, w.schema(alternative.(*object), at))
			}
			out.set(keyword, alternatives)
		case "items":
			w.usage.depth = max(w.usage.depth, at.depth+1)
			out.set(keyword, w.schema(v.(*object), at.element("[]")))
		case "properties":
			out.set(keyword, w.properties(s, at))
		case "additionalProperties":
			w.otherProperties(out, v, at)
		default:
			w.constraint(out, keyword, v)
		}
	}
	switch {
	case s.has("properties"):
		w.finishObject(out, s, at)
	case out.has("$ref") && w.bareRefs && (out.len() > 1 || len(out.notes) > 0):
		return with("anyOf", []value{with("$ref", out.take("$ref"))}).add(out)
	case !s.has("type") && !s.has("anyOf") && !s.has("$ref"):
		w.notStrict(at, "accepts any JSON value")
	}
	return out
}

// constraint keeps a keyword without subschemas, or moves it into the description.
func (w *writer) constraint(out *object, keyword string, v value) {
	if !w.keeps(keyword, v) {
		out.note(keyword, v)
		return
	}
	out.set(keyword, v)
	if values, _ := v.([]value); keyword == "enum" {
		characters := 0
		for _, v := range values {
			text, isText := v.(string)
			if !isText {
				text = jsonText(v)
			}
			characters += utf8.RuneCountInString(text)
		}
		w.usage.enumValues += len(values)
		w.usage.characters += characters
		if len(values) > 250 {
			w.usage.longEnum = max(w.usage.longEnum, characters)
		}
	}
}

func (w *writer) properties(s *object, at place) *object {
	out, required := new(object), requiredOf(s)
	w.usage.depth = max(w.usage.depth, at.depth+1)
	for name, v := range get[*object](s, "properties").all() {
		w.usage.properties++
		w.usage.characters += utf8.RuneCountInString(name)
		property := w.schema(v.(*object), at.property(name))
		if !required.has(name) {
			w.usage.optional++
			if w.requiresAll {
				if w.source.acceptsNull(v.(*object), map[string]bool{}) {
					w.notStrict(at.property(name), "tells null from absent, and strict mode must always send it")
				}
				property = orNull(property)
			}
		}
		out.set(name, property)
	}
	return out
}

func (w *writer) otherProperties(out *object, v value, at place) {
	if v != false {
		w.notStrict(at, "has keys that the schema does not list")
	}
	values, isSchema := v.(*object)
	switch {
	case w.onlyNamedFields && isSchema:
		// Inside a description, the schema is text and may have every keyword.
		outside := w.dialect
		w.dialect = dialect{keeps: func(string, value) bool { return true }, inlinesRefs: true}
		out.note("additionalProperties", w.schema(values, at.element(".*")))
		w.dialect = outside
	case w.onlyNamedFields:
		if v == true {
			out.note("additionalProperties", v)
		}
	case isSchema:
		out.set("additionalProperties", w.schema(values, at.element(".*")))
	default:
		out.set("additionalProperties", v)
	}
}

// finishObject adds what the dialect asks of every object.
func (w *writer) finishObject(out, s *object, at place) {
	properties := get[*object](out, "properties")
	if w.requiresAll {
		out.set("required", keysOf(properties))
	}
	if w.strict() && !s.has("additionalProperties") {
		if properties.len() == 0 {
			w.notStrict(at, "has keys that the schema does not list")
		}
		out.set("additionalProperties", false)
	}
	if w.optionalLoops && at.refs > 0 && s.has("required") {
		out.set("required", slices.DeleteFunc(keysOf(requiredOf(s)), func(name value) bool {
			loops := w.holdsLoop(get[*object](get[*object](s, "properties"), name.(string)))
			if loops {
				out.note("required", name)
			}
			return loops
		}))
	}
	if w.listsOrder && properties.len() > 1 {
		out.set("propertyOrdering", keysOf(properties))
	}
}

// holdsLoop reports whether a property leads to recursion with no other
// property in between.
func (w *writer) holdsLoop(s *object) bool {
	return s.has("$ref") && w.source.recursive(s) || slices.ContainsFunc(unnamedParts(s), w.holdsLoop)
}

// reference keeps a $ref, and writes its definition on first use.
func (w *writer) reference(out *object, name string, at place) {
	out.set("$ref", defsPrefix+name)
	if !w.defs.has(name) {
		w.usage.characters += utf8.RuneCountInString(name)
		w.firstUse[name] = at.path
		w.defs.set(name, nil)
		// A chain of definitions must not make paths grow without end.
		inside := place{path: at.path, depth: at.depth, refs: at.refs + 1}
		if at.refs > maxDepth {
			inside.path = name
		}
		w.defs.set(name, w.schema(get[*object](w.source.defs, name), inside))
	}
}

// inline writes a definition in place of the reference to it. One that is
// recursive is written once, and later uses point to that place.
func (w *writer) inline(s *object, at place) *object {
	name, beside := referent(s), s.clone()
	beside.take("$ref")
	_, repeated := w.firstUse[name]
	switch {
	case repeated && w.source.recursive(s):
		w.notStrict(at, "is recursive")
	case repeated && w.written > maxInlined || at.refs > maxDepth:
		w.notStrict(at, "is too large to write without references")
	default:
		if !repeated {
			w.firstUse[name] = at.path
		}
		at.refs++
		return w.schema(get[*object](w.source.defs, name).clone().add(beside), at)
	}
	return w.schema(w.sameAs(name).add(beside), at)
}

// sameAs returns a schema with the type of a definition, and a note on where
// the rest is written.
func (w *writer) sameAs(name string) *object {
	out := new(object)
	switch typeName := get[string](get[*object](w.source.defs, name), "type"); typeName {
	case "object":
		out.set("type", typeName).set("properties", new(object))
	case "array":
		out.set("type", typeName).set("items", new(object))
	}
	out.note("same schema as", cmp.Or(w.firstUse[name], name))
	return out
}
