package geminitools_test

import (
	"context"
	"fmt"
	"log"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/geminitools"
	"github.com/toolgen/toolgen/runtime/internal/testtools/forecast"
)

func ExampleGenerateContent() {
	ctx := context.Background()
	client, err := genai.NewClient(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	loop := runtime.Loop{
		Model: geminitools.GenerateContent(client, "gemini-flash-latest", nil),
		Tools: forecast.NewTools(),
	}
	run, err := loop.Run(ctx, runtime.User("Should I take an umbrella in Prague?"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Text())
}

func ExampleResults() {
	// In a program, the response comes from client.Models.GenerateContent.
	response := &genai.GenerateContentResponse{Candidates: []*genai.Candidate{{
		Content:      genai.NewContentFromFunctionCall("get_weather", map[string]any{"city": "Prague"}, genai.RoleModel),
		FinishReason: genai.FinishReasonStop,
	}}}

	contents, err := geminitools.Results(context.Background(), forecast.NewTools(), response)
	if err != nil {
		log.Fatal(err)
	}
	result := contents[1].Parts[0].FunctionResponse
	fmt.Println(result.Name, result.Response["output"])
	// Output: get_weather map[city:Prague conditions:light rain temperature:5 units:celsius]
}
