package codec_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

const (
	encodedTwice = "the arguments must be an object, not a string that holds one"
	fenced       = "the arguments must not be in a code fence"
	blank        = "the arguments must be an object, even if it is empty"
	unwrapped    = ": must be left out; send what is inside it as the arguments"
	comma        = "the JSON must not have a comma before a closing bracket"
	quotes       = "the JSON must have double quotes around strings"
	python       = "the JSON must have true, false and null, not True, False and None"
	control      = "the JSON must have newlines and tabs in strings escaped"
	inString     = ", not a string that holds one"
	notNull      = ": must be left out, not null"
	cutOff       = "the JSON is cut off; send the whole call again"
)

var repairCases = []struct {
	name, tool, arguments, result string
	repairs                       []string
}{
	{
		"integer in a string",
		"scalars",
		`{"int":"9007199254740993"}`,
		`{"int":9007199254740993}`,
		[]string{"int: must be an integer" + inString},
	},
	{
		"exponent in a string",
		"scalars",
		`{"uint8":"2.5e1"}`,
		`{"uint8":25}`,
		[]string{"uint8: must be an integer" + inString},
	},
	{"float in a string", "scalars", `{"float":"-1.5"}`, `{"float":-1.5}`, []string{"float: must be a number" + inString}},
	{
		"json.Number in a string",
		"special",
		`{"number":"1.50"}`,
		`{"number":1.50}`,
		[]string{"number: must be a number" + inString},
	},
	{
		"boolean in a string",
		"scalars",
		`{"bool":"false"}`,
		`{"bool":false}`,
		[]string{"bool: must be true or false" + inString},
	},
	{
		"list in a string",
		"lists",
		`{"ints":" [1, 2] ","texts":[]}`,
		`{"ints":[1,2],"texts":[]}`,
		[]string{"ints: must be an array" + inString},
	},
	{"array in a string", "lists", `{"point":"[1,2]"}`, `{"point":[1,2]}`, []string{"point: must be an array" + inString}},
	{
		"object in a string",
		"tree",
		`{"next":"{\"value\":1}"}`,
		`{"next":{"value":1}}`,
		[]string{"next: must be an object" + inString},
	},
	{
		"map in a string",
		"maps",
		`{"by_int":"{\"1\":\"a\"}"}`,
		`{"by_int":{"1":"a"}}`,
		[]string{"by_int: must be an object" + inString},
	},
	{
		"strings within strings",
		"lists",
		`{"grid":"[\"[\\\"1\\\"]\",[2]]"}`,
		`{"grid":[[1],[2]]}`,
		[]string{
			"grid: must be an array" + inString,
			"grid[0]: must be an array" + inString,
			"grid[0][0]: must be a number" + inString,
		},
	},

	{"encoded twice", "scalars", ` "{\"int\":1}" `, `{"int":1}`, []string{encodedTwice}},
	{"encoded twice with slips", "scalars", `"{'int':1,}"`, `{"int":1}`, []string{encodedTwice, comma, quotes}},
	{
		"encoded twice with a raw newline",
		"scalars",
		"\"{\n\\\"int\\\":1,}\"",
		`{"int":1}`,
		[]string{control, encodedTwice, comma},
	},
	{"fence", "scalars", "```json\n{\"int\":1}\n```", `{"int":1}`, []string{fenced}},
	{"fence with CRLF", "scalars", "\r\n```JSON\r\n{\"int\":1}\r\n```\r\n", `{"int":1}`, []string{fenced}},
	{"bare fence around a fence", "scalars", "```{\"text\":\"```\"}```", "{\"text\":\"```\"}", []string{fenced}},
	{
		"byte order mark",
		"scalars",
		"\ufeff{\"int\":1}",
		`{"int":1}`,
		[]string{"the arguments must not start with a byte order mark"},
	},
	{"under arguments", "scalars", `{"arguments":{"int":1}}`, `{"int":1}`, []string{"arguments" + unwrapped}},
	{"under parameters", "scalars", `{ "parameters" : { "int" : 1 } }`, `{"int":1}`, []string{"parameters" + unwrapped}},
	{"under properties", "scalars", `{"properties":{"int":1}}`, `{"int":1}`, []string{"properties" + unwrapped}},
	{
		"in the shape of the schema", "scalars", `{"type":"object","properties":{"int":1},"required":["int"]}`,
		`{"int":1}`, []string{"properties" + unwrapped},
	},
	{"string under arguments", "scalars", `{"arguments":"{\"int\":1}"}`, `{"int":1}`, []string{"arguments" + unwrapped}},
	{"slips around and under arguments", "scalars", `{'arguments':"{'int':1,}"}`, `{"int":1}`, nil},
	{"encoded twice in single quotes", "scalars", `'{"int":1}'`, `{"int":1}`, nil},
	{
		"declared key under another",
		"spawn",
		`{"parameters":{"arguments":{"a":"b"}}}`,
		`{"a":"b"}`,
		[]string{"parameters" + unwrapped},
	},
	{"envelope", "scalars", `{"name":"scalars","arguments":{"int":1}}`, `{"int":1}`, []string{"arguments" + unwrapped}},
	{"envelope with the name last", "tree", `{"parameters":"{\"value\":1}","name":"functions.tree"}`, `{"value":1}`, nil},
	{"envelope in a fence", "scalars", "```{'name':'scalars','arguments':{'bool':True}}```", `{"bool":true}`, nil},
	{"envelope without arguments", "ping", `{"name":"ping","arguments":null}`, "OK", nil},
	{"envelope around an empty list", "ping", `{"name":"ping","arguments":[]}`, "OK", nil},
	{
		"envelope for a tool with a name field", "register", `{"name":"register","arguments":{"name":"Ada"}}`,
		`{"name":"Ada","id":7,"age":0}`, []string{"arguments" + unwrapped},
	},

	{"empty list", "ping", " [ ]\n", "OK", []string{blank}},
	{
		"Python's list in a string", "lists", `{"anys":"['a', \"it's\", True, None,]"}`,
		`{"anys":["a","it's",true,null]}`, []string{"anys: must be an array" + inString},
	},
	{
		"Python's dict in a string", "unions", `{"shape":"{'radius': 1, 'type': 'circle'}"}`,
		`{"shape":{"type":"circle","radius":1}}`, []string{"shape: must be an object" + inString},
	},

	{"empty", "ping", "", "OK", []string{blank}},
	{"blank", "scalars", " \r\n\t", `{}`, []string{blank}},
	{"null", "scalars", " null ", `{}`, []string{blank}},
	{
		"null for optional fields",
		"scalars",
		`{"text":null,"bytes":null,"quoted_int":null}`,
		`{}`,
		[]string{"text" + notNull, "bytes" + notNull, "quoted_int" + notNull},
	},
	{"null for a union", "unions", `{"shape":null}`, `{}`, []string{"shape" + notNull}},
	{
		"null for a default",
		"schedule",
		`{"day":"2024-02-29","ticket_id":null}`,
		`2024-02-29T00:00:00Z #1 []`,
		[]string{"ticket_id" + notNull},
	},

	{"key in another case", "scalars", `{"INT":1}`, `{"int":1}`, []string{`int: must not be written "INT"`}},
	{
		"key in camel case",
		"scalars",
		`{"quotedInt":"1"}`,
		`{"quoted_int":"1"}`,
		[]string{`quoted_int: must not be written "quotedInt"`},
	},
	{"key with dashes", "scalars", `{"-in_t-":1}`, `{"int":1}`, []string{`int: must not be written "-in_t-"`}},
	{
		"key in another script", "record", `{"author":"a","name":"n","parent":1,"MĚSTO":"Brno"}`,
		`{"author":"a","name":"n","parent":1,"město":"Brno"}`, []string{`město: must not be written "MĚSTO"`},
	},
	{
		"enum in another case",
		"limits",
		`{"currency":"eur","unit":"KB"}`,
		`{"currency":"EUR","unit":"kB"}`,
		[]string{`currency: must be written "EUR"`, `unit: must be written "kB"`},
	},
	{
		"enum as a key",
		"maps",
		`{"by_currency":{"usd":1}}`,
		`{"by_currency":{"USD":1}}`,
		[]string{`by_currency.usd: the key must be written "USD"`},
	},

	{"trailing commas", "lists", `{"ints":[1,2 , ] ,"texts":[",]",],}`, `{"ints":[1,2],"texts":[",]"]}`, []string{comma}},
	{
		"single quotes",
		"lists",
		`{'texts':['say "hi"','it\'s',"it's",'\\','\u017e']}`,
		`{"texts":["say \"hi\"","it's","it's","\\","ž"]}`,
		[]string{quotes},
	},
	{
		"Python's literals",
		"lists",
		`{"anys":[True,False,None,"True"]}`,
		`{"anys":[true,false,null,"True"]}`,
		[]string{python},
	},
	{"None for an optional field", "scalars", `{"int":None}`, `{}`, []string{python, "int" + notNull}},
	{"raw newlines and tabs", "scalars", "{\"text\":\"a\\\\\r\n\tb\"}", `{"text":"a\\\r\n\tb"}`, []string{control}},
	{"slips in a raw value", "special", `{"raw":{'a':[True,]}}`, `{"raw":{"a":[true]}}`, []string{comma, quotes, python}},

	{
		"tag in another case", "unions", `{"shape":{"radius":1,"Type":"CIRCLE"}}`, `{"shape":{"type":"circle","radius":1}}`,
		[]string{`shape.type: must be written "circle"`, `shape.type: must not be written "Type"`},
	},
	{
		"unions in strings",
		"unions",
		`{"shape":"{\"shapes\":[\"{\\\"type\\\":\\\"point\\\"}\"],\"type\":\"group\"}","after":{"city":"a","zip":"b"}}`,
		`{"shape":{"type":"group","shapes":[{"type":"point"}]},"after":{"city":"a","zip":"b"}}`,
		[]string{"shape: must be an object" + inString, "shape.shapes[0]: must be an object" + inString},
	},
	{
		"slip met while looking for a tag",
		"unions",
		"{\"shape\":{\"shapes\":[{\"text\":\"" + strings.Repeat(
			"a",
			70,
		) + "\",\"type\":\"text_box\"},{'text':'\"\n','type':'text_box',}],\"type\":\"group\"}}",
		`{"shape":{"type":"group","shapes":[{"type":"text_box","text":"` + strings.Repeat(
			"a",
			70,
		) + `"},{"type":"text_box","text":"\"\n"}]}}`,
		[]string{comma, quotes, control},
	},
	{
		"slips in a union in a unique list in as",
		"converted",
		`{"sketch":{"Shapes":"[{\"radius\":\"1\",\"TYPE\":\"Circle\"}]","origin":{'ZIP':'1','city':'x',},` +
			`"rates":{"eur":2.0},"scale":None}}`,
		`{"sketch":{"shapes":[{"radius":1,"type":"circle"}],"origin":{"zip":"1","city":"x"},"rates":{"EUR":2},"scale":1}}`,
		nil,
	},
}

