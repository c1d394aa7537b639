// Weather lets a model on any OpenAI-compatible endpoint call the annotated
// function in the package forecast.
//
//	go run ./examples/weather [-stream] [-base-url URL] [-model NAME] [QUESTION]
//
// The key comes from OPENAI_API_KEY. With no endpoint or key, a scripted server on
// loopback stands in for the model.
package main

import (
	"context"
	"flag"
	"io"

	"github.com/toolgen/toolgen/examples/internal/demo"
	"github.com/toolgen/toolgen/examples/weather/forecast"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitools"
)

func main() { demo.Main(run) }

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("weather", flag.ExitOnError)
	stream := flags.Bool("stream", false, "print the answer as it arrives")
	settings, err := demo.Parse(flags, args, demo.WeatherQuestion)
	if err != nil {
		return err
	}
	stop := settings.ScriptUnless(demo.OpenAIVariables, demo.WeatherScript, out)
	defer stop()

	client, params := settings.OpenAIClient(), settings.ChatParams()
	loop := runtime.Loop{
		Model: openaitools.Chat(client, params),
		Tools: forecast.NewTools().WithMiddleware(demo.ShowCalls(out)),
	}
	return demo.Ask(ctx, loop, settings.Question, *stream, out)
}
