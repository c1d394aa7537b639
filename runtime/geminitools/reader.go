package geminitools

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// reader assembles a Gemini turn. A chunk of a stream has the form of a whole reply.
type reader struct {
	reply    *provider.Reply
	parts    []*readPart
	open     *readPart // The last call, while its arguments are being streamed.
	finished bool      // A finish reason has come.

	continues bool   // A CONTINUATION is followed by another request.
	token     []byte // The token for that request.

	continued    bool          // Some of the parts came from an earlier request.
	earlierUsage runtime.Usage // The usage of those requests.

	responseID   string
	stableID     bool   // Two chunks in a row have had one id.
	pendingChunk string // The last chunk, if its id was new. It began another try if the next chunk has that id too.
	firstCall    string // The name and arguments of the request's first call.
}

// readPart is a part as it was sent, or a run of plain text parts.
type readPart struct {
	value          gjson.Result
	plain, thought bool
	text           provider.Text

	call      *provider.Call // It is nil unless the part is a call.
	signature string
	whole     string // The call's arguments, if they came as an object.
	byPath    *node  // The arguments, if they come one value at a time instead.
	inString  bool   // The latest value in byPath is a string that has more to come.
}

func (r *reader) Whole(body string) error { return r.Event(body) }

func (r *reader) Event(data string) error {
	chunk := gjson.Parse(data)
	r.watchForRestart(chunk)
	r.read(chunk)
	return nil
}

// watchForRestart discards the turn so far when a gateway starts the stream again under a new id, since the calls of
// both tries must not all run. Some gateways give each chunk an id of its own. So a new id starts a try only if two
// chunks have shared an id, if the turn has ended, or if the chunk repeats the turn's first call.
func (r *reader) watchForRestart(chunk gjson.Result) {
	id, pendingChunk := chunk.Get("responseId").Str, r.pendingChunk
	parts := chunk.Get("candidates.0.content.parts")
	changed, previous := id != r.responseID, r.responseID
	if id == "" || changed && previous != "" && !hasPart(parts, isContent) {
		return // An empty chunk is ignored, so that the next chunk's id is compared with the old id.
	}
	r.responseID, r.stableID, r.pendingChunk = id, r.stableID || !changed, ""
	switch {
	case !changed && pendingChunk != "":
		r.restart()
		r.read(gjson.Parse(pendingChunk))
	case !changed || previous == "":
	case r.stableID || r.finished || hasPart(parts, r.repeatsFirstCall):
		r.restart()
	default:
		r.pendingChunk = chunk.Raw
	}
}

func hasPart(parts gjson.Result, matches func(gjson.Result) bool) bool {
	for part := range parts.Values() {
		if matches(part) {
			return true
		}
	}
	return false
}

func isContent(part gjson.Result) bool { return part.Get("text").Str != "" || isCall(part) }

func (r *reader) repeatsFirstCall(value gjson.Result) bool {
	return isCall(value) && nameAndArguments(value) == r.firstCall
}

func nameAndArguments(part gjson.Result) string { return part.Get("functionCall.[name,args]").Raw }

func (r *reader) restart() {
	if r.continued {
		r.reply.Fail(runtime.ErrBrokenTurn, "the stream of a continuation started over")
		return
	}
	r.reply.Restart()
	r.parts, r.open, r.token, r.finished, r.firstCall = nil, nil, nil, false, ""
}

// startContinuation prepares for the request that continues the turn, and returns its token.
func (r *reader) startContinuation() []byte {
	token := r.token
	r.earlierUsage, r.reply.Ended, r.reply.Closed = r.reply.Usage, false, false
	r.token, r.responseID, r.pendingChunk, r.firstCall, r.continued = nil, "", "", "", true
	return token
}

func (r *reader) read(chunk gjson.Result) {
	r.usage(chunk.Get("usageMetadata"))
	if feedback := chunk.Get("promptFeedback"); feedback.Get("blockReason").Str != "" {
		reason := cmp.Or(feedback.Get("blockReasonMessage").Str, feedback.Get("blockReason").Str)
		r.reply.Fail(runtime.ErrRefused, "the prompt was blocked: "+reason)
	}
	for candidate := range chunk.Get("candidates").Values() {
		if candidate.Get("index").Int() == 0 {
			r.candidate(candidate)
			break
		}
	}
}

func (r *reader) candidate(candidate gjson.Result) {
	for value := range candidate.Get("content.parts").Values() {
		if isCall(value) {
			r.addCall(value)
		} else if value.IsObject() {
			r.addPart(value)
		}
	}
	reason := candidate.Get("finishReason").Str
	if reason == "CONTINUATION" && r.continues {
		token, err := base64.StdEncoding.DecodeString(candidate.Get("continuationToken").Str)
		if err == nil && len(token) > 0 {
			r.token = token
			return
		}
	}
	if reason == "FINISH_REASON_UNSPECIFIED" {
		reason = ""
	}
	r.finished = r.finished || reason != ""
	r.reply.Stop(reason, candidate.Get("finishMessage").Str, "STOP")
}

// usage reads the request's counts so far. A chunk may have the object and no counts in it.
func (r *reader) usage(usage gjson.Result) {
	thoughts := usage.Get("thoughtsTokenCount").Int()
	input := usage.Get("promptTokenCount").Int() + usage.Get("toolUsePromptTokenCount").Int()
	cached, output := usage.Get("cachedContentTokenCount").Int(), usage.Get("candidatesTokenCount").Int()+thoughts
	if earlier := r.earlierUsage; input+cached+output > 0 {
		r.reply.Usage = runtime.Usage{
			Input: earlier.Input + input, Cached: earlier.Cached + cached,
			Output: earlier.Output + output, Reasoning: earlier.Reasoning + thoughts,
		}
	}
}

