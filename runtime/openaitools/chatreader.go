package openaitools

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// chatReader assembles a Chat Completions turn. A stream has thousands of
// chunks, so each object in one is walked once.
type chatReader struct {
	adapter.Reply
	text, refusal adapter.Text
	calls         chatCalls
	reasoning     chatReasoning
	started       bool // Text, reasoning or a call has come.
	tookWhole     bool // It came in a message, and not in deltas.

	choiceIndex  string // Of the choice that is followed, which is the first to come.
	wantsCalls   bool   // Its finish reason says that there are calls.
	sawOthers    bool
	otherCalls   chatCalls
	otherReasons []string
}

func (r *chatReader) Whole(body gjson.Result) error {
	r.ID = body.Get("id").Str
	return r.Event(body)
}

func (r *chatReader) Event(chunk gjson.Result) error {
	for name, value := range adapter.Members(chunk) {
		switch name {
		case "choices":
			if err := r.choices(value); err != nil {
				return err
			}
		case "usage":
			r.usage(value)
		case "x_groq":
			if r.usage(value.Get("usage")); adapter.IsError(value.Get("error")) {
				return adapter.ServiceError(http.StatusOK, value.Raw, nil)
			}
		case "type":
			if value.Str == adapter.Done {
				// Some servers give no finish reason, but then there must be no
				// doubt that the followed choice was the whole turn.
				r.Ended, r.Closed = r.Ended || !r.sawOthers, true
			}
		}
	}
	return nil
}

func (r *chatReader) usage(usage gjson.Result) {
	r.Usage = cmp.Or(readUsage(usage, "prompt", "completion"), r.Usage)
}

func (r *chatReader) message(message gjson.Result, whole bool) {
	var text, reasoning string
	var calls, function gjson.Result
	for name, value := range adapter.Members(message) {
		switch name {
		case "content":
			var thinking string
			text, thinking = r.content(value)
			reasoning = cmp.Or(reasoning, thinking)
		case "refusal":
			r.refusal.Add(value)
		case "tool_calls":
			calls = value
		case "function_call":
			function = value
		default: // Gateways repeat one piece of reasoning under several names.
			reasoning = cmp.Or(reasoning, r.reasoning.add(name, value, whole))
		}
	}
	r.Delta(runtime.ReasoningDelta, reasoning)
	r.Delta(runtime.TextDelta, text)
	if function.Exists() && !calls.Get("0").Exists() { // The form before tool_calls.
		r.call(gjson.Parse(`{"function":`+function.Raw+`}`), whole)
	}
	for call := range adapter.Elements(calls) {
		r.call(call, whole)
	}
	r.started = r.started || text != "" || reasoning != "" || len(r.calls.list) > 0
}

// content reads a string or a list of parts.
func (r *chatReader) content(content gjson.Result) (text, thinking string) {
	if content.Type == gjson.String {
		return r.text.Add(content), ""
	}
	var texts, thoughts strings.Builder
	for part := range adapter.Elements(content) {
		switch part.Get("type").Str {
		case "thinking":
			thoughts.WriteString(r.reasoning.addThinking(part.Get("thinking")))
		case "refusal":
			r.refusal.Add(part.Get("refusal"))
		case "text", "output_text", "":
			texts.WriteString(r.text.Add(part.Get("text")))
		}
	}
	return texts.String(), thoughts.String()
}

func (r *chatReader) call(value gjson.Result, whole bool) {
	piece := readCallPiece(value)
	if piece.custom {
		r.Unanswerable("custom tool call")
	}
	if call, added := r.calls.add(piece, whole); call != nil {
		r.Arguments(call.position, call.id, call.name, added)
	}
}

func (r *chatReader) Message() runtime.Message {
	if refusal := r.refusal.String(); refusal != "" {
		r.Fail(runtime.ErrRefused, refusal)
	}
	message, echo := runtime.Message{Text: r.text.String()}, r.reasoning.echo()
	var extras []adapter.JSON
	anyExtra := false
	r.joinSplitTurn()
	r.calls.leftover()
	for _, call := range r.calls.list {
		message.Calls = append(message.Calls, runtime.Call{ID: call.id, Name: call.name, Arguments: call.arguments.String()})
		extras = append(extras, adapter.Object{}.With("extra_content", call.extra).JSON())
		anyExtra = anyExtra || call.extra != ""
	}
	if anyExtra {
		echo = echo.With("tool_calls", adapter.Array(extras...))
	}
	if data := echo.JSON(); data != "{}" {
		message.Echo.Data = strings.ToValidUTF8(string(data), "\uFFFD")
	}
	return message
}
