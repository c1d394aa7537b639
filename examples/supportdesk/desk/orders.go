package desk

import (
	"context"
	"fmt"
	"time"

	"github.com/toolgen/toolgen/examples/supportdesk/database"
)

// Status is how far an order has got.
type Status string

// The statuses of an order.
const (
	Paid      Status = "paid" // Not yet sent.
	Shipped   Status = "shipped"
	Delivered Status = "delivered"
	Cancelled Status = "cancelled"
)

// Order is a purchase.
type Order struct {
	ID            int64     `json:"id"`
	Status        Status    `json:"status"`
	PlacedAt      time.Time `json:"placed_at"`
	TotalCents    int64     `json:"total_cents"`
	RefundedCents int64     `json:"refunded_cents"`
	Lines         []Line    `json:"lines,omitempty"` // Not in search results.
}

// Line is one product of an order.
type Line struct {
	SKU      string `json:"sku"`
	Product  string `json:"product"`
	Quantity int    `json:"quantity"`
}

const selectOrders = `
	SELECT id, status, placed_at, total_cents, (SELECT coalesce(sum(cents), 0) FROM refunds WHERE order_id = orders.id)
	FROM orders WHERE customer_id = ?`

func (o *Order) columns() []any {
	return []any{&o.ID, &o.Status, &o.PlacedAt, &o.TotalCents, &o.RefundedCents}
}

func (l *Line) columns() []any { return []any{&l.SKU, &l.Product, &l.Quantity} }

// GetOrder returns one of the customer's orders, with its products.
//
//toolgen:tool readonly parallel
func (d *Desk) GetOrder(ctx context.Context, orderID int64) (Order, error) {
	order, err := database.One(ctx, d.db, (*Order).columns, selectOrders+` AND id = ?`, customer(ctx), orderID)
	if err != nil {
		return Order{}, notFound(err, "order", orderID)
	}
	order.Lines, err = database.All(ctx, d.db, (*Line).columns,
		`SELECT sku, product, quantity FROM order_lines WHERE order_id = ? ORDER BY sku`, orderID)
	return order, err
}

// Sort says which orders come first.
type Sort string

// The ways to sort orders.
const (
	Newest  Sort = "newest"
	Oldest  Sort = "oldest"
	Largest Sort = "largest" // By total.
)

var orderBy = map[Sort]string{Newest: `placed_at DESC`, Oldest: `placed_at`, Largest: `total_cents DESC`}

// SearchOrders lists the customer's orders. Use it when you lack an order's id.
//
//toolgen:tool readonly parallel timeout=10s
//toolgen:param filter optional
//toolgen:param sort default=newest
//toolgen:param limit minimum=1 maximum=50 default=10
func (d *Desk) SearchOrders(
	ctx context.Context,
	filter Filter, // Leave it out to list all orders.
	sort Sort,
	limit int, // The most orders to return.
) ([]Order, error) {
	var q query
	q.write(selectOrders, customer(ctx))
	if filter != nil {
		q.write(` AND `)
		q.condition(filter)
	}
	if q.conditions > maxConditions {
		return nil, fmt.Errorf("the filter has %d conditions; use at most %d", q.conditions, maxConditions)
	}
	q.write(` ORDER BY `+orderBy[sort]+`, id LIMIT ?`, limit)
	return database.All(ctx, d.db, (*Order).columns, q.text.String(), q.args...)
}
