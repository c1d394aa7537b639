package codec_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

func TestRefusalListsEveryFault(t *testing.T) {
	result := dispatch(
		"create_order",
		`{"currency":"dollars","items":[{"sku":"abc","quantity":1},{"sku":"abd","quantity":-5}],"ship_to":{"city":"Brno"}}`,
	)
	assert.Equal(t, `Error: invalid arguments for create_order; the tool did not run.
- currency: must be one of "CZK", "EUR", "USD"; got "dollars"
- items[1].quantity: must be at least 1; got -5
- ship_to.zip: is required`, result.Content)
	assert.Equal(t, runtime.NotRun, result.Outcome)

	var refusal *runtime.ArgumentsError
	require.ErrorAs(t, result.Err, &refusal)
	assert.Equal(t, &runtime.ArgumentsError{Tool: "create_order", Faults: []runtime.Remark{
		{Path: "currency", Message: `must be one of "CZK", "EUR", "USD"; got "dollars"`},
		{Path: "items[1].quantity", Message: "must be at least 1; got -5"},
		{Path: "ship_to.zip", Message: "is required"},
	}}, refusal)
}

func TestOnlyTheFirstFaultsAreListed(t *testing.T) {
	listed := faults(dispatch("lists", `{"ints":[`+strings.Repeat(`true,`, 50)+`1],"texts":1}`))
	require.Len(t, listed, 20)
	assert.Equal(t, "ints[0]: must be an integer; got true", listed[0])
	assert.Equal(t, "ints[19]: must be an integer; got true", listed[19])
}

func TestBadSyntaxIsRefused(t *testing.T) {
	const (
		badEscape = `a string has a bad escape or half of a surrogate pair (write a backslash as \\)`
		trailing  = "expected nothing after the value"
		noComma   = `expected "," and another item, or`
		noValue   = "expected a value"
		noKey     = "expected a key in double quotes"
	)
	for _, c := range []struct{ arguments, problem string }{
		{`{"any":1} Done.`, trailing},
		{`{"any":1}{"any":1}`, trailing},
		{`{"any":1}}`, trailing},
		{`{"any":1},`, trailing},
		{"{\"any\":1}\x00", trailing},
		{"{\"any\":1}\n```", trailing},
		{`"{\"any\":1}"x`, trailing},
		{`"{\"any\":1}{}"`, trailing},
		{"\"{\n\\\"any\\\":1}\"x", trailing},
		{"\"{\n\n\\\"any\\\":1}\"{}", trailing},
		{"```json\n{\"any\":1}\n```\n```json\n{}\n```", trailing},
		{`{"arguments":{"any":1}} {}`, trailing},
		{`{"arguments":"{\"any\":1} {}"}`, trailing},
		{`Sure: {"any":1}`, noValue},
		{"```json\n{\"any\":1}\n``` Done.", noValue},

		{`{"any":"\q"}`, badEscape},
		{`{"any":"\q\n"}`, badEscape},
		{`{"any":"C:\dir\new"}`, badEscape},
		{`{"any":"it\'s"}`, badEscape},
		{`{"any":"\u12"}`, badEscape},
		{`{"any":"\u12g4"}`, badEscape},
		{`{"any":"\ud83d"}`, badEscape},
		{`{"any":"\ud83d\n"}`, badEscape},
		{`{"any":"\ude00\ud83d"}`, badEscape},
		{`{"any":"\ud83d\u0041"}`, badEscape},
		{`{"raw":["\ud83d"]}`, badEscape},
		{`{"\ud83d":1}`, badEscape},
		{"{\"any\":\"\xff\"}", "a string is not UTF-8"},
		{"{\"any\":\"\\n\xc5\"}", "a string is not UTF-8"},
		{"{\"any\":\"\xc5\\n\xbe\"}", "a string is not UTF-8"},
		{"{\"any\":\"\xed\xa0\xbd\"}", "a string is not UTF-8"},
		{"{\"raw\":{\"\xc0\x80\":1}}", "a string is not UTF-8"},
		{"{\"any\":\"a\x00b\"}", "a string has a control character that is not escaped"},
		{"{\"any\":\"a\n\x1b\"}", "a string has a control character that is not escaped"},

		{`{any:1}`, noKey},
		{`{,}`, noKey},
		{`{“any”:1}`, noKey},
		{`{"any":1,,}`, noKey},
		{`{/* note */"any":1}`, noKey},
		{`{"any" 1}`, `expected ":"`},
		{`{"any":}`, noValue},
		{`{"any":,}`, noValue},
		{`{"any":[,]}`, noValue},
		{`{"any":[1,,2]}`, noValue},
		{`{"any":NaN}`, noValue},
		{`{"any":Infinity}`, noValue},
		{`{"any":TRUE}`, noValue},
		{`{"any":+1}`, noValue},
		{`{"any":.5}`, noValue},
		{`{"any":007}`, noValue},
		{`{"any":1.}`, noComma},
		{`{"any":1e}`, noComma},
		{`{"any":0x10}`, noComma},
		{`{"any":Trueish}`, noComma},
		{`{"any":[1}`, noComma},
		{`{"any":1 "raw":2}`, noComma},
		{`{'any':'it's'}`, noComma},
	} {
		listed := faults(dispatch("special", c.arguments))
		if assert.Len(t, listed, 1, "%q", c.arguments) {
			assert.Contains(t, listed[0], "the JSON is not valid: "+c.problem, "%q", c.arguments)
		}
	}
}

