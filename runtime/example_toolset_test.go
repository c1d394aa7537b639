package runtime_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/shop"
	"github.com/toolgen/toolgen/runtime/internal/testtools/tracker"
)

// oldCall is a call to a tool that has a hand-written schema.
type oldCall struct{ name, arguments string }

func (c oldCall) Args() any { return c.arguments }

func (c oldCall) Run(ctx context.Context) (string, []runtime.Media, error) {
	text, err := oldSwitch(ctx, c.name, c.arguments)
	return text, nil, err
}

// oldSwitch stands for the code that decodes and runs those tools today.
func oldSwitch(_ context.Context, name, arguments string) (string, error) {
	return name + " ran on " + arguments, nil
}

// Tools that were not generated can join those that were. Nothing validates their arguments but their own code.
func ExampleNewToolset() {
	definitions := []runtime.Definition{
		{Name: "opening_hours", Description: "Says when the shop is open.", Parameters: json.RawMessage(`{"type":"object"}`)},
	}
	bind := func(name, arguments string) (binding runtime.Binding, repairs, faults []runtime.Remark) {
		return oldCall{name, arguments}, nil, nil
	}
	old, err := runtime.NewToolset(definitions, bind)
	if err != nil {
		log.Fatal(err)
	}
	tools, err := runtime.Merge(old, shop.NewTools())
	if err != nil {
		log.Fatal(err)
	}

	fmt.Println(tools.Dispatch(context.Background(), runtime.Call{Name: "opening_hours", Arguments: `{}`}).Content)
	// Output: opening_hours ran on {}
}

// In a loop of your own, RunCalls answers the calls of one turn.
func ExampleRunCalls() {
	ctx, tools := context.Background(), shop.NewTools()
	calls := []runtime.Call{
		{ID: "call_1", Name: "order_status", Arguments: `{"order":12}`},
		{ID: "call_2", Name: "order_status", Arguments: `{}`},
	}

	results, err := runtime.RunCalls(ctx, calls, tools.Dispatch)
	if err != nil {
		log.Fatal(err)
	}
	for i, result := range results {
		fmt.Println(calls[i].ID, result.Content)
	}
	// Output:
	// call_1 delivered
	// call_2 Error: invalid arguments for order_status; the tool did not run.
	// - order: is required
}

func ExampleToolset_Check() {
	call := runtime.Call{Name: "close", Arguments: `{"project":"web","number":"7"}`}
	bound, err := tracker.NewTools().Check(context.Background(), call)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %s\n", bound.Tool.Name, bound.JSON())
	// Output: close {"project":"web","number":7,"comment":"Done."}
}
