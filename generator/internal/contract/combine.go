package contract

import (
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// flatten returns a schema with those of its $ref and its allOf merged into it.
// What cannot be merged is recorded as a loss of s.
func (r *reader) flatten(s *Schema, value jsontree.Value) *jsontree.Object {
	o := normalize(value)
	defer r.leave()
	if !r.enter() {
		return new(jsontree.Object)
	}
	parts := asList(o.Delete("allOf"))
	if ref, ok := o.Delete("$ref").(string); ok {
		target, _ := r.follow(s, ref)
		parts = append([]jsontree.Value{target}, parts...)
	}
	for _, part := range parts {
		o = r.combine(s, o, r.flatten(s, part))
	}
	return o
}

// combine returns a schema for the values that meet both a and b. Where the two
// have notes, those of a are kept.
func (r *reader) combine(s *Schema, a *jsontree.Object, b jsontree.Value) *jsontree.Object {
	both := a.Clone()
	for keyword, second := range normalize(b).All() {
		first, isRepeated := both.Lookup(keyword)
		if !isRepeated {
			both.Set(keyword, second)
		} else if value, ok := combineKeyword(keyword, first, second); ok {
			both.Set(keyword, value)
		} else {
			r.lose(s, keyword, second, "%q is given twice, and only the first is kept", keyword)
		}
	}
	return both
}

// combineKeyword merges two values of a keyword into one that demands both, and reports whether it could.
func combineKeyword(keyword string, first, second jsontree.Value) (jsontree.Value, bool) {
	switch keyword {
	case "title", "description", "default", "examples":
		return first, true
	case "required", "allOf":
		return slices.Concat(asList(first), asList(second)), true
	case "items":
		return allOf(first, second), true
	case "properties":
		a, _ := first.(*jsontree.Object)
		b, _ := second.(*jsontree.Object)
		properties := a.Clone()
		for name, property := range b.All() {
			if earlier, ok := a.Lookup(name); ok {
				property = allOf(earlier, property)
			}
			properties.Set(name, property)
		}
		return properties, true
	case "type", "enum":
		shared := slices.DeleteFunc(slices.Clone(asList(first)), func(a jsontree.Value) bool {
			return !slices.ContainsFunc(asList(second), func(b jsontree.Value) bool { return literal(a) == literal(b) })
		})
		return shared, len(shared) > 0
	}
	a, aIsNumber := first.(json.Number)
	b, bIsNumber := second.(json.Number)
	if !aIsNumber || !bIsNumber || limitOf(keyword) == 0 {
		return first, literal(first) == literal(second)
	}
	x, _ := a.Float64() // One that is out of range is infinite, which still compares.
	y, _ := b.Float64()
	if isTighter := (y > x) == limitOf(keyword).IsLower(); isTighter {
		return second, true
	}
	return first, true
}

func allOf(first, second jsontree.Value) jsontree.Value {
	if literal(first) == literal(second) {
		return first
	}
	return jsontree.With("allOf", []jsontree.Value{first, second})
}
