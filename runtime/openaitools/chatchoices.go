package openaitools

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// chatChoice is one entry of choices.
type chatChoice struct {
	index, reason, nativeReason    string
	delta, message, usage, failure gjson.Result
}

func readChoice(value gjson.Result) chatChoice {
	choice := chatChoice{index: "0"}
	for name, member := range members(value) {
		switch name {
		case "index":
			choice.index = member.Raw
		case "delta":
			choice.delta = member
		case "message":
			choice.message = member
		case "finish_reason":
			choice.reason = member.Str
		case "native_finish_reason":
			choice.nativeReason = member.Str
		case "usage":
			choice.usage = member
		case "error":
			choice.failure = member
		}
	}
	return choice
}

// choices follows one choice, since several are alternatives whose calls must not all run.
func (r *chatReader) choices(list gjson.Result) error {
	seenWhole := false // Gateways that split a whole turn may give each part the index 0.
	for value := range objects(list) {
		choice := readChoice(value)
		if choice.failure.Exists() && provider.IsError(choice.failure.Raw) {
			return r.reply.ServiceError(value.Raw)
		}
		if r.choiceIndex = cmp.Or(r.choiceIndex, choice.index); choice.index != r.choiceIndex || seenWhole {
			r.otherChoice(&choice)
			continue
		}
		if restarted := r.trackAttempt(&choice); restarted {
			r.reply.Restart()
			r.chatTurn = newChatTurn(r.reply)
		}
		r.content(choice.delta, false)
		switch {
		case !choice.message.Exists():
		case !r.started: // After deltas, a message only repeats them.
			r.content(choice.message, true)
			r.tookWhole, seenWhole = r.started, true
		case r.tookWhole && (choice.message.Get("content").Str != "" || choice.message.Get("tool_calls.0").Exists()):
			r.reply.Fail(runtime.ErrBrokenTurn, "a second message started in the stream")
		}
		r.usage(choice.usage)
		r.stop(choice.reason)
		r.stop(choice.nativeReason)
		r.wantsCalls = r.wantsCalls || choice.reason == "tool_calls"
	}
	return nil
}

// stop treats a finish reason as a proper end unless it is known to be a bad one, and allows a turn to have none. The
// hosts of this API invent their own reasons, so no list of the proper ones could be complete.
func (r *chatReader) stop(reason string) {
	if reason != "" {
		r.reply.Stop(reason, "", reason)
	}
}

// otherChoice keeps the calls of a choice that is not followed. Some gateways put a turn's text in one choice and its
// calls in the next.
func (r *chatReader) otherChoice(choice *chatChoice) {
	if r.otherCalls == nil {
		r.otherCalls = newChatCalls(new(provider.Reply)) // This reply reports no deltas.
	}
	if choice.reason != "" && r.reply.AddPart() {
		r.otherReasons = append(r.otherReasons, choice.reason)
	}
	for call := range objects(choice.delta.Get("tool_calls")) {
		r.otherCalls.add(readCallPiece(call), false)
	}
	for call := range objects(choice.message.Get("tool_calls")) {
		r.otherCalls.add(readCallPiece(call), true)
	}
}

// joinSplitTurn takes the other choices' calls if the turn ended in tool_calls and the followed choice has none.
func (r *chatReader) joinSplitTurn() {
	endedElsewhere := r.reply.Closed && !r.reply.Ended && slices.Contains(r.otherReasons, "tool_calls")
	if r.otherCalls != nil && len(r.calls.list) == 0 && (r.wantsCalls || endedElsewhere) {
		r.calls = r.otherCalls
		for _, reason := range r.otherReasons {
			r.stop(reason)
		}
	}
}
