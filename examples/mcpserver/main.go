// Mcpserver serves the weather tools over the Model Context Protocol.
//
//	go run ./examples/mcpserver                        # on standard input and output
//	go run ./examples/mcpserver -ask                   # the client's user approves each call
//	go run ./examples/mcpserver -http 127.0.0.1:8080   # stateless Streamable HTTP
//
// It has no authentication, so it listens only on loopback.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/examples/weather/forecast"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptools"
)

func main() {
	address := flag.String("http", "", "serve Streamable HTTP at this loopback `address` instead of stdio")
	ask := flag.Bool("ask", false, "have the client's user approve each call")
	flag.Parse()
	log.SetFlags(0) // Logs go to standard error; standard output carries the protocol.

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, *address, *ask); err != nil && ctx.Err() == nil {
		log.Fatal("mcpserver: ", err)
	}
}

func run(ctx context.Context, address string, ask bool) error {
	tools := forecast.NewTools()
	if ask {
		tools = tools.WithPolicy(askFirst)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "weather", Version: "1.0.0"}, nil)
	if err := mcptools.AddTools(server, tools, nil); err != nil {
		return err
	}
	if address == "" {
		return server.Run(ctx, &mcp.StdioTransport{})
	}
	address, err := loopbackAddress(address)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	log.Printf("serving MCP at http://%s", listener.Addr())
	return serveHTTP(ctx, server, listener)
}

// askFirst holds every call. The server then shows the client's user this reason, and
// the arguments as the tool will get them, which is what BoundCall.JSON returns.
func askFirst(context.Context, runtime.BoundCall) runtime.Decision {
	return runtime.Hold("This server asks before every call.")
}

// loopbackAddress checks an address, and takes a missing host to mean 127.0.0.1.
func loopbackAddress(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", fmt.Errorf("-http wants a host and a port, such as 127.0.0.1:8080: %w", err)
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() {
		return "", fmt.Errorf("%s is not a loopback address, and this example has no authentication", host)
	}
	return net.JoinHostPort(host, port), nil
}

func serveHTTP(ctx context.Context, server *mcp.Server, listener net.Listener) error {
	handler := mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true},
	)
	web := &http.Server{Handler: http.NewCrossOriginProtection().Handler(handler), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
