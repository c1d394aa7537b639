package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/shop"
	"github.com/toolgen/toolgen/runtime/internal/testtools/tracker"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func ExampleLoop() {
	ctx := context.Background()
	model := tooltest.Script(
		tooltest.Call("order_status", `{"order":13}`),
		tooltest.Say("It is on its way."),
		tooltest.Say("You are welcome."),
	)

	loop := runtime.Loop{Model: model, Tools: shop.NewTools()}
	run, err := loop.Run(ctx, runtime.User("Where is order 13?"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Text())

	if err := loop.Continue(ctx, run, runtime.User("Thanks!")); err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Text())
	// Output:
	// It is on its way.
	// You are welcome.
}

func ExampleLoop_Stream() {
	ctx := context.Background()
	model := tooltest.Script(tooltest.Call("order_status", `{"order":12}`), tooltest.Say("It was delivered."))
	loop := runtime.Loop{Model: model, Tools: shop.NewTools()}

	var run runtime.Run
	for event, err := range loop.Stream(ctx, &run, runtime.User("Where is order 12?")) {
		if err != nil {
			log.Fatal(err)
		}
		switch event.Kind {
		case runtime.TextDelta:
			fmt.Print(event.Text)
		case runtime.CallFinished:
			fmt.Printf("[%s %s]\n", event.Call.Name, event.Result.Outcome)
		}
	}
	// Output:
	// [order_status succeeded]
	// It was delivered.
}

// A web handler or a workflow engine can drive the two steps itself, and store
// the run as JSON between any two of them.
func ExampleLoop_Ask() {
	ctx := context.Background()
	model := tooltest.Script(tooltest.Call("order_status", `{"order":12}`), tooltest.Say("It was delivered."))
	loop := runtime.Loop{Model: model, Tools: shop.NewTools()}

	run := &runtime.Run{Messages: []runtime.Message{runtime.User("Where is order 12?")}}
	for !run.Done() {
		if err := loop.Ask(ctx, run); err != nil {
			log.Fatal(err)
		}
		if err := loop.Answer(ctx, run); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(run.Text())
	// Output: It was delivered.
}

func Example_approval() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "claims")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	model := tooltest.Script(
		tooltest.Call("refund", `{"order":12,"cents":500}`),
		tooltest.Say("You have your money back."),
	)

	loop := runtime.Loop{Model: model, Tools: shop.NewTools(), Claims: runtime.DirClaimer(dir)}
	run, err := loop.Run(ctx, runtime.User("Order 12 arrived broken."))
	if !errors.Is(err, runtime.ErrPaused) {
		log.Fatal("no pause: ", err)
	}
	saved, err := json.Marshal(run)
	if err != nil {
		log.Fatal(err)
	}

	// Later, in any process that has the same loop:
	fmt.Println(resume(ctx, loop, saved))
	// A second copy of the run pays nothing.
	_, err = resume(ctx, loop, saved)
	fmt.Println(errors.Is(err, runtime.ErrClaimed))
	// Output:
	// You have your money back. <nil>
	// true
}

func resume(ctx context.Context, loop runtime.Loop, saved []byte) (string, error) {
	var run runtime.Run
	if err := json.Unmarshal(saved, &run); err != nil {
		return "", err
	}
	var err error
	for _, call := range loop.Pending(&run) {
		if refund, ok := call.Args.(*shop.RefundArgs); ok && refund.Cents <= 1000 {
			err = run.Approve(call.Call.Key)
		} else {
			err = run.Decline(call.Call.Key, "a manager must make this refund")
		}
		if err != nil {
			return "", err
		}
	}
	err = loop.Continue(ctx, &run)
	return run.Text(), err
}

func ExampleToolset_Dispatch() {
	tools := shop.NewTools()
	for _, name := range []string{"order_status", "order_stats"} {
		result := tools.Dispatch(context.Background(), runtime.Call{ID: "call_1", Name: name, Arguments: `{"order":12}`})
		fmt.Printf("%s: %s\n", result.Outcome, result.Content)
	}
	// Output:
	// succeeded: delivered
	// not_run: Error: unknown tool "order_stats"; did you mean "order_status"?
	// The tool did not run.
}

func ExampleToolset_DispatchApproved() {
	ctx, tools := context.Background(), shop.NewTools()
	call := runtime.Call{ID: "call_1", Name: "refund", Arguments: `{"order":12,"cents":500}`}
	confirm := func(call runtime.BoundCall) bool {
		fmt.Printf("Allow %s %s? Yes.\n", call.Tool.Name, call.JSON())
		return true
	}

	result := tools.Dispatch(ctx, call)
	if held, ok := errors.AsType[*runtime.ApprovalError](result.Err); ok && confirm(held.Call) {
		result = tools.DispatchApproved(ctx, call)
	}
	fmt.Println(result.Content)
	// Output:
	// Allow refund {"order":12,"cents":500}? Yes.
	// refunded 500 cents for order 12
}

