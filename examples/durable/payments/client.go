// Package payments has the model's tools, which call a payment service over HTTP,
// and a [Service] that stands in for one.
package payments

//go:generate go tool toolgen

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/toolgen/toolgen/runtime"
)

// Client calls the payment service at URL.
type Client struct{ URL string }

// Payment is what was paid for an order.
type Payment struct {
	OrderID       int64 `json:"order_id"`
	PaidCents     int64 `json:"paid_cents"`
	RefundedCents int64 `json:"refunded_cents"`
}

// RefundRequest asks for money back.
type RefundRequest struct {
	OrderID int64 `json:"order_id"`
	//toolgen:schema minimum=1
	Cents int64 `json:"cents"`
}

// GetPayment returns what was paid for an order, and how much of it was refunded.
//
//toolgen:tool readonly timeout=30s
func (c Client) GetPayment(ctx context.Context, orderID int64) (Payment, error) {
	return c.send(ctx, http.MethodGet, fmt.Sprint("/payments/", orderID), nil)
}

// Refund pays back all or part of an order, once a supervisor has approved it.
//
//toolgen:tool approve destructive timeout=1m
func (c Client) Refund(ctx context.Context, request RefundRequest) (Payment, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return Payment{}, err
	}
	return c.send(ctx, http.MethodPost, "/refunds", body)
}

// InspectReturn has the warehouse look at the goods that came back for an order, and returns its report.
//
//toolgen:tool readonly
func InspectReturn(orderID int64) (string, error) {
	// That takes days, so no activity waits for it. The workflow does, and the report arrives as a signal.
	return "", runtime.Suspend(fmt.Sprint("inspect the return of order ", orderID))
}

// send gives the model only the service's definite answers. Any other failure
// aborts the step, which Temporal then repeats with the same key. A model that was
// told of it would make a new call, with a new key, and could refund twice.
func (c Client) send(ctx context.Context, method, path string, body []byte) (payment Payment, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return payment, runtime.Abort(err)
	}
	request.Header.Set("Idempotency-Key", runtime.IdempotencyKey(ctx))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return payment, runtime.Abort(err)
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
	case response.StatusCode == http.StatusOK:
		err = json.Unmarshal(answer, &payment)
	case response.StatusCode == http.StatusUnprocessableEntity:
		return payment, fmt.Errorf("the payment service refused: %s", bytes.TrimSpace(answer))
	default:
		err = fmt.Errorf("the payment service answered %s", response.Status)
	}
	if err != nil {
		return payment, runtime.Abort(err)
	}
	return payment, nil
}
