package scripted

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"
)

var gemini = api{
	readGemini,
	writeGemini,
	object{"error": object{"code": 400, "status": ErrorCode, "message": ErrorMessage}},
}

func readGemini(body gjson.Result) (r Request) {
	for _, content := range body.Get("contents").Array() {
		for _, part := range content.Get("parts").Array() {
			switch call, result := part.Get("functionCall"), part.Get("functionResponse"); {
			case call.Exists():
				r.Calls = append(r.Calls, Call{call.Get("id").Str, call.Get("name").Str, cmp.Or(call.Get("args").Raw, "{}")})
			case result.Exists():
				failure := result.Get("response.error")
				r.Results = append(
					r.Results,
					Result{result.Get("id").Str, cmp.Or(failure.Str, result.Get("response.output").String()), failure.Exists()},
				)
			case content.Get("role").Str == "user":
				r.Question = part.Get("text").Str
			}
		}
	}
	return r
}

func writeGemini(id string, turn Turn) (whole object, events []object) {
	var parts []object
	for _, piece := range pieces(turn.Reasoning) {
		parts = append(parts, object{"text": piece, "thought": true})
	}
	for _, piece := range pieces(turn.Text) {
		parts = append(parts, object{"text": piece})
	}
	signed := len(parts)
	for _, call := range turn.Calls {
		parts = append(
			parts,
			object{"functionCall": object{"id": call.ID, "name": call.Name, "args": json.RawMessage(call.Arguments)}},
		)
	}
	if parts = append(parts, object{"text": ""}); turn.Signature != "" {
		parts[signed]["thoughtSignature"] = turn.Signature
	}
	reply := func(reason string, parts ...object) object {
		usage := object{
			"promptTokenCount": InputTokens, "cachedContentTokenCount": CachedTokens,
			"candidatesTokenCount": OutputTokens - ReasoningTokens, "thoughtsTokenCount": ReasoningTokens,
		}
		candidate := object{"content": object{"role": "model", "parts": parts}, "finishReason": reason}
		return object{"responseId": id, "candidates": []object{candidate}, "usageMetadata": usage}
	}
	for _, part := range parts {
		events = append(events, reply("", part))
	}
	reason := map[End]string{Complete: "STOP", CutOff: "MAX_TOKENS", Refused: "SAFETY"}[turn.End]
	return reply(reason, parts...), append(events, reply(reason))
}
