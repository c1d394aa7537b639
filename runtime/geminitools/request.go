package geminitools

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/profile"
)

var target = adapter.Target{
	OptionalIDs: true,
	UserMedia:   func(mimeType string) bool { return mimeType != "" },
	ToolMedia: func(mimeType string) bool {
		return slices.Contains([]string{"image/png", "image/jpeg", "image/webp", adapter.PDF}, mimeType)
	},
}

var layout = adapter.Layout{
	List: "parts",
	Text: func(part gjson.Result) string {
		if part.Get("thought").Bool() {
			return ""
		}
		return part.Get("text").Str
	},
	IsCall: func(part gjson.Result) bool { return part.Get("functionCall").IsObject() },
	WithCall: func(part adapter.Object, call runtime.Call) adapter.Object {
		return part.With("functionCall", identify(call).With("args", adapter.JSON(call.Arguments)).JSON())
	},
}

func identify(call runtime.Call) adapter.Object {
	return adapter.Object{}.WithOptional("id", call.ID).WithText("name", call.Name)
}

// newTools returns a writer of declarations that counts those in config too.
func newTools(config *genai.GenerateContentConfig, options []Option) (*adapter.Tools, error) {
	encoded, err := adapter.Marshal(config.Tools)
	var given []adapter.JSON
	for tool := range adapter.Elements(encoded.Parse()) {
		given = append(given, adapter.Items(tool.Get("functionDeclarations"))...)
	}
	return adapter.NewTools(profile.Gemini, encodeTool, given, options), err
}

func encodeTool(tool profile.Tool) (adapter.JSON, error) {
	if tool.Strict {
		return "", fmt.Errorf("%s cannot be strict on Gemini; use the function calling mode VALIDATED instead of a strict profile", tool.Name)
	}
	schema := gjson.ParseBytes(tool.Parameters)
	if len(adapter.ObjectOf(schema.Get("properties"))) == 0 && !schema.Get("additionalProperties").IsObject() && !schema.Get("additionalProperties").Bool() {
		tool.Parameters = nil // An empty object has been refused.
	}
	return adapter.Function(nil, tool, "parametersJsonSchema").JSON(), nil
}

// encodeTurns returns the texts of the system instruction, and the contents.
func encodeTurns(turns []adapter.Turn) (system []string, contents []adapter.JSON) {
	for _, turn := range turns {
		role, parts := "user", []adapter.JSON(nil)
		switch turn.Role {
		case runtime.RoleSystem:
			if turn.Text != "" {
				system = append(system, turn.Text)
			}
		case runtime.RoleUser:
			if turn.Text != "" {
				parts = append(parts, textPart(turn.Text))
			}
			parts = append(parts, mediaParts(turn.Media)...)
		case runtime.RoleAssistant:
			role, parts = "model", modelParts(turn)
		case runtime.RoleTool:
			for _, result := range turn.Results {
				parts = append(parts, resultPart(result))
			}
		}
		if len(parts) > 0 {
			contents = append(contents, adapter.Role(role).With("parts", adapter.Array(parts...)).JSON())
		}
	}
	return system, contents
}

func textPart(text string) adapter.JSON { return adapter.Object{}.WithText("text", text).JSON() }

func mediaParts(media []runtime.Media) []adapter.JSON {
	var parts []adapter.JSON
	for _, m := range media {
		blob := adapter.Object{}.WithText("mimeType", m.MIMEType).WithText("data", adapter.Base64(m))
		parts = append(parts, adapter.Object{}.With("inlineData", blob.JSON()).JSON())
	}
	return parts
}

func modelParts(turn adapter.Turn) []adapter.JSON {
	parts := layout.Replay(turn)
	if len(parts) > 0 {
		return parts
	}
	if turn.Text != "" {
		parts = append(parts, textPart(turn.Text))
	}
	for i, call := range turn.Calls {
		part := layout.WithCall(nil, call)
		if i == 0 {
			part = part.WithText("thoughtSignature", adapter.StandInSignature)
		}
		parts = append(parts, part.JSON())
	}
	return parts
}

func resultPart(result adapter.Result) adapter.JSON {
	name, value := "output", adapter.Quote(result.Text)
	if result.IsError {
		name = "error"
	} else if survivesAsValue(result.Text) {
		value = adapter.JSON(result.Text)
	}
	response := identify(result.Call).With("response", adapter.Object{}.With(name, value).JSON())
	return adapter.Object{}.With("functionResponse", response.With("parts", adapter.Array(mediaParts(result.Media)...)).JSON()).JSON()
}

// survivesAsValue reports whether a result is JSON that can go as a value instead
// of as text. The API's doubles could round a huge number, and it takes "$ref" for
// the name of an attached file and refuses the request when there is none.
func survivesAsValue(text string) bool {
	return strings.ContainsAny(text[:1], "{[") && adapter.Sendable(text) && !hasHugeNumber(text) && !strings.Contains(text, `"$ref"`)
}

// hasHugeNumber reports whether valid JSON holds a number of 2^53 or more, where
// a float64 stands for several integers.
func hasHugeNumber(text string) bool {
	for i := 0; i < len(text); i++ {
		if c := text[i]; c == '"' || '0' <= c && c <= '9' {
			value := gjson.Parse(text[i:])
			if math.Abs(value.Num) >= 1<<53 {
				return true
			}
			i += len(value.Raw) - 1
		}
	}
	return false
}
