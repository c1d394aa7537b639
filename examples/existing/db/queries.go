package db

import (
	"context"
	"database/sql"
)

// User is a customer's account.
type User struct {
	ID           int64  `json:"id"`
	Email        string `json:"email"`
	PasswordHash string `json:"password_hash"`
}

// Order is a purchase of one product.
type Order struct {
	ID       int64          `json:"id"`
	UserID   int64          `json:"user_id"`
	Product  string         `json:"product"`
	Quantity int64          `json:"quantity"`
	Note     sql.NullString `json:"note"`
}

const getUser = `SELECT id, email, password_hash FROM users WHERE id = ?`

// GetUser returns one user.
func (q *Queries) GetUser(ctx context.Context, id int64) (User, error) {
	var u User
	err := q.db.QueryRowContext(ctx, getUser, id).Scan(&u.ID, &u.Email, &u.PasswordHash)
	return u, err
}

const listOrders = `SELECT id, user_id, product, quantity, note FROM orders WHERE user_id = ? ORDER BY id DESC`

// ListOrders returns the user's orders, newest first.
func (q *Queries) ListOrders(ctx context.Context, userID int64) ([]Order, error) {
	rows, err := q.db.QueryContext(ctx, listOrders, userID)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var orders []Order
	for rows.Next() {
		var o Order
		if err := rows.Scan(&o.ID, &o.UserID, &o.Product, &o.Quantity, &o.Note); err != nil {
			return nil, err
		}
		orders = append(orders, o)
	}
	return orders, rows.Err()
}

const getOrder = `SELECT id, user_id, product, quantity, note FROM orders WHERE id = ?`

// GetOrder returns one order, whoever placed it.
func (q *Queries) GetOrder(ctx context.Context, id int64) (Order, error) {
	var o Order
	err := q.db.QueryRowContext(ctx, getOrder, id).Scan(&o.ID, &o.UserID, &o.Product, &o.Quantity, &o.Note)
	return o, err
}

const createOrder = `INSERT INTO orders (user_id, product, quantity, note) VALUES (?, ?, ?, ?)
RETURNING id, user_id, product, quantity, note`

// CreateOrderParams is a new order, with the rules that the shop's web handlers check.
type CreateOrderParams struct {
	UserID   int64          `json:"user_id"`
	Product  string         `json:"product" validate:"required,oneof=kettle teapot mug"`
	Quantity int64          `json:"quantity" validate:"gt=0,lte=10"`
	Note     sql.NullString `json:"note" validate:"omitempty,max=200"`
}

// CreateOrder adds an order.
func (q *Queries) CreateOrder(ctx context.Context, arg CreateOrderParams) (Order, error) {
	var o Order
	row := q.db.QueryRowContext(ctx, createOrder, arg.UserID, arg.Product, arg.Quantity, arg.Note)
	err := row.Scan(&o.ID, &o.UserID, &o.Product, &o.Quantity, &o.Note)
	return o, err
}
