package openaitools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/forecast"
	"github.com/toolgen/toolgen/runtime/openaitools"
	"github.com/toolgen/toolgen/runtime/profile"
)

func ExampleChat() {
	ctx, client := context.Background(), openai.NewClient()

	params := openai.ChatCompletionNewParams{Model: openai.ChatModelGPT6Luna, ReasoningEffort: openai.ReasoningEffortNone}
	loop := runtime.Loop{Model: openaitools.Chat(client, params), Tools: forecast.NewTools()}
	run, err := loop.Run(ctx, runtime.User("Should I take an umbrella in Prague?"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Text())
}

func ExampleResponses() {
	client, params := openai.NewClient(), responses.ResponseNewParams{Model: openai.ChatModelGPT6Luna}

	model := openaitools.Responses(client, params,
		openaitools.WithProfile(profile.OpenAIStrict),
		openaitools.WithLimits(200, 512<<10))
	loop := runtime.Loop{Model: model, Tools: forecast.NewTools()}
	run, err := loop.Run(context.Background(), runtime.User("Is it snowing in Иркутск?"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Text())
}

func ExampleChatResults() {
	// In a program, the completion comes from client.Chat.Completions.New.
	const reply = `{"choices": [{"finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [
		{"id": "call_1", "type": "function", "function": {"name": "get_weather", "arguments": "{\"city\": \"Ankara\"}"}}
	]}}]}`
	var completion openai.ChatCompletion
	if err := json.Unmarshal([]byte(reply), &completion); err != nil {
		log.Fatal(err)
	}

	messages, err := openaitools.ChatResults(context.Background(), forecast.NewTools(), &completion)
	if err != nil {
		log.Fatal(err)
	}
	result := messages[1].OfTool
	fmt.Println(result.ToolCallID, result.Content.OfString.Value)
	// Output: call_1 {"city":"Ankara","temperature":5,"units":"celsius","conditions":"light rain"}
}
