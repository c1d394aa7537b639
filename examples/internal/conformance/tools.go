package conformance

import (
	"fmt"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// Verdict is the decision on a complaint.
//
//toolgen:answer
type Verdict struct {
	Upheld bool   `json:"upheld"`
	Reason string `json:"reason" jsonschema:"minLength=3"`
	Cents  int    `json:"cents,omitempty"`
}

// GetOrder returns the state of an order.
//
//toolgen:tool readonly
func GetOrder(order int) string { return fmt.Sprintf("Order %d was lost.", order) }

// Refund pays money back to the customer.
//
//toolgen:tool approve
func Refund(cents int) string { return fmt.Sprintf("Paid %d cents.", cents) }

// AskCustomer puts a question to the customer.
//
//toolgen:tool
func AskCustomer(question string) (string, error) { return "", runtime.Suspend(question) }
