package peers

import (
	"context"
	"fmt"
	"time"
)

// Reason is why an order is refunded.
type Reason string

// The reasons.
const (
	Damaged Reason = "damaged"
	Late    Reason = "late"
)

// RefundArgs has no annotations, so that each library works from the Go types alone.
type RefundArgs struct {
	Order  int64         `json:"order"`
	Delay  time.Duration `json:"delay,omitempty"`
	Reason Reason        `json:"reason,omitempty"`
}

// Refund says what it was given.
//
//toolgen:tool
func Refund(_ context.Context, args RefundArgs) (string, error) {
	return fmt.Sprint(args.Order, " ", args.Delay, " ", args.Reason), nil
}
