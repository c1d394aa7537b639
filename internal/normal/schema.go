package normal

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

type (
	object = jsontree.Object
	value  = jsontree.Value
)

// These return a member of an object, or the zero value if it is absent or has
// another type. Schemas from other programs may hold anything.

func valueAt(o *object, key string) value    { return jsontree.Get[value](o, key) }
func stringAt(o *object, key string) string  { return jsontree.Get[string](o, key) }
func listAt(o *object, key string) []value   { return jsontree.Get[[]value](o, key) }
func objectAt(o *object, key string) *object { return jsontree.Get[*object](o, key) }

// The keys under which a normal form holds what JSON Schema has no keyword for. They cannot clash with the input, whose
// keywords that start with "$" are dropped.
const (
	NotesKey = "$notes" // See [Notes].

	// These are only set by [ForTypes].
	OpenKey    = "$open"    // The object declared no properties of its own, so any are allowed.
	TagKey     = "$tag"     // The property that OpenAPI's discriminator names for an anyOf.
	VariantKey = "$variant" // The values that the discriminator gives that property in one alternative.
)

// Note is a keyword that a schema no longer has.
type Note struct {
	Keyword, Text string
	value         value
}

// Notes returns the constraints that a schema has lost.
func Notes(s *object) []Note { return jsontree.Get[[]Note](s, NotesKey) }

// AddNote records a keyword that the schema no longer has.
func AddNote(s *object, keyword string, v value) {
	// A pattern is easier to read without a second round of backslashes.
	text, isText := v.(string)
	if !isText || keyword == "default" {
		text = jsontree.Text(v)
	}
	s.Set(NotesKey, append(slices.Clip(Notes(s)), Note{keyword, text, v}))
}

// MoveToNotes replaces each of the keywords that the schema has with a note.
func MoveToNotes(s *object, keywords ...string) {
	for _, keyword := range keywords {
		if s.Has(keyword) {
			AddNote(s, keyword, s.Delete(keyword))
		}
	}
}

// splitAnnotations parts what describes a value, notes included, from what
// constrains it.
func splitAnnotations(s *object) (annotations, constraints *object) {
	annotations, constraints = new(object), new(object)
	for name, v := range s.All() {
		if isAnnotation(name) {
			annotations.Set(name, v)
		} else {
			constraints.Set(name, v)
		}
	}
	return annotations, constraints
}

// AnyOf returns a union of the alternatives, which the annotations describe.
func AnyOf(alternatives []value, annotations *object) *object {
	return jsontree.With("anyOf", alternatives).SetAll(annotations)
}

// OrNull returns a normalized schema that also accepts null.
func OrNull(s *object) *object {
	annotations, constraints := splitAnnotations(s)
	alternatives := listAt(s, "anyOf")
	if alternatives == nil {
		alternatives = []value{constraints}
	}
	isNull := func(alternative value) bool { return stringAt(alternative.(*object), "type") == "null" }
	if !slices.ContainsFunc(alternatives, isNull) {
		alternatives = append(slices.Clip(alternatives), jsontree.With("type", "null"))
	}
	return AnyOf(alternatives, annotations)
}

// Required returns the names that a schema requires, as an ordered set.
func Required(s *object) *object {
	names := new(object)
	for _, v := range listAt(s, "required") {
		if name, ok := v.(string); ok {
			names.Set(name, nil)
		}
	}
	return names
}

// KeysOf returns the keys of an object as a JSON list.
func KeysOf(o *object) []value {
	keys := []value{}
	for key := range o.All() {
		keys = append(keys, key)
	}
	return keys
}

// distinct returns values without repeats.
func distinct(values []value) []value {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(v value) bool {
		text := jsontree.Text(v)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}
