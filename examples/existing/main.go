// Existing lets a model use a shop's SQL queries and a gRPC service, neither of which was written for it.
//
//	go run . [-user ID]
//
// A script stands in for the model. The database and the gRPC server are real.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/toolgen/toolgen/examples/existing/assistant"
	"github.com/toolgen/toolgen/examples/existing/auth"
	"github.com/toolgen/toolgen/examples/existing/db"
	"github.com/toolgen/toolgen/examples/existing/shipping"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func main() {
	user := flag.Int64("user", 1, "the `id` of the signed-in user, 1 or 2")
	flag.Parse()
	if err := run(auth.WithUser(context.Background(), *user), script(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// script makes the calls that a model might, with one mistake and one id that is the second user's.
func script() runtime.Model {
	return tooltest.Script(
		tooltest.Call("get_account", `{}`),
		tooltest.Call("create_order", `{"product":"mug","quantity":0}`),
		tooltest.Call("create_order", `{"product":"mug","quantity":2,"note":"Blue, please."}`),
		tooltest.Call("get_order", `{"id":2}`),
		tooltest.Call("list_orders", `{}`).AndCall("estimate_delivery", `{"country":"CZ","speed":"SPEED_EXPRESS"}`),
		tooltest.Say("Two mugs are ordered. By express they would arrive tomorrow, for 19.00."),
	)
}

func run(ctx context.Context, model runtime.Model, out io.Writer) error {
	database, err := db.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = database.Close() }()

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := grpc.NewServer()
	shipping.RegisterShippingServer(server, shipping.Server{})
	go func() { _ = server.Serve(listener) }() // If it fails, so do the client's calls.
	defer server.Stop()

	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()

	queries := db.New(database)
	tools := assistant.NewTools(assistant.Access{Queries: queries}, queries, shipping.NewShippingClient(conn))
	loop := runtime.Loop{Model: model, Tools: tools.WithMiddleware(showCalls(out))}
	conversation, err := loop.Run(ctx, runtime.User("Order two blue mugs. How soon can they be in Prague?"))
	if err != nil {
		return err
	}
	fmt.Fprintln(out, conversation.Text())
	return nil
}

func showCalls(out io.Writer) runtime.Middleware {
	return func(ctx context.Context, call runtime.BoundCall, next runtime.Next) runtime.Result {
		result := next(ctx)
		fmt.Fprintf(out, "> %s %s\n%s\n\n", call.Call.Name, call.Call.Arguments, result.Content)
		return result
	}
}
