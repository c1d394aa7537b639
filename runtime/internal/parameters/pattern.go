package parameters

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/spell"
)

// Pattern is the part of a call's arguments that a test cares about.
type Pattern struct {
	wanted *jsontree.Object
	// partial has the objects within wanted that a call may give more members. The others stand for maps.
	partial map[*jsontree.Object]bool
}

// Pattern reads a JSON object with some of the tool's arguments. It fails if the object has a member, at any depth,
// that the schema lacks.
func (s *Schema) Pattern(arguments string) (Pattern, error) {
	value, err := jsontree.Parse([]byte(cmp.Or(strings.TrimSpace(arguments), "{}")))
	if err != nil {
		return Pattern{}, fmt.Errorf("the arguments are not JSON: %w", err)
	}
	wanted, ok := value.(*jsontree.Object)
	if !ok {
		return Pattern{}, errors.New("the arguments are not a JSON object")
	}
	root, _ := s.parse() // A tool without a schema has no names to check.
	p := Pattern{wanted: wanted, partial: map[*jsontree.Object]bool{wanted: true}}
	return p, p.checkNames(root, "", wanted, alternatives(root, root, 0))
}

// checkNames looks up each member within value in the schemas that the value may have, and notes the partial objects.
func (p Pattern) checkNames(
	root *jsontree.Object, path string, value jsontree.Value, schemas []*jsontree.Object,
) error {
	switch value := value.(type) {
	case []jsontree.Value:
		var itemSchemas []*jsontree.Object
		for _, schema := range schemas {
			itemSchemas = append(itemSchemas, alternatives(jsontree.Get[*jsontree.Object](schema, "items"), root, 0)...)
		}
		for i, item := range value {
			if err := p.checkNames(root, fmt.Sprintf("%s[%d]", path, i), item, itemSchemas); err != nil {
				return err
			}
		}
	case *jsontree.Object:
		if slices.ContainsFunc(schemas, hasFields) {
			p.partial[value] = true
		}
		for name, member := range value.All() {
			memberSchemas, exists := schemasOfMember(root, schemas, name)
			if !exists {
				return unknownMemberError(memberPath(path, name), name, schemas)
			}
			if err := p.checkNames(root, memberPath(path, name), member, memberSchemas); err != nil {
				return err
			}
		}
	}
	return nil
}

// alternatives returns a schema together with all that its references and branches lead to.
func alternatives(schema, root *jsontree.Object, references int) []*jsontree.Object {
	if schema == nil {
		return nil
	}
	if inlined := inline(schema, root); inlined != nil && references < maxReferences {
		return alternatives(inlined, root, references+1)
	}
	all := []*jsontree.Object{schema}
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		for _, branch := range jsontree.Get[[]jsontree.Value](schema, keyword) {
			branch, _ := branch.(*jsontree.Object)
			all = append(all, alternatives(branch, root, references)...)
		}
	}
	return all
}

// hasFields reports whether a schema names the members of its objects, as that of a struct does.
func hasFields(schema *jsontree.Object) bool {
	others, _ := schema.Lookup("additionalProperties")
	return schema.Has("properties") || others == false
}

// schemasOfMember returns the schemas that an object's member may have, and reports whether it may have that member.
func schemasOfMember(root *jsontree.Object, schemas []*jsontree.Object, name string) ([]*jsontree.Object, bool) {
	var found []*jsontree.Object
	exists := !slices.ContainsFunc(schemas, hasFields)
	for _, schema := range schemas {
		member, ok := jsontree.Get[*jsontree.Object](schema, "properties").Lookup(name)
		if !ok {
			member, ok = schema.Lookup("additionalProperties")
		}
		exists = exists || ok && member != false || schema.Has("patternProperties")
		memberSchema, _ := member.(*jsontree.Object)
		found = append(found, alternatives(memberSchema, root, 0)...)
	}
	return found, exists
}

func unknownMemberError(path, name string, schemas []*jsontree.Object) error {
	var names []string
	for _, schema := range schemas {
		names = append(names, jsontree.Get[*jsontree.Object](schema, "properties").Keys()...)
	}
	if nearest := spell.Nearest(name, names); nearest != "" {
		return fmt.Errorf("it has no argument %q; did you mean %q?", path, nearest)
	}
	return fmt.Errorf("it has no argument %q", path)
}

func memberPath(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

// Differences returns a line for each place at which a call's arguments do not have what the pattern wants.
func (p Pattern) Differences(arguments string) []string {
	got, err := jsontree.Parse([]byte(arguments))
	if _, isObject := got.(*jsontree.Object); err != nil || !isObject {
		got = new(jsontree.Object) // A tool that was not generated may accept a call without arguments.
	}
	return p.compare("", p.wanted, got)
}

func (p Pattern) compare(path string, wanted, got jsontree.Value) (differences []string) {
	switch wanted := wanted.(type) {
	case *jsontree.Object:
		if got, ok := got.(*jsontree.Object); ok && (p.partial[wanted] || got.Len() == wanted.Len()) {
			for name, member := range wanted.All() {
				if other, ok := got.Lookup(name); ok {
					differences = append(differences, p.compare(memberPath(path, name), member, other)...)
				} else {
					differences = append(differences, difference(memberPath(path, name), member, "nothing"))
				}
			}
			return differences
		}
	case []jsontree.Value:
		if got, ok := got.([]jsontree.Value); ok && len(got) == len(wanted) {
			for i := range wanted {
				differences = append(differences, p.compare(fmt.Sprintf("%s[%d]", path, i), wanted[i], got[i])...)
			}
			return differences
		}
	case json.Number:
		if got, ok := got.(json.Number); ok && sameNumber(wanted, got) {
			return nil
		}
	default:
		if wanted == got {
			return nil
		}
	}
	return []string{difference(path, wanted, jsontree.Text(got))}
}

func difference(path string, wanted jsontree.Value, got string) string {
	return fmt.Sprintf("%s: want %s, got %s", path, spell.Short(jsontree.Text(wanted)), spell.Short(got))
}

// sameNumber compares exactly, since a float64 cannot tell two large ids apart.
func sameNumber(a, b json.Number) bool {
	x, xFits := new(big.Rat).SetString(string(a))
	y, yFits := new(big.Rat).SetString(string(b))
	return a == b || xFits && yFits && x.Cmp(y) == 0
}
