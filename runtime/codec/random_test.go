package codec_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

// author writes calls at random, from nothing but a tool's schema.
type author struct {
	*rand.Rand
	root map[string]any
}

func newAuthor(s subject, seed uint64) author {
	return author{rand.New(rand.NewPCG(seed, 1)), s.schema}
}

func pick[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

var (
	someIntegers = []json.Number{
		"0", "1", "2", "5", "9", "10", "100", "-1", "-128", "127", "255", "5.0", "2.5e3", "1E1", "65535", "-2147483648",
		"4294967295", "9007199254740993", "-9223372036854775808", "9223372036854775805",
	}
	someNumbers = []json.Number{
		"0",
		"0.1",
		"0.25",
		"0.3",
		"0.07",
		"1",
		"1.5",
		"-1.5",
		"7.50",
		"1e-7",
		"2.5E+21",
		"123456",
		"-0.001",
	}
	someTexts = []string{
		"",
		"a",
		"abc",
		"aab",
		"CZ-12",
		"12",
		"-7",
		"0",
		"1.5e3",
		"true",
		"null",
		"None",
		`"quoted"`,
		"[1,]",
		`{"a":1}`,
		"it's",
		"Иркутск",
		"日本語",
		"😀😀",
		"<a&b>",
		"line\none\ttab\r",
		`C:\new`,
		"\x00\x1f\x7f",
		"type",
		"arguments",
		strings.Repeat("long ž ", 20),
	}
)

// call returns arguments that the tool's schema accepts.
func (a author) call(s subject) any {
	for {
		if value := a.value(a.root, 0); s.parameters.Validate(value) == nil {
			return value
		}
	}
}

// value returns a value of the right type, which may miss a finer constraint.
func (a author) value(schema map[string]any, depth int) any {
	if ref, ok := schema["$ref"].(string); ok {
		return a.value(a.root["$defs"].(map[string]any)[strings.TrimPrefix(ref, "#/$defs/")].(map[string]any), depth)
	}
	if choices, ok := schema["anyOf"].([]any); ok {
		return a.value(pick(a.Rand, choices).(map[string]any), depth)
	}
	for _, keyword := range []string{"enum", "examples"} {
		if values, ok := schema[keyword].([]any); ok {
			return pick(a.Rand, values)
		}
	}
	kind, ok := schema["type"].(string)
	if !ok {
		kind = pick(a.Rand, []string{"null", "boolean", "integer", "number", "string", "array", "object"})
	}
	switch kind {
	case "null":
		return nil
	case "boolean":
		return a.IntN(2) == 0
	case "integer":
		return a.number(schema, someIntegers)
	case "number":
		return a.number(schema, someNumbers)
	case "string":
		return a.text(schema)
	case "array":
		items, _ := schema["items"].(map[string]any)
		list := []any{}
		for range a.size(depth) {
			list = append(list, a.value(items, depth+1))
		}
		return list
	}
	return a.object(schema, depth)
}

func (a author) size(depth int) int { return a.IntN(max(1, 7-depth*3/2)) }

func (a author) number(schema map[string]any, choices []json.Number) json.Number {
	return pick(a.Rand, slices.DeleteFunc(slices.Clone(choices), func(n json.Number) bool {
		least, hasLeast := schema["minimum"].(json.Number)
		most, hasMost := schema["maximum"].(json.Number)
		return hasLeast && rational(n).Cmp(rational(least)) < 0 || hasMost && rational(n).Cmp(rational(most)) > 0
	}))
}

func (a author) text(schema map[string]any) string {
	choices := someTexts
	if format, ok := schema["format"].(string); ok {
		choices = formatCases[format].valid
		if format == "date-time" { // These a time.Time can hold, and writes back unchanged.
			choices = []string{"2024-02-29T10:00:00Z", "1999-12-31T23:59:59.25-08:00"}
		}
	}
	if pattern, ok := schema["pattern"].(string); ok {
		expression := regexp.MustCompile(pattern)
		choices = slices.DeleteFunc(slices.Clone(choices), func(text string) bool {
			return !expression.MatchString(text) || text == "1.5e3" // A float would write it back as 1500.
		})
	}
	if schema["contentEncoding"] == "base64" {
		return base64.StdEncoding.EncodeToString([]byte(pick(a.Rand, choices)))
	}
	return pick(a.Rand, choices)
}

func (a author) object(schema map[string]any, depth int) map[string]any {
	object := map[string]any{}
	if schema["additionalProperties"] != false {
		keys, ok := schema["propertyNames"].(map[string]any)
		if !ok {
			keys = map[string]any{"type": "string"}
		}
		values, _ := schema["additionalProperties"].(map[string]any)
		for range a.size(depth + 1) {
			object[a.value(keys, depth).(string)] = a.value(values, depth+1)
		}
		return object
	}
	properties := schema["properties"].(map[string]any)
	required, _ := schema["required"].([]any)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if slices.Contains(required, any(name)) || a.IntN(len(properties)+depth) < 3-depth/2 {
			property := properties[name].(map[string]any)
			if name == "by_colour" { // Only the keys' unmarshaler knows what it takes.
				property = map[string]any{"examples": []any{parse(`{"#ff8000":1,"#000000":2}`)}}
			}
			object[name] = a.value(property, depth+1)
		}
	}
	return object
}

