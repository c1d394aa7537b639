package parameters

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime/internal/digest"
)

// Contract returns a hash of what the schema allows and what its defaults are. Wording, the order of properties, and
// whether a part stands inline or under $defs make no difference to it.
//
// Saved runs hold these hashes, so the way in which they are made must never change.
func (s *Schema) Contract() string {
	s.contractOnce.Do(func() {
		root, err := s.parse()
		if err != nil {
			s.contract = digest.Of(s.Text())
			return
		}
		s.contract = hasher{root: root, references: map[string]string{}}.schema(root)
	})
	return s.contract
}

type hasher struct {
	root *jsontree.Object
	// references has the hash of each reference that was followed, so that shared parts are hashed once.
	references map[string]string
}

// schema hashes a schema, or a list of them.
func (h hasher) schema(value jsontree.Value) string {
	switch value := value.(type) {
	case *jsontree.Object:
		own := h.keywords(value)
		inlined := inline(value, h.root)
		if inlined == nil {
			return own
		}
		if _, followed := h.references[own]; !followed {
			h.references[own] = "recursive" // This is what the reference means while it is being followed.
			h.references[own] = h.schema(inlined)
		}
		return h.references[own]
	case []jsontree.Value:
		hashes := make([]string, len(value))
		for i, item := range value {
			hashes[i] = h.schema(item)
		}
		return digest.Of(hashes...)
	}
	return jsontree.Text(value)
}

func (h hasher) keywords(schema *jsontree.Object) string {
	var parts []string
	for keyword, value := range schema.All() {
		switch keyword {
		case "description", "title", "examples", "example", "deprecated", "$comment", "$defs", "definitions":
		case "properties", "patternProperties", "dependentSchemas":
			members, _ := value.(*jsontree.Object)
			for name, member := range members.All() {
				parts = append(parts, digest.Of(keyword, name, h.schema(member)))
			}
		case "items", "prefixItems", "contains", "additionalProperties", "propertyNames",
			"anyOf", "oneOf", "allOf", "not", "if", "then", "else":
			parts = append(parts, digest.Of(keyword, h.schema(value)))
		case "required", "enum":
			items, _ := value.([]jsontree.Value)
			for _, item := range items {
				parts = append(parts, digest.Of(keyword, jsontree.Text(item)))
			}
		default:
			parts = append(parts, digest.Of(keyword, jsontree.Text(value)))
		}
	}
	slices.Sort(parts)
	return digest.Of(parts...)
}
