// Package desk is a shop's customer service: orders, tickets, refunds and contact
// details. Its annotated methods are the model's tools, and [NewTools] is
// generated from them.
//
// No tool has a parameter for the customer. Each acts for the one that [SignIn]
// put in its context, and treats the records of others as if they did not exist.
package desk

//go:generate go tool toolgen

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/toolgen/toolgen/examples/supportdesk/database"
)

// ErrNotFound is in the error for a record that is missing or is not the customer's.
var ErrNotFound = errors.New("not found")

// Desk serves all customers, and is safe for concurrent use.
type Desk struct{ db *database.DB }

// New returns a desk that keeps its records in db.
func New(db *database.DB) *Desk { return &Desk{db} }

type customerKey struct{}

// SignIn returns a context in which the desk acts for a customer.
func SignIn(ctx context.Context, customerID int64) context.Context {
	return context.WithValue(ctx, customerKey{}, customerID)
}

// customer is the signed-in customer as a query argument. With nobody signed in
// it is NULL, which matches no row.
func customer(ctx context.Context) sql.NullInt64 {
	id, ok := ctx.Value(customerKey{}).(int64)
	return sql.NullInt64{Int64: id, Valid: ok}
}

// notFound names the record that a query did not find. Other errors pass through.
func notFound(err error, kind string, id int64) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("%s %d: %w", kind, id, ErrNotFound)
	}
	return err
}
