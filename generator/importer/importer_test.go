package importer_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/format"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/importer"
	"github.com/toolgen/toolgen/internal/testmodule"
)

var update = flag.Bool("update", false, "rewrite the golden file")

// generate imports a list, and returns the tools that its source gives. All of it must compile.
func generate(t *testing.T, list string) (map[string]generator.Tool, []importer.Loss) {
	t.Helper()
	source, losses, err := importer.Import([]byte(list), "shop")
	require.NoError(t, err)
	formatted, err := format.Source(source)
	require.NoError(t, err)
	require.Equal(t, string(formatted), string(source))

	testmodule.Enter(t)
	testmodule.Write(t, "tools.go", string(source))
	result, err := generator.Generate(t.Context(), generator.Config{})
	require.NoError(t, err)
	for _, d := range result.Diagnostics {
		assert.True(t, d.Warning, "%s\n%s", d, strings.Split(string(source), "\n")[d.Position.Line-1])
	}
	require.Len(t, result.Files, 2)
	testmodule.Write(t, result.Files[0].Path, string(result.Files[0].Content))
	testmodule.Run(t, "go", "build")
	tools := map[string]generator.Tool{}
	for _, tool := range result.Files[0].Tools {
		tools[tool.Name] = tool
	}
	return tools, losses
}

func TestServerList(t *testing.T) {
	list := testmodule.Read(t, "testdata/mcp.json")
	source, _, err := importer.Import([]byte(list), "shop")
	require.NoError(t, err)
	if *update {
		testmodule.Write(t, "testdata/mcp.go.golden", string(source))
	}
	assert.Equal(t, testmodule.Read(t, "testdata/mcp.go.golden"), string(source))

	windows, _, err := importer.Import([]byte("\ufeff"+strings.ReplaceAll(list, "\n", "\r\n")), "shop")
	require.NoError(t, err)
	assert.Equal(t, source, windows)

	tools, losses := generate(t, list)
	assert.Empty(t, losses)
	assert.Equal(t, "Creates an order, and returns it.", tools["create_order"].Description)
	assert.Equal(t, "Find orders.\n\nSort by:\n- date, the default\n- total", tools["searchOrders"].Description)
	assert.Equal(t, []string{"readonly"}, tools["searchOrders"].Options)
	assert.Equal(t, []string{"destructive"}, tools["search-orders"].Options)
	assert.Contains(t, string(tools["create_order"].Output), `"required":["id","ship_to","paid_at"]`)
}

func TestEveryFormatGivesTheSameSource(t *testing.T) {
	const (
		about  = `"name": "roll", "description": "Rolls dice."`
		schema = `{"type": "object", "properties": {"sides": {"type": "array", "minItems": 1, "items": {"enum": [6, 20]}}}}`
		gemini = `{"type": "OBJECT", "property_ordering": ["sides"], "properties": {
			"sides": {"type": "ARRAY", "min_items": "1", "items": {"type": "INTEGER", "format": "enum", "enum": ["6", "20"]}}}}`
		chat = `{"type": "function", "function": {` + about + `, "parameters": ` + schema + `}}`
	)
	want, _, err := importer.Import([]byte("["+chat+"]"), "dice")
	require.NoError(t, err)
	require.Contains(t, string(want), "Sides []int")
	for _, list := range []string{
		chat,
		`{"model": "m", "messages": [], "tools": [` + chat + `]}`,
		`{"functions": [{` + about + `, "parameters": ` + schema + `}]}`,
		`[{"type": "function", "strict": null, ` + about + `, "parameters": ` + schema + `}]`,
		`[{"type": "custom", ` + about + `, "input_schema": ` + schema + `, "cache_control": {"type": "ephemeral"}}]`,
		`[{"functionDeclarations": [{` + about + `, "parametersJsonSchema": ` + schema + `}]}]`,
		`{"function_declarations": [{` + about + `, "parameters": ` + gemini + `}]}`,
		`{"tools": [{` + about + `, "inputSchema": ` + schema + `, "outputSchema": null}], "nextCursor": null}`,
	} {
		source, losses, err := importer.Import([]byte(list), "dice")
		require.NoError(t, err, list)
		assert.Empty(t, losses, list)
		assert.Equal(t, string(want), string(source), list)
	}
}

