package scripted

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

var anthropic = api{
	readAnthropic,
	writeAnthropic,
	object{"type": "error", "error": object{"type": ErrorCode, "message": ErrorMessage}},
}

func readAnthropic(body gjson.Result) (r Request) {
	for _, message := range body.Get("messages").Array() {
		for _, block := range message.Get("content").Array() {
			switch kind := block.Get("type").Str; {
			case kind == "tool_use":
				r.Calls = append(r.Calls, Call{block.Get("id").Str, block.Get("name").Str, block.Get("input").Raw})
			case kind == "tool_result":
				r.Results = append(
					r.Results,
					Result{block.Get("tool_use_id").Str, block.Get("content.0.text").Str, block.Get("is_error").Bool()},
				)
			case kind == "text" && message.Get("role").Str == "user":
				r.Question = block.Get("text").Str
			}
		}
	}
	return r
}

func writeAnthropic(id string, turn Turn) (whole object, events []object) {
	input := object{"input_tokens": InputTokens - CachedTokens, "cache_read_input_tokens": CachedTokens}
	events = []object{
		{"type": "message_start", "message": object{"id": id, "role": "assistant", "content": []object{}, "usage": input}},
	}
	var content []object
	deltas := func(kind, name, text string) (all []object) {
		for _, piece := range pieces(text) {
			all = append(all, object{"type": kind, name: piece})
		}
		return all
	}
	add := func(start, block object, deltas []object) {
		index := len(content)
		events = append(events, object{"type": "content_block_start", "index": index, "content_block": start})
		for _, delta := range deltas {
			events = append(events, object{"type": "content_block_delta", "index": index, "delta": delta})
		}
		events = append(events, object{"type": "content_block_stop", "index": index})
		content = append(content, block)
	}
	if turn.Signature != "" {
		add(
			object{"type": "thinking", "thinking": ""},
			object{"type": "thinking", "thinking": turn.Reasoning, "signature": turn.Signature},
			append(
				deltas("thinking_delta", "thinking", turn.Reasoning),
				deltas("signature_delta", "signature", turn.Signature)...),
		)
	}
	if turn.Text != "" {
		add(
			object{"type": "text", "text": ""},
			object{"type": "text", "text": turn.Text},
			deltas("text_delta", "text", turn.Text),
		)
	}
	reasons := map[End]string{Complete: "end_turn", CutOff: "max_tokens", Refused: "refusal"}
	for _, call := range turn.Calls {
		block := func(input string) object {
			return object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": json.RawMessage(input)}
		}
		add(block("{}"), block(call.Arguments), deltas("input_json_delta", "partial_json", call.Arguments))
		reasons[Complete] = "tool_use"
	}
	usage := object{
		"input_tokens": InputTokens - CachedTokens, "cache_read_input_tokens": CachedTokens,
		"output_tokens": OutputTokens, "output_tokens_details": object{"thinking_tokens": ReasoningTokens},
	}
	whole = object{
		"id":          id,
		"type":        "message",
		"role":        "assistant",
		"content":     content,
		"stop_reason": reasons[turn.End],
		"usage":       usage,
	}
	return whole, append(
		events,
		object{"type": "message_delta", "delta": object{"stop_reason": reasons[turn.End]}, "usage": usage},
	)
}
