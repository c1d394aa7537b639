package rpc

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http/httptest"
	"testing"

	"connectrpc.com/connect"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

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

func TestTheModelReadsEachFieldsFault(t *testing.T) {
	faults := &errdetails.BadRequest{FieldViolations: []*errdetails.BadRequest_FieldViolation{
		{Field: "name", Description: "is taken", Reason: "TAKEN"},
		{Field: "friends[0].name", Description: "is not in postgres://app:hunter2@db"},
	}}
	internals := &errdetails.DebugInfo{Detail: "users.go:41"}
	grpcStatus, err := status.New(codes.InvalidArgument, "bad user").WithDetails(internals, faults)
	require.NoError(t, err)
	connectErr := connect.NewError(connect.CodeInvalidArgument, errors.New("bad user"))
	for _, message := range []proto.Message{internals, faults} {
		detail, err := connect.NewErrorDetail(message)
		require.NoError(t, err)
		connectErr.AddDetail(detail)
	}
	for _, refusal := range []error{grpcStatus.Err(), fmt.Errorf("creating: %w", grpcStatus.Err()), connectErr} {
		tools := NewUserTools(userFunc(func(context.Context, *request) (*response, error) { return nil, refusal }))
		result := tools.Dispatch(t.Context(), runtime.Call{Name: ToolCreateUser, Arguments: `{"name":"ada"}`})
		assert.Equal(t, "Error: "+refusal.Error()+"\n- name: is taken\n- friends[0].name: is not in postgres://db",
			result.Content)
		assert.Equal(t, refusal, result.Err)
	}
}

func TestRequestBesideOtherParameters(t *testing.T) {
	tools := NewInvitationTools()
	assert.Equal(t, "ada invites bob", check.Runs(t, tools, ToolInvite, `{"name":"bob"}`))
	assert.Equal(t, "false", check.Runs(t, tools, ToolCompare, `{"a":{"token":"x"},"b":{}}`))
	assert.Contains(t, check.Refused(t, tools, ToolCompare, `{"a":{}}`), "b: is required")
}