func TestCutOffCallsSaySo(t *testing.T) {
	const plain = `{"any":[-1.5e+3,true,null,"ž\n\ud83d\ude00",{"a":false}],"raw":[1.5]}`
	for _, whole := range []string{
		plain, marshal(plain), "```json\n" + plain + "\n```", `{'any':[True,None,'a\'b',],}`, `{"arguments":` + plain + `}`,
	} {
		for n := strings.IndexByte(whole, '{') + 1; n < len(whole); n++ {
			if !assert.Equal(t, []string{cutOff}, faults(dispatch("special", whole[:n])), "%q", whole[:n]) {
				break
			}
		}
	}
	assertRefused(t, []refusal{
		{"special", `"{\"any\":1"`, cutOff},
		{"special", "```json\n{\"any\":1\n```", cutOff},
		{"special", `{"arguments":"{\"any\":1"}`, cutOff},
		{"scalars", `{"text":5,"int":12`, cutOff},
		{"lists", `{"ints":"[1,2"}`, `ints: must be an array; got "[1,2"`},
	})
}

func TestWrongKeysAreRefused(t *testing.T) {
	const nearNamed = `name: is not a known field; did you mean "named"?`
	const treeFields = `is not a known field; expected one of "value", "next", "children", "named"`
	assertRefused(t, []refusal{
		{"tree", `{"vaule":1}`, `vaule: is not a known field; did you mean "value"?`},
		{
			"tree",
			`{"next":{"colour":[{}]},"value":""}`,
			"next.colour: " + treeFields + "\n" + `value: must be an integer; got ""`,
		},
		{"tree", `{"colour":null}`, "colour: " + treeFields},
		{"tree", `{"":1}`, `[""]: ` + treeFields},
		{"ping", `{"a":1}`, "a: is not a known field; there are none"},
		{"tree", `{"arguments":{},"value":1}`, "arguments: " + treeFields},
		{"tree", `{"value":1,"arguments":{}}`, "arguments: " + treeFields},
		{"tree", `{"name":"ping","arguments":{}}`, nearNamed + "\narguments: " + treeFields},
		{"tree", `{"name":"","arguments":{}}`, nearNamed + "\narguments: " + treeFields},
		{"tree", `{"name":"tree","arguments":{},"value":1}`, nearNamed + "\narguments: " + treeFields},
		{"tree", `{"name":"tree"}`, nearNamed},
		{"spawn", `{"name":"spawn","arguments":{}}`, `name: is not a known field; expected "arguments"`},
		{"tree", `{"arguments":[]}`, "arguments: " + treeFields},
		{"tree", `{"next":{"arguments":{}}}`, "next.arguments: " + treeFields},
		{"tree", `{"arguments":{"arguments":{}}}`, "arguments: " + treeFields},
		{"record", `{"author":"a","name":"n","parent":1,"UserID":1}`, `UserID: is not a known field; did you mean "userId"?`},

		{"tree", `{"value":1,"value":1}`, "value: is given more than once"},
		{"tree", `{"value":1,"Value":2}`, "value: is given more than once"},
		{"tree", `{"value":1,"\u0076alue":2}`, "value: is given more than once"},
		{"tree", `{"value":null,"value":2}`, "value: is given more than once"},
		{"tree", `{"value":"x","value":2}`, `value: must be an integer; got "x"` + "\nvalue: is given more than once"},
		{"special", `{"any":[{"a":1,"a":1}]}`, "any[0].a: is given more than once"},
	})
}

