package profile

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/normal"
)

// document is the schema of a tool's arguments in normal form, so that each dialect has one form to deal with.
type document struct {
	normal.Document
	loops map[string]bool // Whether a definition leads to recursion.
}

// read reads the schema of a tool's arguments.
func read(data json.RawMessage) (*document, error) {
	if data = bytes.TrimSpace(data); len(data) == 0 || string(data) == "null" {
		data = []byte("{}")
	}
	parsed, err := jsontree.Parse(data)
	if errors.Is(err, jsontree.ErrTooDeep) {
		return nil, normal.ErrTooDeep
	} else if err != nil {
		return nil, errors.New("the schema is not valid JSON")
	}
	source, ok := parsed.(*object)
	if !ok && parsed != true {
		return nil, errors.New("the schema is not a JSON object")
	}
	normalized, err := normal.ForServices(source)
	return &document{normalized, map[string]bool{}}, err
}

// recursive reports whether a normalized schema leads to recursion.
func (d *document) recursive(v value) bool {
	s, _ := v.(*object)
	if s == nil {
		return false
	}
	if name := normal.Referent(s); name != "" {
		if _, seen := d.loops[name]; !seen {
			d.loops[name] = true // The answer for a path that leads back here.
			d.loops[name] = d.recursive(valueAt(d.Defs, name))
		}
		return d.loops[name]
	}
	for _, property := range objectAt(s, "properties").All() {
		if d.recursive(property) {
			return true
		}
	}
	for _, inner := range unnamedParts(s) {
		if d.recursive(inner) {
			return true
		}
	}
	return false
}

// unnamedParts returns the subschemas of a normalized schema, but for its properties.
func unnamedParts(s *object) (parts []*object) {
	elements := []value{valueAt(s, "items"), valueAt(s, "additionalProperties")}
	for _, v := range append(elements, listAt(s, "anyOf")...) {
		if part, ok := v.(*object); ok {
			parts = append(parts, part)
		}
	}
	return parts
}

// acceptsNull reports whether a normalized schema lists null among its types.
func (d *document) acceptsNull(s *object, seen map[string]bool) bool {
	if name := normal.Referent(s); name != "" && !seen[name] {
		seen[name] = true
		return d.acceptsNull(objectAt(d.Defs, name), seen)
	}
	for _, alternative := range listAt(s, "anyOf") {
		if d.acceptsNull(alternative.(*object), seen) {
			return true
		}
	}
	return stringAt(s, "type") == "null"
}
