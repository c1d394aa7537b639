// Refund gives each of its arguments to a tool of genkit, as a call, and prints what reaches the function.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/firebase/genkit/go/ai"
)

// Reason is why an order is refunded.
type Reason string

// The reasons.
const (
	Damaged Reason = "damaged"
	Late    Reason = "late"
)

// RefundArgs is the struct that testdata/peers gives to the other libraries.
type RefundArgs struct {
	Order  int64         `json:"order"`
	Delay  time.Duration `json:"delay,omitempty"`
	Reason Reason        `json:"reason,omitempty"`
}

func main() {
	tool := ai.NewTool("refund", "Refunds.", func(_ *ai.ToolContext, args RefundArgs) (string, error) {
		return fmt.Sprint(args.Order, " ", args.Delay, " ", args.Reason), nil
	})
	for _, arguments := range os.Args[1:] {
		result, err := tool.RunRaw(context.Background(), json.RawMessage(arguments))
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			result = "refused"
		}
		fmt.Println(result)
	}
}
