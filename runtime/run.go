package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Run is the state of a conversation. The zero value is an empty one. Save and load it with encoding/json, and trust
// only saved runs that you stored yourself. A Run is not safe for concurrent use.
type Run struct {
	// Messages is the history, which can be sent at any time: a turn with calls joins it only together with its
	// results.
	Messages []Message
	// Steps has the usage of each request that the model answered.
	Steps []Usage

	turn *turn // The turn whose calls are not all answered yet.
}

// Done reports whether the model has given its answer.
func (r *Run) Done() bool {
	if r.turn != nil || len(r.Messages) == 0 {
		return false
	}
	last := &r.Messages[len(r.Messages)-1]
	if last.Role == RoleTool {
		return slices.ContainsFunc(last.Results, isFinal)
	}
	return last.Role == RoleAssistant && len(last.Calls) == 0 && !last.Unfinished
}

func isFinal(result Result) bool { return result.Final }

// Paused reports whether the run has stopped for approval or for a suspended call, and has not gone on yet.
func (r *Run) Paused() bool { return r.turn != nil && r.turn.paused() }

// OpenTurn returns the model's message whose calls are not all answered yet, such as that of a paused run, and reports
// whether there is one. Its text often says why the model made the calls.
func (r *Run) OpenTurn() (Message, bool) {
	if r.turn == nil {
		return Message{}, false
	}
	return r.turn.Message.clone(), true
}

// Text returns the model's answer, or "" if the run is not done. For a typed [Answer] it is the JSON.
func (r *Run) Text() string {
	if !r.Done() {
		return ""
	}
	first := len(r.Messages) - 1
	if i := slices.IndexFunc(r.Messages[first].Results, isFinal); i >= 0 {
		return cmp.Or(r.Messages[first].Results[i].Arguments, r.Messages[first-1].Calls[i].Arguments)
	}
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
		sum.Input += step.Input
		sum.Output += step.Output
		sum.Cached += step.Cached
		sum.CacheWrite += step.CacheWrite
		sum.Reasoning += step.Reasoning
	}
	return sum
}

// clip makes the next append copy, since the caller may build several runs on one slice. The loop clips on its way in
// and out, and appends freely in between.
func (r *Run) clip() { r.Messages, r.Steps = slices.Clip(r.Messages), slices.Clip(r.Steps) }

// checkHistory returns an error for messages that no provider would take.
func checkHistory(messages []Message) error {
	unanswered := 0
	for i, message := range messages {
		switch {
		case !slices.Contains([]Role{RoleSystem, RoleUser, RoleAssistant, RoleTool}, message.Role):
			return fmt.Errorf("invalid history: message %d has the unknown role %q", i, message.Role)
		case len(message.Results) != unanswered || (message.Role == RoleTool) != (unanswered > 0):
			return fmt.Errorf("invalid history: %s message %d has %d results for %d calls",
				message.Role, i, len(message.Results), unanswered)
		case len(message.Calls) > 0 && (message.Role != RoleAssistant || i == len(messages)-1):
			return fmt.Errorf("invalid history: %s message %d has calls without results", message.Role, i)
		}
		unanswered = len(message.Calls)
	}
	return nil
}
