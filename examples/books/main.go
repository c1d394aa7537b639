// Books lets a model search Project Gutenberg. The tool is a method on an API
// client, and the loop is written by hand on openai-go.
//
//	go run ./examples/books [-base-url URL] [-model NAME] [-catalogue URL] [QUESTION]
//
// The key comes from OPENAI_API_KEY. With no endpoint or key, servers on loopback
// stand in for the model and for the catalogue.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/openai/openai-go/v3"

	"github.com/toolgen/toolgen/examples/internal/demo"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitools"
)

func main() { demo.Main(run) }

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("books", flag.ExitOnError)
	catalogue := flags.String("catalogue", "", "the `URL` of a Gutendex server (default https://gutendex.com)")
	settings, err := demo.Parse(flags, args, "What are the titles of some books by James Joyce?")
	if err != nil {
		return err
	}
	stop := settings.ScriptUnless(demo.OpenAIVariables, script, out)
	defer stop()
	if settings.Scripted && *catalogue == "" {
		server := httptest.NewServer(http.HandlerFunc(serveSamples))
		defer server.Close()
		*catalogue = server.URL
		fmt.Fprint(out, "The catalogue is a sample of four books.\n\n")
	}

	tools := NewTools(&Gutendex{BaseURL: cmp.Or(*catalogue, "https://gutendex.com"), HTTP: http.DefaultClient})
	tools = tools.WithMiddleware(demo.ShowCalls(out))
	answer, err := ask(ctx, settings.OpenAIClient(), settings.ChatParams(), tools, settings.Question)
	if err == nil {
		fmt.Fprintln(out, answer)
	}
	return err
}

const maxSteps = 10

// ask is the loop that runtime.Loop would run, written by hand.
func ask(
	ctx context.Context, client openai.Client, params openai.ChatCompletionNewParams,
	tools *runtime.Toolset, question string,
) (string, error) {
	definitions, err := openaitools.ChatTools(tools)
	if err != nil {
		return "", err
	}
	params.Tools = definitions
	params.Messages = append(params.Messages, openai.UserMessage(question))
	for range maxSteps {
		completion, err := client.Chat.Completions.New(ctx, params)
		if err != nil {
			return "", err
		}
		messages, err := openaitools.ChatResults(ctx, tools, completion)
		if err != nil {
			return "", err
		}
		if len(messages) == 0 {
			return completion.Choices[0].Message.Content, nil
		}
		params.Messages = append(params.Messages, messages...)
	}
	return "", errors.New("the model gave no answer within the step limit")
}
