// App is a user's program: one tool, in a loop on an adapter. Its argument is the address of the service.
package main

//go:generate go tool toolgen

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitools"
)

// Add returns the sum of two numbers.
//
//toolgen:tool
func Add(a, b int) int { return a + b }

func main() {
	client := openai.NewClient(option.WithBaseURL(os.Args[1]), option.WithAPIKey("test"))
	model := openaitools.Chat(client, openai.ChatCompletionNewParams{Model: "test"})
	run, err := runtime.Loop{Model: model, Tools: NewTools()}.Run(context.Background(), runtime.User("2 + 3?"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Text())
}
