package openaitools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// ownLoop describes either API to a loop that the user writes, where nothing is known of the service.
var ownLoop provider.API

// ChatTools returns the tools for the Tools field of a Chat Completions request. It fails if they exceed the limits of
// a request.
func ChatTools(tools *runtime.Toolset, options ...Option) ([]openai.ChatCompletionToolUnionParam, error) {
	rewritten, err := ownLoop.Tools(tools.Definitions(), options...)
	var converted []openai.ChatCompletionToolUnionParam
	for _, tool := range rewritten {
		// The schema's members stay encoded, which keeps the order of the properties.
		function := openai.FunctionDefinitionParam{Name: tool.Name, Parameters: provider.Members(string(tool.Parameters))}
		if function.Description = optional(tool.Description); tool.Strict {
			function.Strict = openai.Bool(true)
		}
		converted = append(converted, openai.ChatCompletionFunctionTool(function))
	}
	return converted, err
}

// ResponsesTools returns the tools for the Tools field of a Responses request. It fails if they exceed the limits of a
// request.
func ResponsesTools(tools *runtime.Toolset, options ...Option) ([]responses.ToolUnionParam, error) {
	rewritten, err := ownLoop.Tools(tools.Definitions(), options...)
	var converted []responses.ToolUnionParam
	for _, tool := range rewritten {
		converted = append(converted, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name:        tool.Name,
			Description: optional(tool.Description),
			Parameters:  provider.Members(string(tool.Parameters)),
			Strict:      openai.Bool(tool.Strict),
		}})
	}
	return converted, err
}

func optional(text string) param.Opt[string] {
	if text == "" {
		return param.Opt[string]{}
	}
	return openai.String(text)
}

var errNilReply = errors.New("the model's reply is nil")

// ChatResults runs the calls of a completion's first choice, in order, and returns the messages to append: the
// assistant's, then the results. It returns none if the completion is the model's answer.
//
// The calls are read from the JSON that the service sent, and the assistant's message is sent back as it is, so edits
// to either have no effect; decline calls with a [runtime.Policy]. A turn that did not end properly runs nothing and is
// a [runtime.TurnError]. If a tool aborts or ctx ends, the messages come back with the error.
//
// A completion that was put together from a stream must have a finish reason. Prefer [ChatStreamResults] for a stream.
func ChatResults(
	ctx context.Context, tools *runtime.Toolset, completion *openai.ChatCompletion,
) ([]openai.ChatCompletionMessageParamUnion, error) {
	if completion == nil {
		return nil, errNilReply
	}
	reader := newChatReader(new(provider.Reply))
	read := reader.reply.ReadWhole
	if completion.RawJSON() == "" { // The SDK's accumulator made it.
		read = reader.reply.ReadEvent
	}
	text, err := replyJSON(completion)
	if err := cmp.Or(err, read(text, reader)); err != nil {
		return nil, err
	}
	return answerChat(ctx, tools, reader, completion.Model)
}

// ChatStreamResults is [ChatResults] for a stream, and takes all its chunks. Unlike the SDK's accumulator it keeps
// reasoning and signatures, and copes with gateways' calls as [Chat] does. The stream must have a finish reason.
func ChatStreamResults(
	ctx context.Context, tools *runtime.Toolset, chunks ...openai.ChatCompletionChunk,
) ([]openai.ChatCompletionMessageParamUnion, error) {
	reader := newChatReader(new(provider.Reply))
	var model string
	for _, chunk := range chunks {
		model = cmp.Or(model, chunk.Model)
		text, err := replyJSON(chunk)
		if err := cmp.Or(err, reader.reply.ReadEvent(text, reader)); err != nil {
			return nil, err
		}
	}
	return answerChat(ctx, tools, reader, model)
}

func answerChat(
	ctx context.Context, tools *runtime.Toolset, reader *chatReader, model string,
) ([]openai.ChatCompletionMessageParamUnion, error) {
	turns, stopped := ownLoop.Answer(ctx, reader.reply, reader.message(), tools.Dispatch)
	var messages []openai.ChatCompletionMessageParamUnion
	format := chatFormat{alternate: alternatingModel.MatchString(model)}
	for _, message := range format.messages(turns) {
		var converted openai.ChatCompletionMessageParamUnion
		encoded, err := json.Marshal(message)
		if err := cmp.Or(err, json.Unmarshal(encoded, &converted)); err != nil {
			return nil, errors.Join(err, stopped)
		}
		if converted.OfAssistant != nil { // Its type has no place for reasoning and signatures.
			param.SetJSON(encoded, converted.OfAssistant)
		}
		messages = append(messages, converted)
	}
	return messages, stopped
}

// ResponsesResults is [ChatResults] for the Responses API. It returns the items to append to the input: the response's
// own output, then the results. With PreviousResponseID, send only those whose OfFunctionCallOutput is set. For a
// stream, pass the response of its last event.
func ResponsesResults(
	ctx context.Context, tools *runtime.Toolset, response *responses.Response,
) ([]responses.ResponseInputItemUnionParam, error) {
	if response == nil {
		return nil, errNilReply
	}
	reader := &responsesReader{reply: new(provider.Reply)}
	text, err := replyJSON(response)
	if err := cmp.Or(err, reader.reply.ReadWhole(text, reader)); err != nil {
		return nil, err
	}
	turns, stopped := ownLoop.Answer(ctx, reader.reply, reader.message(), tools.Dispatch)
	var items []responses.ResponseInputItemUnionParam
	for _, item := range inputItems(provider.Step{Turns: turns}, false) {
		encoded, err := json.Marshal(item)
		converted := param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(encoded))
		if _, isResult := item.(callOutput); isResult && err == nil {
			output := new(responses.ResponseInputItemFunctionCallOutputParam)
			converted = responses.ResponseInputItemUnionParam{OfFunctionCallOutput: output}
			err = json.Unmarshal(encoded, output)
		}
		if err != nil {
			return nil, errors.Join(err, stopped)
		}
		items = append(items, converted)
	}
	return items, stopped
}

// replyJSON returns the JSON that an SDK value came from, or else that of its fields.
func replyJSON(reply interface{ RawJSON() string }) (string, error) {
	if raw := reply.RawJSON(); raw != "" {
		return raw, nil
	}
	encoded, err := json.Marshal(reply)
	return string(encoded), err
}
