package desk

import (
	"errors"
	"time"
)

// Action is one change to a ticket.
type Action interface {
	statement(ticketID int64) (sql string, args []any)
}

// AddNote passes something that the customer said to the staff.
type AddNote struct {
	//toolgen:schema minLength=1 maxLength=1000
	Text string `json:"text"`
}

func (a AddNote) statement(ticketID int64) (string, []any) {
	return `INSERT INTO ticket_notes (ticket_id, text) VALUES (?, ?)`, []any{ticketID, a.Text}
}

// SetPriority changes the ticket's priority.
type SetPriority struct {
	Priority Priority `json:"priority"`
}

func (a SetPriority) statement(ticketID int64) (string, []any) {
	return `UPDATE tickets SET priority = ? WHERE id = ?`, []any{a.Priority, ticketID}
}

// ScheduleCallback books a phone call from the staff, in place of any earlier one.
type ScheduleCallback struct {
	At time.Time `json:"at"` // The earliest time to call.
	// How long the customer can be reached.
	//
	//toolgen:schema minimum=15m maximum=8h default=1h
	Window time.Duration `json:"window"`
}

// Validate reports a call that the staff could not make.
func (a ScheduleCallback) Validate() error {
	if a.At.Before(time.Now()) {
		return errors.New("at must be in the future")
	}
	return nil
}

func (a ScheduleCallback) statement(ticketID int64) (string, []any) {
	return `UPDATE tickets SET callback_at = ?, callback_window = ? WHERE id = ?`, []any{
		a.At.UTC().Format(time.RFC3339),
		a.Window,
		ticketID,
	}
}

// Close ends the ticket for good.
type Close struct{}

func (Close) statement(ticketID int64) (string, []any) {
	return `UPDATE tickets SET closed = TRUE WHERE id = ?`, []any{ticketID}
}
