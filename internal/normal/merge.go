package normal

import (
	"cmp"
	"encoding/json"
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
			AddNote(annotations, "also", rest)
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
func forcesInlining(name string) bool { return !isAnnotation(name) && name != "nullable" }

// absorb merges the keywords of a schema and of its allOf members into s. It
// returns the targets of their references, which it does not follow.
func (n *normalizer) absorb(s *object, v value) (targets []*object) {
	if v == false {
		AddNote(s, "not", new(object))
	}
	member, _ := v.(*object)
	if member == nil || !n.spend(1+member.Len()) {
		return nil
	}
	for name, v := range member.All() {
		_, isOwn := v.(*object)
		isKept := n.forTypes && isOwn && (name == "discriminator" || name == mentionedKey)
		if respelt, spelling := respell(name, v); isKept || name != "allOf" && !saysNothing(name, v) {
			n.combine(s, respelt, spelling)
		}
	}
	if ref, ok := valueAt(member, "$ref").(string); ok {
		if target, ok := n.resolve(ref); !ok {
			AddNote(s, "$ref", ref)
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
	case "definitions", "discriminator", "id", "propertyOrdering", "property_ordering":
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
	case isAnnotation(keyword): // The outermost one speaks for the value.
	case keyword == mentionedKey:
		more, _ := v.(*object)
		s.Set(keyword, objectAt(s, keyword).Clone().SetAll(more))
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
		if both, ok := intersect(keyword, old, v); ok {
			s.Set(keyword, both)
		} else {
			AddNote(s, keyword, v)
		}
	}
}

// intersect returns the one value of a keyword that demands both of two, and reports whether there is one.
func intersect(keyword string, first, second value) (value, bool) {
	x, xIsNumber := first.(json.Number)
	y, yIsNumber := second.(json.Number)
	switch side := limitSide(keyword); {
	case keyword == "items" && jsontree.TypeOf(first) == "object" && jsontree.TypeOf(second) == "object":
		return jsontree.With("allOf", []value{first, second}), true
	case keyword == "type" || keyword == "enum":
		allowed := map[string]bool{}
		for _, v := range asList(second) {
			allowed[jsontree.Text(v)] = true
		}
		isRefused := func(v value) bool { return !allowed[jsontree.Text(v)] }
		shared := slices.DeleteFunc(slices.Clone(asList(first)), isRefused)
		return shared, len(shared) > 0
	case side != 0 && xIsNumber && yIsNumber:
		a, _ := x.Float64() // One that is out of range is infinite, which still compares.
		b, _ := y.Float64()
		if cmp.Compare(a, b) == side {
			return second, true
		}
		return first, true
	}
	return nil, false
}

// asList returns a list as it is, and any other value as a list of one.
func asList(v value) []value {
	if list, ok := v.([]value); ok {
		return list
	}
	return []value{v}
}

// ExactlyOne is the text of the note on an anyOf that was a oneOf.
const ExactlyOne = "match exactly one alternative"

// takeAlternatives removes anyOf and oneOf from s, and returns their members.
func takeAlternatives(s *object) []value {
	anyOf, _ := s.Delete("anyOf").([]value)
	oneOf, _ := s.Delete("oneOf").([]value)
	if len(oneOf) == 0 {
		return anyOf
	}
	if len(anyOf) > 0 {
		AddNote(s, "oneOf", oneOf)
		return anyOf
	}
	AddNote(s, "oneOf", ExactlyOne)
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
		if flat.Has(NotesKey) {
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
	AddNote(s, "anyOf", text)
	n.spend(len(text) / 16)
	return s.Set("properties", properties)
}
