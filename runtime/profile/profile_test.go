package profile_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

func define(schemas ...string) (definitions []runtime.Definition) {
	for i, text := range schemas {
		definitions = append(definitions, runtime.Definition{Name: fmt.Sprint("tool", i), Parameters: json.RawMessage(text)})
	}
	return definitions
}

func apply(t testing.TB, p profile.Profile, text string) profile.Tool {
	t.Helper()
	tools, err := p.Apply(define(text))
	require.NoError(t, err)
	checkRules(t, p, tools[0])
	return tools[0]
}

// holding returns the schema of an object with the required property "a".
func holding(property string) string {
	return `{"type":"object","properties":{"a":` + property + `},"required":["a"],"additionalProperties":false}`
}

// list joins n items, each made from its index.
func list(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

var propertyCases = []struct {
	profile    profile.Profile
	from, want string
}{
	{
		profile.Moonshot,
		`{"properties":{"label":{"type":"string"},"required":{"type":"boolean"},"$ref":{"type":"string"}},` +
			`"required":["label","required"],"additionalProperties":false}`,
		`{"properties":{"label":{"type":"string"}},"required":["label"],"additionalProperties":true,"type":"object",` +
			`"description":"(one more optional property, \"$ref\": {\"type\":\"string\"}; ` +
			`one more required property, \"required\": {\"type\":\"boolean\"})"}`,
	},
	{profile.Gemini, `true`, `{}`},
	{profile.Gemini, `{"type":"array"}`, `{"type":"array","items":{}}`},
	{profile.Gemini, `{"enum":["","a"]}`, `{"type":"string","description":"(enum: [\"\",\"a\"])"}`},
	{profile.Portable, `{"type":"object"}`, `{"type":"object","properties":{},"additionalProperties":true}`},
	{profile.Portable, `{"additionalProperties":{}}`, `{"additionalProperties":true,"type":"object","properties":{}}`},
	{profile.Portable, `{"type":"string","enum":["a",1,null]}`, `{"type":"string","enum":["a"]}`},
	{profile.Portable, `{"enum":[1,2.5]}`, `{"enum":[1,2.5],"type":"number"}`},
	{
		profile.Portable, `{"type":"number","minimum":1e-9,"maximum":9007199254740992}`,
		`{"type":"number","description":"(minimum: 1e-9; maximum: 9007199254740992)"}`,
	},
	{
		profile.Portable, `{"type":"string","minLength":1999,"maxLength":2000}`,
		`{"type":"string","minLength":1999,"description":"(maxLength: 2000)"}`,
	},
	{
		profile.Portable, `{"maxItems":501,"items":{"type":"string","maxLength":64}}`,
		`{"items":{"type":"string","maxLength":64},"type":"array","description":"(maxItems: 501)"}`,
	},
	{
		profile.Portable, `{"maxItems":100,"items":{"type":"string","maxLength":64}}`,
		`{"maxItems":100,"items":{"type":"string","description":"(maxLength: 64)"},"type":"array"}`,
	},
	{
		profile.Portable, `{"type":"integer","enum":[9007199254740993],"description":"<é&>"}`,
		`{"type":"integer","enum":[9007199254740993],"description":"<é&>"}`,
	},
	{
		profile.Portable, `{"type":"string","description":null,"format":null,"default":null}`,
		`{"type":"string","default":null}`,
	},
	{profile.Portable, `{"const":"x"}`, `{"enum":["x"],"type":"string"}`},
	{
		profile.Portable, `{"type":["string","null"],"minLength":1,"title":"T"}`,
		`{"anyOf":[{"type":"string","minLength":1},{"type":"null"}],"title":"T"}`,
	},
	{profile.Portable, `{"enum":["x",1]}`, `{"anyOf":[{"type":"string","enum":["x"]},{"type":"integer","enum":[1]}]}`},
	{
		profile.Portable, `{"type":"string","nullable":true,"required":true}`,
		`{"anyOf":[{"type":"string"},{"type":"null"}]}`,
	},
	{profile.Portable, `{"type":"number","minimum":0,"exclusiveMinimum":true}`, `{"type":"number","exclusiveMinimum":0}`},
	{
		profile.Portable, `{"allOf":[{"type":"integer","maximum":9},{"minimum":1,"maximum":5}]}`,
		`{"type":"integer","maximum":5,"minimum":1}`,
	},
	{
		profile.Portable, `{"type":"string","anyOf":[{"format":"date"},{"maxLength":0}]}`,
		`{"anyOf":[{"format":"date","type":"string"},{"maxLength":0,"type":"string"}]}`,
	},
	{
		profile.Portable, `{"oneOf":[{"type":"string"},{"type":"number"}]}`,
		`{"anyOf":[{"type":"string"},{"type":"number"}],"description":"(oneOf: match exactly one alternative)"}`,
	},
	{
		profile.Portable, `{"type":"string","not":{"const":"x"},"x-order":1}`,
		`{"type":"string","description":"(not: {\"const\":\"x\"})"}`,
	},
	{
		profile.Portable, `{"items":[{"type":"number"}],"additionalItems":false}`,
		`{"items":{"anyOf":[{"type":"number"}]},"type":"array","maxItems":1,` +
			`"description":"(prefixItems: [{\"type\":\"number\"}])"}`,
	},
	{profile.Gemini, `{"$ref":"other.json#/a"}`, `{"description":"($ref: other.json#/a)"}`},
	{profile.Portable, `{"type":"string","pattern":"\\d"}`, `{"type":"string","description":"(pattern: \\d)"}`},
	{profile.Portable, `{"type":"string","pattern":"^\\pL+$"}`, `{"type":"string","description":"(pattern: ^\\pL+$)"}`},

	{
		profile.OpenAIStrict, `{"type":"string","description":"A link.","format":"uri","maxLength":9,"default":"x"}`,
		`{"type":"string","description":"A link. (format: uri; maxLength: 9; default: \"x\")"}`,
	},
	{profile.OpenAIStrict, `{"type":"string","pattern":"^(?!x)"}`, `{"type":"string","description":"(pattern: ^(?!x))"}`},
	{
		profile.OpenAIStrict, `{"type":"integer","maximum":18446744073709551615}`,
		`{"type":"integer","maximum":18446744073709551615}`,
	},
	{
		profile.OpenAIStrict, `{"type":"object","properties":{"z":{"type":"string","enum":["x"],"description":"Z."},` +
			`"b":{"type":"boolean"}},"required":["b"]}`,
		`{"type":"object","properties":{"z":{"anyOf":[{"type":"string","enum":["x"]},{"type":"null"}],` +
			`"description":"Z."},"b":{"type":"boolean"}},"required":["z","b"],"additionalProperties":false}`,
	},
	{
		profile.OpenAIStrict, `{"anyOf":[{"type":"string"},{"type":"null"}]}`,
		`{"anyOf":[{"type":"string"},{"type":"null"}]}`,
	},

	{
		profile.AnthropicStrict, `{"type":"array","items":{"type":"number","minimum":1},"minItems":1,"maxItems":2}`,
		`{"type":"array","items":{"type":"number","description":"(minimum: 1)"},"minItems":1,` +
			`"description":"(maxItems: 2)"}`,
	},
	{
		profile.AnthropicStrict, `{"type":"array","items":{"type":"string","pattern":"\\bx"},"minItems":2}`,
		`{"type":"array","items":{"type":"string","description":"(pattern: \\bx)"},"description":"(minItems: 2)"}`,
	},
	{
		profile.AnthropicStrict, `{"type":"string","pattern":"^a{1,500}$","format":"uri"}`,
		`{"type":"string","format":"uri","description":"(pattern: ^a{1,500}$)"}`,
	},

	{profile.Gemini, `{"type":"boolean","const":true}`, `{"type":"boolean","description":"(enum: [true])"}`},
	{
		profile.Gemini, `{"properties":{"z":{},"b":{}}}`,
		`{"properties":{"z":{},"b":{}},"type":"object","propertyOrdering":["z","b"]}`,
	},
}

func TestProperties(t *testing.T) {
	for _, c := range propertyCases {
		assert.Equal(t, holding(c.want), string(apply(t, c.profile, holding(c.from)).Parameters), "%s of %s", c.profile,
			c.from)
	}
}

const tree = `{"type":"object",
	"properties":{"top":{"$ref":"#/definitions/Node","description":"The root."}},"required":["top"],
	"definitions":{"Unused":{},"Node":{"type":"object",
		"properties":{"below":{"type":"array","items":{"$ref":"#/definitions/Node"}}},"required":["below"]}}}`

var rootCases = []struct {
	profile           profile.Profile
	from, want, notes string
}{
	{profile.Portable, ``, `{"type":"object","properties":{}}`, ""},
	{
		profile.Gemini, `{"$schema":"http://json-schema.org/draft-07/schema#","required":["id"],"properties":null}`,
		`{"required":["id"],"type":"object","properties":{"id":{}}}`, "",
	},
	{
		profile.Portable, `{"$ref":"#/$defs/A","$defs":{"A":{"type":"object","properties":{"id":{"type":"string"}}}}}`,
		`{"type":"object","properties":{"id":{"type":"string"}}}`, "",
	},
	{
		profile.Portable, `{"properties":{"a/b":{"type":"string"},"c":{"$ref":"#/properties/a~1b"},"d":false}}`,
		`{"properties":{"a/b":{"type":"string"},"c":{"$ref":"#/$defs/a_b"}},"type":"object",` +
			`"$defs":{"a_b":{"type":"string"}}}`, "(never send: d)",
	},
	{
		profile.Portable,
		`{"anyOf":[{"properties":{"id":{"type":"integer"}},"required":["id"]},{"properties":{"id":{"type":"string"}}}]}`,
		`{"type":"object","properties":{"id":{"anyOf":[{"type":"integer"},{"type":"string"}]}}}`,
		`(anyOf: [{"properties":{"id":{"type":"integer"}},"required":["id"]},{"properties":{"id":{"type":"string"}}}])`,
	},
	{
		profile.OpenAIStrict, tree,
		`{"type":"object","properties":{"top":{"anyOf":[{"$ref":"#/$defs/Node"}],"description":"The root."}},` +
			`"required":["top"],"additionalProperties":false,` +
			`"$defs":{"Node":{"type":"object","properties":{"below":{"type":"array","items":{"$ref":"#/$defs/Node"}}},` +
			`"required":["below"],"additionalProperties":false}}}`, "",
	},
	{
		profile.Gemini, tree,
		`{"type":"object","properties":{"top":{"anyOf":[{"$ref":"#/$defs/Node"}],"description":"The root."}},` +
			`"required":["top"],` +
			`"$defs":{"Node":{"type":"object","properties":{"below":{"type":"array","items":{"$ref":"#/$defs/Node"}}},` +
			`"required":[],"description":"(required: below)"}}}`, "",
	},
	{
		profile.Minimal, tree,
		`{"type":"object","properties":{"top":{"type":"object","properties":{"below":{"type":"array","items":` +
			`{"type":"object","properties":{},"description":"(same schema as: top)"}}},"required":["below"],` +
			`"description":"The root."}},"required":["top"]}`, "",
	},
	{
		profile.Minimal, `{"type":"object","minProperties":1,"properties":{"m":{"type":"object",` +
			`"additionalProperties":{"type":"integer","minimum":1}}},"additionalProperties":false}`,
		`{"type":"object","properties":{"m":{"type":"object","properties":{},` +
			`"description":"(additionalProperties: {\"type\":\"integer\",\"minimum\":1})"}}}`, "(minProperties: 1)",
	},
}

func TestRoots(t *testing.T) {
	for _, c := range rootCases {
		tool := apply(t, c.profile, c.from)
		assert.Equal(t, c.want, string(tool.Parameters), "%s of %s", c.profile, c.from)
		assert.Equal(t, c.notes, tool.Description)
	}
}

func TestSchemaMergedIntoItself(t *testing.T) {
	tool := apply(t, profile.Portable, `{"properties":{"a":{"$ref":"#/$defs/A"}},
		"$defs":{"A":{"properties":{"b":{"properties":{},"anyOf":[{"$ref":"#/$defs/B"}]}}},
			"B":{"allOf":[{"$ref":"#/$defs/A"}]}}}`)
	assert.Contains(t, string(tool.Parameters), `"b":{"$ref":"#/$defs/`)
}

func TestAnyValueHasTypes(t *testing.T) {
	const source = `{"properties":{"a":{"description":"Anything."},"b":{"type":"array"}}}`
	once := string(apply(t, profile.Portable, source).Parameters)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("urn:tool", parse(t, []byte(once))))
	for _, v := range []string{`null`, `1.5`, `"x"`, `false`, `{"k":[]}`, `[[{"k":1}],2]`} {
		assert.NoError(t, compiler.MustCompile("urn:tool").Validate(parse(t, []byte(`{"a":`+v+`,"b":[`+v+`]}`))))
	}
	assert.JSONEq(t, once, string(apply(t, profile.Portable, once).Parameters))
	assert.NotContains(t, string(apply(t, profile.Minimal, once).Parameters), "AnyJSON")
}

