package anthropictools

import (
	"cmp"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// reader assembles a Messages turn.
type reader struct {
	adapter.Reply
	blocks     []*block
	byIndex    map[string]*block
	calls      int
	stopReason string
	container  string
	// The parts of the input, which the API counts apart.
	uncached, cacheWritten int64
}

// block is a content block as it started, and the deltas that came for it.
type block struct {
	start                            gjson.Result
	isCall                           bool
	position                         int // Among the calls.
	id, name                         string
	text, thinking, signature, input adapter.Text
	citations                        []adapter.JSON
}

func (r *reader) Whole(message gjson.Result) error {
	r.ID = message.Get("id").Str
	for value := range adapter.Elements(message.Get("content")) {
		if b := r.open(strconv.Itoa(len(r.blocks)), value); b.isCall {
			r.Arguments(b.position, b.id, b.name, value.Get("input").Raw)
		}
	}
	r.update(message, message.Get("usage"))
	return nil
}

func (r *reader) Event(event gjson.Result) error {
	switch event.Get("type").Str {
	case "message_start":
		// A gateway that starts over must not leave the calls of its first try.
		if r.calls > 0 && event.Get("message.id").Str != r.ID {
			r.Fail(runtime.ErrBrokenTurn, "a second message started in the stream")
		}
		if len(r.blocks) == 0 {
			return r.Whole(event.Get("message"))
		}
	case "message": // The whole reply as one event.
		if len(r.blocks) == 0 {
			return r.Whole(event)
		}
	case "content_block_start":
		index, start := event.Get("index").Raw, event.Get("content_block")
		switch b := r.byIndex[index]; {
		case b == nil || !b.isCall || b.id == "" || b.id != start.Get("id").Str:
			r.open(index, start)
		case b.input.String() != "": // Taken as a second call, it would run twice.
			r.Fail(runtime.ErrBrokenTurn, "a call started twice in the stream")
		}
	case "content_block_delta":
		if b := r.byIndex[event.Get("index").Raw]; b != nil {
			r.add(b, event.Get("delta"))
		} else {
			r.Fail(runtime.ErrBrokenTurn, "a delta came for a block that had not started")
		}
	case "message_delta":
		r.update(event.Get("delta"), event.Get("usage"))
	case "message_stop":
		r.Ended, r.Closed = true, true
	}
	return nil
}

func (r *reader) open(index string, start gjson.Result) *block {
	b := &block{start: start, isCall: layout.IsCall(start), position: r.calls, id: start.Get("id").Str, name: start.Get("name").Str}
	if b.isCall {
		r.calls++
	}
	if r.byIndex == nil {
		r.byIndex = map[string]*block{}
	}
	r.blocks, r.byIndex[index] = append(r.blocks, b), b
	r.Delta(runtime.ReasoningDelta, b.thinking.Add(start.Get("thinking")))
	r.Delta(runtime.TextDelta, b.text.Add(start.Get("text")))
	return b
}

func (r *reader) add(b *block, delta gjson.Result) {
	switch delta.Get("type").Str {
	case "text_delta":
		r.Delta(runtime.TextDelta, b.text.Add(delta.Get("text")))
	case "thinking_delta":
		r.Delta(runtime.ReasoningDelta, b.thinking.Add(delta.Get("thinking")))
	case "signature_delta":
		b.signature.Add(delta.Get("signature"))
	case "citations_delta":
		if citation := delta.Get("citation"); citation.IsObject() {
			b.citations = append(b.citations, adapter.JSON(citation.Raw))
		}
	case "input_json_delta":
		if added := b.input.Add(delta.Get("partial_json")); b.isCall {
			r.Arguments(b.position, b.id, b.name, added)
		}
	case "compaction_delta": // It holds the block's whole members.
		whole := adapter.ObjectOf(b.start)
		for name, value := range adapter.Members(delta) {
			if name != "type" {
				whole = whole.With(name, adapter.JSON(value.Raw))
			}
		}
		b.start = whole.JSON().Parse()
	}
}

// update reads a message or its delta. Counts are totals so far, and a delta may
// leave some out.
func (r *reader) update(message, usage gjson.Result) {
	reason := message.Get("stop_reason").Str
	r.Stop(reason, message.Get("stop_details.explanation").Str)
	r.stopReason, r.container = cmp.Or(reason, r.stopReason), cmp.Or(message.Get("container.id").Str, r.container)
	for path, count := range map[string]*int64{
		"input_tokens":                          &r.uncached,
		"cache_creation_input_tokens":           &r.cacheWritten,
		"cache_read_input_tokens":               &r.Usage.Cached,
		"output_tokens":                         &r.Usage.Output,
		"output_tokens_details.thinking_tokens": &r.Usage.Reasoning,
	} {
		*count = cmp.Or(usage.Get(path).Int(), *count)
	}
	r.Usage.Input = r.uncached + r.cacheWritten + r.Usage.Cached
}

func (r *reader) Message() runtime.Message {
	var blocks []adapter.JSON
	var calls []runtime.Call
	for _, b := range r.blocks {
		object := adapter.ObjectOf(b.start)
		if b.isCall {
			calls = append(calls, runtime.Call{ID: b.id, Name: b.name, Arguments: cmp.Or(b.input.String(), b.start.Get("input").Raw, "{}")})
			object = object.Without("id", "name", "input")
		} else {
			object = b.withDeltas(object)
		}
		blocks = append(blocks, object.JSON())
	}
	message := layout.Message(blocks, calls, adapter.Object{}.WithOptional("container", r.container))
	message.Unfinished = len(calls) == 0 && (r.stopReason == "pause_turn" || r.stopReason == "compaction")
	return message
}

func (b *block) withDeltas(object adapter.Object) adapter.Object {
	if text := b.text.String(); text != "" {
		object = object.WithText("text", text)
	}
	if thinking := b.thinking.String(); thinking != "" {
		object = object.WithText("thinking", thinking)
	}
	if signature := b.signature.String(); signature != "" {
		object = object.WithText("signature", signature)
	}
	if input := b.input.String(); input != "" { // A tool that the service runs.
		object = object.With("input", adapter.JSON(adapter.ObjectOrEmpty(input)))
	}
	if len(b.citations) > 0 {
		object = object.WithMore("citations", b.citations...)
	}
	return object
}
