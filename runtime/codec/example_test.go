package codec_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

// Generated code has this shape: a table of fields, a function that decodes, a
// function that runs the tool and encodes its result, and a toolset of them.
func Example() {
	type order struct {
		SKU      string
		Quantity int
	}
	fields := codec.NewFields([]codec.Field{
		{Name: "sku", Required: true},
		{Name: "quantity", Default: "1"},
	})
	decode := func(d *codec.Decoder, v *order) {
		for obj := d.Object(fields); obj.Next(); {
			switch obj.Name {
			case "sku":
				v.SKU = d.String()
				d.MinLength(3)
			case "quantity":
				v.Quantity = int(d.Int(1, 100))
			}
		}
	}
	run := func(_ context.Context, e *codec.Encoder, v *order) error {
		e.Text(fmt.Sprint("Ordered ", v.Quantity, " of ", v.SKU, "."))
		return nil
	}
	tools := codec.NewToolset(
		func(d *codec.Decoder, _ string) runtime.Binding { return codec.Bind(d, decode, run) },
		runtime.Definition{Name: "order"},
	)

	for _, arguments := range []string{
		`{"sku":"tea"}`,
		`{'sku':'tea','quantity':'2'}`,
		`{"sku":"t","quantity":0}`,
		`{"sku":"tea","quantity":1`,
	} {
		fmt.Println(tools.Dispatch(context.Background(), runtime.Call{Name: "order", Arguments: arguments}).Content)
	}
	// Output:
	// Ordered 1 of tea.
	// Ordered 2 of tea.
	// Error: invalid arguments for order; the tool did not run.
	// - sku: must have at least 3 characters; got 1
	// - quantity: must be at least 1; got 0
	// Error: invalid arguments for order; the tool did not run.
	// - the JSON is cut off; send the whole call again
}

// The host reads repairs and faults as values.
func Example_repairsAndFaults() {
	ctx := context.Background()
	call := runtime.Call{Name: "create_order", Arguments: `{"currency":"eur","items":[{"sku":"tea","quantity":"2"}]}`}

	result := tools.Dispatch(ctx, call)
	for _, repair := range result.Repairs {
		fmt.Println("repaired", repair.Path)
	}

	result = tools.Exact().Dispatch(ctx, call)
	if refusal, ok := errors.AsType[*runtime.ArgumentsError](result.Err); ok {
		for _, fault := range refusal.Faults {
			fmt.Println(fault.Path, fault.Message)
		}
	}
	// Output:
	// repaired currency
	// repaired items[0].quantity
	// currency must be written "EUR"
	// items[0].quantity must be an integer, not a string that holds one
}