func TestZeroValueIsPortable(t *testing.T) {
	tools, err := profile.Profile("").Apply(define(tree))
	require.NoError(t, err)
	assert.Equal(t, apply(t, profile.Portable, tree), tools[0])
}

func TestReasons(t *testing.T) {
	nested := `{"type":"string"}`
	for range 10 {
		nested = holding(nested)
	}
	enum := func(n, width int) string {
		return holding(`{"enum":[` + list(n, func(i int) string { return fmt.Sprintf(`"%0*d"`, width, i) }) + `]}`)
	}
	wide := `{"properties":{` + list(5001, func(i int) string { return fmt.Sprintf(`"p%d":{"type":"string"}`, i) }) + `}}`
	for _, c := range []struct {
		profile      profile.Profile
		from, reason string
	}{
		{
			profile.OpenAIStrict, `{"properties":{"a":{"type":["string","null"]}}}`,
			"a tells null from absent, and strict mode must always send it",
		},
		{
			profile.OpenAIStrict, `{"properties":{"a":{"$ref":"#/$defs/N"}},"$defs":{"N":{"type":"null"}}}`,
			"a tells null from absent, and strict mode must always send it",
		},
		{profile.AnthropicStrict, `{"properties":{"a":{"type":["string","null"]}}}`, ""},
		{profile.OpenAIStrict, holding(`{"type":"array"}`), "a[] accepts any JSON value"},
		{profile.OpenAIStrict, `{"type":"object"}`, "the root has keys that the schema does not list"},
		{profile.OpenAIStrict, `{"type":"object","additionalProperties":false}`, ""},
		{
			profile.OpenAIStrict, holding(`{"patternProperties":{"^x":{}},"additionalProperties":false}`),
			"a has keys that the schema does not list",
		},
		{profile.AnthropicStrict, tree, "top.below[] is recursive"},
		{profile.OpenAIStrict, nested, ""},
		{profile.OpenAIStrict, holding(nested), "the schema has 11 levels of nesting, and the limit is 10"},
		{profile.OpenAIStrict, wide, "the schema has 5001 properties, and the limit is 5000"},
		{profile.OpenAIStrict, enum(1000, 4), ""},
		{profile.OpenAIStrict, enum(1001, 4), "the schema has 1001 enum values, and the limit is 1000"},
		{profile.OpenAIStrict, enum(250, 60), ""},
		{
			profile.OpenAIStrict, enum(251, 60),
			"the schema has 15060 characters in an enum of over 250 values, and the limit is 15000",
		},
		{
			profile.OpenAIStrict, enum(200, 600),
			"the schema has 120001 characters in names and enum values, and the limit is 120000",
		},
	} {
		tool := apply(t, c.profile, c.from)
		assert.Equal(t, c.reason, tool.Reason)
		if !tool.Strict {
			assert.Equal(t, apply(t, profile.Portable, c.from).Definition, tool.Definition)
		}
	}
}

