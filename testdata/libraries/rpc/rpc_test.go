package rpc

import (
	"context"
	"errors"
	"net"
	"net/http/httptest"
	"testing"

	"connectrpc.com/connect"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/testdata/libraries/internal/check"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/openpb"
)

func TestGRPCClient(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	services, server := health.NewServer(), grpc.NewServer()
	services.SetServingStatus("mail", healthpb.HealthCheckResponse_UNKNOWN)
	healthpb.RegisterHealthServer(server, services)
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	defer func() { assert.NoError(t, conn.Close()) }()

	tools := NewHealthTools(healthpb.NewHealthClient(conn))
	assert.Equal(t, `{"status":"SERVING"}`, check.Runs(t, tools, "check_health", `{}`))
	assert.Equal(t, `{"status":"UNKNOWN"}`, check.Runs(t, tools, "check_health", `{"service":"mail"}`))
	assert.Contains(t, check.Refused(t, tools, "check_health", `{"opts":[]}`), "opts: is not a known field")

	result := tools.Dispatch(t.Context(), runtime.Call{Name: "check_health", Arguments: `{"service":"fax"}`})
	assert.Equal(t, runtime.Failed, result.Outcome)
	assert.Equal(t, codes.NotFound, status.Code(result.Err))

	// Here the host gives the call options.
	brief := NewBriefTools(healthpb.NewHealthClient(conn))
	result = brief.Dispatch(t.Context(), runtime.Call{Name: "check_briefly", Arguments: `{"service":""}`})
	assert.Equal(t, codes.ResourceExhausted, status.Code(result.Err))
}

type (
	request  = connect.Request[openpb.User]
	response = connect.Response[openpb.User]
)

// userFunc is a [UserClient].
type userFunc func(context.Context, *request) (*response, error)

func (f userFunc) CreateUser(ctx context.Context, r *request) (*response, error) { return f(ctx, r) }

func TestConnectClient(t *testing.T) {
	const procedure = "/shop.Users/CreateUser"
	create := func(_ context.Context, r *request) (*response, error) {
		if r.Msg.GetName() == "root" {
			return nil, connect.NewError(connect.CodeAlreadyExists, errors.New("the name is taken"))
		}
		return connect.NewResponse(&openpb.User{Name: r.Msg.GetName(), PasswordHash: "secret"}), nil
	}
	server := httptest.NewServer(connect.NewUnaryHandler(procedure, create))
	defer server.Close()
	client := connect.NewClient[openpb.User, openpb.User](server.Client(), server.URL+procedure)

	for _, tools := range []*runtime.Toolset{NewUserTools(userFunc(client.CallUnary)), NewUserTools(userFunc(create))} {
		assert.Equal(t, `{"name":"ada","friends":[],"by_id":{}}`, check.Runs(t, tools, ToolCreateUser, `{"name":"ada"}`))

		result := tools.Dispatch(t.Context(), runtime.Call{Name: ToolCreateUser, Arguments: `{"name":"root"}`})
		assert.Equal(t, "Error: already_exists: the name is taken", result.Content)
		assert.Equal(t, connect.CodeAlreadyExists, connect.CodeOf(result.Err))
	}

	silent := userFunc(func(context.Context, *request) (*response, error) { return nil, nil })
	assert.Equal(t, "null", check.Runs(t, NewUserTools(silent), ToolCreateUser, `{"name":"ada"}`))
}

func TestRequestBesideOtherParameters(t *testing.T) {
	tools := NewInvitationTools()
	assert.Equal(t, "ada invites bob", check.Runs(t, tools, ToolInvite, `{"name":"bob"}`))
	assert.Equal(t, "false", check.Runs(t, tools, ToolCompare, `{"a":{"token":"x"},"b":{}}`))
	assert.Contains(t, check.Refused(t, tools, ToolCompare, `{"a":{}}`), "b: is required")
}