func TestRepairs(t *testing.T) {
	exact := tools.Exact()
	for _, c := range repairCases {
		t.Run(c.name, func(t *testing.T) {
			result := dispatch(c.tool, c.arguments)
			require.NoError(t, result.Err)
			assert.Equal(t, c.result, result.Content)
			require.NotEmpty(t, result.Repairs)
			if c.repairs != nil {
				assert.Equal(t, c.repairs, lines(result.Repairs))
			}

			refused := exact.Dispatch(t.Context(), runtime.Call{Name: c.tool, Arguments: c.arguments})
			assert.Equal(t, runtime.NotRun, refused.Outcome)
			assert.Equal(t, lines(result.Repairs), faults(refused))
		})
	}
}

func TestValidInputIsNeverRepaired(t *testing.T) {
	assertAccepted(t, []acceptance{
		{"scalars", `{"text":"null","label":"[1]"}`, ""},
		{"scalars", `{"text":"{'a': True,}"}`, ""},
		{"scalars", " {\r\n\t\"\\u0069nt\" : 1\r\n} \n", `{"int":1}`},
		{"lists", `{"anys":["5","true","[1]","{}",null]}`, ""},
		{"special", `{"raw":"{\"a\":1}"}`, ""},
		{"limits", `{"shelf":"TOP","unit":"MB"}`, ""},
		{"limits", `{"unit":"mb"}`, ""},
		{"maps", `{"by_text":{"A":1,"a":2,"a_":3,"arguments":4}}`, ""},
		{"record", `{"author":"a","name":"n","parent":null,"user_id":1,"userId":2}`, ""},
		{"spawn", `{"arguments":{"arguments":"a"}}`, `{"arguments":"a"}`},
	})
}

