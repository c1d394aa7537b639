package profile_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime/profile"
)

// This file states each vendor's rules apart from the code under test.

type schema = map[string]any

func parse(t testing.TB, text []byte) any {
	t.Helper()
	v, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	require.NoError(t, err, "%s", text)
	return v
}

func member[T any](s schema, key string) T {
	v, _ := s[key].(T)
	return v
}

// walk visits s and its subschemas, without following references.
func walk(s schema, visit func(schema)) {
	visit(s)
	inner := append([]any{s["items"], s["additionalProperties"]}, member[[]any](s, "anyOf")...)
	inner = slices.AppendSeq(inner, maps.Values(member[schema](s, "properties")))
	for _, v := range slices.AppendSeq(inner, maps.Values(member[schema](s, "$defs"))) {
		if sub, ok := v.(schema); ok {
			walk(sub, visit)
		}
	}
}

func target(root, s schema) schema {
	return member[schema](member[schema](root, "$defs"), strings.TrimPrefix(member[string](s, "$ref"), "#/$defs/"))
}

var allowedKeywords = map[profile.Profile]string{
	profile.OpenAIStrict: "type title description properties required additionalProperties items anyOf enum $ref $defs " +
		"pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems",
	profile.AnthropicStrict: "type title description properties required additionalProperties items anyOf enum " +
		"default pattern format minItems",
	profile.Gemini: "type title description properties required additionalProperties items anyOf enum $ref $defs " +
		"format minimum maximum minItems maxItems propertyOrdering",
	profile.Minimal: "type description enum items properties required anyOf",
}

func checkRules(t testing.TB, p profile.Profile, tool profile.Tool) {
	t.Helper()
	isStrict := p == profile.OpenAIStrict || p == profile.AnthropicStrict
	assert.Equal(t, isStrict, tool.Strict != (tool.Reason != ""), "a strict profile gives either the flag or a reason")
	if tool.Reason != "" {
		p = profile.Portable
	}
	root, text := parse(t, tool.Parameters).(schema), string(tool.Parameters)
	assert.Equal(t, "object", root["type"], text)
	for _, keyword := range []string{"anyOf", "oneOf", "allOf", "enum", "const", "not", "$ref"} {
		assert.NotContains(t, root, keyword, text)
	}
	walk(root, func(s schema) {
		if keywords, limited := allowedKeywords[p]; limited {
			assert.Subset(t, strings.Fields(keywords), slices.Collect(maps.Keys(s)), text)
		}
		checkPortable(t, root, s, text)
		if tool.Strict {
			checkStrict(t, p, s, text)
		}
		if p == profile.Portable || p == profile.Moonshot {
			checkMoonshot(t, s, text)
		}
		for name := range member[schema](s, "properties") {
			if p == profile.Moonshot {
				assert.NotContains(t, []string{"$defs", "$ref", "anyOf", "required", "additionalProperties"}, name, text)
			}
		}
		if p == profile.Portable || p == profile.Gemini {
			assert.NotContains(t, member[[]any](s, "enum"), "", text)
		}
		if s["$ref"] != nil {
			assert.Len(t, s, 1, "nothing may stand beside $ref: %s", text)
		}
	})
	if p == profile.Gemini {
		for _, definition := range member[schema](root, "$defs") {
			assert.False(t, requiresLoop(root, definition.(schema), nil), "recursion through required properties: %s", text)
		}
	}
}

func checkPortable(t testing.TB, root, s schema, text string) {
	switch s["type"].(type) {
	case nil, string:
	default:
		t.Errorf("more than one type: %s", text)
	}
	switch s["type"] {
	case "object":
		require.NotNil(t, member[schema](s, "properties"), text)
		for _, name := range member[[]any](s, "required") {
			assert.NotNil(t, member[schema](member[schema](s, "properties"), name.(string)), text)
		}
	case "array":
		assert.NotNil(t, member[schema](s, "items"), text)
	}
	if s["anyOf"] != nil {
		assert.NotContains(t, s, "type", text)
	}
	if s["$ref"] != nil {
		assert.NotNil(t, target(root, s), "dangling reference: %s", text)
	}
}

func checkMoonshot(t testing.TB, s schema, text string) {
	assert.True(t, s["type"] != nil || s["anyOf"] != nil || s["$ref"] != nil, "untyped: %s", text)
	for _, v := range member[[]any](s, "enum") {
		assert.IsType(t, s["enum"].([]any)[0], v, "an enum of mixed types: %s", text)
	}
}

func checkStrict(t testing.TB, p profile.Profile, s schema, text string) {
	assert.True(t, s["type"] != nil || s["anyOf"] != nil || s["$ref"] != nil, "untyped: %s", text)
	if s["type"] == "object" {
		assert.Equal(t, false, s["additionalProperties"], text)
	}
	formats := strings.Fields("date-time time date duration email hostname ipv4 ipv6 uuid")
	if p == profile.AnthropicStrict {
		formats = append(formats, "uri")
		assert.Contains(t, []any{nil, json.Number("0"), json.Number("1")}, s["minItems"], text)
	} else if s["type"] == "object" {
		assert.ElementsMatch(t, slices.Collect(maps.Keys(member[schema](s, "properties"))), s["required"], text)
	}
	if s["format"] != nil {
		assert.Contains(t, formats, s["format"], text)
	}
}

// requiresLoop reports whether s reaches a definition twice without passing an
// optional property. A loop of references alone describes no value, and is ignored.
func requiresLoop(root, s schema, trail []string) bool {
	if ref := member[string](s, "$ref"); ref != "" {
		if i := slices.Index(trail, ref); i >= 0 {
			return slices.Contains(trail[i:], "inside")
		}
		return requiresLoop(root, target(root, s), append(slices.Clip(trail), ref))
	}
	inner := []any{s["items"], s["additionalProperties"]}
	for _, name := range member[[]any](s, "required") {
		inner = append(inner, member[schema](s, "properties")[name.(string)])
	}
	loopsBelow := func(trail []string) func(any) bool {
		return func(v any) bool { sub, ok := v.(schema); return ok && requiresLoop(root, sub, trail) }
	}
	return slices.ContainsFunc(inner, loopsBelow(append(slices.Clip(trail), "inside"))) ||
		slices.ContainsFunc(member[[]any](s, "anyOf"), loopsBelow(trail))
}