// mutate returns value with one part replaced, removed or repeated.
func (a author) mutate(value any) any {
	switch value := value.(type) {
	case map[string]any:
		changed := maps.Clone(value)
		if len(value) == 0 || a.IntN(12) == 0 {
			changed[pick(a.Rand, someTexts)] = a.value(nil, 3)
		} else if key := pick(a.Rand, slices.Sorted(maps.Keys(value))); a.IntN(8) == 0 {
			delete(changed, key)
		} else if a.IntN(6) == 0 {
			changed[key] = a.value(nil, 3)
		} else {
			changed[key] = a.mutate(value[key])
		}
		return changed
	case []any:
		if len(value) > 0 {
			changed, i := slices.Clone(value), a.IntN(len(value))
			if a.IntN(3) == 0 {
				return append(changed, value[i])
			}
			changed[i] = a.mutate(value[i])
			return changed
		}
	case json.Number:
		return pick(
			a.Rand,
			slices.Concat(someIntegers, someNumbers, []json.Number{"101", "256", "-129", "18446744073709551616", "1e400"}),
		)
	case string:
		if letters := []rune(value); len(letters) > 0 && a.IntN(4) > 0 {
			letters[a.IntN(len(letters))] = pick(a.Rand, []rune("0129aZT-.:@ ž"))
			return string(letters)
		}
	}
	return a.value(nil, 3)
}

// style is a way to write JSON. The zero value is valid JSON.
type style struct {
	syntax  bool // Single quotes, trailing commas, Python's literals and raw newlines.
	meaning bool // Values inside strings, words in upper case and stray nulls.
}

// write returns value as text, with its keys in any order, and spaces and escapes at random.
func (a author) write(value any, s style) string {
	slip := func(allowed bool) bool { return allowed && a.IntN(6) == 0 }
	space := func() string { return pick(a.Rand, []string{"", "", "", " ", "\r\n\t"}) }
	var items []string
	container := func(opener, closer string) string {
		if len(items) > 0 && slip(s.syntax) {
			items = append(items, space())
		}
		return opener + strings.Join(items, ",") + space() + closer
	}
	if _, isText := value.(string); !isText && slip(s.meaning) {
		return a.quote(a.write(value, style{meaning: true}), s)
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			items = append(items, space()+a.write(key, s)+space()+":"+space()+a.write(value[key], s)+space())
		}
		a.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		return container("{", "}")
	case []any:
		for _, item := range value {
			items = append(items, space()+a.write(item, s)+space())
		}
		return container("[", "]")
	case string:
		if slip(s.meaning) {
			value = strings.ToUpper(value)
		}
		return a.quote(value, s)
	}
	text := marshal(value)
	if word, ok := map[string]string{"true": "True", "false": "False", "null": "None"}[text]; ok && slip(s.syntax) {
		return word
	}
	if slip(s.meaning) && slip(true) {
		return "null"
	}
	return text
}

func (a author) quote(text string, s style) string {
	quote := '"'
	if s.syntax && a.IntN(3) == 0 {
		quote = '\''
	}
	out := []rune{quote}
	for _, r := range text {
		switch {
		case s.syntax && strings.ContainsRune("\n\r\t", r) && a.IntN(2) == 0:
			out = append(out, r)
		case r < ' ' || a.IntN(25) == 0:
			for _, unit := range utf16.Encode([]rune{r}) {
				out = append(out, []rune(fmt.Sprintf(`\u%04x`, unit))...)
			}
		case r == quote || r == '\\':
			out = append(out, '\\', r)
		default:
			out = append(out, r)
		}
	}
	return string(append(out, quote))
}

// wrappings returns a call as it is, and in each wrapping that is repaired.
func wrappings(call string) []string {
	return []string{
		call,
		"```json\n" + call + "\n```",
		marshal(call),
		`{"arguments":` + call + `}`,
		`{"parameters":` + marshal(call) + `}`,
	}
}