func TestRepairedValuesAreValidated(t *testing.T) {
	assertRefused(t, []refusal{
		{"limits", `{"closed":"101"}`, "closed: must be at most 100; got 101"},
		{"limits", `{"Price":"0.001"}`, "price: must be a multiple of 0.01; got 0.001"},
		{"limits", `{"agreed":False}`, "agreed: must be true; got false"},
		{"limits", "{'short':'a\n\n\n\n'}", "short: must have at most 4 characters; got 5"},
		{
			"lists",
			`{"digits":"[1,10,2,3]"}`,
			"digits[1]: must be at most 9; got 10\ndigits: must have at most 3 items; got 4",
		},
		{"create_order", "", "currency: is required\nitems: is required"},
		{"create_order", `{"arguments":{"currency":"EUR"}}`, "items: is required"},
		{
			"record",
			`{"author":"a","name":"n","parent":1,"change":{"rank":null}}`,
			"change: must have at least 1 field; got 0",
		},
	})
}

func TestOnlyTheFirstRepairsAreListed(t *testing.T) {
	result := dispatch("lists", `{"ints":[`+strings.Repeat(`"1",`, 30)+`]}`)
	assert.Equal(t, `{"ints":[`+strings.Repeat(`1,`, 29)+`1]}`, result.Content)
	require.Len(t, result.Repairs, 20)
	assert.Equal(t, "ints[19]", result.Repairs[19].Path)
}