func TestWrongTypesAreRefused(t *testing.T) {
	assertRefused(t, []refusal{
		{"tree", `[]`, "must be an object; got an array"},
		{"ping", `[1]`, "must be an object; got an array"},
		{"ping", `5`, "must be an object; got 5"},
		{"ping", `""`, `must be an object; got ""`},
		{"ping", `"null"`, `must be an object; got "null"`},

		{
			"create_order",
			`{"currency":null,"items":null}`,
			`currency: must be one of "CZK", "EUR", "USD"; got null` + "\nitems: must be an array; got null",
		},
		{
			"lists",
			`{"ints":[1,null],"texts":[None],"refs":[null]}`,
			"ints[1]: must be an integer; got null\ntexts[0]: must be a string; got null\nrefs[0]: must be an integer; got null",
		},
		{"maps", `{"by_text":{"a":null}}`, "by_text.a: must be an integer; got null"},
		{
			"scalars",
			`{"bool":"","int":"","float":""}`,
			`bool: must be true or false; got ""` + "\n" + `int: must be an integer; got ""` + "\n" +
				`float: must be a number; got ""`,
		},
		{
			"tree",
			`{"next":"","children":"","named":""}`,
			`next: must be an object; got ""` + "\n" + `children: must be an array; got ""` + "\n" +
				`named: must be an object; got ""`,
		},
		{
			"tree",
			`{"value":"null","next":"null"}`,
			`value: must be an integer; got "null"` + "\n" + `next: must be an object; got "null"`,
		},

		{"scalars", `{"bool":1}`, "bool: must be true or false; got 1"},
		{"scalars", `{"bool":"yes"}`, `bool: must be true or false; got "yes"`},
		{"scalars", `{"bool":"True"}`, `bool: must be true or false; got "True"`},
		{"scalars", `{"int":true}`, "int: must be an integer; got true"},
		{"scalars", `{"int":[1]}`, "int: must be an integer; got an array"},
		{"scalars", `{"text":11000}`, "text: must be a string; got 11000"},
		{"scalars", `{"text":true}`, "text: must be a string; got true"},
		{"scalars", `{"text":{"a":1}}`, "text: must be a string; got an object"},
		{"lists", `{"ints":1,"texts":"a"}`, "ints: must be an array; got 1\n" + `texts: must be an array; got "a"`},
		{"lists", `{"ints":{}}`, "ints: must be an array; got an object"},
		{"lists", `{"ints":"[1] [2]"}`, `ints: must be an array; got "[1] [2]"`},
		{"lists", `{"texts":"['a', 'b'"}`, `texts: must be an array; got "['a', 'b'"`},
		{"lists", `{"texts":"['it's']"}`, `texts: must be an array; got "['it's']"`},
		{"lists", `{"texts":"[a, b]"}`, `texts: must be an array; got "[a, b]"`},
		{"lists", `{"texts":"('a', 'b')"}`, `texts: must be an array; got "('a', 'b')"`},
		{"limits", `{"unit":"Mb"}`, `unit: must be one of "mb", "MB", "kB"; got "Mb"`},
		{"limits", `{"currency":" EUR"}`, `currency: must be one of "CZK", "EUR", "USD"; got " EUR"`},

		// A value that cannot be read is not checked against its limits as well.
		{
			"limits",
			`{"short":5,"code":5,"chance":[],"steps":true}`,
			"short: must be a string; got 5\ncode: must be a string; got 5\n" +
				"chance: must be a number; got an array\nsteps: must be a number; got true",
		},
		{"lists", `{"ints":[1,2,3,4],"digits":5}`, "digits: must be an array; got 5"},
	})
	for _, text := range []string{" 5", "5 ", "+5", "05", "5.", "1,000", "0x10", "5px", "NaN", "٥"} {
		assertRefused(t, []refusal{{"scalars", `{"float":"` + text + `"}`, `float: must be a number; got "` + text + `"`}})
	}
}

func TestPathsQuoteAwkwardKeys(t *testing.T) {
	for key, path := range map[string]string{
		"plain":                  "by_text.plain",
		"Иркутск":                "by_text.Иркутск",
		"":                       `by_text[""]`,
		"a.b":                    `by_text["a.b"]`,
		"a[0]":                   `by_text["a[0]"]`,
		"two\n- lines":           `by_text["two\n- lines"]`,
		strings.Repeat("ž", 500): `by_text["` + strings.Repeat("ž", 32) + `…"]`,
	} {
		assertRefused(
			t,
			[]refusal{{"maps", `{"by_text":{` + marshal(key) + `:true}}`, path + ": must be an integer; got true"}},
		)
	}
}

func TestLongValuesAreShortened(t *testing.T) {
	long, digits := strings.Repeat("ž", 50_000), strings.Repeat("9", 100_000)
	for tool, arguments := range map[string]string{
		"scalars": `{"int":"` + long + `","uint":` + digits + `,"float":` + digits + `,"text":` + digits +
			`,"int8":0.` + digits + `}`,
		"limits":  `{"currency":"` + long + `","code":"` + long + `","steps":` + digits + `}`,
		"formats": `{"email":"` + long + `"}`,
		"special": `{"colour":"` + long + `"}`,
		"tree":    `{"` + long + `":1}`,
		"ping":    `{} ` + long,
	} {
		result := dispatch(tool, arguments)
		assert.Contains(t, result.Content, "…", tool)
		assert.Less(t, len(result.Content), 1200, tool)
		assert.Equal(t, strings.ToValidUTF8(result.Content, ""), result.Content, tool)
	}
}
