package normal

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// annotations has the keywords that describe a value, and do not constrain it.
var annotations = []string{
	NotesKey, VariantKey, TagKey, "description", "title", "default", "examples", "deprecated", "readOnly", "writeOnly",
}

func isAnnotation(keyword string) bool { return slices.Contains(annotations, keyword) }

// appliesTo has the type of value that each keyword is about. Any other keyword is about all types.
var appliesTo = map[string]string{
	"minimum": "number", "maximum": "number", "exclusiveMinimum": "number", "exclusiveMaximum": "number",
	"multipleOf": "number",

	"minLength": "string", "maxLength": "string", "pattern": "string", "contentEncoding": "string",
	"contentMediaType": "string",

	"items": "array", "prefixItems": "array", "minItems": "array", "maxItems": "array", "uniqueItems": "array",

	"properties": "object", "required": "object", "additionalProperties": "object", "patternProperties": "object",
	"propertyNames": "object", "minProperties": "object", "maxProperties": "object", mentionedKey: "object",
}

// isAbout reports whether a keyword means anything for values of a type.
func isAbout(keyword, typeName string) bool {
	about := appliesTo[keyword]
	return about == "" || about == typeName || about == "number" && typeName == "integer"
}

// limitSide returns -1 for a lower limit such as minItems, 1 for an upper one, and otherwise 0.
func limitSide(keyword string) int {
	switch name := strings.ToLower(strings.TrimPrefix(keyword, "exclusive")); {
	case appliesTo[keyword] == "":
	case strings.HasPrefix(name, "min"):
		return -1
	case strings.HasPrefix(name, "max"):
		return 1
	}
	return 0
}

// respell translates a keyword of OpenAPI or of Gemini, whose SDKs write keywords in snake_case, types in capitals and
// counts as strings.
func respell(keyword string, v value) (string, value) {
	if camel := CamelCase(keyword); appliesTo[camel] != "" || camel == "anyOf" {
		keyword = camel
	}
	switch text, isText := v.(string); {
	case keyword == "example":
		return "examples", []value{v}
	case keyword == "type" && isText:
		return keyword, strings.ToLower(text)
	case limitSide(keyword) != 0:
		return keyword, asNumber(v)
	}
	return keyword, v
}

// CamelCase returns a key in the form that JSON Schema and Gemini's REST API use.
func CamelCase(key string) string {
	words := strings.Split(key, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:min(len(word), 1)]) + word[min(len(word), 1):]
	}
	return strings.Join(words, "")
}

// asNumber returns the number that a string holds, or else the value as it is.
func asNumber(v value) value {
	if text, ok := v.(string); ok {
		parsed, _ := jsontree.Parse([]byte(text))
		if number, ok := parsed.(json.Number); ok {
			return number
		}
	}
	return v
}

// allowsNothing reports whether a schema is false, which some libraries write as {"not": {}}.
func allowsNothing(v value) bool {
	s, _ := v.(*object)
	inner := objectAt(s, "not")
	return v == false || valueAt(s, "not") == true || inner != nil && inner.Len() == 0
}
