package assistant

import (
	"context"
	"database/sql"
	"errors"

	"github.com/toolgen/toolgen/examples/existing/auth"
	"github.com/toolgen/toolgen/examples/existing/db"
)

// Access vouches for the ids that the model chooses.
type Access struct{ Queries *db.Queries }

// OwnsOrder accepts only an order of the signed-in user. Another user's order and one that does not exist get the same
// answer, so the model cannot learn which ids are taken.
func (a Access) OwnsOrder(ctx context.Context, id int64) error {
	order, err := a.Queries.GetOrder(ctx, id)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if user, ok := auth.UserID(ctx); err != nil || !ok || order.UserID != user {
		return errors.New("is not one of the customer's orders")
	}
	return nil
}
