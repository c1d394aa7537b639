package jsontree

import (
	"encoding/json"
	"strings"
)

// TypeOf returns the name that JSON Schema has for a value's type. A number is an
// integer if it is written without a fraction or an exponent.
func TypeOf(value Value) string {
	switch value := value.(type) {
	case *Object:
		return "object"
	case []Value:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case json.Number:
		if strings.ContainsAny(string(value), ".eE") {
			return "number"
		}
		return "integer"
	}
	return "null"
}
