// Package rpc makes tools of a gRPC client and a connect client.
package rpc

import (
	"context"

	"connectrpc.com/connect"
	"google.golang.org/grpc"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/toolgen/toolgen/testdata/libraries/protobuf/openpb"
)

//go:generate go tool toolgen

// Says whether a service is up.
//
//toolgen:use healthpb.HealthClient.Check name=check_health readonly set=Health

// Says whether a service is up, if that takes few words.
//
//toolgen:use healthpb.HealthClient.Check name=check_briefly readonly set=Brief
//toolgen:param opts from=smallReplies

func smallReplies(context.Context) []grpc.CallOption {
	return []grpc.CallOption{grpc.MaxCallRecvMsgSize(1)}
}

var _ healthpb.HealthClient

// UserClient is a client as protoc-gen-connect-go declares one.
type UserClient interface {
	// Creates a user.
	//
	//toolgen:tool set=User
	CreateUser(context.Context, *connect.Request[openpb.User]) (*connect.Response[openpb.User], error)
}

func signedIn(context.Context) string { return "ada" }

// Invite says who invites whom.
//
//toolgen:tool set=Invitation
//toolgen:param host from=signedIn
func Invite(host string, guest *connect.Request[openpb.User]) string {
	return host + " invites " + guest.Msg.GetName()
}

// Compare takes two requests.
//
//toolgen:tool set=Invitation
func Compare(a, b *connect.Request[openpb.Commit]) bool { return a.Msg.GetToken() == b.Msg.GetToken() }
