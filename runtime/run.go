package runtime

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/ledger"
	"github.com/toolgen/toolgen/runtime/internal/saved"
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

// turn is an assistant's message and what has been decided about its calls.
type turn struct {
	Message Message `json:"message"`
	ledger.Ledger[Result]
}

// Done reports whether the model has given its answer.
func (r *Run) Done() bool {
	if r.turn != nil || len(r.Messages) == 0 {
		return false
	}
	last := r.Messages[len(r.Messages)-1]
	return last.Role == RoleAssistant && len(last.Calls) == 0 && !last.Unfinished
}

// Paused reports whether the run has stopped for approval, and not yet gone on.
func (r *Run) Paused() bool { return r.turn != nil && r.turn.Paused() }

// Text returns the model's answer, or "" if the run is not done.
func (r *Run) Text() string {
	if !r.Done() {
		return ""
	}
	first := len(r.Messages) - 1
	for first > 0 && r.Messages[first-1].Unfinished {
		first-- // A turn that the provider paused comes in several messages.
	}
	var text strings.Builder
	for _, message := range r.Messages[first:] {
		text.WriteString(message.Text)
	}
	return text.String()
}

// Usage returns the tokens of all steps together.
func (r *Run) Usage() Usage {
	var sum Usage
	for _, step := range r.Steps {
		sum = Usage{sum.Input + step.Input, sum.Output + step.Output, sum.Cached + step.Cached, sum.Reasoning + step.Reasoning}
	}
	return sum
}

// clip makes the next append copy, since the caller may build several runs on
// one slice. The loop clips on its way in and out, and appends freely between.
func (r *Run) clip() { r.Messages, r.Steps = slices.Clip(r.Messages), slices.Clip(r.Steps) }

type savedRun struct {
	Version  int       `json:"version"`
	Messages []Message `json:"messages"`
	Steps    []Usage   `json:"steps,omitempty"`
	Turn     *turn     `json:"turn,omitempty"`
}

// MarshalJSON writes the run with its format version.
func (r Run) MarshalJSON() ([]byte, error) {
	return json.Marshal(savedRun{saved.Version, r.Messages, r.Steps, r.turn})
}

// UnmarshalJSON reads a saved run. Its errors match [ErrDamagedRun], except for
// a run that a later release wrote.
func (r *Run) UnmarshalJSON(data []byte) error {
	var in savedRun
	if err := saved.Decode(data, &in, in.check); err != nil {
		return err
	}
	*r = Run{in.Messages, in.Steps, in.Turn}
	return nil
}

// check reports a bad history, and calls that are not those the model made.
func (r *savedRun) check() error {
	if r.Turn == nil {
		return checkHistory(r.Messages)
	}
	var keys []string
	for i, call := range r.Turn.Message.Calls {
		if keys = append(keys, call.Key); call.Key != r.Turn.Key(i, call.Name, call.Arguments) {
			return fmt.Errorf("call %d of the open turn does not match its key", i)
		}
	}
	answered := []Message{r.Turn.Message, {Role: RoleTool, Results: make([]Result, len(keys))}}
	return cmp.Or(r.Turn.Check(keys), checkHistory(r.Messages), checkHistory(answered))
}

// checkHistory reports messages that no provider would take.
func checkHistory(messages []Message) error {
	unanswered := 0
	for i, message := range messages {
		switch {
		case !slices.Contains([]Role{RoleSystem, RoleUser, RoleAssistant, RoleTool}, message.Role):
			return fmt.Errorf("invalid history: message %d has the unknown role %q", i, message.Role)
		case len(message.Results) != unanswered || (message.Role == RoleTool) != (unanswered > 0):
			return fmt.Errorf("invalid history: %s message %d has %d results for %d calls", message.Role, i, len(message.Results), unanswered)
		case len(message.Calls) > 0 && (message.Role != RoleAssistant || i == len(messages)-1):
			return fmt.Errorf("invalid history: %s message %d has calls without results", message.Role, i)
		}
		unanswered = len(message.Calls)
	}
	return nil
}
