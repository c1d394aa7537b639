package importer_test

import (
	"fmt"
	"log"

	"github.com/toolgen/toolgen/generator/importer"
)

func ExampleImport() {
	source, losses, err := importer.Import([]byte(`[{
		"name": "get_order",
		"description": "Returns an order.",
		"input_schema": {
			"type": "object",
			"properties": {"order_id": {"type": "integer", "minimum": 1, "not": {"const": 13}}},
			"required": ["order_id"]
		}
	}]`), "shop")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s%s\n", source, losses)
	// Output:
	// package shop
	//
	// import "context"
	//
	// //go:generate go tool toolgen
	//
	// // Tools is what the model can call. Implement it, and pass that to NewTools.
	// type Tools interface {
	// 	// GetOrder returns an order.
	// 	//
	// 	//toolgen:tool
	// 	GetOrder(ctx context.Context, args GetOrderArgs) (any, error)
	// }
	//
	// // GetOrderArgs holds the arguments of GetOrder.
	// type GetOrderArgs struct {
	// 	//toolgen:schema minimum=1
	// 	OrderID int `json:"order_id"`
	// }
	// [get_order: order_id: "not" is left out: toolgen has no such keyword]
}
