package openaitools

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// chatReasoning gathers the members of a message that its service wants back.
type chatReasoning struct {
	content, plain *adapter.Text // reasoning_content and reasoning; nil unless sent.
	thinking       adapter.Text  // The thinking parts in Mistral's content.
	details        []*reasoningDetail
	extra          adapter.JSON
}

// reasoningDetail is one entry of OpenRouter's reasoning_details.
type reasoningDetail struct {
	members adapter.Object
	text    adapter.Text
}

// add takes a member of a message, and returns the readable reasoning in it.
func (r *chatReasoning) add(name string, value gjson.Result, whole bool) string {
	switch name {
	case "reasoning_content":
		return addTo(&r.content, value)
	case "reasoning":
		return addTo(&r.plain, value)
	case "extra_content":
		r.extra = adapter.JSON(value.Raw)
	case "reasoning_details":
		var added strings.Builder
		for piece := range adapter.Elements(value) {
			added.WriteString(r.addDetail(piece, whole))
		}
		return added.String()
	}
	return ""
}

func addTo(text **adapter.Text, piece gjson.Result) string {
	if piece.Type != gjson.String {
		return ""
	}
	if *text == nil {
		*text = new(adapter.Text)
	}
	return (*text).Add(piece)
}

// addThinking takes a string or a list of text parts.
func (r *chatReasoning) addThinking(thinking gjson.Result) string {
	if thinking.Type == gjson.String {
		return r.thinking.Add(thinking)
	}
	var added strings.Builder
	for part := range adapter.Elements(thinking) {
		added.WriteString(r.thinking.Add(part.Get("text")))
	}
	return added.String()
}

func (r *chatReasoning) addDetail(piece gjson.Result, whole bool) string {
	if whole || len(r.details) == 0 || !r.details[len(r.details)-1].continuesWith(piece) {
		r.details = append(r.details, &reasoningDetail{members: adapter.ObjectOf(piece)})
	}
	detail := r.details[len(r.details)-1]
	for name, value := range adapter.Members(piece) {
		if value.String() != "" && detail.members.Get(name).String() == "" {
			detail.members = detail.members.With(name, adapter.JSON(value.Raw))
		}
	}
	if name := detail.textName(); name != "" {
		return detail.text.Add(piece.Get(name))
	}
	return ""
}

// textName returns the member that is streamed in pieces, if the type has one.
func (d *reasoningDetail) textName() string {
	switch d.members.Get("type").Str {
	case "reasoning.text":
		return "text"
	case "reasoning.summary":
		return "summary"
	}
	return ""
}

func (d *reasoningDetail) continuesWith(piece gjson.Result) bool {
	for _, name := range []string{"type", "index", "id", "signature"} {
		if mine, theirs := d.members.Get(name).String(), piece.Get(name).String(); mine != "" && theirs != "" && mine != theirs {
			return false
		}
	}
	signed := d.members.Get("signature").Str != "" && d.text.String() != ""
	return d.textName() != "" && (!signed || piece.Get(d.textName()).Str == "")
}

// echo returns the members under the names that they came with.
func (r *chatReasoning) echo() adapter.Object {
	var echo adapter.Object
	if r.content != nil {
		echo = echo.WithText("reasoning_content", r.content.String())
	}
	if r.plain != nil {
		echo = echo.WithOptional("reasoning", r.plain.String())
	}
	if thinking := r.thinking.String(); thinking != "" {
		part := adapter.Typed("thinking").With("thinking", adapter.Array(chatParts(thinking, nil)...))
		echo = echo.With("content", adapter.Array(part.JSON()))
	}
	var details []adapter.JSON
	for _, detail := range r.details {
		members := detail.members
		if text := detail.text.String(); text != "" {
			members = members.WithText(detail.textName(), text)
		}
		details = append(details, members.JSON())
	}
	return echo.With("reasoning_details", adapter.Array(details...)).With("extra_content", r.extra)
}
