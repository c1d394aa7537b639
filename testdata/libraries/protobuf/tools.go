// Package protobuf has tools that take and return protobuf messages, in both APIs.
package protobuf

import (
	"context"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/toolgen/toolgen/testdata/libraries/protobuf/legacypb"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/opaquepb"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/openpb"
)

//go:generate go tool toolgen

// Mirror has tools that return the message that they get, or else Reply.
type Mirror struct {
	Received, Reply proto.Message
	Payer           string
}

func mirror[M proto.Message](m *Mirror, message M) M {
	if m.Received = message; m.Reply != nil {
		return m.Reply.(M)
	}
	return message
}

// OpenOrder returns the order.
//
//toolgen:tool
func (m *Mirror) OpenOrder(order *openpb.Order) *openpb.Order { return mirror(m, order) }

// OpaqueOrder returns the order.
//
//toolgen:tool
func (m *Mirror) OpaqueOrder(order *opaquepb.Order) *opaquepb.Order { return mirror(m, order) }

// OpenUser returns the user.
//
//toolgen:tool
func (m *Mirror) OpenUser(user *openpb.User) *openpb.User { return mirror(m, user) }

// OpaqueUser returns the user.
//
//toolgen:tool
func (m *Mirror) OpaqueUser(user *opaquepb.User) *opaquepb.User { return mirror(m, user) }

// Query returns the query.
//
//toolgen:tool
func (m *Mirror) Query(query *legacypb.Query) *legacypb.Query { return mirror(m, query) }

// Mixed is a Go struct that holds protobuf's types.
type Mixed struct {
	State   openpb.Order_State     `json:"state"`
	At      *timestamppb.Timestamp `json:"at"`
	Commits []*opaquepb.Commit     `json:"commits"`
}

// Mix returns its arguments.
//
//toolgen:tool
func Mix(mixed Mixed) Mixed { return mixed }

// The host fills and hides these for this package, in both APIs and at any depth.
//
//toolgen:field openpb.Transfer.Account from=account
//toolgen:field opaquepb.Transfer.Account from=account
//toolgen:field openpb.Transfer.Approval skip
//toolgen:field opaquepb.Transfer.Approval skip
//toolgen:field openpb.Transfer.Cents required minimum=1
//toolgen:field opaquepb.Transfer.Cents required minimum=1

func account(context.Context) string { return "own" }

// OpenTransfer returns the transfer.
//
//toolgen:tool
func (m *Mirror) OpenTransfer(transfer *openpb.Transfer) *openpb.Transfer { return mirror(m, transfer) }

// OpaqueTransfer returns the transfer.
//
//toolgen:tool
//toolgen:param payer from=account
func (m *Mirror) OpaqueTransfer(payer string, transfer *opaquepb.Transfer) *opaquepb.Transfer {
	m.Payer = payer
	return mirror(m, transfer)
}

//toolgen:field openpb.Batch_Caller.Account from=account
//toolgen:field opaquepb.Batch_Caller.Account from=account

// OpenBatch returns the caller's account.
//
//toolgen:tool
func OpenBatch(batch *openpb.Batch) string { return batch.GetCaller().GetAccount() }

// OpaqueBatch returns the caller's account.
//
//toolgen:tool
func OpaqueBatch(batch *opaquepb.Batch) string { return batch.GetCaller().GetAccount() }

// Anything returns the reply inside an interface.
//
//toolgen:tool
func (m *Mirror) Anything() any { return m.Reply }