// addPart joins plain text to the text before it. A part with anything more, such as a signature, stays a part of its
// own.
func (r *reader) addPart(value gjson.Result) {
	p, text := &readPart{value: value, plain: true, thought: value.Get("thought").Bool()}, value.Get("text")
	for name := range value.Keys() {
		p.plain = p.plain && (name.Str == "text" || name.Str == "thought")
	}
	switch last := len(r.parts) - 1; {
	case p.plain && text.Str == "":
		return
	case p.plain && last >= 0 && r.parts[last].plain && r.parts[last].thought == p.thought:
		p = r.parts[last]
	case r.reply.AddPart():
		r.parts = append(r.parts, p)
	}
	if added := p.text.AddJSON(text.Raw); p.thought {
		r.reply.Delta(runtime.ReasoningDelta, added)
	} else {
		r.reply.Delta(runtime.TextDelta, added)
	}
}

// addCall takes a whole call, or a piece of one whose arguments Vertex AI streams.
func (r *reader) addCall(value gjson.Result) {
	function := value.Get("functionCall")
	name, arguments, pieces := function.Get("name").Str, function.Get("args"), function.Get("partialArgs")
	if r.open != nil && name != "" {
		if r.open.whole == "" && r.open.byPath == nil {
			r.reply.Fail(runtime.ErrBrokenTurn, "a call stopped after its name")
		}
		r.closeCall()
	}
	if r.open == nil {
		if name == "" && !pieces.Exists() && !arguments.Exists() {
			return // This ends a call that has ended already.
		}
		call := r.reply.AddCall(function.Get("id").Str, name)
		if call == nil {
			return
		}
		r.open = &readPart{value: value, call: call}
		r.parts, r.firstCall = append(r.parts, r.open), cmp.Or(r.firstCall, nameAndArguments(value))
	}
	r.open.signature = cmp.Or(value.Get("thoughtSignature").Str, r.open.signature)
	if arguments.Type != gjson.Null {
		r.open.whole = arguments.Raw
	}
	for piece := range pieces.Values() {
		if piece.IsObject() {
			r.addPartial(piece)
		}
	}
	if !function.Get("willContinue").Bool() {
		r.closeCall()
	}
}

// addPartial adds an entry of partialArgs to the open call.
func (r *reader) addPartial(piece gjson.Result) {
	if r.open.byPath == nil {
		r.open.byPath = new(node)
	}
	if path := piece.Get("jsonPath").Str; !r.open.byPath.addAt(path, partialValue(piece), r.reply) {
		r.reply.Fail(runtime.ErrBrokenTurn, fmt.Sprintf("a streamed argument does not fit its path %.64q", path))
	}
	r.open.inString = piece.Get("willContinue").Bool()
}

// partialValue returns the JSON of an entry of partialArgs. An empty string is sent as no value at all.
func partialValue(piece gjson.Result) string {
	if piece.Get("nullValue").Exists() {
		return "null"
	}
	return cmp.Or(piece.Get("numberValue").Raw, piece.Get("boolValue").Raw, piece.Get("stringValue").Raw, `""`)
}

func (r *reader) closeCall() {
	if r.open.inString {
		r.reply.Fail(runtime.ErrBrokenTurn, "a call ended inside a string")
	}
	if r.open.byPath != nil {
		r.open.call.Add(string(r.open.byPath.appendJSON(nil)))
	} else {
		r.open.call.AddJSON(cmp.Or(r.open.whole, "{}"))
	}
	r.open = nil
}

// echo is the form of [runtime.Echo] on this API: the parts as they were sent, except that each call's id, name and
// arguments are in the message alone.
type echo struct {
	Parts []map[string]any `json:"parts"`
}

// message returns the turn, once all of the reply has been read.
func (r *reader) message() runtime.Message {
	if r.open != nil && r.reply.Ended {
		r.reply.Fail(runtime.ErrBrokenTurn, "a call's arguments did not end")
	}
	var message runtime.Message
	var kept echo
	onlyThoughts := true
	for _, p := range r.parts {
		members := provider.Members(p.value.Raw)
		if text := p.text.String(); text != "" {
			members["text"] = text
		}
		if p.call != nil {
			call := runtime.Call{ID: p.call.ID, Name: p.call.Name, Arguments: p.call.Arguments()}
			// Most calls have no id on this API, so the signature, which is unique, stands in for one.
			if !r.reply.KeepCall(runtime.Call{ID: cmp.Or(call.ID, p.signature), Name: call.Name, Arguments: call.Arguments}) {
				continue
			}
			message.Calls = append(message.Calls, call)
			if members["functionCall"] = struct{}{}; p.signature != "" {
				members["thoughtSignature"] = p.signature
			}
		}
		var file blob
		if !p.thought && json.Unmarshal([]byte(p.value.Get("inlineData").Raw), &file) == nil && len(file.Data) > 0 {
			message.Media = append(message.Media, runtime.Media{MIMEType: file.MIMEType, Data: file.Data})
		}
		kept.Parts = append(kept.Parts, members)
		onlyThoughts = onlyThoughts && p.isTextOrThought()
	}
	message.Echo = provider.Echo(kept)
	// The text is read from the echo, so that the two agree when the turn is sent back.
	message.Text, _ = summarize(gjson.Get(message.Echo.Data, "parts").Array())
	if onlyThoughts && strings.TrimSpace(message.Text) == "" {
		message.Echo = runtime.Echo{} // The API refuses a turn that holds no data.
	}
	return message
}

func (p *readPart) isTextOrThought() bool {
	for name := range p.value.Keys() {
		if !p.thought && name.Str != "text" && name.Str != "thought" && name.Str != "thoughtSignature" {
			return false
		}
	}
	return true
}
