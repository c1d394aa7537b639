package openaitools

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// responsesReader gathers the output items of a Responses turn.
type responsesReader struct {
	reply *provider.Reply
	// ownTools are the tools in the user's parameters. A loop of the user's own knows them only if the response lists
	// them.
	ownTools      gjson.Result
	ownToolsKnown bool
	storeOff      bool // The response says that it is not stored.

	id           string // The id of the response that the stream announced.
	createdAgain bool   // The stream announced that id twice. It has restarted if it also uses an index twice.
	items        []*outputItem
	byIndex      map[string]*outputItem
	byID         map[indexAndID]*outputItem
	streamedText bool
}

// outputItem is an item as it was last sent, and the deltas that came for it.
type outputItem struct {
	value gjson.Result
	done  bool
	text  provider.Text

	call           *provider.Call // It is nil unless the item is a function call.
	wholeArguments gjson.Result   // These come from the event that ends a call's arguments.
}

func (r *responsesReader) Whole(body string) error { return r.end(gjson.Parse(body)) }

func (r *responsesReader) Event(data string) error {
	event := gjson.Parse(data)
	switch kind := event.Get("type").Str; kind {
	case "response.created":
		// A gateway that retries starts again, and the calls of its first try must not run as well.
		id := event.Get("response.id").Str
		if len(r.items) > 0 && (id != r.id || id == "") {
			r.restart()
		}
		r.id, r.createdAgain = id, len(r.items) > 0
	case "response.output_item.added":
		index, value := event.Get("output_index").Raw, event.Get("item")
		if r.createdAgain && r.byIndex[index] != nil {
			r.restart()
		}
		callID := value.Get("call_id").Str
		if item := r.byID[indexAndID{index, callID}]; item == nil || item.done || callID == "" {
			r.open(index, value)
		}
	case "response.output_item.done":
		index, value := event.Get("output_index").Raw, event.Get("item")
		item := r.find(index, value.Get("id").Str, value.Get("call_id").Str)
		if item == nil || item.done && !item.isRepeatedIn(value) || item.kind() != value.Get("type").Str {
			item = r.open(index, value)
		}
		item.value, item.done = value, true
	case "response.output_text.delta":
		r.streamedText = true
		r.reply.Delta(runtime.TextDelta, r.itemOf(event, "message").text.AddJSON(event.Get("delta").Raw))
	case "response.reasoning_text.delta", "response.reasoning_summary_text.delta":
		r.reply.Delta(runtime.ReasoningDelta, event.Get("delta").Str)
	case "response.function_call_arguments.delta":
		if call := r.itemOf(event, "function_call").call; call != nil {
			call.AddJSON(event.Get("delta").Raw)
		}
	case "response.function_call_arguments.done":
		r.itemOf(event, "function_call").wholeArguments = event.Get("arguments")
	case "response.refusal.done":
		r.reply.Fail(runtime.ErrRefused, event.Get("refusal").Str)
	case "response.completed", "response.done", "response.incomplete", "response.failed", "response.cancelled":
		err := r.end(event.Get("response"))
		if status := strings.TrimPrefix(kind, "response."); status != "done" { // The event response.done has any status.
			r.reply.Stop(status, "", "completed")
		}
		r.reply.Ended, r.reply.Closed = true, true
		return err
	case "":
		if event.Get("output").IsArray() && event.Get("status").Str == "completed" { // The whole reply is one event.
			return r.end(event)
		}
	case "response.error":
		return r.reply.ServiceError(data)
	}
	return nil
}

func (r *responsesReader) restart() {
	r.reply.Restart()
	r.items, r.byIndex, r.byID, r.streamedText, r.createdAgain = nil, nil, nil, false, false
}

// open starts an item. Past the limit on parts, which fails the turn, it returns one that is not kept.
func (r *responsesReader) open(index string, value gjson.Result) *outputItem {
	item := &outputItem{value: value}
	if !value.IsObject() || !r.reply.AddPart() {
		return item
	}
	callID := value.Get("call_id").Str
	if item.kind() == "function_call" {
		item.call = r.reply.AddCall(callID, value.Get("name").Str)
	}
	if r.byIndex == nil {
		r.byIndex, r.byID = map[string]*outputItem{}, map[indexAndID]*outputItem{}
	}
	r.byID[indexAndID{index, value.Get("id").Str}], r.byID[indexAndID{index, callID}] = item, item
	r.items, r.byIndex[index] = append(r.items, item), item
	return item
}

// find returns the item that an event is for. Gateways leave out indexes or reuse them, and others change ids from
// event to event, so an id counts only if it is known.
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
	return r.open(index, gjson.Parse(`{"type":"`+kind+`"}`))
}

