package tooltest

import (
	"slices"

	"github.com/toolgen/toolgen/runtime"
)

// Replay returns a [Script] of the model's turns in a run, such as one that was saved in production. Give a loop the
// same messages from the user, and the recorded calls run on today's tools, exactly as the model sent them. The turn
// that a paused run waits on is included.
//
// The turns have their recorded usage if the run has exactly one step for each, and none otherwise.
func Replay(run *runtime.Run) *Model {
	messages := run.Messages
	if open, ok := run.OpenTurn(); ok {
		messages = append(slices.Clip(messages), open)
	}
	var turns []Turn
	for _, message := range messages {
		if message.Role != runtime.RoleAssistant {
			continue
		}
		turn := Turn{Text: message.Text, Unfinished: message.Unfinished, media: slices.Clone(message.Media)}
		for _, call := range message.Calls {
			call.Key = "" // With the recorded key, a tool would take the call for one that it has already made.
			turn.Calls = append(turn.Calls, call)
		}
		turns = append(turns, turn)
	}
	if len(run.Steps) == len(turns) {
		for i, usage := range run.Steps {
			turns[i].Usage = usage
		}
	}
	return Script(turns...)
}
