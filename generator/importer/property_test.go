package importer_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shape is a schema, and a source of values that meet it or nearly do.
type shape struct {
	schema string
	value  func() string
}

// shapes makes the random schemas of one tool, in the spellings that servers use.
type shapes struct {
	*rand.Rand
	defs []string
}

func (s *shapes) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s *shapes) scalar() shape {
	return shape{
		s.pick(`{"type": "string"}`, `{"type": "string", "minLength": 2, "maxLength": 3, "default": "ab"}`,
			`{"type": "string", "pattern": "^a", "description": "A code."}`, `{"enum": ["a", "ab", "A"]}`, `{"const": "a"}`,
			`{"type": ["string", "null"], "enum": ["a", "ab", null], "default": "a"}`, `{"type": "string", "format": "date"}`,
			`{"type": "integer", "exclusiveMinimum": 0, "examples": [2]}`, `{"enum": [1, 2.0]}`,
			`{"type": "integer", "minimum": 1, "maximum": 18446744073709551615}`, `{"type": ["integer", "null"]}`,
			`{"type": ["number", "integer"], "multipleOf": 0.5, "maximum": 2}`, `{"type": "boolean", "title": "On or off"}`,
			`{"oneOf": [{"const": "a", "description": "First."}, {"const": "ab"}]}`,
			`{"anyOf": [{"not": {}}, {"const": null}, {"type": "integer"}]}`, `{"description": "Anything."}`, `true`,
			`{"anyOf": [{"type": "string"}, {"type": "number"}, {"type": "boolean"}, {"type": "null"}, {"type": "array"},
				{"type": "object"}]}`),
		func() string {
			return s.pick(`"a"`, `"a"`, `"ab"`, `"ab"`, `"2026-01-31"`, `0`, `1`, `2`, `2`, `1.5`, `true`, `null`)
		},
	}
}

func (s *shapes) object(depth int, tag string) shape {
	var properties, required []string
	var members []func() string
	if tag != "" {
		properties, required = []string{`"kind": {"const": "` + tag + `"}`}, []string{`"kind"`}
		members = append(members, func() string { return `"kind": "` + tag + `"` })
	}
	for _, i := range s.Perm(5)[:1+s.IntN(2)] {
		name, inner := []string{`"id"`, `"items"`, `"user_id"`, `"User-Name"`, `"type"`}[i], s.any(depth-1)
		if properties = append(properties, name+": "+inner.schema); s.IntN(2) == 0 {
			required = append(required, name)
		}
		members = append(members, func() string { return name + ": " + inner.value() })
	}
	schema := fmt.Sprintf(`{"type": "object", "additionalProperties": false, "properties": {%s}, "required": [%s]}`,
		strings.Join(properties, ","), strings.Join(required, ","))
	return shape{schema, func() string {
		var given []string
		for _, member := range members {
			if s.IntN(4) > 0 {
				given = append(given, member())
			}
		}
		return "{" + strings.Join(given, ",") + "}"
	}}
}

func (s *shapes) define(schema string) string {
	s.defs = append(s.defs, fmt.Sprintf(`"Def%d": %s`, len(s.defs), schema))
	return fmt.Sprintf(`{"$ref": "#/$defs/Def%d"}`, len(s.defs)-1)
}

func (s *shapes) any(depth int) shape {
	if depth <= 0 {
		return s.scalar()
	}
	switch inner := s.any(depth - 1); s.IntN(9) {
	case 0:
		limit := s.pick(``, `, "minItems": 2`, `, "maxItems": 1, "default": []`, `, "uniqueItems": true`)
		return shape{`{"type": "array", "items": ` + inner.schema + limit + `}`, func() string {
			return s.pick(`[]`, `[`+inner.value()+`]`, `[`+inner.value()+`,`+inner.value()+`]`)
		}}
	case 1:
		limit := s.pick(``, `, "minProperties": 1`, `, "propertyNames": {"pattern": "^a"}`,
			`, "propertyNames": {"enum": ["a", "c"]}`)
		return shape{`{"type": "object", "additionalProperties": ` + inner.schema + limit + `}`, func() string {
			return s.pick(`{}`, `{"a": `+inner.value()+`}`, `{"b": `+inner.value()+`}`)
		}}
	case 2:
		return shape{`{"anyOf": [` + inner.schema + `, {"type": "null"}]}`, func() string {
			return s.pick(`null`, inner.value())
		}}
	case 3:
		return shape{s.define(inner.schema), inner.value}
	case 4:
		return shape{`{"description": "Another use.", "allOf": [` + s.define(inner.schema) + `]}`, inner.value}
	case 5:
		a, b := s.object(depth, "a"), s.object(depth, "bB")
		return shape{`{"oneOf": [` + a.schema + `,` + s.define(b.schema) + `]}`, func() string {
			return s.pick(a.value(), b.value())
		}}
	case 6:
		self := fmt.Sprintf(`{"$ref": "#/$defs/Def%d"}`, len(s.defs))
		next := s.pick(self, `{"anyOf": [`+self+`, {"type": "null"}]}`)
		return shape{s.define(`{"type": "object", "additionalProperties": false, "required": [` + s.pick(``, `"next"`) +
			`], "properties": {"next": ` + next + `, "value": ` + inner.schema + `}}`), func() string {
			return s.pick(`{}`, `{"next": null}`, `{"next": {"next": null, "value": `+inner.value()+`}}`, `{"next": {}}`)
		}}
	case 7:
		return s.object(depth, "")
	default:
		return inner
	}
}

func compile(t *testing.T, schema string) *jsonschema.Schema {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(schema))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	require.NoError(t, compiler.AddResource("tool.json", document))
	compiled, err := compiler.Compile("tool.json")
	require.NoError(t, err)
	return compiled
}

// An independent validator must give the original schema and the generated one the same verdicts.
func TestRandomSchemasKeepTheirContract(t *testing.T) {
	var originals []shape
	var entries []string
	for i := range 80 {
		s := &shapes{Rand: rand.New(rand.NewPCG(13, uint64(i)))}
		arguments := s.object(4, "")
		arguments.schema = `{"$defs": {` + strings.Join(s.defs, ",") + `},` + arguments.schema[1:]
		originals = append(originals, arguments)
		entries = append(entries, fmt.Sprintf(
			`{"name": "tool_%d", "description": "A tool.", "inputSchema": %s, "outputSchema": %[2]s}`, i, arguments.schema))
	}
	tools, losses := generate(t, "["+strings.Join(entries, ",")+"]")
	assert.Empty(t, losses)
	verdicts := map[bool]int{}
	for i, original := range originals {
		tool := tools[fmt.Sprint("tool_", i)]
		before, after := compile(t, original.schema), compile(t, string(tool.Parameters))
		output := compile(t, string(tool.Output))
		for range 40 {
			var value any
			text := original.value()
			require.NoError(t, json.Unmarshal([]byte(text), &value))
			isValid := before.Validate(value) == nil
			verdicts[isValid]++
			require.Equal(t, isValid, after.Validate(value) == nil, "%s\n%s\n%s", text, original.schema, tool.Parameters)
			require.True(t, !isValid || output.Validate(value) == nil, "%s\n%s\n%s", text, original.schema, tool.Output)
		}
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), 500)
}
