package openaitools

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime/provider"
)

// chatReasoning gathers the members of a message that its service wants back.
type chatReasoning struct {
	reply          *provider.Reply
	content, plain provider.Text // The members reasoning_content and reasoning.
	hasContent     bool          // DeepSeek wants reasoning_content back even when it is empty.
	thinking       provider.Text // The thinking parts in Mistral's content.
	details        []*reasoningDetail
	extra          json.RawMessage
}

// reasoningDetail is one entry of OpenRouter's reasoning_details.
type reasoningDetail struct {
	members map[string]gjson.Result
	text    provider.Text
}

// add takes a member of a message, and returns the readable reasoning in it.
func (r *chatReasoning) add(name string, value gjson.Result, whole bool) string {
	switch isText := value.Type == gjson.String; {
	case name == "reasoning_content" && isText:
		r.hasContent = true
		return r.content.AddJSON(value.Raw)
	case name == "reasoning" && isText:
		return r.plain.AddJSON(value.Raw)
	case name == "extra_content":
		r.extra = json.RawMessage(value.Raw)
	case name == "reasoning_details":
		var added strings.Builder
		for piece := range objects(value) {
			added.WriteString(r.addDetail(piece, whole))
		}
		return added.String()
	}
	return ""
}

// addThinking takes a string or a list of text parts.
func (r *chatReasoning) addThinking(thinking gjson.Result) string {
	if thinking.Type == gjson.String {
		return r.thinking.AddJSON(thinking.Raw)
	}
	var added strings.Builder
	for part := range objects(thinking) {
		added.WriteString(r.thinking.AddJSON(part.Get("text").Raw))
	}
	return added.String()
}

func (r *chatReasoning) addDetail(piece gjson.Result, whole bool) string {
	if whole || len(r.details) == 0 || !r.details[len(r.details)-1].continuesWith(piece) {
		if !r.reply.AddPart() {
			return ""
		}
		r.details = append(r.details, &reasoningDetail{members: map[string]gjson.Result{}})
	}
	detail := r.details[len(r.details)-1]
	for name, value := range piece.All() {
		// The first value that says something stands; a signature often comes after a null one.
		earlier, known := detail.members[name.Str]
		if known && earlier.String() == "" && value.String() != "" || !known && r.reply.AddPart() {
			detail.members[name.Str] = value
		}
	}
	if name := detail.textName(); name != "" {
		return detail.text.AddJSON(piece.Get(name).Raw)
	}
	return ""
}

// textName returns the member that is streamed in pieces, if the detail's type has one.
func (d *reasoningDetail) textName() string {
	switch d.members["type"].Str {
	case "reasoning.text":
		return "text"
	case "reasoning.summary":
		return "summary"
	}
	return ""
}

func (d *reasoningDetail) continuesWith(piece gjson.Result) bool {
	for _, name := range []string{"type", "index", "id", "signature"} {
		mine, theirs := d.members[name].String(), piece.Get(name).String()
		if mine != "" && theirs != "" && mine != theirs {
			return false
		}
	}
	signed := d.members["signature"].Str != "" && d.text.String() != ""
	return d.textName() != "" && (!signed || piece.Get(d.textName()).Str == "")
}

// echo returns the members under the names that they came with.
func (r *chatReasoning) echo() chatEcho {
	echo := chatEcho{chatExtras: chatExtras{Reasoning: r.plain.String(), ExtraContent: r.extra}}
	if r.hasContent {
		echo.ReasoningContent = new(r.content.String())
	}
	if thinking := r.thinking.String(); thinking != "" {
		echo.Thinking = []any{map[string]any{"type": "thinking", "thinking": chatParts(thinking, nil)}}
	}
	for _, detail := range r.details {
		joined := map[string]any{}
		for name, value := range detail.members {
			joined[name] = json.RawMessage(value.Raw)
		}
		if text := detail.text.String(); text != "" {
			joined[detail.textName()] = text
		}
		echo.ReasoningDetails = append(echo.ReasoningDetails, joined)
	}
	return echo
}
