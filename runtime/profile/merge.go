package profile

import (
	"slices"
	"strings"
)

// flatten returns a copy of a schema with its allOf members merged in. Their own
// subschemas are left as they are. A lone reference stays, with its target as
// the value of $ref, unless inline is set. Call done once the subschemas have
// been normalized.
func (n *normalizer) flatten(v value, inline bool) (s *object, done func()) {
	s = new(object)
	var pending, inlined []*object
	var absorb func(v value)
	absorb = func(v value) {
		member, _ := v.(*object)
		if v == false {
			s.note("not", new(object))
		}
		if member == nil || !n.spend(1+member.len()) {
			return
		}
		for keyword, v := range member.all() {
			if keyword != "allOf" && !saysNothing(keyword, v) {
				n.combine(s, keyword, v)
			}
		}
		if ref, ok := get[value](member, "$ref").(string); ok {
			if target, ok := n.resolve(ref); ok {
				pending = append(pending, target)
			} else {
				s.note("$ref", ref)
			}
		}
		for _, part := range get[[]value](member, "allOf") {
			absorb(part)
		}
	}
	absorb(v)
	if len(pending) == 1 && !inline && !slices.ContainsFunc(s.keys, isStructural) {
		return with("$ref", pending[0]).add(s), func() {}
	}
	for i := 0; i < len(pending); i++ {
		if target := pending[i]; !n.inlining[target] {
			n.inlining[target], inlined = true, append(inlined, target)
			absorb(target)
		} else if !slices.Contains(inlined, target) && !inline {
			// Merging a schema into a part of itself would never end.
			annotations, rest := splitAnnotations(s)
			annotations.note("also", rest)
			s = with("$ref", target).add(annotations)
			break
		}
	}
	return s, func() {
		for _, target := range inlined {
			delete(n.inlining, target)
		}
	}
}

// saysNothing reports whether a keyword is bookkeeping, or was left unset.
func saysNothing(keyword string, v value) bool {
	switch keyword {
	case "definitions", "discriminator", "id":
		return true
	case "description", "title":
		return typeOf(v) != "string"
	case "const", "default":
		return false
	}
	return v == nil || strings.HasPrefix(keyword, "$") || strings.HasPrefix(keyword, "x-")
}

// combine adds one keyword of an allOf member to s.
func (n *normalizer) combine(s *object, keyword string, v value) {
	old, clashes := s.lookup(keyword)
	switch {
	case !clashes:
		s.set(keyword, v)
	case isAnnotation(keyword):
	case keyword == "properties":
		properties := new(object)
		for _, side := range []value{old, v} {
			members, _ := side.(*object)
			n.spend(members.len())
			for name, property := range members.all() {
				if earlier, ok := properties.lookup(name); ok {
					property = with("allOf", []value{earlier, property})
				}
				properties.set(name, property)
			}
		}
		s.set(keyword, properties)
	case keyword == "required":
		more, _ := v.([]value)
		s.set(keyword, slices.Concat(get[[]value](s, keyword), more))
		n.spend(len(get[[]value](s, keyword)))
	case jsonText(old) != jsonText(v):
		s.note(keyword, v)
	}
}

// takeAlternatives removes anyOf and oneOf from s, and returns their members.
func takeAlternatives(s *object) []value {
	anyOf, _ := s.take("anyOf").([]value)
	oneOf, _ := s.take("oneOf").([]value)
	if len(oneOf) == 0 {
		return anyOf
	}
	if len(anyOf) > 0 {
		s.note("oneOf", oneOf)
		return anyOf
	}
	s.note("oneOf", "match exactly one alternative")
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
	choices := new(object)
	var spelled []value
	for _, alternative := range alternatives {
		flat, done := n.flatten(alternative, true)
		flat = n.mergeAlternatives(flat)
		done()
		spelled = append(spelled, flat)
		for name, property := range get[*object](flat, "properties").all() {
			choices.set(name, append(get[[]value](choices, name), property))
		}
	}
	properties := new(object)
	for name, property := range get[*object](s, "properties").all() {
		properties.set(name, property)
	}
	for name := range choices.all() {
		if options := distinct(get[[]value](choices, name)); properties.has(name) {
			continue
		} else if len(options) == 1 {
			properties.set(name, options[0])
		} else {
			properties.set(name, with("anyOf", options))
		}
	}
	// Nested notes are left out: each level would double their backslashes.
	for i, flat := range spelled {
		if len(flat.(*object).notes) > 0 {
			spelled[i] = alternatives[i]
		}
	}
	s.note("anyOf", spelled)
	n.spend(len(s.notes[len(s.notes)-1]) / 16)
	return s.set("properties", properties)
}

// distinct returns values without repeats.
func distinct(values []value) []value {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(v value) bool {
		text := jsonText(v)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}
