package providertest_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider/providertest"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// This model ignores its requests, so Check has a line for each promise that it breaks. The example of the package
// provider has an adapter that keeps them all, with its fake service.
func ExampleCheck() {
	model := tooltest.Reply(func(runtime.Request) tooltest.Turn { return tooltest.Say("Hello.") })

	err := providertest.Check(context.Background(), model)
	first, _, _ := strings.Cut(err.Error(), "\n")
	fmt.Println(first)
	// Output: an answer arrives whole (stream: false): the text: got Hello., want Dobrý den, "world" <3.
}
