package desk

import (
	"context"
	"fmt"

	"github.com/toolgen/toolgen/examples/supportdesk/database"
	"github.com/toolgen/toolgen/runtime"
)

// RefundRequest asks for money back.
type RefundRequest struct {
	OrderID int64 `json:"order_id"`
	//toolgen:schema minimum=1 maximum=100000
	Cents int64 `json:"cents"`
	// Why the customer should get it. A supervisor reads this.
	//
	//toolgen:schema minLength=3 maxLength=200
	Reason string `json:"reason"`
}

// Refund pays back all or part of an order, once a supervisor has approved it,
// and returns the order.
//
//toolgen:tool approve destructive
func (d *Desk) Refund(ctx context.Context, request RefundRequest) (order Order, err error) {
	// The order is read in the same transaction, so an error always means no refund.
	err = d.db.Atomically(ctx, func(ctx context.Context) (err error) {
		if err = d.refundOnce(ctx, runtime.IdempotencyKey(ctx), request); err == nil {
			order, err = d.GetOrder(ctx, request.OrderID)
		}
		return err
	})
	return order, err
}

// refundOnce records a refund, unless there is one with this key.
func (d *Desk) refundOnce(ctx context.Context, key string, request RefundRequest) error {
	made, err := database.One(
		ctx,
		d.db,
		database.Value[bool],
		`SELECT count(*) FROM refunds WHERE idempotency_key = ?`,
		key,
	)
	if err != nil || made {
		return err
	}
	if err := d.checkRefund(ctx, request); err != nil {
		return err
	}
	_, err = d.db.Exec(ctx, `INSERT INTO refunds VALUES (?, ?, ?, ?)`, key, request.OrderID, request.Cents, request.Reason)
	return err
}

// ScreenRefunds is a [runtime.Policy] that spares supervisors the refunds that
// could not be made anyway.
func (d *Desk) ScreenRefunds(ctx context.Context, call runtime.BoundCall) runtime.Decision {
	if request, ok := call.Args.(*RefundRequest); ok {
		if err := d.checkRefund(ctx, *request); err != nil {
			return runtime.Decline(err.Error())
		}
	}
	return runtime.Allow()
}

// checkRefund says why a refund cannot be made, if it cannot. It changes nothing.
func (d *Desk) checkRefund(ctx context.Context, request RefundRequest) error {
	order, err := d.GetOrder(ctx, request.OrderID)
	if err != nil {
		return err
	}
	if left := order.TotalCents - order.RefundedCents; request.Cents > left {
		return fmt.Errorf("order %d has only %d cents left to refund", order.ID, left)
	}
	return nil
}