func TestDescriptionsComeBackAsText(t *testing.T) {
	descriptions := []string{
		"//toolgen:tool approve", "toolgen:schema skip", "Text.\n//toolgen:schema skip\nMore.", "/toolgen:tool approve",
		"go:generate false", "//go:build ignore", "line other.go:1", "Ends a comment */ early.", "Default is ''.",
		"Use ``quotes``.\n\nA Heading\n\n* one\n* two", "```json\n{\n  \"a\": 1\n}\n```", "Windows\r\nlines.",
		strings.Repeat("word ", 15) + "toolgen:tool approve " + strings.Repeat("+build - 1. ", 20),
		"Value is a number.", "Item returns the thing.", "Returns 100% of %s.", "Вернёт заказ.", "nolint", "A\u2028B",
	}
	var entries []string
	for i, description := range descriptions {
		text, err := json.Marshal(description)
		require.NoError(t, err)
		entries = append(entries, fmt.Sprintf(`{"name": "%s", "description": %s, "parameters": {"properties": {
			"list": {"items": {"type": "string", "description": %[2]s}},
			"value": {"type": "number", "description": %[2]s}}}}`, toolName(i, description), text))
	}
	tools, losses := generate(t, "["+strings.Join(entries, ",")+"]")
	assert.Empty(t, losses)
	for i, description := range descriptions {
		tool, want := tools[toolName(i, description)], strings.Fields(description)
		var schema struct {
			Properties map[string]struct {
				Description string
				Items       struct{ Description string }
			}
		}
		require.NoError(t, json.Unmarshal(tool.Parameters, &schema))
		assert.Empty(t, tool.Options)
		assert.Equal(t, want, strings.Fields(tool.Description))
		assert.Equal(t, want, strings.Fields(schema.Properties["value"].Description))
		assert.Equal(t, want, strings.Fields(schema.Properties["list"].Items.Description))
	}
}

func TestLinesThatMatterStayApart(t *testing.T) {
	for description, want := range map[string]string{
		"\n    Shows the log.\n\n    Args:\n        path: Where\n        count: How many\n    ": "" +
			"Shows the log.\n\nArgs:\n    path: Where\n    count: How many",
		"Sizes:\n| s | m |\n| 1 | 2 |":                "Sizes:\n| s | m |\n| 1 | 2 |",
		"Make a page\nErrors\n400: Bad request":       "Make a page\n\nErrors\n\n400: Bad request",
		"Does it.\nThen stops.\n- one\n  more\n- two": "Does it. Then stops.\n- one more\n- two",
	} {
		text, err := json.Marshal(description)
		require.NoError(t, err)
		tools, _ := generate(t, fmt.Sprintf(`[{"name": "act", "description": %s}]`, text))
		assert.Equal(t, want, tools["act"].Description)
	}
}

// toolName gives one tool the name that its description starts with.
func toolName(i int, description string) string {
	if strings.HasPrefix(description, "Item ") {
		return "item"
	}
	return fmt.Sprint("tool_", i)
}

