// Providers gives the same weather tools to a model on OpenAI's Responses API, on
// Anthropic or on Gemini. Only the model differs.
//
//	go run ./examples/providers [-api responses|anthropic|gemini] [-stream] [-base-url URL] [-model NAME] [QUESTION]
//
// The key comes from OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY. With no
// endpoint or key for the chosen API, a scripted server on loopback stands in for
// the model.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/examples/internal/demo"
	"github.com/toolgen/toolgen/examples/weather/forecast"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/anthropictools"
	"github.com/toolgen/toolgen/runtime/geminitools"
	"github.com/toolgen/toolgen/runtime/openaitools"
)

func main() { demo.Main(run) }

var apis = map[string]struct {
	variables []string // Those that configure its SDK.
	model     func(context.Context, demo.Settings) (runtime.Model, error)
}{
	"responses": {demo.OpenAIVariables, responsesModel},
	"anthropic": {[]string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL"}, anthropicModel},
	"gemini":    {[]string{"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GEMINI_BASE_URL"}, geminiModel},
}

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("providers", flag.ExitOnError)
	name := flags.String("api", "responses", "responses, anthropic or gemini")
	stream := flags.Bool("stream", false, "print the answer as it arrives")
	settings, err := demo.Parse(flags, args, demo.WeatherQuestion)
	if err != nil {
		return err
	}
	api, ok := apis[*name]
	if !ok {
		return fmt.Errorf("-api must be responses, anthropic or gemini; got %q", *name)
	}
	stop := settings.ScriptUnless(api.variables, demo.WeatherScript, out)
	defer stop()

	model, err := api.model(ctx, settings)
	if err != nil {
		return err
	}
	loop := runtime.Loop{Model: model, Tools: forecast.NewTools().WithMiddleware(demo.ShowCalls(out))}
	return demo.Ask(ctx, loop, settings.Question, *stream, out)
}

func responsesModel(_ context.Context, s demo.Settings) (runtime.Model, error) {
	params := responses.ResponseNewParams{Model: cmp.Or(s.Model, openai.ChatModelGPT6Luna)}
	return openaitools.Responses(s.OpenAIClient(), params), nil
}

func anthropicModel(_ context.Context, s demo.Settings) (runtime.Model, error) {
	var options []option.RequestOption
	if s.Scripted {
		options = append(options, option.WithoutEnvironmentDefaults(), option.WithAPIKey("unused"))
	}
	if s.BaseURL != "" {
		options = append(options, option.WithBaseURL(s.BaseURL))
	}
	params := anthropic.MessageNewParams{Model: cmp.Or(s.Model, anthropic.ModelClaudeHaiku5_5), MaxTokens: 4096}
	return anthropictools.Messages(anthropic.NewClient(options...), params), nil
}

func geminiModel(ctx context.Context, s demo.Settings) (runtime.Model, error) {
	config := genai.ClientConfig{Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: s.BaseURL}}
	if s.Scripted {
		config.APIKey = "unused"
	}
	client, err := genai.NewClient(ctx, &config)
	if err != nil {
		return nil, err
	}
	return geminitools.GenerateContent(client, cmp.Or(s.Model, "gemini-flash-latest"), nil), nil
}
