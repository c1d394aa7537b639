package google

import (
	"context"
	"net"
	"testing"

	"cloud.google.com/go/secretmanager/apiv1/secretmanagerpb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/testdata/libraries/internal/check"
)

// service stands in for Secret Manager.
type service struct {
	secretmanagerpb.UnimplementedSecretManagerServiceServer
	updates chan *secretmanagerpb.UpdateSecretRequest
}

func (*service) GetSecret(_ context.Context, in *secretmanagerpb.GetSecretRequest) (*secretmanagerpb.Secret, error) {
	return &secretmanagerpb.Secret{
		Name: in.GetName(), CreateTime: &timestamppb.Timestamp{}, Labels: map[string]string{"team": "web"},
		Rotation: &secretmanagerpb.Rotation{NextRotationTime: &timestamppb.Timestamp{}, RotationPeriod: durationpb.New(1e9)},
	}, nil
}

func (s *service) UpdateSecret(
	_ context.Context, in *secretmanagerpb.UpdateSecretRequest,
) (*secretmanagerpb.Secret, error) {
	s.updates <- in
	return in.GetSecret(), nil
}

func start(t *testing.T) (*runtime.Toolset, *service) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	fake, server := &service{updates: make(chan *secretmanagerpb.UpdateSecretRequest, 10)}, grpc.NewServer()
	secretmanagerpb.RegisterSecretManagerServiceServer(server, fake)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, conn.Close()) })
	return NewTools(secretmanagerpb.NewSecretManagerServiceClient(conn)), fake
}

func TestFieldBehaviors(t *testing.T) {
	tools, fake := start(t)
	assert.Contains(t, check.Refused(t, tools, ToolGetSecret, `{}`), "name: is required")
	// The time of creation is OUTPUT_ONLY. The period of rotation and the time to live are INPUT_ONLY.
	assert.JSONEq(t, `{"name":"a","create_time":"1970-01-01T00:00:00Z","rotation":{}}`,
		check.Runs(t, tools, ToolGetSecret, `{"name":"a"}`))
	assert.NotContains(t, check.Runs(t, tools, ToolUpdateSecret, `{"secret":{"ttl":"9s"},"update_mask":"ttl"}`), "ttl")
	secret := (<-fake.updates).GetSecret()
	assert.EqualValues(t, 9, secret.GetTtl().GetSeconds())
	assert.Equal(t, "7", secret.GetEtag())
}

func TestAMaskNamesOnlyWhatTheModelMaySet(t *testing.T) {
	tools, fake := start(t)
	update := func(mask string) string { return `{"secret":{"name":"a"},"update_mask":"` + mask + `"}` }
	check.Runs(t, tools, ToolUpdateSecret, update("labels.team,rotation.rotationPeriod,secret.ttl"))
	paths := (<-fake.updates).GetUpdateMask().GetPaths()
	assert.Equal(t, []string{"labels.team", "rotation.rotation_period", "secret.ttl"}, paths)

	for _, mask := range []string{
		"", "*", "labels,topics", "versionAliases", "etag", "secret", "secret.etag", "labelsx",
		"rotation", "rotation.next_rotation_time",
	} {
		assert.Contains(t, check.Refused(t, tools, ToolUpdateSecret, update(mask)), "update_mask: must", mask)
	}
	assert.Contains(t, check.Refused(t, tools, ToolUpdateSecret, update("rotation")), `"rotation.rotation_period"`)
}
