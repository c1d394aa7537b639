package runtime

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
)

// Run is the state of a conversation. The zero value is an empty one. Save and
// load it with encoding/json, and trust only saved runs that you stored
// yourself. A Run is not safe for concurrent use.
type Run struct {
	// Messages is the history, which can be sent at any time: a turn with calls
	// joins it only together with its results.
	Messages []Message
	// Steps has the usage of each request that the model answered.
	Steps []Usage

	turn *turn // The turn whose calls are not answered yet.
}

// turn is an assistant's message and the state of each of its calls.
type turn struct {
	ID       string      `json:"id"` // Random, so that copies of a run that diverge share no key.
	Message  Message     `json:"message"`
	Calls    []callState `json:"calls"`
	PausedBy string      `json:"paused_by,omitempty"` // The process that paused it.
}

type callState struct {
	Schema   string  `json:"schema"` // A hash of the tool's parameters when it was called.
	Held     bool    `json:"held,omitempty"`
	Reason   string  `json:"reason,omitempty"` // Why it is held, or why it was declined.
	Approved bool    `json:"approved,omitempty"`
	Declined bool    `json:"declined,omitempty"`
	Result   *Result `json:"result,omitempty"` // Supplied by the application.
}

// callKey ties a key to the turn, the call's position, and what the call says.
func (t *turn) callKey(position int) string {
	call := t.Message.Calls[position]
	return digest(t.ID, strconv.Itoa(position), string([]rune(call.Name)), call.Arguments)
}

// Done reports whether the model has given its answer.
func (r *Run) Done() bool {
	last := r.last()
	return r.turn == nil && last.Role == RoleAssistant && len(last.Calls) == 0 && !last.Unfinished
}

// Text returns the model's answer, or "" if the run is not done.
func (r *Run) Text() string {
	text := ""
	for i := len(r.Messages) - 1; r.Done() && i >= 0 && r.Messages[i].Role == RoleAssistant; i-- {
		text = r.Messages[i].Text + text // A paused turn comes in several messages.
	}
	return text
}

// Usage returns the tokens of all steps together.
func (r *Run) Usage() Usage {
	var sum Usage
	for _, step := range r.Steps {
		sum = Usage{sum.Input + step.Input, sum.Output + step.Output, sum.Cached + step.Cached, sum.Reasoning + step.Reasoning}
	}
	return sum
}

func (r *Run) last() Message {
	if len(r.Messages) == 0 {
		return Message{}
	}
	return r.Messages[len(r.Messages)-1]
}

// add appends to the history. It copies first, since the caller may have built
// several runs on one slice.
func (r *Run) add(messages ...Message) {
	r.Messages = append(slices.Clip(r.Messages), messages...)
}

const formatVersion = 1

type savedRun struct {
	Version  int       `json:"version"`
	Messages []Message `json:"messages"`
	Steps    []Usage   `json:"steps,omitempty"`
	Turn     *turn     `json:"turn,omitempty"`
}

// MarshalJSON writes the run with its format version.
func (r Run) MarshalJSON() ([]byte, error) {
	return json.Marshal(savedRun{formatVersion, r.Messages, r.Steps, r.turn})
}

// UnmarshalJSON reads a saved run. Its errors match [ErrDamagedRun], except for
// a run that a later release wrote.
func (r *Run) UnmarshalJSON(data []byte) error {
	var saved savedRun
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&saved)
	switch {
	case saved.Version > formatVersion:
		return fmt.Errorf("the saved run has format version %d, and this release reads up to %d; upgrade toolgen", saved.Version, formatVersion)
	case err != nil:
		return fmt.Errorf("%w: %w", ErrDamagedRun, err)
	case saved.Version < 1:
		return fmt.Errorf("%w: it has no format version", ErrDamagedRun)
	}
	run := Run{saved.Messages, saved.Steps, saved.Turn}
	if err := run.check(); err != nil {
		return fmt.Errorf("%w: %w", ErrDamagedRun, err)
	}
	*r = run
	return nil
}

// check reports a history that no provider would take, and calls that are not
// the ones that the model made.
func (r *Run) check() error {
	unanswered := 0
	for i, message := range r.Messages {
		if !slices.Contains([]Role{RoleSystem, RoleUser, RoleAssistant, RoleTool}, message.Role) {
			return fmt.Errorf("message %d has the unknown role %q", i, message.Role)
		}
		if len(message.Results) != unanswered || (message.Role == RoleTool) != (unanswered > 0) {
			return fmt.Errorf("%s message %d has %d results for %d calls", message.Role, i, len(message.Results), unanswered)
		}
		unanswered = len(message.Calls)
	}
	if unanswered > 0 {
		return fmt.Errorf("the last message has %d calls without results", unanswered)
	}
	if r.turn == nil {
		return nil
	}
	if calls := len(r.turn.Message.Calls); calls == 0 || calls != len(r.turn.Calls) {
		return fmt.Errorf("the open turn has %d calls and the state of %d", calls, len(r.turn.Calls))
	}
	for i, call := range r.turn.Message.Calls {
		if call.Key != r.turn.callKey(i) {
			return fmt.Errorf("call %d of the open turn does not match its key", i)
		}
	}
	return nil
}