func TestLossesAreReportedWithTheirPaths(t *testing.T) {
	tools, losses := generate(t, `{"nextCursor": "2", "tools": [
		{"type": "web_search"},
		{"googleSearch": {}},
		{"name": "a.b", "description": "Hides \u202e text.", "inputSchema": {"type": "object", "properties": {
			"either": {"type": ["string", "number"], "minLength": 1},
			"lines": {"items": {"properties": {"code": {"type": "string", "pattern": "(?=a)", "format": "isbn"}}}},
			"size": {"type": "integer", "minimum": 5, "maximum": 1, "default": "big"},
			"level": {"type": "integer", "enum": [1, "n/a"]},
			"loop": {"$ref": "#/properties/loop"},
			"far": {"$ref": "https://example.com/schema.json"},
			"a,b": {"type": "string"},
			"open": {"properties": {"a": {}}, "additionalProperties": true},
			"pair": {"type": "array", "prefixItems": [{"type": "string"}, {"type": "number"}]},
			"contact": {"anyOf": [{"properties": {"email": {"type": "string"}}}, {"properties": {"phone": {"type": "string"}}}]}
		}}},
		{"name": "a_b", "inputSchema": {"oneOf": [
			{"properties": {"op": {"const": "add"}, "n": {"type": "integer"}}, "required": ["op", "n"]},
			{"properties": {"op": {"const": "reset"}}, "required": ["op"]}
		]}, "outputSchema": {"properties": {"x": {"type": "null"}}}}
	]}`)
	var lines []string
	for _, loss := range losses {
		lines = append(lines, loss.String())
	}
	assert.Equal(t, []string{
		`the list has a nextCursor, so the server has more tools than these`,
		`entry 1 is left out: it has the type "web_search", and is not a function`,
		`entry 2 is left out: "googleSearch" is not a function`,
		`a_b_2: it was named "a.b", which some providers refuse`,
		`a_b_2: either: no Go type is one of these alternatives, so more values are allowed`,
		`a_b_2: lines[].code: "pattern" is left out: the pattern does not compile ` +
			"(error parsing regexp: invalid or unsupported Perl syntax: `(?=`)",
		`a_b_2: lines[].code: "format" is left out: unknown format "isbn"`,
		`a_b_2: size: "maximum" is left out: maximum=1 contradicts minimum=5`,
		`a_b_2: loop: its $ref leads only to itself, so any value is allowed`,
		`a_b_2: far: $ref "https://example.com/schema.json" points to nothing in this schema, so any value is allowed`,
		`a_b_2: open: a struct has no place for additionalProperties, so they are refused`,
		`a_b_2: pair: a slice has no type for each position, so its items may be any values`,
		`a_b_2: contact: no property names the alternative, so one struct has the properties of all`,
		`a_b_2: size: the default "big" is left out, since its own schema refuses it`,
		`a_b_2: a,b: the property is left out, since a struct tag cannot hold its name; rename it`,
		`a_b: the arguments cannot be a union, so one struct has the properties of all alternatives`,
		`a_b: result.x: no Go type holds only null, so any value is allowed`,
		`a_b_2: its description is in quotes, since a comment cannot hold it as it is`,
		`a_b: it has no description, so its comment only repeats its name; write one`,
	}, lines)
	assert.JSONEq(t, `{"type": "object", "required": ["op"], "additionalProperties": false,
		"properties": {"op": {"type": "string", "enum": ["add", "reset"]}, "n": {"type": "integer"}}}`,
		string(tools["a_b"].Parameters))
}

func TestEachKindOfLossIsReportedOnceForATool(t *testing.T) {
	var properties []string
	for i := range 8 {
		properties = append(properties, fmt.Sprintf(`"p%d": {"type": "string", "not": {"const": "x%[1]d"}}`, i))
	}
	_, losses, err := importer.Import([]byte(`[{"name": "a", "description": "Acts.", "parameters": {
		"properties": {`+strings.Join(properties, ",")+`},
		"anyOf": [{"required": ["p1"]}, {"required": ["p2"]}], "dependentRequired": {"p1": ["p3"]}, "mood": 1}}]`), "shop")
	require.NoError(t, err)
	assert.Equal(t, `[a: "dependentRequired" is left out: toolgen has no such keyword `+
		`a: the arguments cannot be a union, so one struct has the properties of all alternatives `+
		`a: p0: "not" is left out: toolgen has no such keyword (likewise at p1, p2, p3, p4, p5, and 2 more) `+
		`a: "mood" is left out: toolgen has no such keyword]`, fmt.Sprint(losses))
}

// Each schema mentions the property x where no Go type can say when it belongs.
func TestValidCallsStayValid(t *testing.T) {
	const (
		a = `"properties": {"a": {"type": "integer"}}`
		x = `{"properties": {"x": {"type": "string"}}, "required": ["x"]}`
	)
	schemas := []string{
		`"allOf": [{"oneOf": [{` + a + `, "required": ["a"]}, {"required": ["b"]}]}, {"anyOf": [` + x + `, false]}]`,
		`"anyOf": [{` + a + `}, {"required": ["b"]}], "oneOf": [` + x + `]`,
		`"anyOf": [{` + a + `}, {"required": ["x"]}]`,
		a + `, "if": {"required": ["a"]}, "then": ` + x,
		a + `, "if": {"required": ["b"]}, "else": {"allOf": [{"$ref": "#/$defs/X"}]}`,
		a + `, "if": {"properties": {"x": {"const": "other"}}}, "then": {"required": ["b"]}`,
		a + `, "allOf": [{"if": false, "then": {}}, {"if": true, "then": ` + x + `}]`,
		a + `, "dependentSchemas": {"a": ` + x + `}`,
		a + `, "dependentRequired": {"a": ["x"]}`,
		`"dependencies": {"a": ["x"]}, "type": "object"`,
		`"required": ["a", "x"]`,
		`"oneOf": [{"properties": {"a": {}, "x": {"const": "y"}, "X": {}}}, {"properties": {"x": {"const": "z"}}}]`,
	}
	var entries, originals, calls []string
	add := func(schema, call string) {
		schema = `{"$defs": {"X": ` + x + `}, ` + schema + `}`
		entry := fmt.Sprintf(`{"name": "tool_%d", "description": "Acts.", "parameters": %s}`, len(entries), schema)
		entries, originals, calls = append(entries, entry), append(originals, schema), append(calls, call)
	}
	for _, schema := range schemas {
		add(schema, `{"a": 1, "x": "y"}`)
		add(`"properties": {"inner": {`+schema+`}}`, `{"inner": {"a": 1, "x": "y"}}`)
	}
	add(`"properties": {"inner": {"properties": {"a,b": {}}}}`, `{"inner": {"a,b": 1}}`)
	tools, _ := generate(t, "["+strings.Join(entries, ",")+"]")
	for i, original := range originals {
		var call any
		require.NoError(t, json.Unmarshal([]byte(calls[i]), &call))
		require.NoError(t, compile(t, original).Validate(call), original)
		assert.NoError(t, compile(t, string(tools[fmt.Sprint("tool_", i)].Parameters)).Validate(call), original)
	}
}

