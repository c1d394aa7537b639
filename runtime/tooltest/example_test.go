package tooltest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/shop"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func ExampleScript() {
	ctx := context.Background()
	model := tooltest.Script(
		tooltest.Call("order_status", `{"order":12}`).AndCall("order_status", `{"order":13}`),
		tooltest.Turn{Err: io.ErrUnexpectedEOF},
		tooltest.Say("One has arrived."),
	)
	loop := runtime.Loop{Model: model, Tools: shop.NewTools()}

	run, err := loop.Run(ctx, runtime.User("Where are my orders?"))
	fmt.Println(err)
	err = loop.Continue(ctx, run)
	fmt.Println(run.Text(), err, len(model.Requests()))
	// Output:
	// unexpected EOF
	// One has arrived. <nil> 3
}

func ExampleReply() {
	model := tooltest.Reply(func(request runtime.Request) tooltest.Turn {
		if results := request.Messages[len(request.Messages)-1].Results; len(results) > 0 {
			return tooltest.Say("It is " + results[0].Content + ".")
		}
		return tooltest.Call("order_status", `{"order":13}`)
	})

	loop := runtime.Loop{Model: model, Tools: shop.NewTools()}
	run, err := loop.Run(context.Background(), runtime.User("Where is order 13?"))
	fmt.Println(run.Text(), err)
	// Output: It is on its way. <nil>
}

func ExampleEval() {
	// This model takes every question for one about an order. Put a real one in its place.
	model := tooltest.Script(tooltest.Call("order_status", `{"order":12}`))
	loop := runtime.Loop{Model: model, Tools: shop.NewTools()}

	report, err := tooltest.Eval(context.Background(), loop, 5,
		tooltest.Case{
			Messages: []runtime.Message{runtime.User("Where is order 12?")},
			Want:     tooltest.Call("order_status", `{"order": 12}`),
		},
		tooltest.Case{
			Messages: []runtime.Message{runtime.User("Where is order 13?")},
			Want:     tooltest.Call("order_status", `{"order": 13}`),
		},
		tooltest.Case{Messages: []runtime.Message{runtime.User("Thanks!")}}, // No call.
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
	// Output:
	// 5 of 15 trials passed, with 0 input and 0 output tokens.
	//
	// Case 2 failed 5 of 5: "Where is order 13?"
	//   want order_status {"order": 13}
	//   5× order_status {"order":12}
	//      - order: want 13, got 12
	//
	// Case 3 failed 5 of 5: "Thanks!"
	//   want no call
	//   5× order_status {"order":12}
}

func ExampleReplay() {
	ctx := context.Background()
	saved := []byte(`{"version": 2, "messages": [
		{"role": "user", "text": "Where is order 12?"},
		{"role": "assistant", "calls": [{"name": "order_status", "arguments": "{\"order\":12}"}]},
		{"role": "tool", "results": [{"content": "on its way", "outcome": "succeeded"}]},
		{"role": "assistant", "text": "It is on its way."}]}`)

	var recorded runtime.Run
	if err := json.Unmarshal(saved, &recorded); err != nil {
		log.Fatal(err)
	}
	loop := runtime.Loop{Model: tooltest.Replay(&recorded), Tools: shop.NewTools()}
	run, err := loop.Run(ctx, recorded.Messages[0])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("then:", recorded.Messages[2].Results[0].Content)
	fmt.Println("today:", run.Messages[2].Results[0].Content)
	// Output:
	// then: on its way
	// today: delivered
}
