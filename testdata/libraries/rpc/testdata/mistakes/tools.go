// Package mistakes has tools that cannot be generated.
package mistakes

import (
	"encoding/json"
	"sync"

	"connectrpc.com/connect"
	"github.com/jackc/pgx/v5/pgtype"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/toolgen/toolgen/testdata/libraries/protobuf/opaquepb"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/openpb"
)

// Watches a service.
//
//toolgen:use healthpb.HealthClient.Watch

//toolgen:field openpb.Transfer.Cents as=string
//toolgen:field openpb.Transfer.Approver from=approver
//toolgen:field opaquepb.Transfer.Approval required

var _ healthpb.HealthClient

// Follows the transfers.
//
//toolgen:tool
func Follow() *connect.ServerStreamForClient[openpb.Transfer] { return nil }

// Embedding has a message whose fields Go does not promote.
type Embedding struct{ *opaquepb.Commit }

// Stores its arguments.
//
//toolgen:tool
func Store(open *openpb.Transfer, opaque *opaquepb.Transfer, packed *anypb.Any) Embedding {
	return Embedding{}
}

// Returns a response beside another result.
//
//toolgen:tool
func Both() (response *connect.Response[openpb.Commit], cached bool) { return nil, false }

// Takes and returns types whose field Valid would show.
//
//toolgen:tool
func Reserve(area pgtype.Circle, label string) (none pgtype.Range[pgtype.Date]) { return none }

// Defined has the fields of a message, and no descriptor.
type Defined openpb.Commit

// Cache has a marshaler whose values cannot be looked at without its lock.
type Cache struct {
	mutex  sync.Mutex
	values map[string]any
}

// MarshalJSON writes the values.
func (c *Cache) MarshalJSON() ([]byte, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return json.Marshal(c.values)
}

// Takes and returns types in which a hidden field would not be found.
//
//toolgen:tool
func Remember(commit *Defined) *Cache { return nil }

// Marshaled has a marshaler that does not know what its message hides.
type Marshaled openpb.Commit

// MarshalJSON writes the message.
func (m *Marshaled) MarshalJSON() ([]byte, error) { return json.Marshal((*openpb.Commit)(m)) }

// Returns a message behind a marshaler.
//
//toolgen:tool
func Recall() *Marshaled { return nil }

// Returns a message that is not built.
//
//toolgen:tool
func Draft() (draft opaquepb.User_builder) { return draft }
