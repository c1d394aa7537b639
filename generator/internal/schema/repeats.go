package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// minSaving is how many bytes a pointer to an earlier description must save. For less, the model is better served by
// the text in its place.
const minSaving = 40

// The words before a path. They must not read as if two values had to be equal.
const (
	seeDescription = "See the description of "
	seeValues      = "The values are explained at "
)

// repeats shortens the descriptions that one schema would have several times, because it uses a type in several
// places. The first use keeps the text, and the others name that use.
type repeats struct {
	seen   map[*model.Type]bool
	places map[string]string // The path at which each text was first given.
}

func shortenRepeats(root *jsonschema.Schema, types map[*jsonschema.Schema]*model.Type) {
	r := repeats{seen: map[*model.Type]bool{}, places: map[string]string{}}
	walk(root, func(s *jsonschema.Schema, path string) {
		if t := types[s]; t != nil && path != "" {
			r.shorten(s, t, path)
		}
	})
}

// walk visits each part of a schema with its path, in the order in which they are written, so that a pointer
// always leads back.
func walk(root *jsonschema.Schema, visit func(s *jsonschema.Schema, path string)) {
	walkFrom(root, "", visit)
	for _, name := range slices.Sorted(maps.Keys(root.Definitions)) {
		walkFrom(root.Definitions[name], name, visit)
	}
}

func walkFrom(s *jsonschema.Schema, path string, visit func(*jsonschema.Schema, string)) {
	if s == nil {
		return
	}
	visit(s, path)
	walkFrom(s.PropertyNames, "the keys of "+path, visit)
	walkFrom(s.Items, path+"[]", visit)
	for _, alternative := range s.AnyOf {
		walkFrom(alternative, path+variantLabel(alternative), visit)
	}
	if s.Properties != nil {
		for pair := s.Properties.Oldest(); pair != nil; pair = pair.Next() {
			walkFrom(pair.Value, strings.TrimPrefix(path+"."+pair.Key, "."), visit)
		}
	}
	walkFrom(s.AdditionalProperties, path+".*", visit)
}

// variantLabel returns the tag of a union's variant in brackets, or "" for another alternative.
func variantLabel(alternative *jsonschema.Schema) string {
	if alternative.Properties == nil || alternative.Properties.Len() == 0 {
		return ""
	}
	if tag := alternative.Properties.Oldest().Value; len(tag.Enum) == 1 {
		if name, ok := tag.Enum[0].(string); ok {
			return "(" + name + ")"
		}
	}
	return ""
}

func (r repeats) shorten(s *jsonschema.Schema, t *model.Type, path string) {
	// A field's own comment is kept even if another field has the same words. Such a comment counts as repeated only
	// when its struct is used again.
	isShared := t.FromDeclaration || r.seen[t]
	r.seen[t] = true
	values := explainValues(t)
	if t.Description != "" && values != "" && r.point(s, t.Description+"\n"+values, path, seeDescription, isShared) {
		return // One pointer serves for both.
	}
	r.point(s, t.Description, path, seeDescription, isShared)
	r.point(s, values, path, seeValues, true)
}

// point replaces text in a description by a pointer to where it was first given, and reports whether it did.
func (r repeats) point(s *jsonschema.Schema, text, path, lead string, mayReplace bool) bool {
	if text == "" || !strings.Contains(s.Description, text) {
		return false
	}
	first, given := r.places[text]
	if !given {
		r.places[text] = path
	}
	pointer := lead + first + "."
	if !given || !mayReplace || len(text) < len(pointer)+minSaving {
		return false
	}
	s.Description = strings.Replace(s.Description, text, pointer, 1)
	return true
}
