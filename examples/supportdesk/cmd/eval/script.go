package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/toolgen/toolgen/examples/internal/scripted"
)

// freeArguments adds the required arguments that the cases leave to the model.
var freeArguments = strings.NewReplacer(
	`"type": "has_product"`, `"type": "has_product", "text": "grinder"`,
	`"items"`, `"subject": "A product is not as it should be", "items"`,
	`"sku": "KET-100"`, `"sku": "KET-100", "problems": ["faulty"]`,
	`"cents": 1250`, `"cents": 1250, "reason": "It came late."`,
	`"type": "schedule_callback"`,
	`"type": "schedule_callback", "at": "`+time.Now().Add(24*time.Hour).Format(time.RFC3339)+`"`,
)

// script stands in for a model by looking up what the case wants. It shows that each case can pass, and says nothing
// about any model.
func script(request scripted.Request) (turn scripted.Turn) {
	for _, c := range cases() {
		if question(c) != request.Question {
			continue
		}
		for i, call := range c.Want.Calls {
			arguments := freeArguments.Replace(call.Arguments)
			turn.Calls = append(turn.Calls, scripted.Call{ID: fmt.Sprint("call_", i), Name: call.Name, Arguments: arguments})
		}
	}
	if len(turn.Calls) == 0 {
		turn.Text = "That needs no tool."
	}
	return turn
}
