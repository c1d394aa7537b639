package geminitools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// Config returns a copy of config, which may be nil, with the tools added to its Tools. It fails if they exceed the
// limits of a request. If config has CachedContent it adds none, since the API takes only the cache's own.
//
// The SDK sorts the properties of a schema. The copy therefore also has an ExtrasRequestProvider that restores their
// order, after running config's own.
func Config(
	config *genai.GenerateContentConfig, tools *runtime.Toolset, options ...Option,
) (*genai.GenerateContentConfig, error) {
	config = ownConfig(config)
	api, err := describeAPI(config)
	if err != nil {
		return nil, err
	}
	rewritten, err := api.Tools(tools.Definitions(), options...)
	if err != nil {
		return nil, err
	}
	declarations, err := declare(rewritten)
	if err != nil {
		return nil, err
	}
	if config.CachedContent != "" {
		return config, nil
	}
	if config.ToolConfig = fitToolConfig(config, len(declarations)); len(declarations) == 0 {
		return config, nil
	}
	tool, schemas := new(genai.Tool), map[string]json.RawMessage{}
	for _, d := range declarations {
		converted := &genai.FunctionDeclaration{Name: d.Name, Description: d.Description}
		if d.Parameters != nil {
			converted.ParametersJsonSchema, schemas[d.Name] = d.Parameters, d.Parameters
		}
		tool.FunctionDeclarations = append(tool.FunctionDeclarations, converted)
	}
	config.Tools = append(slices.Clip(config.Tools), tool)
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

// Results runs the calls of a response's first candidate, in order, and returns the contents to append: the model's,
// then one with the results. It returns none if the response is the model's answer. For a stream, pass all its chunks.
//
// The SDK has already decoded numbers as float64, so a call with a number of 2^53 or more is refused; [GenerateContent]
// passes those on exactly. A turn that did not end properly, or has no finish reason, runs nothing and is a
// [runtime.TurnError]. If a tool aborts or ctx ends, the contents come back with the error.
func Results(
	ctx context.Context, tools *runtime.Toolset, response ...*genai.GenerateContentResponse,
) ([]*genai.Content, error) {
	reader := &reader{reply: new(provider.Reply)}
	read := reader.reply.ReadEvent
	if len(response) == 1 {
		read = reader.reply.ReadWhole
	}
	for _, chunk := range response {
		encoded, err := json.Marshal(chunk)
		if err := cmp.Or(err, read(string(encoded), reader)); err != nil {
			return nil, err
		}
	}
	reader.reply.Ended = reader.finished // One response may also be all that came of a stream.

	turns, stopped := anyService.Answer(ctx, reader.reply, reader.message(),
		func(ctx context.Context, call runtime.Call) runtime.Result {
			if hasHugeNumber(call.Arguments) {
				content := "Error: " + errRounded.Error() + "\nThe tool did not run."
				return runtime.Result{Content: content, Outcome: runtime.NotRun, Err: errRounded}
			}
			return tools.Dispatch(ctx, call)
		})
	var contents []*genai.Content
	encoded, err := json.Marshal(encodeTurns(turns, false))
	if err := cmp.Or(err, json.Unmarshal(encoded, &contents)); err != nil {
		return nil, errors.Join(err, stopped)
	}
	return contents, stopped
}
