package geminitools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// Config returns a copy of config, which may be nil, with the tools added to its
// Tools. It fails if they exceed the limits of a request.
//
// The SDK sorts the properties of a schema. The copy therefore also has an
// ExtrasRequestProvider that restores their order, after running config's own.
func Config(config *genai.GenerateContentConfig, tools *runtime.Toolset, options ...Option) (*genai.GenerateContentConfig, error) {
	config = ownConfig(config)
	writer, err := newTools(config, options)
	if err != nil {
		return nil, err
	}
	encoded, err := writer.Encode(tools.Definitions())
	if err != nil {
		return nil, err
	}
	tool, schemas := new(genai.Tool), map[string]json.RawMessage{}
	for _, one := range encoded {
		value := one.Parse()
		declaration := &genai.FunctionDeclaration{Name: value.Get("name").Str, Description: value.Get("description").Str}
		if schema := value.Get("parametersJsonSchema"); schema.Exists() {
			schemas[declaration.Name] = json.RawMessage(schema.Raw)
			declaration.ParametersJsonSchema = schemas[declaration.Name]
		}
		tool.FunctionDeclarations = append(tool.FunctionDeclarations, declaration)
	}
	if len(encoded) > 0 {
		config.Tools = append(slices.Clip(config.Tools), tool)
	}
	editBody(config, func(body map[string]any) { restoreSchemas(body, schemas) })
	return config, nil
}

func restoreSchemas(body map[string]any, schemas map[string]json.RawMessage) {
	for _, item := range listOf(body["tools"]) {
		tool, _ := item.(map[string]any)
		for _, item := range listOf(tool["functionDeclarations"]) {
			declaration, _ := item.(map[string]any)
			if name, _ := declaration["name"].(string); schemas[name] != nil {
				declaration["parametersJsonSchema"] = schemas[name]
			}
		}
	}
}

var errRounded = errors.New("the arguments hold a number of 2^53 or more, which may have been rounded on its way here")

// Results runs the calls of a response's first candidate, in order, and returns
// the contents to append: the model's, then one with the results. It returns none
// if the response is the model's answer. For a stream, pass all its chunks.
//
// The SDK has already decoded numbers as float64, so a call with a number of 2^53
// or more is refused; [GenerateContent] passes those on exactly. A turn that did
// not end properly, or has no finish reason, runs nothing and is a
// [runtime.TurnError]. If a tool aborts or ctx ends, the contents come back with
// the error.
func Results(ctx context.Context, tools *runtime.Toolset, response ...*genai.GenerateContentResponse) ([]*genai.Content, error) {
	reader := new(reader)
	for _, chunk := range response {
		encoded, err := adapter.Marshal(chunk)
		if err != nil {
			return nil, err
		}
		if err := adapter.ReadEvent(reader, string(encoded)); err != nil {
			return nil, err
		}
	}
	turns, stopped := adapter.Answer(ctx, reader, target, func(ctx context.Context, call runtime.Call) runtime.Result {
		if hasHugeNumber(call.Arguments) {
			return adapter.NotRun(errRounded)
		}
		return tools.Dispatch(ctx, call)
	})
	_, encoded := encodeTurns(turns)
	contents, err := adapter.Convert(encoded, adapter.Unmarshal[*genai.Content])
	return contents, cmp.Or(err, stopped)
}
