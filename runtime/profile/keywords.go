package profile

import (
	"encoding/json"
	"slices"
	"strings"
)

// keywordTypes gives the type of value that each keyword is about.
var keywordTypes = map[string]string{
	"properties": "object", "required": "object", "additionalProperties": "object", "patternProperties": "object",
	"propertyNames": "object", "minProperties": "object", "maxProperties": "object",

	"items": "array", "prefixItems": "array", "minItems": "array", "maxItems": "array", "uniqueItems": "array",

	"minLength": "string", "maxLength": "string", "pattern": "string",
	"contentEncoding": "string", "contentMediaType": "string",

	"minimum": "number", "maximum": "number", "exclusiveMinimum": "number", "exclusiveMaximum": "number",
	"multipleOf": "number",
}

var typeNames = []string{"object", "array", "string", "integer", "number", "boolean", "null"}

// appliesTo reports whether a keyword means anything for values of a type.
func appliesTo(typeName, keyword string) bool {
	about, limited := keywordTypes[keyword]
	return !limited || about == typeName || about == "number" && typeName == "integer"
}

func isAnnotation(keyword string) bool {
	return slices.Contains([]string{"description", "title", "default", "examples", "deprecated", "readOnly", "writeOnly"}, keyword)
}

// isStructural reports whether a keyword cannot stand beside $ref.
func isStructural(keyword string) bool {
	return !isAnnotation(keyword) && keyword != "nullable"
}

// splitAnnotations parts what describes a value, notes included, from what
// constrains it.
func splitAnnotations(s *object) (annotations, constraints *object) {
	annotations, constraints = &object{notes: slices.Clip(s.notes)}, new(object)
	for keyword, v := range s.all() {
		if isAnnotation(keyword) {
			annotations.set(keyword, v)
		} else {
			constraints.set(keyword, v)
		}
	}
	return annotations, constraints
}

// orNull returns a normal schema that also accepts null.
func orNull(s *object) *object {
	annotations, constraints := splitAnnotations(s)
	alternatives := get[[]value](s, "anyOf")
	if alternatives == nil {
		alternatives = []value{constraints}
	}
	if !slices.ContainsFunc(alternatives, func(v value) bool { return get[string](v.(*object), "type") == "null" }) {
		alternatives = append(slices.Clip(alternatives), with("type", "null"))
	}
	return with("anyOf", alternatives).add(annotations)
}

// typesOf returns the types that a schema declares, or else those that its
// keywords imply.
func typesOf(s *object) (types []string) {
	declared := append([]value{get[value](s, "type")}, get[[]value](s, "type")...)
	if !slices.ContainsFunc(declared, isTypeName) {
		for _, v := range get[[]value](s, "enum") {
			declared = append(declared, typeOf(v))
		}
	}
	for keyword := range s.all() {
		if about := keywordTypes[keyword]; (about == "object" || about == "array") && !slices.ContainsFunc(declared, isTypeName) {
			declared = append(declared, about)
		}
	}
	for _, v := range declared {
		if isTypeName(v) && !slices.Contains(types, v.(string)) {
			types = append(types, v.(string))
		}
	}
	return types
}

func isTypeName(v value) bool {
	name, _ := v.(string)
	return slices.Contains(typeNames, name)
}

func typeOf(v value) string {
	switch v := v.(type) {
	case *object:
		return "object"
	case []value:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case json.Number:
		if strings.ContainsAny(string(v), ".eE") {
			return "number"
		}
		return "integer"
	}
	return "null"
}

// restrictTo returns the schema for values of one type, or nil if its enum has
// none.
func restrictTo(typeName string, s *object) *object {
	only := with("type", typeName).add(s).set("type", typeName)
	if typeName != "string" {
		only.take("format")
	}
	if s.has("enum") {
		isNumber := func(name string) bool { return name == "integer" || name == "number" }
		values := slices.DeleteFunc(slices.Clone(get[[]value](s, "enum")), func(v value) bool {
			return typeOf(v) != typeName && (!isNumber(typeName) || !isNumber(typeOf(v)))
		})
		if len(values) == 0 {
			return nil
		}
		only.set("enum", values)
	}
	if typeName == "null" {
		return with("type", "null")
	}
	return only
}

// requiredOf returns the names that a schema requires, as an ordered set.
func requiredOf(s *object) *object {
	names := new(object)
	for _, v := range get[[]value](s, "required") {
		if name, ok := v.(string); ok {
			names.set(name, nil)
		}
	}
	return names
}

func keysOf(o *object) []value {
	keys := []value{}
	for key := range o.all() {
		keys = append(keys, key)
	}
	return keys
}
