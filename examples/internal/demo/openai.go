package demo

import (
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

// OpenAIVariables are the environment variables that configure OpenAI's SDK.
var OpenAIVariables = []string{"OPENAI_API_KEY", "OPENAI_BASE_URL"}

// OpenAIClient returns a client for the chosen service.
func (s Settings) OpenAIClient() openai.Client {
	if s.BaseURL == "" {
		return openai.NewClient()
	}
	return openai.NewClient(option.WithBaseURL(s.BaseURL))
}

// ChatParams returns the parameters for the chosen model on Chat Completions.
func (s Settings) ChatParams() openai.ChatCompletionNewParams {
	if s.Model == "" { // On this API, the default model calls tools only with reasoning off.
		return openai.ChatCompletionNewParams{Model: openai.ChatModelGPT6Luna, ReasoningEffort: openai.ReasoningEffortNone}
	}
	return openai.ChatCompletionNewParams{Model: s.Model}
}
