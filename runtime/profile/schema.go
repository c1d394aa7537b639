package profile

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/normal"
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

// withNotes returns a description that ends with the notes.
func withNotes(description string, notes []normal.Note) string {
	if len(notes) == 0 {
		return description
	}
	texts := make([]string, len(notes))
	for i, note := range notes {
		texts[i] = note.Keyword + ": " + note.Text
	}
	return strings.TrimSpace(description + " (" + strings.Join(texts, "; ") + ")")
}

// overlay sets the keywords of top in s, keeps the notes of both, and returns s.
func overlay(s, top *object) *object {
	notes := slices.Concat(normal.Notes(s), normal.Notes(top))
	if s.SetAll(top); len(notes) > 0 {
		s.Set(normal.NotesKey, notes)
	}
	return s
}
