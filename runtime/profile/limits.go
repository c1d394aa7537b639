package profile

import (
	"fmt"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// usage counts what the strict modes put limits on.
type usage struct {
	tools, optional, unions int // Anthropic sums these over a request.

	properties, depth, enumValues int
	characters                    int // In the names of properties and definitions, and in enum values.
	longEnum                      int // The most characters in an enum of over 250 values.
}

// add counts one more strict tool in a request.
func (u *usage) add(tool usage) {
	u.tools++
	u.optional += tool.optional
	u.unions += tool.unions
}

// countEnum counts the values of an enum, and their characters.
func (u *usage) countEnum(values []value) {
	characters := 0
	for _, v := range values {
		text, isText := v.(string)
		if !isText {
			text = jsontree.Text(v)
		}
		characters += utf8.RuneCountInString(text)
	}
	u.enumValues += len(values)
	u.characters += characters
	if len(values) > 250 {
		u.longEnum = max(u.longEnum, characters)
	}
}

// limit is one of a service's limits, with how much of it is used.
type limit struct {
	used, most int
	of         string
}

// firstExceeded describes the first limit that is exceeded, or returns "".
func firstExceeded(format string, limits ...limit) string {
	for _, l := range limits {
		if l.used > l.most {
			return fmt.Sprintf(format, l.used, l.of, l.most)
		}
	}
	return ""
}

func overOpenAILimit(tool, _ usage) string {
	return firstExceeded("the schema has %d %s, and the limit is %d",
		limit{tool.properties, 5000, "properties"},
		limit{tool.depth, 10, "levels of nesting"},
		limit{tool.enumValues, 1000, "enum values"},
		limit{tool.characters, 120_000, "characters in names and enum values"},
		limit{tool.longEnum, 15_000, "characters in an enum of over 250 values"})
}

func overAnthropicBudget(tool, spent usage) string {
	spent.add(tool)
	return firstExceeded("the request would have %d %s, and the limit is %d",
		limit{spent.tools, 20, "strict tools"},
		limit{spent.optional, 24, "optional parameters in strict tools"},
		limit{spent.unions, 16, "unions in strict tools"})
}
