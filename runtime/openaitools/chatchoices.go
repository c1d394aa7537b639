package openaitools

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// chatChoice is one entry of choices.
type chatChoice struct {
	index, reason, nativeReason    string
	delta, message, usage, failure gjson.Result
}

func (c *chatChoice) read(value gjson.Result) {
	*c = chatChoice{index: "0"}
	for name, member := range adapter.Members(value) {
		switch name {
		case "index":
			c.index = member.Raw
		case "delta":
			c.delta = member
		case "message":
			c.message = member
		case "finish_reason":
			c.reason = member.Str
		case "native_finish_reason":
			c.nativeReason = member.Str
		case "usage":
			c.usage = member
		case "error":
			c.failure = member
		}
	}
}

// choices follows one choice, since several are alternatives whose calls must
// not all run.
func (r *chatReader) choices(list gjson.Result) error {
	var choice chatChoice
	seenWhole := false // Gateways that split a whole turn may give each part index 0.
	for value := range adapter.Elements(list) {
		if choice.read(value); adapter.IsError(choice.failure) {
			return adapter.ServiceError(http.StatusOK, value.Raw, nil)
		}
		if r.choiceIndex = cmp.Or(r.choiceIndex, choice.index); choice.index != r.choiceIndex || seenWhole {
			r.otherChoice(&choice)
			continue
		}
		r.message(choice.delta, false)
		switch {
		case !choice.message.Exists():
		case !r.started: // After deltas, a message only repeats them.
			r.message(choice.message, true)
			r.tookWhole, seenWhole = r.started, true
		case r.tookWhole && (choice.message.Get("content").Str != "" || choice.message.Get("tool_calls.0").Exists()):
			r.Fail(runtime.ErrBrokenTurn, "a second message started in the stream")
		}
		if choice.usage.Exists() {
			r.usage(choice.usage)
		}
		r.Stop(choice.reason, "")
		r.Stop(choice.nativeReason, "")
		r.wantsCalls = r.wantsCalls || choice.reason == "tool_calls"
	}
	return nil
}

// otherChoice keeps the calls of a choice that is not followed. Some gateways
// put a turn's text in one choice and its calls in the next.
func (r *chatReader) otherChoice(choice *chatChoice) {
	r.sawOthers = true
	if choice.reason != "" {
		r.otherReasons = append(r.otherReasons, choice.reason)
	}
	for call := range adapter.Elements(choice.delta.Get("tool_calls")) {
		r.otherCalls.add(readCallPiece(call), false)
	}
	for call := range adapter.Elements(choice.message.Get("tool_calls")) {
		r.otherCalls.add(readCallPiece(call), true)
	}
}

// joinSplitTurn takes the other choices' calls if the turn ended in tool_calls
// and the followed choice has none.
func (r *chatReader) joinSplitTurn() {
	endedElsewhere := r.Closed && !r.Ended && slices.Contains(r.otherReasons, "tool_calls")
	if len(r.calls.list) == 0 && (r.wantsCalls || endedElsewhere) {
		r.calls = r.otherCalls
		for _, reason := range r.otherReasons {
			r.Stop(reason, "")
		}
	}
}
