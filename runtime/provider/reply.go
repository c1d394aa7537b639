package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// maxParts bounds the calls, blocks and other parts of one turn. A part can be far smaller on the wire than in memory,
// so the limit on a reply's bytes is not enough.
const maxParts = 100_000

// Reply is what every API has in common while one turn is read: its limits, its deltas, its usage and its end. A model
// makes one for each turn. The zero value has the default limits and reports no deltas.
type Reply struct {
	// Usage is what the current request has used so far. The reader sets it.
	Usage runtime.Usage
	// Ended says that the service has called the turn complete. [Reply.Stop] sets it.
	Ended bool
	// Closed says that the stream's last event has come. The line "data: [DONE]" sets it, and so may a reader.
	Closed bool

	emit      func(runtime.Event)
	emitted   bool
	limits    replyLimits
	validJSON func(string) bool
	attempt   attempt
	received  int           // The bytes of all the turn's successful responses.
	earlier   runtime.Usage // The usage of the requests before the current one.

	streamed    bool
	stopped     bool   // A finish reason has come.
	needsReason bool   // The API has finish reasons, so calls may not run without one.
	wantsCalls  bool   // The finish reason says that the turn has calls.
	last        string // The last object that was read.
	parts       int
	calls       []*Call
	seen        map[runtime.Call]bool
	failure     *runtime.TurnError
}

// Delta reports a piece of the turn's text or reasoning to the caller of a stream.
func (r *Reply) Delta(kind runtime.EventKind, text string) {
	r.send(runtime.Event{Kind: kind, Text: text})
}

func (r *Reply) send(delta runtime.Event) {
	if r.emit != nil && delta.Text != "" {
		r.emitted = true
		r.emit(delta)
	}
}

// AddPart counts a part that the reader is about to keep, such as a block of content. It reports false, and fails the
// turn, when there are too many. [Reply.AddCall] counts calls itself.
func (r *Reply) AddPart() bool {
	if r.parts++; r.parts == maxParts+1 {
		cause := fmt.Errorf("%w: %w", runtime.ErrBrokenTurn, runtime.ErrReplyLimit)
		r.failure = &runtime.TurnError{Err: cause, Reason: fmt.Sprintf("it has more than %d parts", maxParts)}
	}
	return r.parts <= maxParts
}

// Stop records a finish reason with the service's explanation. The turn fails unless the reason is one of properEnds,
// which by default are the usual words, such as stop, end_turn and tool_calls. An empty reason means that none has come
// yet; a turn with calls then fails unless a reason comes later.
//
// A reason that means cut off, refused or broken on one of the common APIs always fails the turn, with that cause.
func (r *Reply) Stop(reason, explanation string, properEnds ...string) {
	if reason == "" {
		r.needsReason = true
		return
	}
	r.Ended, r.stopped = true, true
	r.wantsCalls = r.wantsCalls || reason == "tool_calls" || reason == "tool_use"
	if len(properEnds) == 0 {
		properEnds = usualEnds
	}
	cause := finishCause(reason)
	if cause == nil && !slices.ContainsFunc(properEnds, func(end string) bool { return strings.EqualFold(end, reason) }) {
		cause, explanation = runtime.ErrBrokenTurn, cmp.Or(explanation, "this reason is not known to be a proper end")
	}
	if cause != nil {
		r.Fail(cause, strings.TrimSuffix(reason+": "+explanation, ": "))
	}
}

// usualEnds are the words in which APIs commonly say that a turn is whole.
var usualEnds = []string{
	"stop", "end_turn", "stop_sequence", "done", "complete", "completed", "tool_call", "tool_calls", "tool_use",
}

// Fail marks the turn as one whose calls must not run. The cause is one of those of a [runtime.TurnError], and the
// first cause stands.
func (r *Reply) Fail(cause error, reason string) {
	if r.failure == nil {
		r.failure = &runtime.TurnError{Err: cause, Reason: reason}
	}
}