func ExampleToolset_WithPolicy() {
	tools := shop.NewTools().WithPolicy(func(_ context.Context, call runtime.BoundCall) runtime.Decision {
		refund, ok := call.Args.(*shop.RefundArgs)
		switch {
		case !ok:
			return runtime.Allow()
		case refund.Cents <= 1000:
			return runtime.Approve()
		case refund.Cents <= 50000:
			return runtime.Hold("over the limit for automatic refunds")
		default:
			return runtime.Decline("no refund may exceed 50000 cents")
		}
	})

	for _, cents := range []int{700, 7000, 70000} {
		call := runtime.Call{Name: "refund", Arguments: fmt.Sprintf(`{"order":12,"cents":%d}`, cents)}
		fmt.Println(tools.Dispatch(context.Background(), call).Content)
	}
	// Output:
	// refunded 700 cents for order 12
	// Error: refund needs approval, which was not given
	// The tool did not run.
	// Error: the call was declined: no refund may exceed 50000 cents
	// The tool did not run.
}

// Middleware can reword an error for the model, while the host keeps the cause.
func ExampleToolset_WithMiddleware() {
	reword := func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
		result := next(ctx)
		if errors.Is(result.Err, shop.ErrNoOrder) {
			result.Content = "Error: there is no such order; ask the customer to check the number."
		}
		return result
	}
	tools := shop.NewTools().WithMiddleware(reword)

	result := tools.Dispatch(context.Background(), runtime.Call{Name: "order_status", Arguments: `{"order":99}`})
	fmt.Println(result.Content)
	fmt.Println(result.Err)
	// Output:
	// Error: there is no such order; ask the customer to check the number.
	// orders: no rows in result set
}

func ExampleToolset_Filter() {
	tools := shop.NewTools().Filter(func(tool runtime.Definition) bool { return tool.ReadOnly })
	for _, tool := range tools.Definitions() {
		fmt.Println(tool.Name)
	}
	// Output: order_status
}

func ExampleToolset_Narrow() {
	tools, err := tracker.NewTools().Narrow("file", "links.project", "web", "api")
	if err != nil {
		log.Fatal(err)
	}
	call := runtime.Call{Name: "file", Arguments: `{"title":"Slow login","links":[{"project":"payroll"}]}`}
	fmt.Println(tools.Dispatch(context.Background(), call).Content)
	// Output:
	// Error: invalid arguments for file; the tool did not run.
	// - links[0].project: must be one of "web", "api"; got "payroll"
}

func ExampleLoop_Amend() {
	ctx := context.Background()
	model := tooltest.Script(tooltest.Call("refund", `{"order":12,"cents":"9000"}`), tooltest.Say("You get a part."))
	loop := runtime.Loop{Model: model, Tools: shop.NewTools()}
	run, err := loop.Run(ctx, runtime.User("Order 12 arrived broken."))
	if !errors.Is(err, runtime.ErrPaused) {
		log.Fatal("no pause: ", err)
	}

	call := loop.Pending(run)[0]
	fmt.Printf("The model wants %s %s\n", call.Tool.Name, call.JSON())
	if err := loop.Amend(run, call.Call.Key, `{"order":12,"cents":2000}`); err != nil {
		log.Fatal(err)
	}
	if err := loop.Continue(ctx, run); err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Messages[2].Results[0].Content)
	// Output:
	// The model wants refund {"order":12,"cents":9000}
	// [An approver changed this call's arguments to {"order":12,"cents":2000}]
	// refunded 2000 cents for order 12
}

func ExampleSuspend() {
	ctx := context.Background()
	model := tooltest.Script(tooltest.Call("ask", `{"question":"Which project?"}`), tooltest.Say("Filed under web."))
	loop := runtime.Loop{Model: model, Tools: tracker.NewUserTools()} // Its tool returns runtime.Suspend(question).
	run, err := loop.Run(ctx, runtime.User("File a ticket."))
	if !errors.Is(err, runtime.ErrPaused) {
		log.Fatal("no pause: ", err)
	}

	call := loop.Pending(run)[0]
	fmt.Println(call.Reason)
	if err := run.Supply(call.Call.Key, runtime.Output{Text: "web"}, nil); err != nil {
		log.Fatal(err)
	}
	if err := loop.Continue(ctx, run); err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Text())
	// Output:
	// Which project?
	// Filed under web.
}
