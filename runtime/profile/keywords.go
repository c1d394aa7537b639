package profile

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/pattern"
)

// keyword is what the profiles know about one keyword of JSON Schema.
type keyword struct {
	isCount bool // A grammar enforces it by repeating a rule that many times.

	// These say when each profile sends the keyword. Otherwise, or where there is
	// no rule, it moves into the description. Keywords that hold schemas have no
	// rules, since the writer deals with each of those itself.
	portable, openAI, anthropic, gemini, minimal rule
}

// rule reports whether a service accepts a keyword with this value.
type rule func(v value) bool

// keywords has a row for each keyword that some profile treats specially. Any
// other is sent by the portable profile alone.
var keywords = map[string]keyword{
	"title":      {portable: always, openAI: always, anthropic: always, gemini: always},
	"default":    {portable: always, anthropic: always},
	"examples":   {portable: always},
	"deprecated": {portable: always},
	"readOnly":   {portable: always},
	"writeOnly":  {portable: always},

	"enum":   {portable: isPortableEnum, openAI: areScalars, anthropic: areScalars, gemini: isGeminiEnum, minimal: always},
	"format": {portable: always, openAI: isOpenAIFormat, anthropic: isAnthropicFormat, gemini: isGeminiFormat},

	"minimum":          {portable: isPlainNumber, openAI: always, gemini: always},
	"maximum":          {portable: isPlainNumber, openAI: always, gemini: always},
	"exclusiveMinimum": {portable: isPlainNumber, openAI: always},
	"exclusiveMaximum": {portable: isPlainNumber, openAI: always},
	"multipleOf":       {portable: always, openAI: always},

	"minLength":        {isCount: true, portable: always},
	"maxLength":        {isCount: true, portable: always},
	"pattern":          {portable: isCommon, openAI: isCommon, anthropic: isAnthropicPattern},
	"contentEncoding":  {portable: always},
	"contentMediaType": {portable: always},

	"minItems":    {isCount: true, portable: isFew, openAI: always, anthropic: isBit, gemini: always},
	"maxItems":    {isCount: true, portable: isFew, openAI: always, gemini: always},
	"uniqueItems": {portable: always},

	"propertyNames": {portable: always},
	"minProperties": {portable: always},
	"maxProperties": {portable: always},
}

// keywordNamed returns a keyword's row, or the row that unlisted keywords share.
func keywordNamed(name string) keyword {
	if row, ok := keywords[name]; ok {
		return row
	}
	return keyword{portable: always}
}

func always(value) bool { return true }

// holdsOnly reports whether a list has values of these types alone.
func holdsOnly(list value, types ...string) bool {
	values, _ := list.([]value)
	return !slices.ContainsFunc(values, func(v value) bool { return !slices.Contains(types, jsontree.TypeOf(v)) })
}

func areScalars(v value) bool { return holdsOnly(v, "string", "integer", "number", "boolean", "null") }

// isPortableEnum keeps to Moonshot's limit on the number of values, and leaves
// out the empty string, over which Gemini refuses a request.
func isPortableEnum(v value) bool {
	values, _ := v.([]value)
	return len(values) <= 1000 && !slices.Contains(values, value(""))
}

func isGeminiEnum(v value) bool {
	values, _ := v.([]value)
	return holdsOnly(v, "string", "integer", "number") && !slices.Contains(values, value(""))
}

func isOneOf(v value, names ...string) bool {
	name, _ := v.(string)
	return slices.Contains(names, name)
}

func isGeminiFormat(v value) bool { return isOneOf(v, "date-time", "date", "time") }

func isOpenAIFormat(v value) bool {
	return isOneOf(v, "date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
}

func isAnthropicFormat(v value) bool { return isOpenAIFormat(v) || isOneOf(v, "uri") }

// numberOf returns the value of a number. For anything else it returns NaN, which
// fails every comparison.
func numberOf(v value) float64 {
	digits, _ := v.(json.Number)
	number, err := digits.Float64()
	if err != nil {
		return math.NaN()
	}
	return number
}

// isPlainNumber reports whether a bound has no exponent and is below 2^53 in size.
// Moonshot refuses any other, and llama.cpp can overflow on it.
func isPlainNumber(v value) bool {
	digits, _ := v.(json.Number)
	return math.Abs(numberOf(v)) < 1<<53 && !strings.ContainsAny(string(digits), "eE")
}

func isBit(v value) bool { return numberOf(v) == 0 || numberOf(v) == 1 }

// isFew reports whether llama.cpp can count this many items. It spends up to four
// grammar rules on each.
func isFew(v value) bool { return numberOf(v)*4 <= maxRepetitions }

// isCommon reports whether a pattern means the same to every engine.
func isCommon(v value) bool {
	expression, ok := v.(string)
	return ok && pattern.IsPortable(expression)
}

// wordBoundaryOrLongRepeat matches \b, \B, and a count of 100 or more.
var wordBoundaryOrLongRepeat = regexp.MustCompile(`\\[bB]|\{(\d+,)?\d{3,},?\}`)

func isAnthropicPattern(v value) bool {
	return isCommon(v) && !wordBoundaryOrLongRepeat.MatchString(v.(string))
}
