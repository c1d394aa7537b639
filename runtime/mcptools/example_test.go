package mcptools_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/forecast"
	"github.com/toolgen/toolgen/runtime/mcptools"
	"github.com/toolgen/toolgen/runtime/mcptools/internal/desk"
)

// This example serves the weather tools, and then uses them from a client beside
// tools of its own.
func Example() {
	ctx := context.Background()
	serverSide, transport := mcp.NewInMemoryTransports()

	server := mcp.NewServer(&mcp.Implementation{Name: "weather", Version: "1.0.0"}, nil)
	if err := mcptools.AddTools(server, forecast.NewTools(), nil); err != nil {
		log.Fatal(err)
	}
	if _, err := server.Connect(ctx, serverSide, nil); err != nil {
		log.Fatal(err)
	}

	local := desk.NewTools(new(desk.Desk))
	client := mcp.NewClient(&mcp.Implementation{Name: "assistant", Version: "1.0.0"}, nil)
	client.AddReceivingMiddleware(mcptools.ForwardProgress)
	session, err := client.Connect(ctx, transport, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	remote, err := mcptools.RemoteTools(ctx, session, nil)
	if err != nil {
		log.Fatal(err)
	}
	tools, err := runtime.Merge(local, remote)
	if err != nil {
		log.Fatal(err)
	}

	result := tools.Dispatch(ctx, runtime.Call{Name: "get_weather", Arguments: `{"city": "Prague"}`})
	fmt.Println(result.Content)
	// Output:
	// {"city":"Prague","temperature":5,"units":"celsius","conditions":"light rain"}
}
