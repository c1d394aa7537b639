package openaitools

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// responsesReader assembles a Responses turn.
type responsesReader struct {
	adapter.Reply
	items   []*outputItem
	byIndex map[string]*outputItem
	byID    map[indexAndID]*outputItem
	calls   int

	streamedText, streamedArguments bool
}

// outputItem is an item as it was last sent, and the deltas that came for it.
type outputItem struct {
	value     gjson.Result
	done      bool
	position  int // Among the calls.
	id, name  string
	deltas    adapter.Text
	arguments string // From the event that ends a call's arguments.
}

func (r *responsesReader) Whole(response gjson.Result) error {
	defer r.reportUnstreamed()
	return r.end(response)
}

// reportUnstreamed gives a listener the text and arguments of a service that
// sent no deltas for them.
func (r *responsesReader) reportUnstreamed() {
	for _, item := range r.items {
		if !r.streamedText {
			r.Delta(runtime.TextDelta, responsesLayout.Text(item.value))
		}
		if !r.streamedArguments && responsesLayout.IsCall(item.value) {
			r.Arguments(item.position, item.id, item.name, item.wholeArguments())
		}
	}
}

func (r *responsesReader) Event(event gjson.Result) error {
	switch kind := event.Get("type").Str; kind {
	case "response.output_item.added":
		index, value := event.Get("output_index").Raw, event.Get("item")
		callID := value.Get("call_id").Str
		if item := r.byID[indexAndID{index, callID}]; item == nil || item.done || callID == "" {
			r.open(index, value)
		}
	case "response.output_item.done":
		index, value := event.Get("output_index").Raw, event.Get("item")
		item := r.find(index, value.Get("id").Str, value.Get("call_id").Str)
		if item == nil || item.done && !item.isRepeatedIn(value) || item.value.Get("type").Str != value.Get("type").Str {
			item = r.open(index, value)
		}
		item.value, item.done = value, true
	case "response.output_text.delta":
		r.streamedText = true
		r.Delta(runtime.TextDelta, r.itemOf(event, "message").deltas.Add(event.Get("delta")))
	case "response.reasoning_text.delta", "response.reasoning_summary_text.delta":
		r.Delta(runtime.ReasoningDelta, event.Get("delta").Str)
	case "response.function_call_arguments.delta":
		item := r.itemOf(event, "function_call")
		r.streamedArguments = true
		r.Arguments(item.position, item.id, item.name, item.deltas.Add(event.Get("delta")))
	case "response.function_call_arguments.done":
		r.itemOf(event, "function_call").arguments = adapter.Exact(event.Get("arguments"))
	case "response.refusal.done":
		r.Fail(runtime.ErrRefused, event.Get("refusal").Str)
	case "response.completed", "response.done", "response.incomplete", "response.failed", "response.cancelled":
		err := r.Whole(event.Get("response"))
		r.Stop(strings.TrimPrefix(kind, "response."), "")
		r.Closed = true
		return err
	case "":
		if event.Get("output").IsArray() && event.Get("status").Str == "completed" { // The whole reply as one event.
			return r.Whole(event)
		}
	case "response.error":
		return adapter.ServiceError(http.StatusOK, event.Raw, nil)
	}
	return nil
}

func (r *responsesReader) open(index string, value gjson.Result) *outputItem {
	item := &outputItem{value: value, position: r.calls, id: value.Get("call_id").Str, name: value.Get("name").Str}
	if responsesLayout.IsCall(value) {
		r.calls++
	}
	if r.byIndex == nil {
		r.byIndex, r.byID = map[string]*outputItem{}, map[indexAndID]*outputItem{}
	}
	r.byID[indexAndID{index, value.Get("id").Str}], r.byID[indexAndID{index, item.id}] = item, item
	r.items, r.byIndex[index] = append(r.items, item), item
	return item
}

// find returns the item that an event is for. Gateways leave out indexes or reuse
// them, and others change ids from event to event, so an id counts only if known.
func (r *responsesReader) find(index, id, callID string) *outputItem {
	for _, id := range [...]string{callID, id} {
		if item := r.byID[indexAndID{index, id}]; item != nil && id != "" {
			return item
		}
	}
	return r.byIndex[index]
}

// itemOf returns the item that a delta is for, even if none was announced.
func (r *responsesReader) itemOf(event gjson.Result, kind string) *outputItem {
	index := event.Get("output_index").Raw
	if item := r.find(index, event.Get("item_id").Str, ""); item != nil {
		return item
	}
	return r.open(index, adapter.Typed(kind).JSON().Parse())
}

// end reads the finished response. Gateways may leave its output empty or
// incomplete, so that is used only if it has more than the stream finished.
func (r *responsesReader) end(response gjson.Result) error {
	r.ID, r.Usage = response.Get("id").Str, readUsage(response.Get("usage"), "input", "output")
	done := 0
	for _, item := range r.items {
		if item.done {
			done++
		}
	}
	if output := response.Get("output").Array(); len(output) > done && len(output) >= len(r.items) {
		r.items, r.calls = nil, 0
		for _, value := range output {
			r.open("", value).done = true
		}
	}
	status, reason := response.Get("status").Str, response.Get("incomplete_details.reason").Str
	r.Stop(reason, "")
	r.Stop(status, reason)
	if adapter.IsError(response.Get("error")) {
		return adapter.ServiceError(http.StatusOK, response.Raw, nil)
	}
	return nil
}

func (r *responsesReader) Message() runtime.Message {
	var items []adapter.JSON
	var calls []runtime.Call
	for _, item := range r.items {
		value := item.value
		object := adapter.ObjectOf(value).Without("created_by") // Input items do not have it.
		switch kind := value.Get("type").Str; kind {
		case "function_call":
			if value.Get("status").Str == "incomplete" {
				r.Fail(runtime.ErrCutOff, "a call is incomplete")
			}
			calls = append(calls, runtime.Call{ID: value.Get("call_id").Str, Name: value.Get("name").Str, Arguments: item.wholeArguments()})
			object = object.Without("call_id", "name", "arguments")
		case "message":
			if refusal := value.Get(`content.#(type=="refusal")`); refusal.Exists() {
				r.Fail(runtime.ErrRefused, refusal.Get("refusal").Str)
			}
			if text := item.deltas.String(); text != "" && responsesLayout.Text(value) == "" {
				part := adapter.Typed("output_text").WithText("text", text).With("annotations", "[]")
				object = object.WithText("role", "assistant").With("content", adapter.Array(part.JSON()))
			}
		case "custom_tool_call", "computer_call", "local_shell_call", "apply_patch_call", "mcp_approval_request":
			r.Unanswerable(kind)
		case "shell_call", "tool_search_call":
			if value.Get("environment.type").Str != "container_reference" && value.Get("execution").Str != "server" {
				r.Unanswerable(kind)
			}
		}
		items = append(items, object.JSON())
	}
	return responsesLayout.Message(items, calls, nil)
}

// isRepeatedIn reports whether value is the finished item again.
func (item *outputItem) isRepeatedIn(value gjson.Result) bool {
	const call = "[call_id,name,arguments]"
	return item.value.Raw == value.Raw || item.id != "" && item.value.Get(call).Raw == value.Get(call).Raw
}

// wholeArguments takes a call's arguments from the last event that had them.
func (item *outputItem) wholeArguments() string {
	own := adapter.Exact(item.value.Get("arguments"))
	if item.done {
		return cmp.Or(own, item.arguments, item.deltas.String())
	}
	return cmp.Or(item.arguments, item.deltas.String(), own)
}
