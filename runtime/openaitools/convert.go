package openaitools

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/profile"
)

// ChatTools returns the tools for the Tools field of a Chat Completions request.
// It fails if they exceed the limits of a request.
func ChatTools(tools *runtime.Toolset, options ...Option) ([]openai.ChatCompletionToolUnionParam, error) {
	encoded, err := adapter.NewTools(profile.Portable, chatTool, nil, options).Encode(tools.Definitions())
	if err != nil {
		return nil, err
	}
	return adapter.Convert(encoded, func(tool adapter.JSON) (openai.ChatCompletionToolUnionParam, error) {
		value := tool.Parse().Get("function")
		function, err := adapter.Unmarshal[openai.FunctionDefinitionParam](adapter.JSON(value.Raw))
		function.Parameters = schemaMap(value.Get("parameters"))
		return openai.ChatCompletionFunctionTool(function), err
	})
}

// ResponsesTools returns the tools for the Tools field of a Responses request.
// It fails if they exceed the limits of a request.
func ResponsesTools(tools *runtime.Toolset, options ...Option) ([]responses.ToolUnionParam, error) {
	encoded, err := adapter.NewTools(profile.Portable, responsesTool, nil, options).Encode(tools.Definitions())
	if err != nil {
		return nil, err
	}
	return adapter.Convert(encoded, func(tool adapter.JSON) (responses.ToolUnionParam, error) {
		function, err := adapter.Unmarshal[responses.FunctionToolParam](tool)
		function.Parameters = schemaMap(tool.Parse().Get("parameters"))
		return responses.ToolUnionParam{OfFunction: &function}, err
	})
}

// ChatResults runs the calls of a completion's first choice, in order, and
// returns the messages to append: the assistant's, then the results. It returns
// none if the completion is the model's answer.
//
// The calls are read from the JSON that the service sent, and the assistant's
// message is sent back as it is, so edits to either have no effect; decline calls
// with a [runtime.Policy]. A completion put together from a stream must have a
// finish reason. A turn that did not end properly runs nothing and is a
// [runtime.TurnError]. If a tool aborts or ctx ends, the messages come back with
// the error.
func ChatResults(ctx context.Context, tools *runtime.Toolset, completion *openai.ChatCompletion) ([]openai.ChatCompletionMessageParamUnion, error) {
	reader := new(chatReader)
	if err := adapter.ReadTyped(reader, completion); err != nil {
		return nil, err
	}
	if completion.RawJSON() == "" {
		reader.Ended = len(completion.Choices) > 0 && completion.Choices[0].FinishReason != ""
	}
	turns, stopped := adapter.Answer(ctx, reader, anyChatService.Target, tools.Dispatch)
	messages, err := adapter.Convert(anyChatService.messages(turns), func(encoded adapter.JSON) (openai.ChatCompletionMessageParamUnion, error) {
		message, err := adapter.Unmarshal[openai.ChatCompletionMessageParamUnion](encoded)
		if message.OfAssistant != nil { // Its type has no place for reasoning and signatures.
			param.SetJSON([]byte(encoded), message.OfAssistant)
		}
		return message, err
	})
	return messages, cmp.Or(err, stopped)
}

// ResponsesResults is [ChatResults] for the Responses API. It returns the items
// to append to the input: the response's own output, then the results. With
// PreviousResponseID, send only those whose OfFunctionCallOutput is set.
func ResponsesResults(ctx context.Context, tools *runtime.Toolset, response *responses.Response) ([]responses.ResponseInputItemUnionParam, error) {
	reader := new(responsesReader)
	if err := adapter.ReadTyped(reader, response); err != nil {
		return nil, err
	}
	turns, stopped := adapter.Answer(ctx, reader, adapter.UsualTarget, tools.Dispatch)
	items, err := adapter.Convert(inputItems(turns), func(encoded adapter.JSON) (responses.ResponseInputItemUnionParam, error) {
		if encoded.Parse().Get("type").Str != "function_call_output" {
			return param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(encoded)), nil
		}
		output, err := adapter.Unmarshal[responses.ResponseInputItemFunctionCallOutputParam](encoded)
		return responses.ResponseInputItemUnionParam{OfFunctionCallOutput: &output}, err
	})
	return items, cmp.Or(err, stopped)
}
