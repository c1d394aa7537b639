package scripted

import "github.com/tidwall/gjson"

var (
	chat      = api{readChat, writeChat, object{"error": object{"code": ErrorCode, "message": ErrorMessage}}}
	responses = api{
		readResponses,
		writeResponses,
		object{"type": "error", "error": object{"code": ErrorCode, "message": ErrorMessage}},
	}
)

func readChat(body gjson.Result) (r Request) {
	for _, message := range body.Get("messages").Array() {
		switch message.Get("role").Str {
		case "user":
			r.Question = message.Get("content").Str
		case "tool":
			r.Results = append(r.Results, Result{ID: message.Get("tool_call_id").Str, Text: message.Get("content").Str})
		}
		for _, call := range message.Get("tool_calls").Array() {
			r.Calls = append(
				r.Calls,
				Call{call.Get("id").Str, call.Get("function.name").Str, call.Get("function.arguments").Str},
			)
		}
	}
	return r
}

func writeChat(id string, turn Turn) (whole object, events []object) {
	delta := func(delta object) {
		events = append(events, object{"id": id, "choices": []object{{"index": 0, "delta": delta}}})
	}
	delta(object{"role": "assistant", "content": ""})
	message := object{"role": "assistant", "content": turn.Text}
	if turn.Signature != "" {
		message["reasoning_details"] = []object{
			{"type": "reasoning.text", "text": turn.Reasoning, "signature": turn.Signature},
		}
		for _, piece := range pieces(turn.Reasoning) {
			delta(object{"reasoning_details": []object{{"type": "reasoning.text", "text": piece}}})
		}
		delta(object{"reasoning_details": []object{{"type": "reasoning.text", "signature": turn.Signature}}})
	}
	for _, piece := range pieces(turn.Text) {
		delta(object{"content": piece})
	}
	var calls []object
	reasons := map[End]string{Complete: "stop", CutOff: "length", Refused: "content_filter"}
	for i, call := range turn.Calls {
		calls = append(
			calls,
			object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}},
		)
		message["tool_calls"], reasons[Complete] = calls, "tool_calls"
		delta(
			object{
				"tool_calls": []object{{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Name}}},
			},
		)
		for _, piece := range pieces(call.Arguments) {
			delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
	}
	reply := func(name string, content object) object {
		return object{
			"id":      id,
			"usage":   usage("prompt", "completion"),
			"choices": []object{{"index": 0, name: content, "finish_reason": reasons[turn.End]}},
		}
	}
	return reply("message", message), append(events, reply("delta", object{}))
}

func usage(input, output string) object {
	return object{
		input + "_tokens": InputTokens, input + "_tokens_details": object{"cached_tokens": CachedTokens},
		output + "_tokens": OutputTokens, output + "_tokens_details": object{"reasoning_tokens": ReasoningTokens},
		"total_tokens": InputTokens + OutputTokens,
	}
}

func readResponses(body gjson.Result) (r Request) {
	for _, item := range body.Get("input").Array() {
		switch kind := item.Get("type").Str; {
		case kind == "function_call":
			r.Calls = append(r.Calls, Call{item.Get("call_id").Str, item.Get("name").Str, item.Get("arguments").Str})
		case kind == "function_call_output":
			r.Results = append(r.Results, Result{ID: item.Get("call_id").Str, Text: item.Get("output").String()})
		case item.Get("role").Str == "user":
			r.Question = item.Get("content").Str
		}
	}
	return r
}

func writeResponses(id string, turn Turn) (whole object, events []object) {
	var output []object
	events = []object{{"type": "response.created", "response": object{"id": id}}}
	add := func(start, item object, deltaKind, text string) {
		index := len(output)
		events = append(events, object{"type": "response.output_item.added", "output_index": index, "item": start})
		for _, piece := range pieces(text) {
			events = append(events, object{"type": "response." + deltaKind + ".delta", "output_index": index, "delta": piece})
		}
		events = append(events, object{"type": "response.output_item.done", "output_index": index, "item": item})
		output = append(output, item)
	}
	if turn.Signature != "" {
		summary := []object{{"type": "summary_text", "text": turn.Reasoning}}
		add(
			object{"type": "reasoning"},
			object{"type": "reasoning", "summary": summary, "encrypted_content": turn.Signature},
			"reasoning_summary_text",
			turn.Reasoning,
		)
	}
	if turn.Text != "" {
		content := []object{{"type": "output_text", "text": turn.Text}}
		add(
			object{"type": "message"},
			object{"type": "message", "role": "assistant", "content": content},
			"output_text",
			turn.Text,
		)
	}
	for _, call := range turn.Calls {
		item := func(arguments string) object {
			return object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": arguments}
		}
		add(item(""), item(call.Arguments), "function_call_arguments", call.Arguments)
	}
	status := "completed"
	whole = object{"id": id, "output": output, "usage": usage("input", "output")}
	if reason := map[End]string{CutOff: "max_output_tokens", Refused: "content_filter"}[turn.End]; reason != "" {
		status, whole["incomplete_details"] = "incomplete", object{"reason": reason}
	}
	whole["status"] = status
	return whole, append(events, object{"type": "response." + status, "response": whole})
}
