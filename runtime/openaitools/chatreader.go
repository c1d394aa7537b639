package openaitools

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// chatReader assembles a Chat Completions turn. A whole reply has the form of a chunk, with a message for its delta.
type chatReader struct {
	reply         *provider.Reply
	attempts      attempts
	choiceIndex   string // The index of the choice that is followed, which is the first to come.
	chunkHasUsage bool
	*chatTurn
}

// chatTurn is the part of a reader that a restarted stream discards.
type chatTurn struct {
	text, refusal provider.Text
	images        []json.RawMessage
	calls         *chatCalls
	reasoning     chatReasoning
	started       bool // Text, reasoning or a call has come.
	tookWhole     bool // The content came in a message, and not in deltas.
	wantsCalls    bool // The finish reason says that there are calls.

	otherCalls   *chatCalls // It is nil until another choice comes.
	otherReasons []string
}

func newChatReader(reply *provider.Reply) *chatReader {
	return &chatReader{reply: reply, chatTurn: newChatTurn(reply)}
}

func newChatTurn(reply *provider.Reply) *chatTurn {
	return &chatTurn{calls: newChatCalls(reply), reasoning: chatReasoning{reply: reply}}
}

func (r *chatReader) Whole(body string) error { return r.Event(body) }

func (r *chatReader) Event(data string) error {
	var id, choices, usage, groq gjson.Result
	for name, value := range members(gjson.Parse(data)) {
		switch name {
		case "id":
			id = value
		case "choices":
			choices = value
		case "usage":
			usage = value
		case "x_groq":
			groq = value
		}
	}
	r.attempts.noteID(id.Str)
	r.chunkHasUsage = usage.Exists()
	err := r.choices(choices)
	r.usage(usage)
	r.usage(groq.Get("usage"))
	if failure := groq.Get("error"); failure.Exists() && provider.IsError(failure.Raw) {
		return r.reply.ServiceError(groq.Raw)
	}
	return err
}

func (r *chatReader) usage(usage gjson.Result) {
	if usage.Exists() {
		r.reply.Usage = cmp.Or(readUsage(usage, "prompt", "completion"), r.reply.Usage)
	}
}

// content reads a delta, or a whole message.
func (r *chatReader) content(message gjson.Result, whole bool) {
	var text, reasoning string
	var calls, function gjson.Result
	for name, value := range members(message) {
		switch name {
		case "content":
			var thinking string
			text, thinking = r.textOrParts(value)
			reasoning = cmp.Or(reasoning, thinking)
		case "images":
			r.textOrParts(value)
		case "refusal":
			r.refusal.AddJSON(value.Raw)
		case "tool_calls":
			calls = value
		case "function_call":
			function = value
		default: // Gateways repeat one piece of reasoning under several names.
			reasoning = cmp.Or(reasoning, r.reasoning.add(name, value, whole))
		}
	}
	r.reply.Delta(runtime.ReasoningDelta, reasoning)
	r.reply.Delta(runtime.TextDelta, text)
	if function.Exists() && !calls.Get("0").Exists() { // This is the form from before tool_calls.
		r.call(gjson.Parse(`{"function":`+function.Raw+`}`), whole)
	}
	for call := range objects(calls) {
		r.call(call, whole)
	}
	r.started = r.started || text != "" || reasoning != "" || len(r.calls.list) > 0 || len(r.images) > 0
}

// textOrParts reads content that is a string or a list of parts, and returns the text and the thinking that it added.
func (r *chatReader) textOrParts(content gjson.Result) (text, thinking string) {
	if content.Type == gjson.String {
		return r.text.AddJSON(content.Raw), ""
	}
	var texts, thoughts strings.Builder
	for part := range objects(content) {
		switch part.Get("type").Str {
		case "thinking":
			thoughts.WriteString(r.reasoning.addThinking(part.Get("thinking")))
		case "refusal":
			r.refusal.AddJSON(part.Get("refusal").Raw)
		case "image_url":
			if r.reply.AddPart() {
				r.images = append(r.images, json.RawMessage(part.Raw))
			}
		case "text", "output_text", "":
			texts.WriteString(r.text.AddJSON(part.Get("text").Raw))
		}
	}
	return texts.String(), thoughts.String()
}

func (r *chatReader) call(value gjson.Result, whole bool) {
	piece := readCallPiece(value)
	if piece.attempt = r.attempts.current; piece.custom {
		r.reply.Fail(runtime.ErrBrokenTurn, "it holds a custom tool call, which a toolset cannot answer")
	}
	r.calls.add(piece, whole)
}

// message returns the turn, once all of the reply has been read.
func (r *chatReader) message() runtime.Message {
	if refusal := r.refusal.String(); refusal != "" {
		r.reply.Fail(runtime.ErrRefused, refusal)
	}
	r.joinSplitTurn()
	r.calls.placeEarlySignature()
	// Some servers give no finish reason. Then there must be no doubt that this choice was the whole turn, and that no
	// call stopped short of its arguments.
	if r.reply.Closed && r.otherCalls == nil && !slices.ContainsFunc(r.calls.list, isCutShort) {
		r.reply.Ended = true
	}

	message, echo := runtime.Message{Text: r.text.String()}, r.reasoning.echo()
	for _, call := range r.calls.list {
		if whole := (runtime.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments()}); r.reply.KeepCall(whole) {
			message.Calls = append(message.Calls, whole)
			echo.Calls = append(echo.Calls, callExtras{json.RawMessage(call.extra)})
		}
	}
	if !slices.ContainsFunc(echo.Calls, func(call callExtras) bool { return len(call.ExtraContent) > 0 }) {
		echo.Calls = nil
	}
	for _, part := range r.images {
		if image, ok := readDataURL(gjson.GetBytes(part, "image_url.url").Str); ok {
			message.Media, echo.Images = append(message.Media, image), append(echo.Images, part)
		}
	}
	if encoded := provider.Echo(echo); encoded.Data != "{}" {
		message.Echo = encoded
	}
	return message
}

func isCutShort(call *chatCall) bool { return !call.Complete() }

func readDataURL(url string) (runtime.Media, bool) {
	rest, isData := strings.CutPrefix(url, "data:")
	mimeType, encoded, isBase64 := strings.Cut(rest, ";base64,")
	data, err := base64.StdEncoding.DecodeString(encoded)
	return runtime.Media{MIMEType: mimeType, Data: data}, isData && isBase64 && err == nil
}