func TestAnthropicBudgetsSpanTheRequest(t *testing.T) {
	plain := holding(`{"type":"string"}`)
	optional := func(n int) string {
		return `{"properties":{` + list(n, func(i int) string { return fmt.Sprintf(`"p%d":{"type":"string"}`, i) }) + `}}`
	}
	for _, c := range []struct {
		schemas []string
		left    int
		reason  string
	}{
		{slices.Repeat([]string{plain}, 21), 20, "the request would have 21 strict tools, and the limit is 20"},
		{
			[]string{optional(20), optional(5), optional(4)}, 1,
			"the request would have 25 optional parameters in strict tools, and the limit is 24",
		},
		{
			append(slices.Repeat([]string{holding(`{"type":["string","null"]}`)}, 17), plain), 16,
			"the request would have 17 unions in strict tools, and the limit is 16",
		},
	} {
		tools, err := profile.AnthropicStrict.Apply(define(c.schemas...))
		require.NoError(t, err)
		for i, tool := range tools {
			assert.Equal(t, i != c.left, tool.Strict, i)
		}
		assert.Equal(t, c.reason, tools[c.left].Reason)
	}
}

func TestErrors(t *testing.T) {
	_, err := profile.Profile("strict").Apply(nil)
	require.EqualError(t, err, `unknown schema profile "strict"; `+
		`the profiles are [portable openai-strict anthropic-strict gemini minimal moonshot]`)
	for text, want := range map[string]string{
		`{"type":"object"`:  "the schema is not valid JSON",
		`[]`:                "the schema is not a JSON object",
		`{"type":"string"}`: `the schema's type is "string", but arguments are an object`,
		strings.Repeat(`{"items":`, 600) + `{}` + strings.Repeat(`}`, 600): "the schema is nested more than 512 levels deep",
	} {
		_, err := profile.Portable.Apply(define(text))
		assert.EqualError(t, err, `parameters of tool "tool0": `+want)
	}
}

