package anthropictools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// ownLoop describes the API to a loop that the user writes, where nothing is known of the service.
var ownLoop provider.API

// Tools returns the tools for the Tools field of a request. It fails if they exceed the limits of a request.
func Tools(tools *runtime.Toolset, options ...Option) ([]anthropic.ToolUnionParam, error) {
	rewritten, err := ownLoop.Tools(tools.Definitions(), options...)
	var converted []anthropic.ToolUnionParam
	for _, tool := range rewritten {
		// The schema stays encoded, which keeps the order of the properties.
		schema := param.Override[anthropic.ToolInputSchemaParam](tool.Parameters)
		one := &anthropic.ToolParam{Name: tool.Name, InputSchema: schema}
		if tool.Description != "" {
			one.Description = anthropic.String(tool.Description)
		}
		if tool.Strict {
			one.Strict = anthropic.Bool(true)
		}
		converted = append(converted, anthropic.ToolUnionParam{OfTool: one})
	}
	return converted, err
}

// Results runs a message's calls, in order, and returns the messages to append: the assistant's, then one with the
// results. For a paused turn it returns the assistant's alone, and for the model's answer none.
//
// The calls are read from the JSON that the service sent, so edits to the message have no effect; decline calls with a
// [runtime.Policy]. A turn that did not end properly, or has no stop reason, runs nothing and is a [runtime.TurnError].
// If a tool aborts or ctx ends, the messages come back with the error. Prefer [StreamResults] for a stream.
func Results(
	ctx context.Context, tools *runtime.Toolset, message *anthropic.Message,
) ([]anthropic.MessageParam, error) {
	if message == nil {
		return nil, errors.New("the model's reply is nil")
	}
	text := message.RawJSON()
	if text == "" { // The message was made by hand.
		encoded, err := json.Marshal(message)
		if err != nil {
			return nil, err
		}
		text = string(encoded)
	}
	reader := &reader{reply: new(provider.Reply)}
	if err := reader.reply.ReadWhole(text, reader); err != nil {
		return nil, err
	}
	reader.reply.Ended = reader.stopReason != "" // Without one, it was put together from a stream that stopped.
	return answer(ctx, tools, reader)
}

// StreamResults is [Results] for a stream, and takes all its events as the SDK decoded them. Where a call's arguments
// are not JSON the SDK's accumulator makes them {}, on which a tool might run; here the call is refused.
func StreamResults(
	ctx context.Context, tools *runtime.Toolset, events ...anthropic.MessageStreamEventUnion,
) ([]anthropic.MessageParam, error) {
	reader := &reader{reply: new(provider.Reply)}
	for _, event := range events {
		if err := reader.reply.ReadEvent(event.RawJSON(), reader); err != nil {
			return nil, err
		}
	}
	return answer(ctx, tools, reader)
}

func answer(ctx context.Context, tools *runtime.Toolset, reader *reader) ([]anthropic.MessageParam, error) {
	turns, stopped := ownLoop.Answer(ctx, reader.reply, reader.message(), tools.Dispatch)
	var messages []anthropic.MessageParam
	for _, message := range encodeTurns(turns, turnBlocks(turns)) {
		converted, err := message.toSDK()
		if err != nil {
			return nil, errors.Join(err, stopped)
		}
		messages = append(messages, converted)
	}
	return messages, stopped
}

// toSDK decodes the results into the SDK's types, for the caller to read. The model's blocks stay encoded, since those
// types would lose parts of them.
func (m message) toSDK() (converted anthropic.MessageParam, err error) {
	if m.Role == "user" {
		encoded, err := json.Marshal(m)
		err = cmp.Or(err, json.Unmarshal(encoded, &converted))
		return converted, err
	}
	var blocks []anthropic.ContentBlockParamUnion
	for _, block := range m.Content {
		encoded, err := json.Marshal(block)
		if err != nil {
			return converted, err
		}
		blocks = append(blocks, param.Override[anthropic.ContentBlockParamUnion](json.RawMessage(encoded)))
	}
	return anthropic.NewAssistantMessage(blocks...), nil
}
