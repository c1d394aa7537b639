package anthropictools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// reader assembles a Messages turn.
type reader struct {
	reply *provider.Reply

	id         string
	blocks     []*block
	byIndex    map[string]*block
	stopReason string
	container  string
	usage      usage
	fallbacks  int
	// repeatedStart is a second message_start with the same id. The stream has restarted if it also uses an index twice.
	repeatedStart gjson.Result
}

// block is a content block as it started, and the deltas that came for it.
type block struct {
	start                            gjson.Result
	call                             *provider.Call // It is nil unless the block calls one of the application's tools.
	text, thinking, signature, input provider.Text
	citations                        []json.RawMessage
	compaction                       gjson.Result
}

func (r *reader) Whole(body string) error {
	r.start(gjson.Parse(body))
	return nil
}

func (r *reader) Event(data string) error {
	switch event := gjson.Parse(data); event.Get("type").Str {
	case "message_start":
		// A gateway that retries starts again, and the calls of its first try must not run as well.
		message := event.Get("message")
		if id := message.Get("id").Str; len(r.blocks) > 0 && (id != r.id || id == "") {
			r.restart()
		}
		if len(r.blocks) > 0 {
			r.repeatedStart = message
		} else {
			r.repeatedStart = gjson.Result{}
			r.start(message)
		}
	case "message": // The whole reply is one event.
		if len(r.blocks) == 0 {
			r.start(event)
		}
	case "content_block_start":
		index, start := event.Get("index").Raw, event.Get("content_block")
		if message := r.repeatedStart; message.Exists() && r.byIndex[index] != nil {
			r.restart()
			r.start(message)
		}
		// A call that starts twice is one call, whose arguments must then agree.
		if b := r.byIndex[index]; b == nil || b.call == nil || b.call.ID == "" || b.call.ID != start.Get("id").Str {
			r.open(index, start)
		} else if b.call.Arguments() != "" && !b.call.Complete() {
			r.reply.Fail(runtime.ErrBrokenTurn, "a call started twice in the stream")
		}
	case "content_block_delta":
		if b := r.byIndex[event.Get("index").Raw]; b != nil {
			r.add(b, event.Get("delta"))
		} else {
			r.reply.Fail(runtime.ErrBrokenTurn, "a delta came for a block that had not started")
		}
	case "message_delta":
		r.update(event.Get("delta"), event.Get("usage"))
	case "message_stop":
		r.reply.Stop("", "") // Calls need a stop reason, even in a stream that had no message_start.
		r.reply.Ended, r.reply.Closed = true, true
	}
	return nil
}

func (r *reader) restart() {
	r.reply.Restart()
	*r = reader{reply: r.reply}
}

// start reads a whole message, or the nearly empty one that a stream starts with.
func (r *reader) start(message gjson.Result) {
	r.id = message.Get("id").Str
	if content := message.Get("content"); content.IsArray() {
		for value := range content.Values() {
			r.open(strconv.Itoa(len(r.blocks)), value)
		}
	}
	r.update(message, message.Get("usage"))
}

func (r *reader) open(index string, start gjson.Result) {
	if !start.IsObject() || !r.reply.AddPart() {
		return
	}
	if start.Get("type").Str == "fallback" {
		r.dropRefusedTry()
	}
	b := &block{start: start}
	if start.Get("type").Str == "tool_use" {
		b.call = r.reply.AddCall(start.Get("id").Str, start.Get("name").Str)
	}
	if r.byIndex == nil {
		r.byIndex = map[string]*block{}
	}
	r.blocks, r.byIndex[index] = append(r.blocks, b), b
	r.reply.Delta(runtime.ReasoningDelta, b.thinking.AddJSON(start.Get("thinking").Raw))
	r.reply.Delta(runtime.TextDelta, b.text.AddJSON(start.Get("text").Raw))
}

// maxFallbacks is far above the number of models that a request may name.
const maxFallbacks = 32

// dropRefusedTry is called when one model has refused and another takes over the turn. The text so far stays, and so
// do the service's own calls that have their results. The refused model's other calls and its thinking may be neither
// run nor sent back.
func (r *reader) dropRefusedTry() {
	if r.fallbacks++; r.fallbacks > maxFallbacks {
		r.reply.Fail(runtime.ErrBrokenTurn, "it has too many fallback blocks")
		return
	}
	hadCalls, answered := false, map[string]bool{}
	for _, b := range r.blocks {
		hadCalls = hadCalls || b.call != nil
		answered[b.start.Get("tool_use_id").Str] = true
	}
	r.blocks = slices.DeleteFunc(r.blocks, func(b *block) bool {
		return b.call != nil || isThinking(b.start) || b.start.Get("type").Str == "connector_text" ||
			isServerCall(b.start) && !answered[b.start.Get("id").Str]
	})
	if hadCalls { // The caller of a stream must discard the deltas of those calls.
		r.reply.Usage = runtime.Usage{} // The next update counts the whole turn.
		r.reply.Restart()
		for _, b := range r.blocks {
			r.reply.Delta(runtime.TextDelta, b.text.String())
		}
	}
}

