package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

type server struct {
	loop  runtime.Loop
	store *store
}

// action is the body of a POST. With only a version, it goes on with a chat that has stopped.
type action struct {
	Version int    `json:"version"` // Of the chat that the user was looking at.
	Text    string `json:"text"`    // A message.
	Approve string `json:"approve"` // The key of a pending call.
	Decline string `json:"decline"` // Likewise.
}

// errConflict is in the error for an action that does not fit the chat as it is now. The page should load it again.
var errConflict = errors.New("the action was not taken")

func keyOf(r *http.Request) chatKey {
	user, _ := signedIn(r.Context())
	return chatKey{user, r.PathValue("id")}
}

// get answers with the chat as it was last saved.
func (s *server) get(w http.ResponseWriter, r *http.Request) {
	view, err := s.view(keyOf(r))
	if err != nil {
		http.Error(w, logged(err), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(view) // It fails only if the client has gone.
}

// post takes an action, and answers with a stream of events. The last one is the chat.
func (s *server) post(w http.ResponseWriter, r *http.Request) {
	var a action
	body := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20))
	body.DisallowUnknownFields()
	if err := body.Decode(&a); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	// The run keeps the request's user, but goes on if the client disconnects.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), 5*time.Minute)
	defer cancel()
	events := eventStream{w}
	if err := s.act(ctx, keyOf(r), a, events); errors.Is(err, errConflict) {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	} else if err != nil {
		events.send("error", logged(err))
	}
	if view, err := s.view(keyOf(r)); err == nil {
		events.send("chat", view)
	}
}

// act applies an action to a chat, unless the chat has changed since the user saw it.
func (s *server) act(ctx context.Context, key chatKey, a action, events eventStream) error {
	if !s.store.tryLock(key) {
		return fmt.Errorf("%w: the chat is busy", errConflict)
	}
	defer s.store.unlock(key)
	c, err := s.store.load(key)
	if err != nil {
		return err
	}
	if a.Version != c.Version {
		return fmt.Errorf("%w: the chat is at version %d", errConflict, c.Version)
	}
	c.Version++
	messages, err := a.apply(&c.Run)
	if err != nil {
		return fmt.Errorf("%w: %w", errConflict, err)
	}
	save := func() error { return s.store.save(key, c) }
	err = s.advance(ctx, &c.Run, messages, save, events)
	if errors.Is(err, runtime.ErrClaimed) {
		// This request has the lock, so the claim is that of a process that died before it could save.
		c.Run.Abandon()
		err = s.advance(ctx, &c.Run, messages, save, events)
	}
	if errors.Is(err, runtime.ErrHostChanged) {
		// Nothing has run. A saved yes would fail every later action too, so the call goes on waiting instead.
		return fmt.Errorf("%w: the call was made under another sign-in", errConflict)
	}
	return errors.Join(err, save())
}

// apply settles the call that the action names, and returns the messages that it adds.
func (a action) apply(run *runtime.Run) (messages []runtime.Message, err error) {
	if a.Approve != "" {
		err = run.Approve(a.Approve)
	}
	if a.Decline != "" {
		err = errors.Join(err, run.Decline(a.Decline, "the user said no"))
	}
	if a.Text != "" {
		messages = append(messages, runtime.User(a.Text))
	} else if len(run.Messages) == 0 {
		err = errors.New("a chat starts with a text")
	}
	return messages, err
}

// advance takes a run to its answer or its pause. It saves the run before and after each call, so that no call runs
// twice after a restart.
func (s *server) advance(
	ctx context.Context, run *runtime.Run, messages []runtime.Message, save func() error, events eventStream,
) error {
	for event, err := range s.loop.Stream(ctx, run, messages...) {
		if event.Kind == runtime.CallStarted || event.Kind == runtime.CallFinished {
			err = save()
		}
		if errors.Is(err, runtime.ErrPaused) {
			return nil
		} else if err != nil {
			return err // Leaving the stream stops the run, so a call that could not be saved does not start.
		}
		events.show(event)
	}
	return nil
}

// logged returns what a user may know of an error, whose own text is for the operator.
func logged(err error) string {
	slog.Error("serving a chat", "error", err)
	return "something went wrong"
}
