package anthropictools

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/profile"
)

var layout = adapter.Layout{
	List: "content",
	Text: func(block gjson.Result) string {
		if block.Get("type").Str != "text" {
			return ""
		}
		return block.Get("text").Str
	},
	IsCall: func(block gjson.Result) bool { return block.Get("type").Str == "tool_use" },
	WithCall: func(block adapter.Object, call runtime.Call) adapter.Object {
		return block.WithText("id", call.ID).WithText("name", call.Name).With("input", adapter.JSON(call.Arguments))
	},
}

func encodeTool(tool profile.Tool) (adapter.JSON, error) {
	return adapter.Function(nil, tool, "input_schema").JSON(), nil
}

// encodeTurns returns the blocks of the system prompt, and the messages. Thinking
// blocks are tied to the system prompt before them, so instructions that come
// after the model has spoken go in a message from the user instead.
func encodeTurns(turns []adapter.Turn) (system, messages []adapter.JSON) {
	spoken := false
	for _, turn := range turns {
		role, blocks := "user", contentBlocks(turn.Text, turn.Media)
		switch turn.Role {
		case runtime.RoleSystem:
			if !spoken {
				system, blocks = append(system, blocks...), nil
			}
		case runtime.RoleUser:
		case runtime.RoleAssistant:
			role, blocks, spoken = "assistant", assistantBlocks(turn), true
		case runtime.RoleTool:
			blocks = resultBlocks(turn.Results)
		}
		if len(blocks) > 0 {
			messages = append(messages, adapter.Role(role).With("content", adapter.Array(blocks...)).JSON())
		}
	}
	return system, messages
}

func assistantBlocks(turn adapter.Turn) []adapter.JSON {
	if blocks := layout.Replay(turn); len(blocks) > 0 {
		// The API sends blank text blocks, and refuses them.
		return slices.DeleteFunc(blocks, func(encoded adapter.JSON) bool {
			block := encoded.Parse()
			return block.Get("type").Str == "text" && strings.TrimSpace(block.Get("text").Str) == ""
		})
	}
	blocks := contentBlocks(turn.Text, nil)
	for _, call := range turn.Calls {
		blocks = append(blocks, layout.WithCall(adapter.Typed("tool_use"), call).JSON())
	}
	return blocks
}

func resultBlocks(results []adapter.Result) []adapter.JSON {
	var blocks []adapter.JSON
	for _, result := range results {
		block := adapter.Typed("tool_result").WithText("tool_use_id", result.Call.ID).
			With("content", adapter.Array(contentBlocks(result.Text, result.Media)...))
		if result.IsError {
			block = block.With("is_error", "true")
		}
		blocks = append(blocks, block.JSON())
	}
	return blocks
}

func contentBlocks(text string, media []runtime.Media) []adapter.JSON {
	var blocks []adapter.JSON
	if strings.TrimSpace(text) != "" {
		blocks = append(blocks, adapter.Typed("text").WithText("text", text).JSON())
	}
	for _, m := range media {
		block := adapter.Typed("image")
		if m.MIMEType == adapter.PDF {
			block = adapter.Typed("document").WithOptional("title", m.Name)
		}
		source := adapter.Typed("base64").WithText("media_type", m.MIMEType).WithText("data", adapter.Base64(m))
		blocks = append(blocks, block.With("source", source.JSON()).JSON())
	}
	return blocks
}
