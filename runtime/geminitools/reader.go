package geminitools

import (
	"cmp"
	"encoding/base64"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// reader assembles a Gemini turn. A chunk of a stream has the form of a whole reply.
type reader struct {
	adapter.Reply
	parts []*part
	calls []runtime.Call
	open  *partialCall // The last call, while its arguments are being streamed.

	resumes bool          // A CONTINUATION is followed by another request.
	token   []byte        // For that request.
	earlier runtime.Usage // Of the requests before this one.
}

// part is a part as it was sent, or a run of plain text parts.
type part struct {
	members        adapter.Object
	plain, thought bool
	text           adapter.Text
}

func (r *reader) Whole(body gjson.Result) error { return r.Event(body) }

func (r *reader) Event(chunk gjson.Result) error {
	for name, value := range adapter.Members(chunk) {
		switch name {
		case "responseId":
			r.ID = cmp.Or(r.ID, value.Str)
		case "usageMetadata":
			r.usage(value)
		case "promptFeedback":
			if reason := value.Get("blockReason").Str; reason != "" {
				r.Fail(runtime.ErrRefused, "the prompt was blocked: "+cmp.Or(value.Get("blockReasonMessage").Str, reason))
			}
		case "candidates":
			for candidate := range adapter.Elements(value) {
				if candidate.Get("index").Int() == 0 {
					r.candidate(candidate)
					break
				}
			}
		}
	}
	return nil
}

func (r *reader) candidate(candidate gjson.Result) {
	for value := range adapter.Elements(candidate.Get("content.parts")) {
		if layout.IsCall(value) {
			r.addCall(value)
		} else {
			r.addPart(value)
		}
	}
	reason := candidate.Get("finishReason").Str
	if reason == "CONTINUATION" && r.resumes {
		if token, err := base64.StdEncoding.DecodeString(candidate.Get("continuationToken").Str); err == nil && len(token) > 0 {
			r.token = token
			return
		}
	}
	if reason != "" && reason != "FINISH_REASON_UNSPECIFIED" {
		r.Stop(reason, candidate.Get("finishMessage").Str)
	}
}

// resume prepares for the next request of this turn and returns its token, if
// the service gave one.
func (r *reader) resume() []byte {
	token := r.token
	if token != nil {
		r.token, r.earlier, r.Ended = nil, r.Usage, false
	}
	return token
}

// usage reads the request's counts so far. A chunk may have the object and none in it.
func (r *reader) usage(usage gjson.Result) {
	sum := r.earlier
	for name, count := range adapter.Members(usage) {
		switch name {
		case "promptTokenCount", "toolUsePromptTokenCount":
			sum.Input += count.Int()
		case "cachedContentTokenCount":
			sum.Cached += count.Int()
		case "candidatesTokenCount":
			sum.Output += count.Int()
		case "thoughtsTokenCount":
			sum.Output, sum.Reasoning = sum.Output+count.Int(), sum.Reasoning+count.Int()
		}
	}
	if sum != r.earlier {
		r.Usage = sum
	}
}

// addPart joins plain text to the text before it. A part with anything more,
// such as a signature, stays a part of its own.
func (r *reader) addPart(value gjson.Result) {
	members, text := adapter.ObjectOf(value), value.Get("text")
	p := &part{members: members, plain: len(members.Without("text", "thought")) == 0, thought: value.Get("thought").Bool()}
	if p.plain && text.Str == "" {
		return
	}
	if last := len(r.parts) - 1; p.plain && last >= 0 && r.parts[last].plain && r.parts[last].thought == p.thought {
		p = r.parts[last]
	} else {
		r.parts = append(r.parts, p)
	}
	if added := p.text.Add(text); p.thought {
		r.Delta(runtime.ReasoningDelta, added)
	} else {
		r.Delta(runtime.TextDelta, added)
	}
}

// addCall takes a whole call, or a piece of one whose arguments Vertex streams.
func (r *reader) addCall(value gjson.Result) {
	function := value.Get("functionCall")
	name, pieces, continues := function.Get("name").Str, function.Get("partialArgs"), function.Get("willContinue").Bool()
	if r.open != nil && name != "" {
		r.closeCall()
	}
	if r.open == nil {
		if name == "" && !pieces.Exists() && !function.Get("args").Exists() {
			return // The end of a call that has ended already.
		}
		r.open = &partialCall{part: &part{members: adapter.ObjectOf(value).With("functionCall", "{}")}}
		r.parts = append(r.parts, r.open.part)
		r.calls = append(r.calls, runtime.Call{ID: function.Get("id").Str, Name: name})
	}
	if signature := value.Get("thoughtSignature"); signature.Str != "" {
		r.open.part.members = r.open.part.members.With("thoughtSignature", adapter.JSON(signature.Raw))
	}
	if err := r.open.add(function.Get("args"), pieces); err != nil {
		r.Fail(runtime.ErrBrokenTurn, err.Error())
	}
	if !continues {
		r.closeCall()
	}
}

func (r *reader) closeCall() {
	if r.open.inString {
		r.Fail(runtime.ErrBrokenTurn, "a call ended inside a string")
	}
	position := len(r.calls) - 1
	call := &r.calls[position]
	call.Arguments, r.open = r.open.arguments(), nil
	r.Arguments(position, call.ID, call.Name, call.Arguments)
}

func (r *reader) Message() runtime.Message {
	if r.open != nil {
		r.Fail(runtime.ErrBrokenTurn, "a call's arguments did not end")
	}
	var parts []adapter.JSON
	for _, p := range r.parts {
		members := p.members
		if text := p.text.String(); text != "" {
			members = members.WithText("text", text)
		}
		parts = append(parts, members.JSON())
	}
	return layout.Message(parts, r.calls, nil)
}