// doubling returns a schema of 40 definitions, each of which uses the next twice.
func doubling(definition string) string {
	definitions := list(40, func(i int) string {
		return fmt.Sprintf(`"D%d":`, i) + strings.ReplaceAll(definition, "NEXT", fmt.Sprintf(`"$ref":"#/$defs/D%d"`, i+1))
	})
	return `{"$ref":"#/$defs/D0","$defs":{` + definitions + `,"D40":{"type":"object"}}}`
}

func TestSmallSchemasStaySmall(t *testing.T) {
	maps := holding(strings.Repeat(`{"description":"\"","not":{},"additionalProperties":`,
		60) + `{}` + strings.Repeat(`}`, 60))
	for _, p := range profile.All() {
		for _, text := range []string{doubling(`{"properties":{"a":{NEXT},"b":{NEXT}}}`), maps} {
			tools, err := p.Apply(define(text))
			require.NoError(t, err)
			assert.Less(t, len(tools[0].Parameters), 1<<20, p)
		}
	}
	for _, definition := range []string{
		`{"properties":{"a":{NEXT,"minProperties":1},"b":{NEXT,"minProperties":2}}}`,
		`{"anyOf":[{NEXT},{NEXT}]}`,
	} {
		_, err := profile.Portable.Apply(define(doubling(definition)))
		assert.ErrorContains(t, err, "grows too large")
	}
}

func FuzzApply(f *testing.F) {
	for _, c := range propertyCases {
		f.Add(holding(c.from))
	}
	for _, c := range rootCases {
		f.Add(c.from)
	}
	f.Add(`{"anyOf":[{"$ref":"#"}],"properties":{"a":{"allOf":[{"$ref":"#"},{"required":["a"]}]},` +
		`"b":{"$ref":"#/properties/b"}}}`)
	f.Add(holding(`{"$anchor":"list","items":{"$ref":"#list"}}`))
	f.Add(`{"properties":{"a":{"$ref":"#/$defs/B"}},"$defs":{"B":{"items":{"$ref":"#/properties/a"}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, p := range profile.All() {
			if tools, err := p.Apply(define(text)); err == nil {
				checkRules(t, p, tools[0])
			}
		}
	})
}
