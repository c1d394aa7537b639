package tooltest_test

import (
	"context"
	"fmt"
	"io"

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
