package mcptools

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The SDK's client reads schemas into float64, and before v1.9 structured content
// too. That turns 9007199254740993 into 9007199254740992, and a model must not be
// shown such a number as if it were exact.

func mayBeRounded(v any) bool {
	switch v := v.(type) {
	case float64:
		return math.Abs(v) >= 1<<53
	case []any:
		return slices.ContainsFunc(v, mayBeRounded)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), mayBeRounded)
	}
	return false
}

// exactStructured returns a result's structured content with no rounded number in it. A text block that repeats the
// content, or one member of it, has the exact digits. Any other such number is put in words.
func exactStructured(result *mcp.CallToolResult) any {
	if !mayBeRounded(result.StructuredContent) {
		return result.StructuredContent
	}
	exact := map[string]json.RawMessage{} // The text blocks that are JSON, keyed by their rounded form.
	for _, block := range result.Content {
		var rounded any
		if block, ok := block.(*mcp.TextContent); ok && json.Unmarshal([]byte(block.Text), &rounded) == nil {
			exact[encode(rounded)] = json.RawMessage(block.Text)
		}
	}
	if text, ok := exact[encode(result.StructuredContent)]; ok {
		return text
	}
	return withRoundingMarked(mapMembers(result.StructuredContent, func(member any) any {
		if text, ok := exact[encode(member)]; ok {
			return text
		}
		return member
	}))
}

// encode returns the JSON of a value that was decoded from JSON, which cannot fail.
func encode(decoded any) string {
	encoded, _ := json.Marshal(decoded)
	return string(encoded)
}

// withRoundingMarked returns v with words in place of each number that may have
// been rounded.
func withRoundingMarked(v any) any {
	if number, ok := v.(float64); ok && mayBeRounded(number) {
		return fmt.Sprintf("about %.6g; too large to read exactly", number)
	}
	return mapMembers(v, withRoundingMarked)
}

// withoutRoundedKeywords returns a schema less the keywords whose values may have
// been rounded. The server still enforces them.
func withoutRoundedKeywords(schema any) any {
	keywords, ok := schema.(map[string]any)
	if !ok {
		return mapMembers(schema, withoutRoundedKeywords)
	}
	kept := make(map[string]any, len(keywords))
	for keyword, v := range keywords {
		_, isNumber := v.(float64)
		switch {
		case isNumber || slices.Contains([]string{"enum", "const", "default", "examples", "example"}, keyword):
			if !mayBeRounded(v) {
				kept[keyword] = v
			}
		case slices.Contains([]string{"properties", "patternProperties", "$defs", "definitions"}, keyword):
			kept[keyword] = mapMembers(v, withoutRoundedKeywords)
		default:
			kept[keyword] = withoutRoundedKeywords(v)
		}
	}
	return kept
}

// mapMembers returns a copy of a list or an object with change applied to each
// member. Any other value is returned as it is.
func mapMembers(v any, change func(any) any) any {
	switch v := v.(type) {
	case []any:
		changed := make([]any, len(v))
		for i, member := range v {
			changed[i] = change(member)
		}
		return changed
	case map[string]any:
		changed := make(map[string]any, len(v))
		for key, member := range v {
			changed[key] = change(member)
		}
		return changed
	}
	return v
}
