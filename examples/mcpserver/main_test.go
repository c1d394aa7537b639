package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestMain lets the tests start this binary as the example program.
func TestMain(m *testing.M) {
	if os.Getenv("MCPSERVER_RUN_MAIN") != "" {
		main()
		return
	}
	m.Run()
}

func command(ctx context.Context, arguments ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, os.Args[0], arguments...)
	cmd.Env = append(os.Environ(), "MCPSERVER_RUN_MAIN=1")
	return cmd
}

func checkWeather(t *testing.T, transport mcp.Transport) {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	defer func() { assert.NoError(t, session.Close()) }()

	list, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.Equal(t, "get_weather", list.Tools[0].Name)
	assert.True(t, list.Tools[0].Annotations.ReadOnlyHint)
	assert.NotNil(t, list.Tools[0].OutputSchema)

	result, err := session.CallTool(
		t.Context(),
		&mcp.CallToolParams{Name: "get_weather", Arguments: map[string]string{"city": "Иркутск"}},
	)
	require.NoError(t, err)
	assert.Subset(t, result.StructuredContent, map[string]any{"temperature": -15.0, "units": "celsius"})
	assert.Empty(t, session.ID())
}

func TestStdio(t *testing.T) {
	checkWeather(t, &mcp.CommandTransport{Command: command(t.Context())})
}

func TestAsk(t *testing.T) {
	asked := make(chan string, 1)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			asked <- request.Params.Message
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"approve": true}}, nil
		},
	})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: command(t.Context(), "-ask")}, nil)
	require.NoError(t, err)
	defer func() { assert.NoError(t, session.Close()) }()

	arguments := map[string]string{"City": "Prague"}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "get_weather", Arguments: arguments})
	require.NoError(t, err)
	assert.False(t, result.IsError)
	assert.Contains(t, <-asked, `{"city":"Prague","units":"celsius"}`)
}

func TestHTTP(t *testing.T) {
	cmd := command(t.Context(), "-http", ":0")
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The end of the test's context kills it.
	line, err := bufio.NewReader(stderr).ReadString('\n')
	require.NoError(t, err)
	endpoint := strings.TrimSpace(strings.TrimPrefix(line, "serving MCP at "))
	require.Regexp(t, `^http://127\.0\.0\.1:\d+$`, endpoint)
	checkWeather(t, &mcp.StreamableClientTransport{Endpoint: endpoint})
}

func TestOnlyLoopback(t *testing.T) {
	_, err := loopbackAddress("0.0.0.0:8080")
	require.ErrorContains(t, err, "not a loopback address")
	_, err = loopbackAddress("8080")
	require.ErrorContains(t, err, "a host and a port")
}
