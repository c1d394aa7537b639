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
