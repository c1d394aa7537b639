package provider

// This file records in a history that its reasoning was refused, so that no later request sends it, in any process.

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// droppedMember is true in the echo of a turn that was asked for without earlier reasoning. Saved runs hold this name.
const droppedMember = "thinking_dropped"

// withReasoningDropped returns an echo with that member. An echo that is not a JSON object has no place for it, and the
// reasoning is then refused once more.
func withReasoningDropped(echo runtime.Echo) runtime.Echo {
	members := Members(echo.Data)
	if len(members) == 0 {
		return echo
	}
	members[droppedMember] = true
	return Echo(members)
}

func wasReasoningDropped(turn Turn) bool {
	if !strings.Contains(turn.Echo, droppedMember) { // This spares nearly every echo from being decoded.
		return false
	}
	value, _ := Members(turn.Echo)[droppedMember].(json.RawMessage)
	return string(value) == "true"
}

// markStaleReasoning sets [Turn.StaleReasoning] on every turn if all is set. Otherwise it finds the last turn that was
// asked for without earlier reasoning, and marks the turns before it. That turn's own reasoning is valid only while the
// earlier reasoning stays out.
func markStaleReasoning(turns []Turn, all bool) {
	stale := all
	for i, turn := range slices.Backward(turns) {
		turns[i].StaleReasoning = stale
		stale = stale || wasReasoningDropped(turn)
	}
}
