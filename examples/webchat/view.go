package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// view is what a page gets of a chat. The run itself has instructions and results that are not for the user.
type view struct {
	Version int           `json:"version"`
	State   state         `json:"state"`
	Lines   []line        `json:"lines,omitempty"`
	Pending []pendingCall `json:"pending,omitempty"`
}

// state says what a page should do next.
type state string

const (
	ready   state = "ready"   // Take a message.
	working state = "working" // Load the chat again soon.
	waiting state = "waiting" // Ask about the pending calls.
	stopped state = "stopped" // Offer to go on, after an error or a restart.
)

type line struct {
	Role runtime.Role `json:"role"`
	Text string       `json:"text"`
}

type pendingCall struct {
	Key       string          `json:"key"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
}

func (s *server) view(key chatKey) (view, error) {
	isWorking := s.store.isLocked(key) // It is read first, so that a chat that ends meanwhile does not seem stopped.
	c, err := s.store.load(key)
	if err != nil {
		return view{}, err
	}
	v := view{Version: c.Version}
	messages := c.Run.Messages
	if open, ok := c.Run.OpenTurn(); ok {
		messages = append(messages, open)
	}
	for _, message := range messages {
		if message.Text != "" && message.Role != runtime.RoleSystem {
			v.Lines = append(v.Lines, line{message.Role, message.Text})
		}
	}
	for _, call := range s.loop.Pending(&c.Run) {
		v.Pending = append(v.Pending, pendingCall{call.Call.Key, call.Call.Name, call.JSON()})
	}
	switch {
	case isWorking:
		v.State = working
	case len(v.Pending) > 0:
		v.State = waiting
	case c.Run.Done() || len(messages) == 0:
		v.State = ready
	default:
		v.State = stopped
	}
	return v, nil
}

// eventStream writes server-sent events.
type eventStream struct{ w http.ResponseWriter }

// show sends the part of an event that the user may see.
func (s eventStream) show(event runtime.Event) {
	switch event.Kind {
	case runtime.TextDelta:
		s.send("text", event.Text)
	case runtime.TurnRestarted:
		s.send("restart", nil) // The page drops the text of this turn.
	case runtime.CallStarted:
		s.send("call", event.Call.Name)
	case runtime.CallFinished:
		s.send("outcome", map[string]any{"tool": event.Call.Name, "outcome": event.Result.Outcome})
	}
}

// send ignores errors, since the run goes on without a client that has gone or has stopped reading.
func (s eventStream) send(name string, value any) {
	data, _ := json.Marshal(value) // JSON has no line break, so no text can end the event early.
	connection := http.NewResponseController(s.w)
	_ = connection.SetWriteDeadline(time.Now().Add(10 * time.Second))
	s.w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(s.w, "event: %s\ndata: %s\n\n", name, data)
	_ = connection.Flush()
}
