package anthropictools

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/profile"
)

// Tools returns the tools for the Tools field of a request. It fails if they
// exceed the limits of a request.
func Tools(tools *runtime.Toolset, options ...Option) ([]anthropic.ToolUnionParam, error) {
	encoded, err := adapter.NewTools(profile.Portable, encodeTool, nil, options).Encode(tools.Definitions())
	if err != nil {
		return nil, err
	}
	return adapter.Convert(encoded, func(encoded adapter.JSON) (anthropic.ToolUnionParam, error) {
		tool, err := adapter.Unmarshal[anthropic.ToolParam](encoded)
		// The schema stays encoded, which keeps the order of the properties.
		tool.InputSchema = param.Override[anthropic.ToolInputSchemaParam](json.RawMessage(encoded.Parse().Get("input_schema").Raw))
		return anthropic.ToolUnionParam{OfTool: &tool}, err
	})
}

// Results runs a message's calls, in order, and returns the messages to append:
// the assistant's, then one with the results. For a paused turn it returns the
// assistant's alone, and for the model's answer none.
//
// The calls are read from the JSON that the service sent, so edits to the message
// have no effect; decline calls with a [runtime.Policy]. A turn that did not end
// properly, or has no stop reason, runs nothing and is a [runtime.TurnError]. If a
// tool aborts or ctx ends, the messages come back with the error.
func Results(ctx context.Context, tools *runtime.Toolset, message *anthropic.Message) ([]anthropic.MessageParam, error) {
	reader := new(reader)
	if err := adapter.ReadTyped(reader, message); err != nil {
		return nil, err
	}
	reader.Ended = reader.stopReason != "" // Without one, it was put together from a stream that stopped.
	turns, stopped := adapter.Answer(ctx, reader, adapter.UsualTarget, tools.Dispatch)
	_, encoded := encodeTurns(turns)
	messages, err := adapter.Convert(encoded, func(encoded adapter.JSON) (anthropic.MessageParam, error) {
		message := encoded.Parse()
		if message.Get("role").Str == "user" {
			return adapter.Unmarshal[anthropic.MessageParam](encoded)
		}
		var blocks []anthropic.ContentBlockParamUnion
		for block := range adapter.Elements(message.Get("content")) {
			blocks = append(blocks, param.Override[anthropic.ContentBlockParamUnion](json.RawMessage(block.Raw)))
		}
		return anthropic.NewAssistantMessage(blocks...), nil
	})
	return messages, cmp.Or(err, stopped)
}
