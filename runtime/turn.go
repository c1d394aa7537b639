package runtime

import (
	"crypto/rand"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/runtime/internal/digest"
	"github.com/toolgen/toolgen/runtime/internal/parameters"
)

// turn is a message of the model whose calls are not all answered yet, with what has been decided about each. Its
// JSON is part of the format of saved runs.
type turn struct {
	Message Message     `json:"message"`
	ID      string      `json:"id"`    // Random, so that copies of a run that diverge share no key.
	Calls   []callState `json:"calls"` // One for each of the message's calls.

	PausedBy string `json:"paused_by,omitempty"` // The process that paused the turn, if any did.
	Store    string `json:"store,omitempty"`     // The claim store of the loop that paused it, if that is known.
	Round    int    `json:"round,omitempty"`     // How many times its calls have run and left one suspended.

	// Queued has the messages that were to follow the turn when a call of it was suspended.
	Queued []Message `json:"queued,omitempty"`

	// After is a hash of the message that the turn replies to, for saving. The field after has the message itself, once
	// that is known.
	After string `json:"after,omitempty"`
	after *Message

	lostClaim bool // Another copy of the run has resumed this turn.
}

// callState is what has been decided about one call.
type callState struct {
	Key    string     `json:"key"`
	Status callStatus `json:"status"`
	Reason string     `json:"reason,omitempty"` // Why the call is held, suspended or declined.
	Result *Result    `json:"result,omitempty"` // Set if the call is supplied, refused or finished.
	// Error stands for the Err of a result that middleware has yet to see. It is set only for saving.
	Error *savedError `json:"error,omitempty"`

	// Contract is a hash of what the tool's parameters allowed when the call was made, or one of the constants below.
	Contract string `json:"contract,omitempty"`
	// Schema takes the place of Contract in a turn from format 1. It is a hash of the exact bytes of the parameters.
	Schema string `json:"schema,omitempty"`
	hostRecord
	// Amended has the arguments that an approver gave in place of the model's.
	Amended *string `json:"amended,omitempty"`
	// Edited says that the application had modified the call's Pending.Args when it saved the run.
	Edited bool `json:"edited,omitempty"`

	// madeFor takes the place of Contract's hash until the run is saved. Most runs never are, and hashing a schema costs
	// more than a step.
	madeFor *parameters.Schema
	shown   *shownArgs
}

// contract returns the value that Contract has when it is saved.
func (s *callState) contract() string {
	if s.madeFor != nil {
		return s.madeFor.Contract()
	}
	return s.Contract
}

// The values of Contract that are not a hash.
const (
	contractNone   = "none"   // The step did not offer the tool.
	contractAnswer = "answer" // The call gives an Answer, which has no effect that a changed schema could alter.
)

// callStatus is how far a call has got.
type callStatus string

const (
	statusOpen      callStatus = "open"      // Nothing has been decided.
	statusHeld      callStatus = "held"      // The call waits for approval.
	statusApproved  callStatus = "approved"  // The call has its yes.
	statusDeclined  callStatus = "declined"  // The call has a no.
	statusRefused   callStatus = "refused"   // The call was invalid, or a policy declined it, when the turn paused.
	statusSuspended callStatus = "suspended" // The tool ran, and the call waits for its result.
	statusSupplied  callStatus = "supplied"  // The application gave the result, which has yet to pass middleware.
	statusFinished  callStatus = "finished"  // The call got its result in a round that left another suspended.
)

// mayRun reports whether the tool of a call with this status can still run.
func (s callStatus) mayRun() bool { return s == statusOpen || s == statusHeld || s == statusApproved }

// waits reports whether a call with this status keeps its turn paused.
func (s callStatus) waits() bool { return s == statusHeld || s == statusSuspended }

// newTurn gives each of a message's calls its key, and notes which tool it was meant for.
func newTurn(message, after Message, tools *Toolset, answerTool *tool) *turn {
	message.Calls = slices.Clone(message.Calls)
	t := &turn{Message: message, ID: rand.Text(), Calls: make([]callState, len(message.Calls)), after: new(after.clone())}
	for i, call := range message.Calls {
		state := callState{Key: t.key(i), Status: statusOpen}
		switch called := tools.find(call.Name); {
		case !called.exists():
			state.Contract = contractNone
		case called == answerTool:
			state.Contract = contractAnswer
		default:
			state.madeFor = called.declared
		}
		t.Calls[i], message.Calls[i].Key = state, state.Key
	}
	return t
}

// key ties a call's key to its turn, its position and what it says.
func (t *turn) key(position int) string {
	call := t.Message.Calls[position]
	return digest.Of(t.ID, strconv.Itoa(position), asSaved(call.Name), call.Arguments)
}

// asSaved returns a text as it reads back from JSON, which replaces invalid UTF-8.
func asSaved(text string) string { return string([]rune(text)) }

// newJob returns the job of a call, on the arguments that an approver gave if there are any.
func (t *turn) newJob(position int, tools *Toolset) job {
	state := &t.Calls[position]
	j := job{set: tools, call: t.Message.Calls[position], approved: state.Status == statusApproved}
	j.tool = tools.find(j.call.Name)
	if state.Amended != nil {
		j.call.Arguments, j.rewritten = *state.Amended, true
	}
	return j
}

// toolChanged reports whether a call that can still run would now run on another tool than it was made for.
func (t *turn) toolChanged(position int, tools *Toolset) bool {
	state := &t.Calls[position]
	if !state.Status.mayRun() || state.Contract == contractNone || state.Contract == contractAnswer {
		return false
	}
	current := tools.find(t.Message.Calls[position].Name)
	switch {
	case state.Schema != "":
		return state.Schema != digest.Of(current.Name, current.declared.Text())
	case !current.exists():
		return true
	}
	return state.madeFor != current.declared && state.contract() != current.declared.Contract()
}

// paused reports whether the turn has ever been paused, and so must be claimed before it goes on.
func (t *turn) paused() bool { return t.PausedBy != "" }

func (t *turn) markPaused() {
	if !t.paused() {
		t.PausedBy = thisProcess
	}
}
