// Webchat serves a chat over HTTP. It keeps each chat on disk between requests, streams the model's answer, and takes
// approvals. A chat survives a double click, a disconnect and a restart.
//
//	go run ./examples/webchat [-listen ADDRESS] [-dir FOLDER] [-base-url URL] [-model NAME]
//	curl -H 'X-User: ada' localhost:8080/chats/1 -d '{"version": 0, "text": "Cancel order 12."}'
//
// The key comes from OPENAI_API_KEY. With no endpoint or key, a scripted server on loopback stands in for the model.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"regexp"
	"time"

	"github.com/toolgen/toolgen/examples/internal/demo"
	"github.com/toolgen/toolgen/examples/internal/scripted"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitools"
)

func main() { demo.Main(run) }

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("webchat", flag.ExitOnError)
	address := flags.String("listen", "localhost:8080", "the `address` to serve on")
	dir := flags.String("dir", "chats", "the `folder` that keeps the chats")
	settings, err := demo.Parse(flags, args, "")
	if err != nil {
		return err
	}
	stop := settings.ScriptUnless(demo.OpenAIVariables, script, out)
	defer stop()
	model := openaitools.Chat(settings.OpenAIClient(), settings.ChatParams())

	listener, err := net.Listen("tcp", *address)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Serving on http://%s\n", listener.Addr())
	web := http.Server{Handler: newHandler(*dir, model, NewTools()), ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return web.Shutdown(context.WithoutCancel(ctx)) // It waits for the chats that are working.
	}
}

// newHandler serves the chats in a folder, which only one process at a time may use.
func newHandler(dir string, model runtime.Model, tools *runtime.Toolset) http.Handler {
	// With the default claims, a run that has paused would not resume after a restart.
	loop := runtime.Loop{Model: model, Tools: tools, Claims: runtime.DirClaimer(filepath.Join(dir, "claims"))}
	s := &server{loop: loop, store: &store{dir: dir}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /chats/{id}", s.get)
	mux.HandleFunc("POST /chats/{id}", s.post)
	return http.NewCrossOriginProtection().Handler(signIn(mux))
}

var orderNumber = regexp.MustCompile(`\d+`)

// script stands in for a model: it cancels the order whose number is in the message, and then repeats the result.
func script(request scripted.Request) scripted.Turn {
	if request.Body.Get("messages.@reverse.0.role").String() == "tool" {
		return scripted.Turn{Text: request.Results[len(request.Results)-1].Text}
	}
	number := orderNumber.FindString(request.Question)
	if number == "" {
		return scripted.Turn{Text: "Which order should I cancel?"}
	}
	call := scripted.Call{ID: "call", Name: ToolCancelOrder, Arguments: `{"order":` + number + `}`}
	return scripted.Turn{Calls: []scripted.Call{call}}
}