// end reads the finished response.
func (r *responsesReader) end(response gjson.Result) error {
	r.reconcile(response.Get("output"))
	r.reply.Usage = readUsage(response.Get("usage"), "input", "output")
	r.storeOff = response.Get("store").Type == gjson.False
	if tools := response.Get("tools"); tools.IsArray() && !r.ownToolsKnown {
		r.ownTools, r.ownToolsKnown = tools, true
	}
	// A listener gets the text and arguments of a service that sent no deltas for them.
	for _, item := range r.items {
		if !r.streamedText {
			r.reply.Delta(runtime.TextDelta, textOf(item.value))
		}
		if item.call != nil && item.call.Arguments() == "" {
			item.call.AddJSON(cmp.Or(item.wholeArguments.Raw, item.value.Get("arguments").Raw))
		}
	}
	status, reason := response.Get("status").Str, response.Get("incomplete_details.reason").Str
	r.reply.Stop(reason, "", reason) // A known reason gives the turn its cause. Any other leaves that to the status.
	r.reply.Stop(status, reason, "completed")
	if reason != "" {
		r.reply.Fail(runtime.ErrCutOff, reason)
	}
	if provider.IsError(response.Get("error").Raw) {
		return r.reply.ServiceError(response.Raw)
	}
	return nil
}

// reconcile chooses between the streamed items and the finished response's output. Gateways may leave the output empty
// or incomplete. So the output is taken only if it has more items than the stream finished, or if the stream has an
// extra copy of a call.
func (r *responsesReader) reconcile(list gjson.Result) {
	var output []gjson.Result
	for value := range objects(list) {
		if !r.reply.AddPart() {
			return
		}
		output = append(output, value)
	}
	done := 0
	for _, item := range r.items {
		if item.done {
			done++
		}
	}
	switch {
	case r.hasExtraCopy(output):
		r.restart()
	case len(output) <= done || len(output) < len(r.items):
		r.takeLateReasoning(output)
		return
	}
	streamed := slices.DeleteFunc(r.items, func(item *outputItem) bool { return item.call == nil })
	r.items = nil
	for _, value := range output {
		if len(streamed) == 0 || !streamed[0].isSameCall(value) {
			r.open("", value).done = true
			continue
		}
		// A call that was streamed keeps its deltas, and its position among them.
		streamed[0].value, streamed[0].done = value, true
		r.items, streamed = append(r.items, streamed[0]), streamed[1:]
	}
}

// hasExtraCopy reports whether the stream holds a call of output more often than output does, as it does when a gateway
// has started over without saying so.
func (r *responsesReader) hasExtraCopy(output []gjson.Result) bool {
	type call struct{ name, arguments string }
	unmatched := map[call]int{}
	for _, value := range output {
		if value.Get("type").Str == "function_call" {
			unmatched[call{value.Get("name").Str, value.Get("arguments").Str}]++
		}
	}
	for _, item := range r.items {
		key := call{item.value.Get("name").Str, item.arguments()}
		if left, listed := unmatched[key]; listed && item.call != nil {
			if left == 0 {
				return true
			}
			unmatched[key]--
		}
	}
	return false
}

// takeLateReasoning completes reasoning whose encrypted content came only with the finished response, as on Azure.
func (r *responsesReader) takeLateReasoning(output []gjson.Result) {
	complete := map[string]gjson.Result{}
	for _, value := range output {
		if value.Get("encrypted_content").Str != "" {
			complete[value.Get("id").Str] = value
		}
	}
	for _, item := range r.items {
		if value, ok := complete[item.value.Get("id").Str]; ok && isReasoningReference(item.value) {
			item.value = value
		}
	}
}

func (item *outputItem) kind() string { return item.value.Get("type").Str }

// isSameCall reports whether value is the finished form of the call that the item began.
func (item *outputItem) isSameCall(value gjson.Result) bool {
	const identity = "[type,call_id,name]"
	return item.value.Get(identity).Raw == value.Get(identity).Raw
}

// isRepeatedIn reports whether value is the finished item again.
func (item *outputItem) isRepeatedIn(value gjson.Result) bool {
	const call = "[call_id,name,arguments]"
	return item.value.Raw == value.Raw || value.Get("call_id").Str != "" && item.value.Get(call).Raw == value.Get(call).Raw
}

// arguments takes a call's arguments from the last event that had them. Empty arguments may be a placeholder, so they
// count only if no event had others.
func (item *outputItem) arguments() string {
	if item.call == nil {
		return ""
	}
	var own, whole provider.Text
	own.AddJSON(item.value.Get("arguments").Raw)
	whole.AddJSON(item.wholeArguments.Raw)
	sources := []string{whole.String(), item.call.Arguments(), own.String()}
	if item.done {
		sources = []string{own.String(), whole.String(), item.call.Arguments()}
	}
	if i := slices.IndexFunc(sources, func(text string) bool { return text != "" && text != "{}" }); i >= 0 {
		return sources[i]
	}
	return cmp.Or(sources...)
}
