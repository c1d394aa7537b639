package anthropictools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/anthropictools"
	"github.com/toolgen/toolgen/runtime/internal/testtools/forecast"
)

func ExampleMessages() {
	params := anthropic.MessageNewParams{Model: anthropic.ModelClaudeHaiku5_5, MaxTokens: 4096}
	loop := runtime.Loop{Model: anthropictools.Messages(anthropic.NewClient(), params), Tools: forecast.NewTools()}
	run, err := loop.Run(context.Background(), runtime.User("Should I take an umbrella in Prague?"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Text())
}

func ExampleResults() {
	// In a program, the message comes from client.Messages.New.
	var message anthropic.Message
	if err := json.Unmarshal([]byte(`{"role": "assistant", "stop_reason": "tool_use", "content": [
		{"type": "tool_use", "id": "toolu_1", "name": "get_weather", "input": {}}
	]}`), &message); err != nil {
		log.Fatal(err)
	}

	messages, err := anthropictools.Results(context.Background(), forecast.NewTools(), &message)
	if err != nil {
		log.Fatal(err)
	}
	result := messages[1].OfUser.Content[0].OfToolResult
	fmt.Println(result.ToolUseID, result.IsError.Value)
	fmt.Println(result.Content[0].OfText.Text)
	// Output:
	// toolu_1 true
	// Error: invalid arguments for get_weather; the tool did not run.
	// - city: is required
}
