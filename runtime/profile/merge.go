package profile

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// flatten returns a copy of a schema with its allOf members merged in. Their own
// subschemas are left as they are. A lone reference stays, with its target as
// the value of $ref, unless inline is set. Call done once the subschemas have
// been normalized.
func (n *normalizer) flatten(v value, inline bool) (s *object, done func()) {
	s = new(object)
	targets := n.absorb(s, v)
	if len(targets) == 1 && !inline && !slices.ContainsFunc(s.Keys(), forcesInlining) {
		return jsontree.With("$ref", targets[0]).SetAll(s), func() {}
	}
	var inlined []*object
	for ; len(targets) > 0; targets = targets[1:] {
		if target := targets[0]; !n.inlining[target] {
			n.inlining[target], inlined = true, append(inlined, target)
			targets = append(targets, n.absorb(s, target)...)
		} else if !slices.Contains(inlined, target) && !inline {
			// Merging a schema into a part of itself would never end.
			annotations, rest := splitAnnotations(s)
			note(annotations, "also", rest)
			s = jsontree.With("$ref", target).SetAll(annotations)
			break
		}
	}
	return s, func() {
		for _, target := range inlined {
			delete(n.inlining, target)
		}
	}
}

// forcesInlining reports whether a keyword cannot stand beside $ref.
func forcesInlining(name string) bool { return !keywords[name].isAnnotation && name != "nullable" }

// absorb merges the keywords of a schema and of its allOf members into s. It
// returns the targets of their references, which it does not follow.
func (n *normalizer) absorb(s *object, v value) (targets []*object) {
	if v == false {
		note(s, "not", new(object))
	}
	member, _ := v.(*object)
	if member == nil || !n.spend(1+member.Len()) {
		return nil
	}
	for name, v := range member.All() {
		if name != "allOf" && !saysNothing(name, v) {
			n.combine(s, name, v)
		}
	}
	if ref, ok := valueAt(member, "$ref").(string); ok {
		if target, ok := n.resolve(ref); !ok {
			note(s, "$ref", ref)
		} else if target.Len() > 0 {
			targets = append(targets, target)
		}
	}
	for _, part := range listAt(member, "allOf") {
		targets = append(targets, n.absorb(s, part)...)
	}
	return targets
}

// saysNothing reports whether a keyword is bookkeeping, or was left unset.
func saysNothing(keyword string, v value) bool {
	switch keyword {
	case "definitions", "discriminator", "id":
		return true
	case "description", "title":
		return jsontree.TypeOf(v) != "string"
	case "const", "default":
		return false
	}
	return v == nil || strings.HasPrefix(keyword, "$") || strings.HasPrefix(keyword, "x-")
}

// combine adds one keyword of an allOf member to s.
func (n *normalizer) combine(s *object, keyword string, v value) {
	old, clashes := s.Lookup(keyword)
	switch {
	case !clashes:
		s.Set(keyword, v)
	case keywords[keyword].isAnnotation: // The outermost one speaks for the value.
	case keyword == "properties":
		properties := new(object)
		for _, side := range []value{old, v} {
			members, _ := side.(*object)
			n.spend(members.Len())
			for name, property := range members.All() {
				if earlier, ok := properties.Lookup(name); ok {
					property = jsontree.With("allOf", []value{earlier, property})
				}
				properties.Set(name, property)
			}
		}
		s.Set(keyword, properties)
	case keyword == "required":
		more, _ := v.([]value)
		s.Set(keyword, slices.Concat(listAt(s, keyword), more))
		n.spend(len(listAt(s, keyword)))
	case jsontree.Text(old) != jsontree.Text(v):
		note(s, keyword, v)
	}
}

// takeAlternatives removes anyOf and oneOf from s, and returns their members.
func takeAlternatives(s *object) []value {
	anyOf, _ := s.Delete("anyOf").([]value)
	oneOf, _ := s.Delete("oneOf").([]value)
	if len(oneOf) == 0 {
		return anyOf
	}
	if len(anyOf) > 0 {
		note(s, "oneOf", oneOf)
		return anyOf
	}
	note(s, "oneOf", "match exactly one alternative")
	return oneOf
}

// mergeAlternatives makes one object of an object with alternatives, which
// services refuse at the root and beside properties. It has the properties of
// them all, and a note says how those go together.
func (n *normalizer) mergeAlternatives(s *object) *object {
	alternatives := takeAlternatives(s)
	if len(alternatives) == 0 {
		return s
	}
	choices := new(object) // The schemas that each property has in the alternatives.
	var summary []value
	for _, alternative := range alternatives {
		flat, done := n.flatten(alternative, true)
		flat = n.mergeAlternatives(flat)
		done()
		for name, property := range objectAt(flat, "properties").All() {
			choices.Set(name, append(listAt(choices, name), property))
		}
		// A note is not quoted in a note, since each level would double its backslashes.
		if flat.Has(notesKey) {
			summary = append(summary, alternative)
		} else {
			summary = append(summary, flat)
		}
	}
	properties := objectAt(s, "properties").Clone()
	for name := range choices.All() {
		switch options := distinct(listAt(choices, name)); {
		case properties.Has(name):
		case len(options) == 1:
			properties.Set(name, options[0])
		default:
			properties.Set(name, jsontree.With("anyOf", options))
		}
	}
	text := jsontree.Text(summary)
	note(s, "anyOf", text)
	n.spend(len(text) / 16)
	return s.Set("properties", properties)
}