// Restart forgets the turn so far, and tells the caller of a stream to discard its deltas. Call it when a stream starts
// over, as it does when a gateway retries, and before sending a request again. The usage so far still counts.
func (r *Reply) Restart() {
	r.earlier = r.totalUsage()
	r.Usage, r.Ended, r.Closed, r.stopped = runtime.Usage{}, false, false, false
	r.parts, r.calls, r.seen, r.failure, r.wantsCalls = 0, nil, nil, nil, false
	if r.emitted {
		r.emitted = false
		r.emit(runtime.Event{Kind: runtime.TurnRestarted})
	}
}

func (r *Reply) totalUsage() runtime.Usage {
	requests := runtime.Run{Steps: []runtime.Usage{r.earlier, r.Usage}}
	return requests.Usage()
}

// finish returns nil if the turn's calls may run, and otherwise the turn's error. Err is any error from reading.
func (r *Reply) finish(ctx context.Context, message runtime.Message, err error) error {
	if err == nil {
		err = r.checkEnd(message)
	}
	if err == nil {
		for _, call := range r.calls {
			call.reportRest()
		}
		return nil
	}
	turnError, isTurnError := errors.AsType[*runtime.TurnError](err)
	if isTurnError {
		turnError.Text = message.Text
	}
	// A cancelled request breaks its connection, which must not read as a fault worth retrying.
	if failure, ok := errors.AsType[*runtime.ServiceError](err); ctx.Err() != nil && ok && failure.Temporary {
		if !isTurnError {
			return ctx.Err()
		}
		turnError.Err = fmt.Errorf("%w: %w", runtime.ErrBrokenTurn, ctx.Err())
	}
	return err
}

func (r *Reply) checkEnd(message runtime.Message) error {
	switch {
	case r.failure != nil:
		return r.failure
	case isEmpty(message) && isBareMessage(r.last):
		return r.ServiceError(r.last)
	case isEmpty(message) && r.wantsCalls: // The host could not parse the model's call, and dropped it.
		return &runtime.TurnError{Err: errMalformedTurn, Reason: "it ended in calls, and held none"}
	case !r.Ended:
		return brokenTurn(&runtime.ServiceError{
			Status: http.StatusOK, Message: "the stream stopped before the turn's end",
			Err: io.ErrUnexpectedEOF, Temporary: true,
		})
	case r.needsReason && !r.stopped && len(message.Calls) > 0:
		return &runtime.TurnError{Err: runtime.ErrBrokenTurn, Reason: "it has calls and no finish reason"}
	}
	return nil
}

func isEmpty(message runtime.Message) bool {
	return isBlank(message.Text) && len(message.Calls) == 0 && len(message.Media) == 0 && !message.Unfinished
}

func brokenTurn(cause error) error {
	return &runtime.TurnError{Err: fmt.Errorf("%w: %w", runtime.ErrBrokenTurn, cause)}
}

var errMalformedTurn = fmt.Errorf("%w: %w", runtime.ErrBrokenTurn, runtime.ErrMalformedCall)

// finishCause says why a finish reason forbids a turn's calls, or returns nil. One list serves all APIs, because
// gateways pass on each other's reasons.
func finishCause(reason string) error {
	reason, _, _ = strings.Cut(strings.ToLower(reason), ":")
	switch reason {
	case "length", "model_length", "max_tokens", "max_output_tokens", "max_messages",
		"server_timeout", "continuation", "incomplete":
		return runtime.ErrCutOff
	case "model_context_window_exceeded":
		return fmt.Errorf("%w: %w", runtime.ErrCutOff, runtime.ErrContextLimit)
	case "content_filter", "refusal", "sensitive", "guardrail_intervened", "safety", "recitation", "language",
		"blocklist", "prohibited_content", "spii", "model_armor", "escalation", "pup_limited_disabled",
		"image_safety", "image_prohibited_content", "image_recitation":
		return runtime.ErrRefused
	case "malformed_function_call", "unexpected_tool_call", "function_call_filter", "malformed_tool_use",
		"schema_enforcement_failed":
		return errMalformedTurn
	case "error", "network_error", "failed", "abort", "aborted", "cancelled", "queued", "in_progress", "steered",
		"insufficient_system_resource", "too_many_tool_calls", "missing_thought_signature", "malformed_response",
		"other", "image_other", "no_image":
		return runtime.ErrBrokenTurn
	}
	return nil
}
