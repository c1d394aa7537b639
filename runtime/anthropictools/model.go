package anthropictools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// Messages returns a model on the Messages API of the client's service. Every request has params, which must set
// MaxTokens, and whose own system prompt, messages and tools come before the loop's. A forced tool choice holds from
// each message of the user until the model makes a valid call. CacheControl in params caches the history, on Bedrock
// and Vertex AI too.
func Messages(client anthropic.Client, params anthropic.MessageNewParams, options ...Option) runtime.Model {
	encoded, err := json.Marshal(params)
	m := &model{
		endpoint: endpoint{service: client.Messages, typed: params},
		params:   gjson.ParseBytes(encoded),
		members:  provider.Members(string(encoded)),
	}
	m.endpoint.typed.Messages, m.endpoint.typed.Tools = nil, nil
	address, addressErr := m.endpoint.address()
	if err := cmp.Or(err, addressErr); err != nil {
		return provider.Failing(err)
	}
	if m.params.Get("max_tokens").Int() < 1 {
		return provider.Failing(errors.New("the parameter MaxTokens must be set: the Messages API has no default"))
	}
	m.hasSpareMark = strings.Count(m.params.Raw, `"cache_control"`) < maxCacheMarks
	m.alwaysStream = m.endpoint.needsStream()
	api := provider.API{
		Name:       provider.Name(address, m.params.Get("model").Str),
		Send:       m.send,
		ValidJSON:  gjson.Valid,
		CanDefer:   true,
		ForcedTool: m.params.Get("tool_choice.name").Str,
	}
	for tool := range m.params.Get("tools").Values() {
		api.OwnTools = append(api.OwnTools, json.RawMessage(tool.Raw))
		if tool.Get("strict").Bool() { // The service's own tools, such as bash, have no schema here.
			schema := cmp.Or(tool.Get("input_schema").Raw, `{"type":"object"}`)
			api.StrictSchemas = append(api.StrictSchemas, json.RawMessage(schema))
		}
	}
	if schema := m.params.Get("output_config.format.schema"); schema.IsObject() {
		api.StrictSchemas = append(api.StrictSchemas, json.RawMessage(schema.Raw))
	}
	return provider.New(api, options...)
}

type model struct {
	endpoint     endpoint
	params       gjson.Result   // The user's parameters, for reading.
	members      map[string]any // The same, for each request to start from.
	alwaysStream bool
	hasSpareMark bool // The parameters leave room for two marks in the history.
}

func (m *model) send(ctx context.Context, step provider.Step, reply *provider.Reply) (runtime.Message, error) {
	body, err := json.Marshal(m.body(step))
	if err != nil {
		return runtime.Message{}, err
	}
	reader := &reader{reply: reply}
	if step.Stream || m.alwaysStream {
		err = m.endpoint.stream(ctx, body, reader)
	} else {
		err = m.endpoint.post(ctx, body, reader)
	}
	return reader.message(), err
}

// tool is a definition in a request.
type tool struct {
	Name         string          `json:"name"`
	Description  string          `json:"description,omitempty"`
	InputSchema  json.RawMessage `json:"input_schema"`
	Strict       bool            `json:"strict,omitempty"`
	DeferLoading bool            `json:"defer_loading,omitempty"`
}

func (m *model) body(step provider.Step) map[string]any {
	body := maps.Clone(m.members)

	tools := m.own("tools")
	for i, t := range slices.Concat(step.Tools, step.Deferred) {
		tools = append(tools, tool{t.Name, t.Description, t.Parameters, t.Strict, i >= len(step.Tools)})
	}
	body["tools"] = tools
	switch choice := m.params.Get("tool_choice"); {
	case len(tools) == 0:
		delete(body, "tools")
		delete(body, "tool_choice")
	case !step.Forced && slices.Contains([]string{"any", "tool"}, choice.Get("type").Str):
		unforced := provider.Members(choice.Raw)
		delete(unforced, "name")
		unforced["type"], body["tool_choice"] = "auto", unforced
	}

	if len(step.Instructions) > 0 {
		system := m.own("system")
		for _, text := range step.Instructions {
			system = append(system, contentBlocks(text, nil)...)
		}
		body["system"] = system
	}

	blocks := turnBlocks(step.Turns)
	dropUnpaired(step.Turns, blocks)
	dropMissingCallers(blocks)
	messages := encodeTurns(step.Turns, blocks)
	// Bedrock and Vertex AI may refuse cache_control at the top level. On the last block it means the same everywhere.
	if control := m.params.Get("cache_control"); control.IsObject() && markLastBlock(messages, control.Raw) {
		delete(body, "cache_control")
		if m.hasSpareMark {
			markPreviousRequest(messages, control.Raw)
		}
	}
	history := m.own("messages")
	for _, message := range messages {
		history = append(history, message)
	}
	body["messages"] = history

	m.addContainer(body, step.Turns)
	return body
}

// own returns the items of a list in the user's parameters. A system prompt that was set as a string is one block.
func (m *model) own(name string) []any {
	list := m.params.Get(name)
	if !list.IsArray() {
		return contentBlocks(list.Str, nil)
	}
	var items []any
	for item := range list.Values() {
		items = append(items, json.RawMessage(item.Raw))
	}
	return items
}

// addContainer names the container in which the service's code waits for the results of the last turn.
func (m *model) addContainer(body map[string]any, turns []provider.Turn) {
	var id string
	for _, turn := range slices.Backward(turns) {
		if turn.Role != runtime.RoleTool {
			id = gjson.Get(turn.Echo, "container").Str
			break
		}
	}
	switch given := m.params.Get("container"); {
	case id == "" || given.Str != "" || given.Get("id").Str != "":
	case given.IsObject():
		container := provider.Members(given.Raw)
		container["id"], body["container"] = id, container
	default:
		body["container"] = id
	}
}
