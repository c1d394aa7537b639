package toolsearch

import (
	"encoding/json"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// A field is a part of a tool's definition. A word counts for more in some fields than in others.
type field int

const (
	toolName field = iota
	toolDescription
	argumentNames
	argumentDescriptions
	argumentValues
	resultText
	fieldCount
)

// fieldWeights says what one use of a word counts for in each field.
var fieldWeights = [fieldCount]float64{
	toolName:             3,
	toolDescription:      1.2,
	argumentNames:        0.8,
	argumentDescriptions: 0.5,
	argumentValues:       1.2,
	resultText:           0.2,
}

// dilution is BM25's b: from 0 to 1, how much less a word counts in a field that is longer than usual.
const dilution = 0.75

// A document is the stems in each field of one tool.
type document [fieldCount][]string

func newDocument(tool runtime.Definition, stems stemCache) document {
	var d document
	readDefinition(tool, func(f field, text string) {
		for word := range words(text) {
			// In a name a stop word may be all that tells two tools apart, as in turn_on and turn_off.
			if f == toolName || !stopWords[word] {
				d[f] = append(d[f], stems.stem(word))
			}
		}
	})
	return d
}

// frequencies returns the document's terms, each with its weighted count. They are the stems, and in capitals the
// initialisms that could stand for words of the name.
func (d *document) frequencies(usualLengths [fieldCount]float64) map[string]float64 {
	frequencies := map[string]float64{}
	for f, stems := range d {
		for _, stem := range stems {
			frequencies[stem] += fieldWeights[f] / (1 - dilution + dilution*float64(len(stems))/usualLengths[f])
		}
	}
	for i := range d[toolName] {
		initials := ""
		for _, stem := range d[toolName][i:min(i+maxInitials, len(d[toolName]))] {
			if initials += strings.ToUpper(stem[:1]); len(initials) > 1 {
				frequencies[initials] = fieldWeights[toolName]
			}
		}
	}
	return frequencies
}

// meanLengths returns the mean length of each field, among the documents that have it.
func meanLengths(documents []document) (means [fieldCount]float64) {
	for f := range fieldCount {
		total, having := 0, 0
		for i := range documents {
			total += len(documents[i][f])
			having += min(len(documents[i][f]), 1)
		}
		means[f] = float64(total) / float64(max(having, 1))
	}
	return means
}

// readDefinition passes each piece of a definition's text to add.
func readDefinition(definition runtime.Definition, add func(field, string)) {
	add(toolName, definition.Name)
	add(toolDescription, definition.Title)
	add(toolDescription, definition.Description)
	readSchema(parseSchema(definition.Parameters), add)
	readSchema(parseSchema(definition.Output), func(_ field, text string) { add(resultText, text) })
}

// parseSchema returns nil for a schema that is missing or malformed: its tool is still found by name and description.
func parseSchema(text json.RawMessage) (schema any) {
	_ = json.Unmarshal(text, &schema)
	return schema
}

// readSchema passes to add the names, descriptions and values in a schema or a list of schemas, at any depth.
// References need no following, since what they refer to is in the same schema.
func readSchema(schema any, add func(field, string)) {
	for _, alternative := range as[[]any](schema) {
		readSchema(alternative, add)
	}
	for keyword, value := range as[map[string]any](schema) {
		switch keyword {
		case "title", "description":
			add(argumentDescriptions, as[string](value))
		case "const", "default":
			add(argumentValues, as[string](value))
		case "enum", "examples":
			for _, item := range as[[]any](value) {
				add(argumentValues, as[string](item))
			}
		case "properties":
			for name, property := range as[map[string]any](value) {
				add(argumentNames, name)
				readSchema(property, add)
			}
		case "$defs", "definitions", "patternProperties":
			for _, definition := range as[map[string]any](value) {
				readSchema(definition, add)
			}
		case "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf":
			readSchema(value, add)
		}
	}
}

// as returns a JSON value as a T, or the zero T if it is something else.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}
