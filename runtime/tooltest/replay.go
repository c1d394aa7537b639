package tooltest

import (
	"slices"

	"github.com/toolgen/toolgen/runtime"
)

// Replay returns a [Script] of the model's turns in a run, such as one that was saved in production. Give a loop the
// same messages from the user, and the recorded calls run on today's tools, exactly as the model sent them. The turn
// that a paused run waits on is included. The loop's Prepare may drop or summarize old messages, as long as it keeps
// the model's latest turn.
//
// The turns have their recorded usage if the run has exactly one step for each, and none otherwise. The
// model's Requests share their messages with the run that made them.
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
		turn.Calls = withIDs(turn.Calls, len(turns)+1)
		turns = append(turns, turn)
	}
	if len(run.Steps) == len(turns) {
		for i, usage := range run.Steps {
			turns[i].Usage = usage
		}
	}
	model := Script(turns...)
	model.isReplay = true
	return model
}

// turnsReplayed returns how many turns have been played, by finding the history's latest turn among them. Counted is
// the number of turns in the history. It is too low if Prepare has dropped old messages, and playing an earlier turn
// again would run its calls twice.
func turnsReplayed(turns []Turn, history []runtime.Message, counted int) int {
	for _, latest := range slices.Backward(history) {
		if latest.Role != runtime.RoleAssistant {
			continue
		}
		for i := counted - 1; i < len(turns); i++ {
			if turns[i].Text == latest.Text && slices.EqualFunc(turns[i].Calls, latest.Calls, isSameCall) {
				return i + 1
			}
		}
		break
	}
	return counted
}

func isSameCall(a, b runtime.Call) bool {
	return a.ID == b.ID && a.Name == b.Name && a.Arguments == b.Arguments
}
