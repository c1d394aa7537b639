package assistant

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/toolgen/toolgen/examples/supportdesk/database"
	"github.com/toolgen/toolgen/examples/supportdesk/desk"
	"github.com/toolgen/toolgen/runtime"
)

// ErrConflict means that another process saved the conversation first.
var ErrConflict = errors.New("another process changed the conversation")

// Instructions returns the message that starts a conversation now.
func Instructions() runtime.Message {
	return runtime.System(`You are a shop's support assistant, talking to a signed-in customer.
Look facts up with the tools; never guess an id. Amounts are in US cents. This conversation began at ` +
		time.Now().Format(time.RFC3339))
}

// State says whose move it is in a conversation.
type State string

// The states of a conversation.
const (
	CustomersTurn   State = "customer"
	ModelsTurn      State = "model" // After an approval, or after an error.
	SupervisorsTurn State = "supervisor"
	OpenQuestion    State = "question" // The model has asked the customer something through a tool.
)

// Conversation is one process's copy of a customer's chat.
type Conversation struct {
	State State
	Run   runtime.Run

	id, customerID, version int64
}

// Open returns the customer's unfinished conversation, or else a new one.
func (a *Assistant) Open(ctx context.Context, customerID int64) (*Conversation, error) {
	if _, err := desk.New(a.db).GetContact(desk.SignIn(ctx, customerID)); err != nil {
		return nil, err
	}
	id, err := database.One(ctx, a.db, database.Value[int64],
		`SELECT id FROM conversations WHERE state IN (?, ?, ?) AND customer_id = ? ORDER BY id`,
		ModelsTurn, SupervisorsTurn, OpenQuestion, customerID)
	if errors.Is(err, sql.ErrNoRows) {
		messages := []runtime.Message{Instructions()}
		return &Conversation{State: CustomersTurn, Run: runtime.Run{Messages: messages}, customerID: customerID}, nil
	} else if err != nil {
		return nil, err
	}
	return a.load(ctx, id)
}

// Reply adds messages, if there are any, and lets the model work until it has
// answered or needs a person. However that ends, it saves the conversation.
func (a *Assistant) Reply(
	ctx context.Context, c *Conversation, show func(runtime.Event), messages ...runtime.Message,
) error {
	if c.State == SupervisorsTurn {
		return errors.New("the conversation waits for a supervisor")
	}
	var stopped error
	for event, err := range a.loop.Stream(desk.SignIn(ctx, c.customerID), &c.Run, messages...) {
		if stopped = err; err == nil {
			show(event)
		}
	}
	if errors.Is(stopped, runtime.ErrPaused) {
		stopped = nil
	}
	return errors.Join(stopped, a.save(context.WithoutCancel(ctx), c))
}

// Hear takes a line from the customer. It is the reply to the model's open question if there is one, and otherwise a
// new message.
func (a *Assistant) Hear(ctx context.Context, c *Conversation, show func(runtime.Event), line string) error {
	if c.State != OpenQuestion {
		return a.Reply(ctx, c, show, runtime.User(line))
	}
	if err := c.Run.Supply(a.Pending(c)[0].Call.Key, runtime.Output{Text: line}, nil); err != nil {
		return err
	}
	return a.Reply(ctx, c, show)
}

// Summarize has the model sum up the conversation so far, which stays as it is.
func (a *Assistant) Summarize(ctx context.Context, c *Conversation) (desk.Summary, error) {
	loop := runtime.Loop{Model: a.loop.Model} // With no tools, summing up can change nothing.
	aside := runtime.Run{Messages: c.Run.Messages}
	return desk.SummaryAnswer.Continue(ctx, loop, &aside, runtime.User("Sum up this conversation for the staff."))
}

// Wait returns when supervisors have answered, with c brought up to date.
func (a *Assistant) Wait(ctx context.Context, c *Conversation) error {
	for c.State == SupervisorsTurn {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(250 * time.Millisecond):
		}
		latest, err := a.load(ctx, c.id)
		if err != nil {
			return err
		}
		*c = *latest
	}
	return nil
}

func (a *Assistant) load(ctx context.Context, id int64) (*Conversation, error) {
	var run []byte
	columns := func(c *Conversation) []any { return []any{&c.id, &c.customerID, &c.version, &c.State, &run} }
	c, err := database.One(ctx, a.db, columns,
		`SELECT id, customer_id, version, state, run FROM conversations WHERE id = ?`, id)
	if err == nil {
		err = json.Unmarshal(run, &c.Run)
	}
	if err != nil {
		return nil, fmt.Errorf("conversation %d: %w", id, err)
	}
	return &c, nil
}

// save stores c, unless it was changed since it was loaded.
func (a *Assistant) save(ctx context.Context, c *Conversation) error {
	switch pending := a.Pending(c); {
	case len(pending) > 0 && pending[0].Suspended: // No tool runs before all approvals are in, so the two never mix.
		c.State = OpenQuestion
	case len(pending) > 0:
		c.State = SupervisorsTurn
	case c.Run.Done():
		c.State = CustomersTurn
	default:
		c.State = ModelsTurn
	}
	run, err := json.Marshal(c.Run)
	if err != nil {
		return err
	}
	id, err := database.One(ctx, a.db, database.Value[int64], `
		INSERT INTO conversations VALUES (nullif(?, 0), ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET version = excluded.version, state = excluded.state, run = excluded.run
		WHERE version = excluded.version - 1
		RETURNING id`, c.id, c.customerID, c.version+1, c.State, string(run))
	if errors.Is(err, sql.ErrNoRows) {
		return ErrConflict
	} else if err != nil {
		return err
	}
	c.id, c.version = id, c.version+1
	return nil
}
