package desk

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/toolgen/toolgen/examples/supportdesk/database"
)

// Priority is how soon the staff should look at a ticket.
type Priority string

// The priorities of a ticket.
const (
	Low    Priority = "low"
	Normal Priority = "normal"
	Urgent Priority = "urgent" // Only for a risk to someone's safety.
)

// Problem is what is wrong with a product.
type Problem string

// The problems that a product can have.
const (
	Damaged Problem = "damaged"
	Faulty  Problem = "faulty"
	Missing Problem = "missing"
)

// Ticket is a request that the staff will follow up.
type Ticket struct {
	ID             int64          `json:"id"`
	OrderID        int64          `json:"order_id"`
	Subject        string         `json:"subject"`
	Priority       Priority       `json:"priority"`
	Closed         bool           `json:"closed"`
	CallbackAt     *time.Time     `json:"callback_at,omitempty"`
	CallbackWindow *time.Duration `json:"callback_window,omitempty"`
	Notes          []string       `json:"notes,omitempty"` // Not in lists of tickets.
}

const selectTickets = `
	SELECT tickets.id, order_id, subject, priority, closed, callback_at, callback_window
	FROM tickets JOIN orders ON orders.id = order_id WHERE customer_id = ?`

func (t *Ticket) columns() []any {
	return []any{&t.ID, &t.OrderID, &t.Subject, &t.Priority, &t.Closed, &t.CallbackAt, &t.CallbackWindow}
}

// ListTickets returns the customer's tickets, newest first.
//
//toolgen:tool readonly parallel
func (d *Desk) ListTickets(ctx context.Context) ([]Ticket, error) {
	return database.All(ctx, d.db, (*Ticket).columns, selectTickets+` ORDER BY tickets.id DESC`, customer(ctx))
}

// GetTicket returns one of the customer's tickets, with its notes.
//
//toolgen:tool readonly parallel
func (d *Desk) GetTicket(ctx context.Context, ticketID int64) (Ticket, error) {
	ticket, err := database.One(ctx, d.db, (*Ticket).columns, selectTickets+` AND tickets.id = ?`, customer(ctx), ticketID)
	if err != nil {
		return Ticket{}, notFound(err, "ticket", ticketID)
	}
	ticket.Notes, err = database.All(
		ctx,
		d.db,
		database.Value[string],
		`SELECT text FROM ticket_notes WHERE ticket_id = ? ORDER BY id`,
		ticketID,
	)
	return ticket, err
}

// Complaint is what a new ticket is about.
type Complaint struct {
	OrderID int64 `json:"order_id"`
	//toolgen:schema minLength=3 maxLength=100
	Subject string `json:"subject"`
	//toolgen:schema default=normal
	Priority Priority `json:"priority"`
	// The products concerned, if it is not about the whole order.
	//
	//toolgen:schema maxItems=20
	Items []Item `json:"items,omitempty"`
}

// Item is a product that the customer complains about.
type Item struct {
	SKU string `json:"sku"` // As get_order gives it.
	//toolgen:schema minimum=1 maximum=99 default=1
	Quantity int `json:"quantity"`
	//toolgen:schema minItems=1 uniqueItems
	Problems []Problem `json:"problems"`
}

// OpenTicket asks the staff to look into a problem with an order.
//
//toolgen:tool
func (d *Desk) OpenTicket(ctx context.Context, complaint Complaint) (ticket Ticket, err error) {
	order, err := d.GetOrder(ctx, complaint.OrderID)
	if err != nil {
		return Ticket{}, err
	}
	var notes []Action
	for _, item := range complaint.Items {
		if !slices.ContainsFunc(order.Lines, func(l Line) bool { return l.SKU == item.SKU && l.Quantity >= item.Quantity }) {
			return Ticket{}, fmt.Errorf("order %d does not have %d of %q", order.ID, item.Quantity, item.SKU)
		}
		notes = append(notes, AddNote{fmt.Sprintf("%d of %s: %v", item.Quantity, item.SKU, item.Problems)})
	}
	err = d.db.Atomically(ctx, func(ctx context.Context) error {
		id, err := database.One(
			ctx,
			d.db,
			database.Value[int64],
			`INSERT INTO tickets (order_id, subject, priority) VALUES (?, ?, ?) RETURNING id`,
			order.ID,
			complaint.Subject,
			complaint.Priority,
		)
		if err == nil {
			ticket, err = d.UpdateTicket(ctx, id, notes)
		}
		return err
	})
	return ticket, err
}

// UpdateTicket applies actions to one of the customer's open tickets, in order:
// all of them, or none.
//
//toolgen:tool
//toolgen:param actions minItems=1 maxItems=10
func (d *Desk) UpdateTicket(ctx context.Context, ticketID int64, actions []Action) (Ticket, error) {
	err := d.db.Atomically(ctx, func(ctx context.Context) error {
		for _, action := range actions {
			if ticket, err := d.GetTicket(ctx, ticketID); err != nil {
				return err
			} else if ticket.Closed {
				return fmt.Errorf("ticket %d cannot change once it is closed; no action was applied", ticketID)
			}
			statement, args := action.statement(ticketID)
			if _, err := d.db.Exec(ctx, statement, args...); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Ticket{}, err
	}
	return d.GetTicket(ctx, ticketID)
}
