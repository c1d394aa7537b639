package contract

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// ignoredKeywords has the keywords that say nothing about a value.
var ignoredKeywords = []string{"$schema", "$id", "$anchor", "$comment", "$defs", "definitions", "propertyOrdering"}

// restatedTypes has the formats of OpenAPI and Gemini that only restate the type.
var restatedTypes = strings.Fields(`int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float double enum
	password`)

// normalize returns a shallow copy of a schema with the keywords of JSON Schema 2020-12. It translates those of draft
// 4, of OpenAPI 3.0 and of Gemini, whose SDKs write types in capitals, counts as strings and keywords in snake_case.
func normalize(value jsontree.Value) *jsontree.Object {
	source, _ := value.(*jsontree.Object)
	o := new(jsontree.Object)
	for keyword, value := range source.All() {
		text, isText := value.(string)
		_, isList := value.([]jsontree.Value)
		switch keyword = CamelCase(keyword); {
		case slices.Contains(ignoredKeywords, keyword), strings.HasPrefix(keyword, "x-"),
			keyword == "format" && slices.Contains(restatedTypes, text):
			continue
		case keyword == "format" && text == "byte":
			o.Set("contentEncoding", "base64")
		case keyword == "additionalProperties" && allowsNothing(value):
			o.Set(keyword, false)
		case keyword == "const":
			o.Set("enum", []jsontree.Value{value})
		case keyword == "example":
			o.Set("examples", []jsontree.Value{value})
		case value == nil && keyword != "default", keyword == "enum" && source.Has("const"):
			continue // Some SDKs write null for each keyword that is not set.
		case keyword == "type" && isText:
			o.Set(keyword, strings.ToLower(text))
		case keyword == "oneOf" && !source.Has("anyOf"):
			o.Set("anyOf", value) // The two agree wherever the alternatives can be a Go type.
		case keyword == "items" && isList:
			o.Set("prefixItems", value)
		case isText && limitOf(keyword) != 0:
			o.Set(keyword, asNumber(text))
		default:
			o.Set(keyword, value)
		}
	}
	// In draft 4, exclusiveMinimum is a boolean that changes the meaning of minimum.
	for _, inclusive := range []string{"minimum", "maximum"} {
		if exclusive := "exclusive" + model.Capital(inclusive); jsontree.Get[bool](o, exclusive) && o.Has(inclusive) {
			o.Set(exclusive, o.Delete(inclusive))
		}
	}
	return o
}

// allowsNothing reports whether a schema is false, which some libraries write as {"not": {}}.
func allowsNothing(value jsontree.Value) bool {
	o, _ := value.(*jsontree.Object)
	not, _ := o.Lookup("not")
	inner, isObject := not.(*jsontree.Object)
	return value == false || not == true || isObject && inner.Len() == 0
}

// CamelCase returns a key in the form that JSON Schema and Gemini's REST API use.
func CamelCase(key string) string {
	words := strings.Split(key, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:min(len(word), 1)]) + word[min(len(word), 1):]
	}
	return strings.Join(words, "")
}

// asNumber returns the number that a string holds, or else the string.
func asNumber(text string) jsontree.Value {
	value, _ := jsontree.Parse([]byte(text))
	if number, ok := value.(json.Number); ok {
		return number
	}
	return text
}

// limitOf says whether a keyword is a lower limit, an upper one, or neither.
func limitOf(keyword string) model.Limit {
	if k := model.FindKeyword(keyword); k != nil {
		return k.Limit
	}
	return 0
}
