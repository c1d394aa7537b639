package main

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/examples/internal/demo"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/anthropictools"
	"github.com/toolgen/toolgen/runtime/geminitools"
	"github.com/toolgen/toolgen/runtime/openaitools"
)

var apis = map[string]struct {
	keys    []string // The environment variables from which its SDK takes a key.
	baseURL string   // The one from which it takes an endpoint.
	model   func(context.Context, service) (runtime.Model, error)
}{
	"chat":      {[]string{"OPENAI_API_KEY"}, "OPENAI_BASE_URL", chatModel},
	"responses": {[]string{"OPENAI_API_KEY"}, "OPENAI_BASE_URL", responsesModel},
	"anthropic": {[]string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}, "ANTHROPIC_BASE_URL", anthropicModel},
	"gemini":    {[]string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, "GOOGLE_GEMINI_BASE_URL", geminiModel},
}

// service says which model to ask.
type service struct {
	demo.Settings
	hasKey    bool  // Without a key, the endpoint is one that needs none, and the SDK must not look for credentials.
	maxTokens int64 // Zero for the service's own limit.
}

func hasKey(variables []string) bool {
	return slices.ContainsFunc(variables, func(name string) bool { return os.Getenv(name) != "" })
}

func chatModel(_ context.Context, s service) (runtime.Model, error) {
	params := s.ChatParams()
	switch {
	case s.maxTokens == 0:
	case cmp.Or(s.BaseURL, os.Getenv("OPENAI_BASE_URL")) == "":
		params.MaxCompletionTokens = openai.Int(s.maxTokens)
	default:
		params.MaxTokens = openai.Int(s.maxTokens) // Several compatible services know only the older name.
	}
	return openaitools.Chat(s.OpenAIClient(), params), nil
}

func responsesModel(_ context.Context, s service) (runtime.Model, error) {
	params := responses.ResponseNewParams{Model: cmp.Or(s.Model, openai.ChatModelGPT6Luna)}
	if s.maxTokens != 0 {
		params.MaxOutputTokens = openai.Int(s.maxTokens)
	}
	return openaitools.Responses(s.OpenAIClient(), params), nil
}

func anthropicModel(_ context.Context, s service) (runtime.Model, error) {
	var options []option.RequestOption
	if !s.hasKey {
		options = append(options, option.WithoutEnvironmentDefaults(), option.WithAPIKey("unused"))
	}
	if url := cmp.Or(s.BaseURL, os.Getenv("ANTHROPIC_BASE_URL")); url != "" {
		options = append(options, option.WithBaseURL(url))
	}
	params := anthropic.MessageNewParams{
		Model:     cmp.Or(s.Model, anthropic.ModelClaudeHaiku5_5),
		MaxTokens: cmp.Or(s.maxTokens, 4096), // This API has no default.
	}
	return anthropictools.Messages(anthropic.NewClient(options...), params), nil
}

func geminiModel(ctx context.Context, s service) (runtime.Model, error) {
	config := genai.ClientConfig{Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{
		BaseURL:      s.BaseURL,
		RetryOptions: &genai.HTTPRetryOptions{}, // Unlike the other SDKs, genai retries a rate limit only if asked to.
	}}
	if !s.hasKey {
		config.APIKey = "unused"
	}
	client, err := genai.NewClient(ctx, &config)
	if err != nil {
		return nil, err
	}
	params := genai.GenerateContentConfig{MaxOutputTokens: int32(s.maxTokens)}
	return geminitools.GenerateContent(client, cmp.Or(s.Model, "gemini-flash-latest"), &params), nil
}