func TestToolNames(t *testing.T) {
	for _, name := range []string{"functions.ping", "ping<|channel|>commentary", "functions.ping<|end|>"} {
		result := dispatch(name, "{}")
		assert.Equal(t, "OK", result.Content, name)
		assert.Equal(t, []string{`the tool's name must be "ping"`}, lines(result.Repairs), name)
		assert.Equal(
			t,
			runtime.NotRun,
			tools.Exact().Dispatch(t.Context(), runtime.Call{Name: name, Arguments: "{}"}).Outcome,
			name,
		)
	}
	for _, name := range []string{"Ping", "PING", "ping ", "functions.Ping"} {
		result := dispatch(name, "{}")
		assert.ErrorIs(t, result.Err, runtime.ErrUnknownTool, name)
		assert.Contains(t, result.Content, `did you mean "ping"?`, name)
	}
}

func TestAnEnvelopeMustHaveTheNameThatWasCalled(t *testing.T) {
	prefixed := must(tools.Prefix("shop_"))
	for name, want := range map[string]runtime.Outcome{
		"shop_ping": runtime.Succeeded, "ping": runtime.NotRun, "bank_ping": runtime.NotRun,
	} {
		call := runtime.Call{Name: "shop_ping", Arguments: `{"name":"` + name + `","arguments":{}}`}
		assert.Equal(t, want, prefixed.Dispatch(t.Context(), call).Outcome, name)
	}
	assert.Equal(t, runtime.NotRun, dispatch("ping", `{"name":"shop_ping","arguments":{}}`).Outcome)
}

func TestACopyOfTheSchemaIsNotUnwrapped(t *testing.T) {
	assert.NoError(t, dispatch("special", `{"properties":{"any":{"type":"cat"}}}`).Err)
	for _, arguments := range []string{
		`{"type":"object","properties":{"any":{"type":"string"}}}`,
		`{"type":"cat","properties":{"any":1}}`,
		`{"any":1,"properties":{"any":2}}`,
	} {
		assert.Contains(t, dispatch("special", arguments).Content, "properties: is not a known field", arguments)
	}
}
