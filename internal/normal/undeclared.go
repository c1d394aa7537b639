package normal

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A schema may mention a property only under a keyword that becomes a note, such as "then". An object that is made
// from its other properties alone would refuse valid values, so [ForTypes] declares those properties too.

// mentionedKey holds such properties until their object is normalized.
const mentionedKey = "$mentioned"

// collectMentioned finds the properties that the notes of s mention.
func (n *normalizer) collectMentioned(s *object) {
	if !n.forTypes {
		return
	}
	mentioned := objectAt(s, mentionedKey).Clone()
	for _, note := range Notes(s) {
		n.addMentioned(mentioned, jsontree.With(note.Keyword, note.value), true, map[*object]bool{})
	}
	if mentioned.Len() > 0 {
		s.Set(mentionedKey, mentioned)
	}
}

// addMentioned adds the properties that a schema, or a list of them, mentions for the value that it is about. Each gets
// a list of the schemas that describe it. A condition only tests a property, and does not describe it.
func (n *normalizer) addMentioned(mentioned *object, v value, describes bool, visited map[*object]bool) {
	add := func(name value, schemas ...value) {
		if name, ok := name.(string); ok {
			mentioned.Set(name, slices.Concat(listAt(mentioned, name), schemas))
		}
	}
	list, _ := v.([]value)
	for _, item := range list {
		add(item) // A list of names is required.
		n.addMentioned(mentioned, item, describes, visited)
	}
	s, _ := v.(*object)
	if s == nil || visited[s] || !n.spend(1+s.Len()) {
		return
	}
	visited[s] = true
	for keyword, inner := range s.All() {
		members, _ := inner.(*object)
		switch ref, _ := inner.(string); keyword {
		case "properties":
			for name, property := range members.All() {
				if add(name); describes {
					add(name, property)
				}
			}
		case "dependencies", "dependentRequired", "dependentSchemas":
			for name, dependent := range members.All() {
				add(name)
				n.addMentioned(mentioned, dependent, describes, visited)
			}
		case "required", "allOf", "anyOf", "oneOf", "then", "else", "if":
			n.addMentioned(mentioned, inner, describes && keyword != "if", visited)
		case "$ref":
			if target, ok := n.resolve(ref); ok {
				n.addMentioned(mentioned, target, describes, visited)
			}
		}
	}
}

// declareMentioned adds the mentioned properties to an object's own, unless the object allows no others.
func (n *normalizer) declareMentioned(s, properties *object) {
	mentioned, _ := s.Delete(mentionedKey).(*object)
	for name := range mentioned.All() {
		if valueAt(s, "additionalProperties") == false || objectAt(s, "properties").Has(name) {
			continue
		}
		var schema value = true
		if schemas := distinct(listAt(mentioned, name)); len(schemas) > 0 {
			schema = jsontree.With("anyOf", schemas)
		}
		properties.Set(name, n.schema(schema))
	}
}
