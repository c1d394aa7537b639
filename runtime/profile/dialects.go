package profile

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// dialect is what one target accepts.
type dialect struct {
	// keeps reports whether a keyword without subschemas may stay.
	keeps func(keyword string, v value) bool
	// overLimit says which limit a tool would pass, given what the request has
	// spent. Only strict dialects have it.
	overLimit func(tool, spent usage) string

	inlinesRefs     bool // There is no $ref.
	bareRefs        bool // Nothing may stand beside $ref.
	optionalLoops   bool // Recursion must pass through an optional property.
	requiresAll     bool // Every property is required, and null stands for absent.
	listsOrder      bool // Objects have propertyOrdering.
	onlyNamedFields bool // There is no additionalProperties.
}

func (d dialect) strict() bool { return d.overLimit != nil }

var dialects = map[Profile]dialect{
	Portable:        {keeps: keptByAll},
	OpenAIStrict:    {keeps: keptByOpenAI, overLimit: overOpenAILimit, bareRefs: true, requiresAll: true},
	AnthropicStrict: {keeps: keptByAnthropic, overLimit: overAnthropicBudget, inlinesRefs: true},
	Gemini:          {keeps: keptByGemini, bareRefs: true, optionalLoops: true, listsOrder: true},
	Minimal:         {keeps: keptByMinimal, inlinesRefs: true, onlyNamedFields: true},
}

func keptByAll(keyword string, v value) bool {
	if keyword != "pattern" {
		return true
	}
	// llama.cpp refuses a pattern that is not anchored at both ends.
	pattern, _ := v.(string)
	return strings.HasPrefix(pattern, "^") && strings.HasSuffix(pattern, "$") && isCommonPattern(pattern)
}

var strictFormats = []value{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}

func keptByOpenAI(keyword string, v value) bool {
	switch keyword {
	case "title", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems":
		return true
	case "enum":
		return holdsOnly(v, "string", "integer", "number", "boolean", "null")
	case "format":
		return typeOf(v) == "string" && slices.Contains(strictFormats, v)
	case "pattern":
		pattern, ok := v.(string)
		return ok && isCommonPattern(pattern)
	}
	return false
}

// wordBoundaryOrLongRepeat matches \b, \B, and a count of 100 or more.
var wordBoundaryOrLongRepeat = regexp.MustCompile(`\\[bB]|\{(\d+,)?\d{3,},?\}`)

func keptByAnthropic(keyword string, v value) bool {
	switch keyword {
	case "title", "default":
		return true
	case "enum":
		return keptByOpenAI(keyword, v)
	case "format":
		return v == "uri" || keptByOpenAI(keyword, v)
	case "minItems":
		return jsonText(v) == "0" || jsonText(v) == "1"
	case "pattern":
		return keptByOpenAI(keyword, v) && !wordBoundaryOrLongRepeat.MatchString(v.(string))
	}
	return false
}

func keptByGemini(keyword string, v value) bool {
	switch keyword {
	case "title", "minimum", "maximum", "minItems", "maxItems":
		return true
	case "enum":
		return holdsOnly(v, "string", "integer", "number")
	case "format":
		return v == "date-time" || v == "date" || v == "time"
	}
	return false
}

func keptByMinimal(keyword string, _ value) bool { return keyword == "enum" }

// holdsOnly reports whether list has values of these types alone.
func holdsOnly(list value, types ...string) bool {
	values, _ := list.([]value)
	return !slices.ContainsFunc(values, func(v value) bool { return !slices.Contains(types, typeOf(v)) })
}

// goOnlySyntax matches what Go's regular expressions have and other engines lack
// or read otherwise: flags, named groups, POSIX and Unicode classes, and anchors
// and quoting written with a backslash.
var goOnlySyntax = regexp.MustCompile(`\(\?[^:]|\[:\^?[a-z]+:\]|\\[AzQpP]|\\x\{`)

// isCommonPattern reports whether a pattern means the same to every engine.
// Go's parser rules out lookaround and backreferences.
func isCommonPattern(pattern string) bool {
	_, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil && !goOnlySyntax.MatchString(pattern)
}

// usage counts what the strict modes put limits on.
type usage struct {
	tools, optional, unions int // Anthropic sums these over a request.

	properties, depth, enumValues int
	characters                    int // In the names of properties and definitions, and in enum values.
	longEnum                      int // The most characters in an enum of over 250 values.
}

func (u *usage) add(tool usage) {
	u.tools++
	u.optional += tool.optional
	u.unions += tool.unions
}

type limit struct {
	used, most int
	of         string
}

func firstPassed(format string, limits ...limit) string {
	for _, l := range limits {
		if l.used > l.most {
			return fmt.Sprintf(format, l.used, l.of, l.most)
		}
	}
	return ""
}

func overOpenAILimit(tool, _ usage) string {
	return firstPassed("the schema has %d %s, and the limit is %d",
		limit{tool.properties, 5000, "properties"},
		limit{tool.depth, 10, "levels of nesting"},
		limit{tool.enumValues, 1000, "enum values"},
		limit{tool.characters, 120_000, "characters in names and enum values"},
		limit{tool.longEnum, 15_000, "characters in an enum of over 250 values"})
}

func overAnthropicBudget(tool, spent usage) string {
	spent.add(tool)
	return firstPassed("the request would have %d %s, and the limit is %d",
		limit{spent.tools, 20, "strict tools"},
		limit{spent.optional, 24, "optional parameters in strict tools"},
		limit{spent.unions, 16, "unions in strict tools"})
}
