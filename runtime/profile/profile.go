// Package profile rewrites tool schemas into the part of JSON Schema that a model service accepts. Use it to turn on a
// provider's strict mode, or when a service refuses or ignores some keywords.
//
// The adapter packages take a [Profile] and apply it for you. In a loop of your
// own, call [Profile.Apply] on a toolset's definitions:
//
//	tools, err := profile.OpenAIStrict.Apply(toolset.Definitions())
//
// A profile changes only what the model reads. A constraint that the service
// does not take moves into the nearest description, and the toolset enforces it
// as before. A tool that cannot be strict keeps its portable schema, and
// [Tool.Reason] says why.
//
// The package uses only the standard library.
package profile

import (
	"cmp"
	"fmt"

	"github.com/toolgen/toolgen/runtime"
)

// Profile names the schemas that one target accepts. The zero value acts as
// [Portable].
type Profile string

// The profiles.
const (
	Portable        Profile = "portable"         // Any service, when it is not strict.
	OpenAIStrict    Profile = "openai-strict"    // OpenAI's strict function calling.
	AnthropicStrict Profile = "anthropic-strict" // Anthropic's strict tool use.
	Gemini          Profile = "gemini"           // Gemini's parametersJsonSchema.
	Minimal         Profile = "minimal"          // Servers that read few keywords, such as Ollama.
	Moonshot        Profile = "moonshot"         // Portable, less the property names that Moonshot refuses.
)

// All returns every profile, with [Portable] first.
func All() []Profile {
	return []Profile{Portable, OpenAIStrict, AnthropicStrict, Gemini, Minimal, Moonshot}
}

// Tool is a definition as a profile sends it. Parameters is compact JSON with
// its properties in order and its numbers as written. Description ends with any
// constraint that was moved from the root of the schema.
type Tool struct {
	runtime.Definition
	Strict bool   // Send the tool with the service's strict flag.
	Reason string // Why a strict profile left the tool non-strict; otherwise empty.
}

// Apply rewrites the definitions of one request, and keeps their order. Where a
// service has a budget for the request, earlier tools have the first claim on
// it. Apply fails on an unknown profile, and on parameters that are not the
// schema of an object.
func (p Profile) Apply(definitions []runtime.Definition) ([]Tool, error) {
	p = cmp.Or(p, Portable)
	target, ok := dialects[p]
	if !ok {
		return nil, fmt.Errorf("unknown schema profile %q; the profiles are %v", string(p), All())
	}
	tools := make([]Tool, len(definitions))
	var spent usage
	for i, definition := range definitions {
		tool := Tool{Definition: definition}
		schema, err := rewrites.get(p, definition.Parameters)
		if err == nil && target.strict() {
			tool.Reason = cmp.Or(schema.obstacle, target.overLimit(schema.usage, spent))
			if tool.Strict = tool.Reason == ""; tool.Strict {
				spent.add(schema.usage)
			} else {
				schema, err = rewrites.get(Portable, definition.Parameters)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("parameters of tool %q: %w", definition.Name, err)
		}
		// Some servers discard the description of a schema's root.
		tool.Description, tool.Parameters = withNotes(tool.Description, schema.rootNotes), []byte(schema.text)
		tools[i] = tool
	}
	return tools, nil
}
