package toolsearch_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/shop"
	"github.com/toolgen/toolgen/runtime/toolsearch"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func ExampleDefer() {
	model := tooltest.Script(
		tooltest.Call("search_tools", `{"query":"order status"}`),
		tooltest.Call("order_status", `{"order":13}`),
		tooltest.Say("It is on its way."),
	)

	tools, err := toolsearch.Defer(shop.NewTools())
	if err != nil {
		log.Fatal(err)
	}
	loop := runtime.Loop{Model: model, Tools: tools}

	if _, err := loop.Run(context.Background(), runtime.User("Where is order 13?")); err != nil {
		log.Fatal(err)
	}
	for _, request := range model.Requests() {
		var offered []string
		for _, tool := range request.Tools {
			offered = append(offered, tool.Name)
		}
		fmt.Println(offered)
	}
	// Output:
	// [search_tools]
	// [search_tools order_status]
	// [search_tools order_status]
}

func ExampleIndex_Search() {
	index := toolsearch.NewIndex(shop.NewTools().Definitions())
	for _, tool := range index.Search("I'd like my money back for order 12", 5) {
		fmt.Println(tool.Name)
	}
	// Output:
	// refund
	// order_status
}

func ExampleOptions() {
	// A real ranker would compare the query's embedding with each tool's.
	byEmbedding := func(_ context.Context, _ string, deferred []runtime.Definition) ([]runtime.Definition, error) {
		return deferred, nil
	}

	tools, err := toolsearch.Options{Ranker: byEmbedding, Limit: 3}.Defer(shop.NewTools(), shop.ToolOrderStatus)
	if err != nil {
		log.Fatal(err)
	}
	result := tools.Dispatch(context.Background(), runtime.Call{Name: "search_tools", Arguments: `{"query":"reimburse"}`})
	fmt.Println(result.Content)
	// Output: You can now call: refund.
}