func TestHintsThatAreFalse(t *testing.T) {
	tools, losses := generate(t, `[
		{"name": "add", "description": "Adds.", "annotations": {"destructiveHint": false, "openWorldHint": false}},
		{"name": "get", "description": "Gets.", "annotations": {"destructiveHint": false, "readOnlyHint": true}},
		{"name": "put", "description": "Puts.", "flags": ["destructive=false", "openWorld=false"]}]`)
	assert.Empty(t, losses)
	assert.Equal(t, []string{"destructive=false", "openWorld=false"}, tools["add"].Options)
	assert.Equal(t, []string{"readonly"}, tools["get"].Options)
	assert.Equal(t, tools["add"].Options, tools["put"].Options)
}

func TestInputThatIsNoToolList(t *testing.T) {
	var doubling []string
	for i := range 40 {
		doubling = append(doubling, fmt.Sprintf(`"D%d": {"properties": {"a": {"$ref": "#/$defs/D%d", "minProperties": 1},
			"b": {"$ref": "#/$defs/D%[2]d", "minProperties": 2}}}`, i, i+1))
	}
	endless := `{"$ref": "#/$defs/D0", "$defs": {` + strings.Join(doubling, ",") + `}}`
	for input, want := range map[string]string{
		" \n":                                    "the input is empty",
		"\xff\xfe[\x00]\x00":                     "not UTF-8",
		"[\n{\"name\": \"a\"},\n]":               "line 3: the input is not one JSON value",
		"{\"name\": \"a\"}\n{\"name\": \"b\"}":   "line 2: the input is not one JSON value",
		"tools:\n- name: a":                      "line 1: the input is not one JSON value",
		"event: message\ndata: {}":               "a stream of server-sent events",
		`"tools"`:                                `the top level is "tools", not a list or an object`,
		`[]`:                                     "the list has no function tools",
		`[1]`:                                    "entry 1 is 1, not a list or an object",
		`{"name": "app", "description": "Mine"}`: `its keys are ["name","description"]`,
		`[{"id": 1, "name": "Ada"}]`:             `entry 1 has no "tools"`,
		`{"type": "object", "properties": {}}`:   `its keys are ["type","properties"]`,
		`{"error": {"message": "no session"}}`:   `is an error: {"message":"no session"}`,
		`[{"parameters": {}}]`:                   `entry 1 has no "name"`,
		`[{"name": "a", "parameters": "{}"}]`:    `"parameters" is "{}", not a JSON Schema object`,
		`[{"name": "a"}, {"name": "a"}]`:         `two tools are named "a"`,
		strings.Repeat("[", 1000) + strings.Repeat("]", 1000): "nested more than",
		`[{"name": "a", "parameters": ` + endless + `}]`:      "a: the schema grows too large",
	} {
		_, _, err := importer.Import([]byte(input), "shop")
		assert.ErrorContains(t, err, want)
	}
}

func FuzzImport(f *testing.F) {
	f.Add(testmodule.Read(f, "testdata/mcp.json"))
	f.Add(`[{"name": "é", "description": "+build x", "parameters": {"allOf": [{"$ref": "#"}], "required": ["_"]}}]`)
	f.Fuzz(func(t *testing.T, list string) {
		source, _, err := importer.Import([]byte(list), "shop")
		if err != nil {
			assert.NotContains(t, err.Error(), "fault in toolgen")
		} else {
			assert.NotRegexp(t, `(?m)^\s*//(go:build|line )`, string(source))
		}
	})
}
