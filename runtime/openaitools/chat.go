package openaitools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"regexp"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
	"github.com/toolgen/toolgen/runtime/provider"
)

// Chat returns a model on the Chat Completions API of the client's service. Every request has params, whose own
// messages and tools come before the loop's. A forced tool choice holds from each message of the user until the model
// makes a valid call. Parameters that a loop cannot honour make each request fail before it is sent.
func Chat(client openai.Client, params openai.ChatCompletionNewParams, options ...Option) runtime.Model {
	c := &chat{endpoint: func(ctx context.Context, first []option.RequestOption, last option.RequestOption) error {
		service := client.Chat.Completions
		service.Options = slices.Concat(first, service.Options)
		_, err := service.New(ctx, openai.ChatCompletionNewParams{}, last)
		return err
	}}
	var err error
	c.params, err = encodeParameters(params)
	address, addressErr := c.endpoint.address()
	if err := cmp.Or(err, addressErr, checkChatParams(c.params)); err != nil {
		return provider.Failing(err)
	}
	c.tools = &toolList{own: c.params.tools, convert: chatTools}
	return provider.New(c.fitTo(address), options...)
}

func checkChatParams(params parameters) error {
	if params.Get("n").Int() > 1 {
		return errors.New("the parameter n cannot be above 1: a loop follows one choice")
	}
	return params.refuse("tools and tool_choice have replaced it", "functions", "function_call")
}

// chat sends the requests of one model.
type chat struct {
	endpoint endpoint
	params   parameters
	tools    *toolList
	format   chatFormat
}

var (
	mistralID = regexp.MustCompile(`^[A-Za-z0-9]{9}$`)
	// alternatingModel matches Mistral's families, such as Devstral and Mixtral, and Gemma.
	alternatingModel = regexp.MustCompile(`(?i)[sx]tral|gemma`)
)

// fitTo adapts the requests to what is known of the service and the model, and describes the result.
func (c *chat) fitTo(address *url.URL) provider.API {
	model := c.params.Get("model").Str
	api := provider.API{
		Name:             provider.Name(address, model),
		Send:             c.send,
		ValidJSON:        gjson.Valid,
		OwnTools:         c.params.tools,
		ForcedTool:       c.params.Get("tool_choice.function.name").Str,
		LateInstructions: takesLateInstructions(address, model),
	}
	c.format = chatFormat{
		joinUsers:      !api.LateInstructions,
		needsReasoning: isUnder(address, "deepseek.com"),
		needsSignature: isUnder(address, "googleapis.com"),
	}
	isMistral := isUnder(address, "mistral.ai")
	api.AlternateRoles = isMistral || alternatingModel.MatchString(model)
	if isMistral {
		api.ForeignID = mistralID
	}
	// A stream has usage only on request. Mistral refuses that request, and sends usage unasked.
	if stream := c.params.Get("stream_options"); !isMistral && !stream.Get("include_usage").Exists() {
		withUsage := provider.Members(stream.Raw)
		withUsage["include_usage"], c.params.members["stream_options"] = true, withUsage
	}
	return api
}

func (c *chat) send(ctx context.Context, step provider.Step, reply *provider.Reply) (runtime.Message, error) {
	format := c.format
	format.alternate = step.AlternateRoles
	messages := withInstructions(c.params.Get("messages"), step.Instructions, "text")
	for _, message := range format.messages(step.Turns) {
		messages = append(messages, message)
	}
	members := c.params.body(step)
	members["messages"] = messages
	body, err := c.tools.encodeBody(members, step.Tools)
	if err != nil {
		return runtime.Message{}, err
	}
	reader := newChatReader(reply)
	err = c.endpoint.post(ctx, body, reply, reader)
	return reader.message(), err
}

func chatTools(tools []profile.Tool) []any {
	converted := make([]any, len(tools))
	for i, tool := range tools {
		converted[i] = chatTool{"function", chatFunction{tool.Name, tool.Description, tool.Parameters, tool.Strict}}
	}
	return converted
}

type chatTool struct {
	Type     string       `json:"type"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      bool            `json:"strict,omitempty"`
}
