package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// leading has the keywords that a reader wants first. The others follow by name,
// and then those that hold schemas.
var leading = strings.Fields(`$ref type title description enum format pattern
	minimum exclusiveMinimum maximum exclusiveMaximum multipleOf
	minLength maxLength minItems maxItems uniqueItems minProperties maxProperties`)

// render writes a schema with a line for each property and each alternative, so
// that a change to one field is a change to one line. The library's own output
// has "type" late, an empty schema as true, and "<" escaped.
func render(s *jsonschema.Schema) string {
	if s == jsonschema.FalseSchema {
		return "false"
	}
	members := plainMembers(*s)
	if s.PropertyNames != nil {
		members = append(members, member("propertyNames", render(s.PropertyNames)))
	}
	if s.Items != nil {
		members = append(members, member("items", render(s.Items)))
	}
	if s.AnyOf != nil {
		var alternatives []string
		for _, alternative := range s.AnyOf {
			alternatives = append(alternatives, render(alternative))
		}
		if len(alternatives) == 2 && s.AnyOf[1].Type == "null" {
			members = append(members, member("anyOf", "["+strings.Join(alternatives, ", ")+"]"))
		} else {
			members = append(members, member("anyOf", "["+block(alternatives)+"]"))
		}
	}
	if s.Properties != nil {
		var properties []string
		for pair := s.Properties.Oldest(); pair != nil; pair = pair.Next() {
			name, property := pair.Key, pair.Value
			properties = append(properties, member(name, render(property)))
		}
		members = append(members, member("properties", "{"+block(properties)+"}"))
	}
	if s.Required != nil {
		members = append(members, member("required", inline(marshal(s.Required))))
	}
	if s.AdditionalProperties != nil {
		members = append(members, member("additionalProperties", render(s.AdditionalProperties)))
	}
	if s.Definitions != nil {
		var definitions []string
		for _, name := range slices.Sorted(maps.Keys(s.Definitions)) {
			definitions = append(definitions, member(name, render(s.Definitions[name])))
		}
		members = append(members, member("$defs", "{"+block(definitions)+"}"))
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// plainMembers returns the members that hold no schemas.
func plainMembers(s jsonschema.Schema) []string {
	s.PropertyNames, s.Items, s.AnyOf, s.Properties, s.Required, s.AdditionalProperties, s.Definitions = nil, nil, nil, nil, nil, nil, nil
	var values map[string]json.RawMessage
	if json.Unmarshal(marshal(&s), &values) != nil {
		return nil // It was written as true.
	}
	var members []string
	for _, keyword := range append(slices.Clip(leading), slices.Sorted(maps.Keys(values))...) {
		if value, ok := values[keyword]; ok {
			members = append(members, member(keyword, inline(value)))
			delete(values, keyword)
		}
	}
	return members
}

func marshal(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // Every raw message in a schema has been checked.
	}
	return data
}

func member(name, value string) string { return quote(name) + ": " + value }

func block(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.ReplaceAll("\n"+strings.Join(lines, ",\n"), "\n", "\n\t") + "\n"
}

// inline rewrites compact JSON with spaces, and with its strings as quote has them.
func inline(data []byte) string {
	var out strings.Builder
	for len(data) > 0 {
		if data[0] != '"' {
			if out.WriteByte(data[0]); data[0] == ',' || data[0] == ':' {
				out.WriteByte(' ')
			}
			data = data[1:]
			continue
		}
		var text string
		decoder := json.NewDecoder(bytes.NewReader(data))
		if err := decoder.Decode(&text); err != nil {
			panic(err)
		}
		out.WriteString(quote(text))
		data = data[decoder.InputOffset():]
	}
	return out.String()
}

// quote escapes only what a reviewer could not see, or Go source could not hold.
func quote(text string) string {
	var out strings.Builder
	for _, r := range model.Quote(text) {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
