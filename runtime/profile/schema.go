package profile

import (
	"slices"
	"strings"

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

// notesKey is where a schema collects the constraints that it has lost, until
// they are written at the end of its description. It cannot clash with the
// input, whose keywords that start with "$" are dropped.
const notesKey = "$notes"

func notesOf(s *object) []string { return jsontree.Get[[]string](s, notesKey) }

// note records a keyword that the schema no longer has.
func note(s *object, keyword string, v value) {
	// A pattern is easier to read without a second round of backslashes.
	text, isText := v.(string)
	if !isText || keyword == "default" {
		text = jsontree.Text(v)
	}
	s.Set(notesKey, append(notesOf(s), keyword+": "+text))
}

// moveToNotes replaces each of the keywords that the schema has with a note.
func moveToNotes(s *object, keywords ...string) {
	for _, keyword := range keywords {
		if s.Has(keyword) {
			note(s, keyword, s.Delete(keyword))
		}
	}
}

// withNotes returns a description that ends with the notes.
func withNotes(description string, notes []string) string {
	if len(notes) == 0 {
		return description
	}
	return strings.TrimSpace(description + " (" + strings.Join(notes, "; ") + ")")
}

// overlay sets the keywords of top in s, keeps the notes of both, and returns s.
func overlay(s, top *object) *object {
	notes := slices.Concat(notesOf(s), notesOf(top))
	if s.SetAll(top); len(notes) > 0 {
		s.Set(notesKey, notes)
	}
	return s
}

// splitAnnotations parts what describes a value, notes included, from what
// constrains it.
func splitAnnotations(s *object) (annotations, constraints *object) {
	annotations, constraints = new(object), new(object)
	for name, v := range s.All() {
		if keywords[name].isAnnotation {
			annotations.Set(name, v)
		} else {
			constraints.Set(name, v)
		}
	}
	return annotations, constraints
}

// anyOf returns a union of the alternatives, which the annotations describe.
func anyOf(alternatives []value, annotations *object) *object {
	return jsontree.With("anyOf", alternatives).SetAll(annotations)
}

// orNull returns a normalized schema that also accepts null.
func orNull(s *object) *object {
	annotations, constraints := splitAnnotations(s)
	alternatives := listAt(s, "anyOf")
	if alternatives == nil {
		alternatives = []value{constraints}
	}
	isNull := func(alternative value) bool { return stringAt(alternative.(*object), "type") == "null" }
	if !slices.ContainsFunc(alternatives, isNull) {
		alternatives = append(slices.Clip(alternatives), jsontree.With("type", "null"))
	}
	return anyOf(alternatives, annotations)
}

// requiredOf returns the names that a schema requires, as an ordered set.
func requiredOf(s *object) *object {
	names := new(object)
	for _, v := range listAt(s, "required") {
		if name, ok := v.(string); ok {
			names.Set(name, nil)
		}
	}
	return names
}

// keysOf returns the keys of an object as a JSON list.
func keysOf(o *object) []value {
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
