// Package parameters works on the JSON Schema of a tool's arguments at run time. It tells whether two schemas allow the
// same calls, and limits one argument to a list of values.
package parameters

import (
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Schema is the schema of a tool's arguments. It is parsed on first use, and is safe for concurrent use.
type Schema struct {
	text json.RawMessage

	parseOnce sync.Once
	root      *jsontree.Object // It is never modified.

	contractOnce sync.Once
	contract     string
}

// New returns the schema with this text.
func New(text json.RawMessage) *Schema { return &Schema{text: text} }

// Text returns the schema as it was given, or "" if s is nil.
func (s *Schema) Text() string {
	if s == nil {
		return ""
	}
	return string(s.text)
}

func (s *Schema) parse() (*jsontree.Object, error) {
	s.parseOnce.Do(func() {
		if value, err := jsontree.Parse(s.text); err == nil {
			s.root, _ = value.(*jsontree.Object)
		}
	})
	if s.root == nil {
		return nil, errors.New("its parameters are not a JSON Schema object")
	}
	return s.root, nil
}

// inline returns a copy of a schema in which the target of its $ref stands in for the reference. It returns nil if
// there is no reference to an object within root.
func inline(schema, root *jsontree.Object) *jsontree.Object {
	pointer, isLocal := strings.CutPrefix(jsontree.Get[string](schema, "$ref"), "#")
	value, _, throughList := jsontree.Follow(root, pointer)
	target, _ := value.(*jsontree.Object)
	if !isLocal || target == nil || throughList { // To follow more would change the hashes in saved runs.
		return nil
	}
	siblings := schema.Clone()
	siblings.Delete("$ref")
	inlined := target.Clone()
	inlined.Delete("$defs") // They stay in the root, where references look for them.
	return inlined.SetAll(siblings)
}
