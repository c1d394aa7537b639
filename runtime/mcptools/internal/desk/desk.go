// Package desk holds generated tools for the tests of mcptools.
package desk

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// Desk records what its tools did.
type Desk struct {
	Started chan struct{} // Wait sends here when it starts.
	Stopped chan error    // Wait sends here why it stopped.
	// Make makes the result of Report.
	Make func(context.Context) *mcp.CallToolResult

	mu   sync.Mutex
	keys []string
}

// Refunds returns the idempotency key of each refund made.
func (d *Desk) Refunds() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.keys
}

// Refund pays an order back.
//
//toolgen:tool approve destructive title="Refund an order"
func (d *Desk) Refund(ctx context.Context, id int64) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.keys = append(d.keys, runtime.IdempotencyKey(ctx))
	if id == 0 {
		return "nothing to refund"
	}
	return "refunded"
}

// Wait runs until it is cancelled.
//
//toolgen:tool
func (d *Desk) Wait(ctx context.Context) error {
	d.Started <- struct{}{}
	<-ctx.Done()
	d.Stopped <- ctx.Err()
	return ctx.Err()
}

// Item is a line of an order.
type Item struct {
	SKU      string  `json:"sku"`
	Name     string  `json:"name"`
	Quantity int     `json:"quantity" jsonschema:"minimum=1,maximum=100"`
	Price    float64 `json:"price"`
	Note     string  `json:"note,omitempty"`
}

// Order is an order.
type Order struct {
	ID    int64  `json:"id"`
	Items []Item `json:"items"`
}

// Quote is the price of an order.
type Quote struct {
	ID    int64   `json:"id"`
	Total float64 `json:"total"`
}

// Price adds up an order.
//
//toolgen:tool readonly idempotent title="Price an order"
func Price(order Order) Quote {
	quote := Quote{ID: order.ID}
	for _, item := range order.Items {
		quote.Total += float64(item.Quantity) * item.Price
	}
	return quote
}

// Confirm repeats an order.
//
//toolgen:tool readonly
func Confirm(order Order) Order { return order }

// Category is a shelf of the shop.
type Category struct {
	Name  string     `json:"name"`
	Below []Category `json:"below"`
}

// Categories lists the shelves.
//
//toolgen:tool readonly
func Categories() []Category {
	return []Category{{Name: "Books", Below: []Category{{Name: "Poetry"}}}}
}

// Attachments returns a caption, a photo, a recording and an invoice.
//
//toolgen:tool destructive=false openWorld=false
func Attachments() runtime.Output {
	return runtime.Output{Text: "Three files.", Media: []runtime.Media{
		{MIMEType: "image/png", Data: []byte("\x89PNG")},
		{MIMEType: "audio/wav", Data: []byte("RIFF")},
		{MIMEType: "application/pdf", Name: "účet #1.pdf", Data: []byte("%PDF")},
	}}
}

// Export reports its progress at each of the steps.
//
//toolgen:tool
func Export(ctx context.Context, steps []float64) string {
	for _, done := range steps {
		runtime.ReportProgress(ctx, runtime.Progress{Done: done, Total: 3, Message: "exporting"})
	}
	return runtime.IdempotencyKey(ctx)
}

// Fail returns an error, or panics.
//
//toolgen:tool
func Fail(badly bool) error {
	if badly {
		panic("the password is hunter2")
	}
	return errors.New("out of stock")
}

// Session returns the session that it is given.
//
//toolgen:tool
//toolgen:param sessionID optional
func Session(sessionID, action string) string { return sessionID + "/" + action }

// Quiz asks the user a question.
//
//toolgen:tool
func Quiz() (Quote, error) { return Quote{}, runtime.Suspend("ticket 4711") }

// UserKey is the key of the signed-in user in a context.
type UserKey struct{}

func signedIn(ctx context.Context) string {
	user, _ := ctx.Value(UserKey{}).(string)
	return user
}

// Letter is a message to one person.
type Letter struct {
	Body   string `json:"body"`
	To     string `json:"to"`
	Urgent bool   `json:"urgent" jsonschema:"default=true"`
}

// Send sends letters.
//
//toolgen:tool approve
//toolgen:param sender from=signedIn
//toolgen:param codes optional
func Send(sender string, codes []int, letters []Letter) string {
	return fmt.Sprint(len(letters), " sent by ", sender, " under ", codes)
}

func newRequestID(context.Context) string { return rand.Text() }

// Charge says whether it got the call's idempotency key and a request id.
//
//toolgen:tool approve
//toolgen:param key from=runtime.IdempotencyKey
//toolgen:param request from=newRequestID varies
func Charge(ctx context.Context, key, request string) string {
	return fmt.Sprint(key == runtime.IdempotencyKey(ctx) && request != "")
}

// Customer has a hidden field.
type Customer struct {
	ID  int64  `json:"id"`
	PIN string `json:"pin" jsonschema:"skip"`
}

// Report returns a result in the protocol's own form.
//
//toolgen:tool
func (d *Desk) Report(ctx context.Context) *mcp.CallToolResult { return d.Make(ctx) }
