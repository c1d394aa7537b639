// Package shop has the tools that the runtime's examples use.
package shop

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// ErrNoOrder is the error for an order that the shop does not have.
var ErrNoOrder = errors.New("orders: no rows in result set")

var statuses = map[int]string{12: "delivered", 13: "on its way"}

// OrderStatus says where an order is.
//
//toolgen:tool readonly parallel
func OrderStatus(
	order int, // The order's number.
) (string, error) {
	status, ok := statuses[order]
	if !ok {
		return "", ErrNoOrder
	}
	return status, nil
}

// RefundArgs says what to pay back.
type RefundArgs struct {
	Order int `json:"order"`                        // The order's number.
	Cents int `json:"cents" jsonschema:"minimum=1"` // The amount.
}

// Refund pays money back to the customer.
//
//toolgen:tool approve timeout=30s
func Refund(ctx context.Context, args RefundArgs) string {
	return pay(runtime.IdempotencyKey(ctx), args)
}

// pay stands for a payment service, which acts once for each key.
func pay(key string, args RefundArgs) string {
	receipt, _ := receipts.LoadOrStore(key, fmt.Sprintf("refunded %d cents for order %d", args.Cents, args.Order))
	return receipt.(string)
}

var receipts sync.Map
