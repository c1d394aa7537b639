package openaitools

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
	"github.com/toolgen/toolgen/runtime/provider"
)

// Responses returns a model on the Responses API of the client's service. Every request has params, whose own input and
// tools come before the loop's, and the whole history, so it works with Store off. A forced tool choice holds from each
// message of the user until the model makes a valid call. Parameters that a loop cannot honour make each request fail
// before it is sent.
func Responses(client openai.Client, params responses.ResponseNewParams, options ...Option) runtime.Model {
	m := &responder{endpoint: func(ctx context.Context, first []option.RequestOption, last option.RequestOption) error {
		service := client.Responses
		service.Options = slices.Concat(first, service.Options)
		_, err := service.New(ctx, responses.ResponseNewParams{}, last)
		return err
	}}
	var err error
	m.params, err = encodeParameters(params)
	address, addressErr := m.endpoint.address()
	if err := cmp.Or(err, addressErr, checkResponsesParams(m.params)); err != nil {
		return provider.Failing(err)
	}
	if m.storeOff = m.params.Get("store").Type == gjson.False; m.storeOff {
		includeReasoning(m.params)
	}
	m.tools = &toolList{own: m.params.tools, convert: responsesTools}
	model := m.params.Get("model").Str
	return provider.New(provider.API{
		Name:             provider.Name(address, model),
		Send:             m.send,
		ValidJSON:        gjson.Valid,
		OwnTools:         m.params.tools,
		CanDefer:         true,
		ForcedTool:       m.params.Get("tool_choice.name").Str,
		LateInstructions: takesLateInstructions(address, model),
	}, options...)
}

func checkResponsesParams(params parameters) error {
	return cmp.Or(
		params.refuse("the loop sends the whole history, which the service would add to it again on each step",
			"conversation"),
		params.refuse("the loop needs each turn in the reply to its request", "background"))
}

var reasoningModel = regexp.MustCompile(`(?i)(^|[/.:])(gpt-[5-9]|o\d|codex|grok-[4-9])`)

// includeReasoning asks for encrypted reasoning, which some services send only on request. With Store off it is the one
// form in which reasoning can go back. Other models refuse the request, so they are not asked.
func includeReasoning(params parameters) {
	const encrypted = "reasoning.encrypted_content"
	model := params.Get("model").Str
	if !params.Get("reasoning").IsObject() && (!reasoningModel.MatchString(model) || strings.Contains(model, "-chat")) {
		return
	}
	var include []string
	for _, item := range params.Get("include").Array() {
		include = append(include, item.Str)
	}
	if !slices.Contains(include, encrypted) {
		params.members["include"] = append(include, encrypted)
	}
}

// responder sends the requests of one model.
type responder struct {
	endpoint endpoint
	params   parameters
	tools    *toolList
	storeOff bool
}

func (m *responder) send(ctx context.Context, step provider.Step, reply *provider.Reply) (runtime.Message, error) {
	members, instructions := m.params.body(step), step.Instructions
	if own := m.params.Get("instructions").Str; own != "" && len(instructions) > 0 {
		// The service makes a system message of this parameter, and may take no second one.
		members["instructions"], instructions = own+"\n\n"+strings.Join(instructions, "\n\n"), nil
	}
	given := m.params.Get("input")
	input := withInstructions(given, instructions, "input_text")
	if given.Type == gjson.String {
		input = append(input, inputMessage{"message", "user", given.Str})
	}
	members["input"] = append(input, inputItems(step, m.storeOff)...)
	body, err := m.tools.encodeBody(members, step.Tools)
	if err != nil {
		return runtime.Message{}, err
	}
	reader := &responsesReader{reply: reply, ownTools: m.params.Get("tools"), ownToolsKnown: true}
	err = m.endpoint.post(ctx, body, reply, reader)
	return reader.message(), err
}

// functionTool always has strict, since the API would otherwise try strict mode and fall back without a word.
type functionTool struct {
	Type        string          `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      bool            `json:"strict"`
}

func responsesTools(tools []profile.Tool) []any {
	encoded := make([]any, len(tools))
	for i, tool := range tools {
		encoded[i] = functionTool{"function", tool.Name, tool.Description, tool.Parameters, tool.Strict}
	}
	return encoded
}
