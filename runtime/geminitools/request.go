package geminitools

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
	"github.com/toolgen/toolgen/runtime/provider"
)

// anyService is what holds for every service that speaks the API.
var anyService = provider.API{
	Profile:     profile.Gemini,
	OptionalIDs: true,
	ValidJSON:   gjson.Valid,
	UserMedia:   func(string) bool { return true },
	ToolMedia: func(mimeType string) bool {
		return slices.Contains([]string{"image/png", "image/jpeg", "image/webp", "application/pdf"}, mimeType)
	},
}

// describeAPI adds what a request's configuration says.
func describeAPI(config *genai.GenerateContentConfig) (provider.API, error) {
	api := anyService
	if slices.ContainsFunc(config.Tools, func(tool *genai.Tool) bool { return tool != nil && tool.ComputerUse != nil }) {
		return api, errors.New("the tool ComputerUse cannot be used: its calls, such as navigate, " +
			"cannot be told from calls to a toolset")
	}
	if choice := config.ToolConfig; choice != nil && choice.FunctionCallingConfig != nil {
		if names := choice.FunctionCallingConfig.AllowedFunctionNames; len(names) == 1 {
			api.ForcedTool = names[0]
		}
	}
	tools, err := json.Marshal(config.Tools)
	for declaration := range gjson.GetBytes(tools, "#.functionDeclarations|@flatten").Values() {
		api.OwnTools = append(api.OwnTools, json.RawMessage(declaration.Raw))
	}
	return api, err
}

// declaration is a tool in a request.
type declaration struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parametersJsonSchema,omitempty"`
}

func declare(tools []profile.Tool) ([]declaration, error) {
	var declarations []declaration
	for _, tool := range tools {
		if tool.Strict {
			return nil, fmt.Errorf(
				"%s cannot be strict on Gemini; use the function calling mode VALIDATED instead of a strict profile", tool.Name)
		}
		// The API has refused the schema of an object that can hold nothing.
		more := gjson.GetBytes(tool.Parameters, "additionalProperties")
		if !gjson.GetBytes(tool.Parameters, "properties.*").Exists() && !more.IsObject() && !more.Bool() {
			tool.Parameters = nil
		}
		declarations = append(declarations, declaration{tool.Name, tool.Description, tool.Parameters})
	}
	return declarations, nil
}

// content is one turn of a request. Each of its parts is a [part], or else is from an echo.
type content struct {
	Role  string `json:"role"`
	Parts []any  `json:"parts"`
}

type part struct {
	Text     string            `json:"text,omitempty"`
	Data     *blob             `json:"inlineData,omitempty"`
	Response *functionResponse `json:"functionResponse,omitempty"`
}

type blob struct {
	MIMEType string `json:"mimeType"`
	Data     []byte `json:"data"`
}

type functionCall struct {
	ID   string          `json:"id,omitempty"`
	Name string          `json:"name"`
	Args json.RawMessage `json:"args"`
}

type functionResponse struct {
	ID       string         `json:"id,omitempty"`
	Name     string         `json:"name"`
	Response map[string]any `json:"response"`
	Parts    []any          `json:"parts,omitempty"`
}

// encodeTurns returns a history as contents. For mustSign, see [modelParts].
func encodeTurns(turns []provider.Turn, mustSign bool) []content {
	var contents []content
	for _, turn := range turns {
		next := content{Role: genai.RoleUser}
		switch turn.Role {
		case runtime.RoleSystem, runtime.RoleUser:
			next.Parts = textAndMedia(turn.Text, turn.Media)
		case runtime.RoleAssistant:
			next = content{genai.RoleModel, modelParts(turn, mustSign)}
		case runtime.RoleTool:
			for _, result := range turn.Results {
				next.Parts = append(next.Parts, resultPart(result))
			}
		}
		if len(next.Parts) > 0 {
			contents = append(contents, next)
		}
	}
	return contents
}

func textAndMedia(text string, media []runtime.Media) []any {
	var parts []any
	if text != "" {
		parts = append(parts, part{Text: text})
	}
	for _, m := range media {
		parts = append(parts, part{Data: &blob{m.MIMEType, m.Data}})
	}
	return parts
}

// standInSignature is what the API takes in place of a thought signature on the calls of another model. A signature is
// bytes, so the words are sent in base64.
var standInSignature = []byte("skip_thought_signature_validator")

// modelParts returns a model's turn as the service sent it. A turn that another service made, or that the application
// has edited, is written from its text and calls. With mustSign, a turn whose calls came unsigned gets the stand-in.
func modelParts(turn provider.Turn, mustSign bool) []any {
	var parts []any
	echoed := gjson.Get(turn.Echo, "parts").Array()
	if len(echoed) == 0 || !turn.Says(summarize(echoed)) {
		parts, mustSign = textAndMedia(turn.Text, nil), true
		echoed = slices.Repeat([]gjson.Result{gjson.Parse(`{"functionCall":{}}`)}, len(turn.Calls))
	}
	calls := turn.Calls
	for _, value := range echoed {
		switch {
		case isCall(value):
			members := provider.Members(value.Raw)
			if turn.StaleReasoning {
				delete(members, "thoughtSignature")
			}
			isFirst := len(calls) == len(turn.Calls) // Only the first call of a turn is signed.
			if isFirst && (turn.StaleReasoning || mustSign && value.Get("thoughtSignature").Str == "") {
				members["thoughtSignature"] = standInSignature
			}
			members["functionCall"] = functionCall{calls[0].ID, calls[0].Name, json.RawMessage(calls[0].Arguments)}
			parts, calls = append(parts, members), calls[1:]
		case turn.StaleReasoning:
			members := provider.Members(value.Raw)
			delete(members, "thoughtSignature")
			if len(members) > 0 && value.Get("text").Raw != `""` { // A part that held only a signature is left out.
				parts = append(parts, members)
			}
		default:
			parts = append(parts, json.RawMessage(value.Raw))
		}
	}
	return parts
}

func isCall(part gjson.Result) bool { return part.Get("functionCall").IsObject() }

// summarize returns the text of a turn's parts, and how many calls they hold.
func summarize(parts []gjson.Result) (text string, calls int) {
	var joined strings.Builder
	for _, part := range parts {
		if isCall(part) {
			calls++
		}
		if !part.Get("thought").Bool() {
			joined.WriteString(part.Get("text").Str)
		}
	}
	return joined.String(), calls
}

func resultPart(result provider.Result) part {
	response := map[string]any{"output": result.Text}
	if result.IsError {
		response = map[string]any{"error": result.Text}
	} else if survivesAsValue(result.Text) {
		response["output"] = json.RawMessage(result.Text)
	}
	return part{Response: &functionResponse{result.Call.ID, result.Call.Name, response, textAndMedia("", result.Media)}}
}

// survivesAsValue reports whether a result is JSON that can be sent as a value instead of as text. The API would round
// a huge number. It also reads "$ref" as the name of an attached file, and refuses a request that has no such file.
func survivesAsValue(text string) bool {
	return strings.ContainsAny(text[:1], "{[") && provider.Sendable(text) && !hasHugeNumber(text) &&
		!strings.Contains(text, `"$ref"`)
}

// hasHugeNumber reports whether valid JSON holds a number of 2^53 or more, where a float64 stands for several integers.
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