func (r *reader) add(b *block, delta gjson.Result) {
	switch delta.Get("type").Str {
	case "text_delta":
		r.reply.Delta(runtime.TextDelta, b.text.AddJSON(delta.Get("text").Raw))
	case "thinking_delta":
		r.reply.Delta(runtime.ReasoningDelta, b.thinking.AddJSON(delta.Get("thinking").Raw))
	case "signature_delta":
		b.signature.AddJSON(delta.Get("signature").Raw)
	case "citations_delta":
		if citation := delta.Get("citation"); citation.IsObject() && r.reply.AddPart() {
			b.citations = append(b.citations, json.RawMessage(citation.Raw))
		}
	case "input_json_delta":
		if piece := delta.Get("partial_json").Raw; b.call != nil {
			b.call.AddJSON(piece)
		} else {
			b.input.AddJSON(piece)
		}
	case "compaction_delta":
		b.compaction = delta
	}
}

// properEnds are the stop reasons of a turn that is whole. Gateways may pass on the last two from Chat Completions.
var properEnds = []string{"end_turn", "tool_use", "stop_sequence", "pause_turn", "compaction", "stop", "tool_calls"}

// update reads a message or its delta.
func (r *reader) update(message, usage gjson.Result) {
	reason := message.Get("stop_reason").Str
	r.reply.Stop(reason, message.Get("stop_details.explanation").Str, properEnds...)
	r.stopReason, r.container = cmp.Or(reason, r.stopReason), cmp.Or(message.Get("container.id").Str, r.container)
	r.usage.update(usage)
	r.reply.Usage = r.usage.total()
}

// echo is the form of [runtime.Echo] on this API: the blocks as they were sent, except that each call's id, name and
// arguments are in the message alone.
type echo struct {
	Container string           `json:"container,omitempty"`
	Content   []map[string]any `json:"content"`
}

// message returns the turn, once all of the reply has been read.
func (r *reader) message() runtime.Message {
	var message runtime.Message
	kept := echo{Container: r.container}
	onlyThinking := true
	for i, b := range r.blocks {
		members := b.members()
		if b.call != nil {
			call := b.finishCall()
			if toolset := b.start.Get("toolset_name").Str; toolset != "" {
				r.reply.Fail(runtime.ErrBrokenTurn,
					fmt.Sprintf("it calls %.64q of the service's %.64q tools, which a toolset cannot answer", call.Name, toolset))
			}
			if r.stopReason == "stop_sequence" && i == len(r.blocks)-1 {
				r.reply.Fail(runtime.ErrCutOff, "a stop sequence came inside a call")
			}
			if !r.reply.KeepCall(call) {
				continue
			}
			message.Calls = append(message.Calls, call)
			for _, name := range []string{"id", "name", "input"} {
				delete(members, name)
			}
		}
		kept.Content = append(kept.Content, members)
		onlyThinking = onlyThinking && (isThinking(b.start) || b.start.Get("type").Str == "text")
	}
	message.Echo = provider.Echo(kept)
	// The text is read from the echo, so that the two agree when the turn is sent back.
	message.Text, _ = summarize(gjson.Get(message.Echo.Data, "content").Array())
	message.Unfinished = len(message.Calls) == 0 && (r.stopReason == "pause_turn" || r.stopReason == "compaction")
	if onlyThinking && strings.TrimSpace(message.Text) == "" {
		message.Echo = runtime.Echo{} // The API refuses a message that ends in thinking.
	}
	return message
}

// finishCall takes the arguments from the block's start if no delta had any.
func (b *block) finishCall() runtime.Call {
	if b.call.Arguments() == "" {
		b.call.AddJSON(cmp.Or(b.start.Get("input").Raw, "{}"))
	}
	return runtime.Call{ID: b.call.ID, Name: b.call.Name, Arguments: b.call.Arguments()}
}

// members returns the block with its deltas applied.
func (b *block) members() map[string]any {
	members := provider.Members(b.start.Raw)
	for name, value := range provider.Members(b.compaction.Raw) { // This delta holds whole members.
		if name != "type" {
			members[name] = value
		}
	}
	streamed := map[string]*provider.Text{"text": &b.text, "thinking": &b.thinking, "signature": &b.signature}
	for name, text := range streamed {
		if text.String() != "" {
			members[name] = text.String()
		}
	}
	if input := b.input.String(); input != "" { // The service runs this tool itself.
		if !gjson.Parse(input).IsObject() || !provider.Sendable(input) {
			input = "{}"
		}
		members["input"] = json.RawMessage(input)
	}
	if len(b.citations) > 0 {
		var citations []json.RawMessage
		for _, citation := range b.start.Get("citations").Array() {
			citations = append(citations, json.RawMessage(citation.Raw))
		}
		members["citations"] = append(citations, b.citations...)
	}
	return members
}
