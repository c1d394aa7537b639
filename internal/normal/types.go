package normal

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

var typeNames = []string{"object", "array", "string", "integer", "number", "boolean", "null"}

func isNumeric(typeName string) bool { return typeName == "integer" || typeName == "number" }

// typesOf returns the types that a schema declares, or else those that its enum
// or its other keywords imply.
func typesOf(s *object) []string {
	var types []string
	add := func(v value) {
		if name, _ := v.(string); slices.Contains(typeNames, name) && !slices.Contains(types, name) {
			types = append(types, name)
		}
	}
	add(valueAt(s, "type"))
	for _, name := range listAt(s, "type") {
		add(name)
	}
	if len(types) == 0 {
		for _, v := range listAt(s, "enum") {
			add(TypeOf(v))
		}
	}
	for name := range s.All() {
		if implied := appliesTo[name]; len(types) == 0 && (implied == "object" || implied == "array") {
			add(implied)
		}
	}
	if slices.Contains(types, "number") { // It includes the integers.
		types = slices.DeleteFunc(types, func(name string) bool { return name == "integer" })
	}
	return types
}

// TypeOf returns the narrowest type of JSON Schema that a value has. To JSON Schema, 1.0 is an integer.
func TypeOf(v value) string {
	if digits, ok := v.(json.Number); ok {
		if number, err := digits.Float64(); err == nil && number == math.Trunc(number) && math.Abs(number) < 1<<53 {
			return "integer"
		}
	}
	return jsontree.TypeOf(v)
}

// enumOfType returns the values in a schema's enum that have one type.
func enumOfType(s *object, typeName string) []value {
	values := slices.Clone(listAt(s, "enum"))
	if isNumeric(typeName) && stringAt(s, "type") == typeName {
		for i := range values {
			values[i] = asNumber(values[i]) // Gemini's enums are strings, whatever the type.
		}
	}
	return slices.DeleteFunc(values, func(v value) bool {
		return jsontree.TypeOf(v) != typeName && (!isNumeric(typeName) || !isNumeric(jsontree.TypeOf(v)))
	})
}

// restrictTo returns the part of a schema of several types that is about one of
// them, or nil if its enum has no value of that type.
func restrictTo(typeName string, s *object) *object {
	if s.Has("enum") && len(enumOfType(s, typeName)) == 0 {
		return nil
	}
	only := jsontree.With("type", typeName)
	if typeName == "null" {
		return only
	}
	only.SetAll(s).Set("type", typeName)
	if typeName != "string" {
		only.Delete("format")
	}
	return only
}
