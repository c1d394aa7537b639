package recipes

import (
	"context"

	"github.com/openai/openai-go/v3"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitools"
	"github.com/toolgen/toolgen/runtime/profile"
)

// Verdict says whether a review can be published.
//
//toolgen:answer
type Verdict struct {
	Publish bool   `json:"publish"`
	Reason  string `json:"reason,omitempty"` // Why not, if it cannot.
}

// Moderate gets a verdict through OpenAI's structured output. The model then answers in text, which counts as an
// answer once it decodes.
func Moderate(ctx context.Context, client openai.Client, model, review string) (Verdict, error) {
	// The strict mode takes only a part of JSON Schema. The decoder still enforces all of it.
	strict, err := profile.OpenAIStrict.Apply([]runtime.Definition{{Name: "verdict", Parameters: VerdictAnswer.Schema()}})
	if err != nil {
		return Verdict{}, err
	}
	params := openai.ChatCompletionNewParams{Model: model}
	params.ResponseFormat.OfJSONSchema = &openai.ResponseFormatJSONSchemaParam{
		JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{
			Name:   strict[0].Name,
			Schema: strict[0].Parameters,
			Strict: openai.Bool(strict[0].Strict),
		},
	}
	loop := runtime.Loop{Model: openaitools.Chat(client, params)}
	verdict, _, err := VerdictAnswer.Run(ctx, loop, runtime.System("Moderate this review."), runtime.User(review))
	return verdict, err
}
