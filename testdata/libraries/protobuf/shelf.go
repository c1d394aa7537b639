package protobuf

import (
	"google.golang.org/protobuf/types/known/apipb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	"github.com/toolgen/toolgen/testdata/libraries/protobuf/hybridpb"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/openpb"
)

//toolgen:field hybridpb.Book.Etag readOnly=false
//toolgen:field hybridpb.Book.Barcode writeOnly
//toolgen:field hybridpb.Book.String skip
//toolgen:field hybridpb.Book_Loan.Reader from=account
//toolgen:field hybridpb.Book.Loan optional
//toolgen:field hybridpb.Book.Sequel optional

// Book returns the book.
//
//toolgen:tool
func (m *Mirror) Book(book *hybridpb.Book) *hybridpb.Book { return mirror(m, book) }

// LeanOrder returns a little of the order.
//
//toolgen:tool
//toolgen:param order keep=count,card,parts.gift
//toolgen:result keep=count,balance,placed_at,card,parts.gift,by_number.state,voucher.count
func (m *Mirror) LeanOrder(order *openpb.Order) *openpb.Order { return mirror(m, order) }

// LeanBatch returns the caller's account.
//
//toolgen:tool
//toolgen:param batch keep=ids
func LeanBatch(batch *openpb.Batch) string { return batch.GetCaller().GetAccount() }

//toolgen:type apipb.Method keep=name

// API returns another module's message, which holds one that has keep=.
//
//toolgen:tool
func API() *apipb.Api {
	return &apipb.Api{Name: "library", Methods: []*apipb.Method{{Name: "Lend", RequestTypeUrl: "long"}}}
}

// Profile is a Go struct that a mask applies to.
type Profile struct {
	Email string `json:"email"`
	Role  string `json:"role"`
}

// UpdateProfile returns its arguments. A parameter has the name of a field that is left out.
//
//toolgen:tool
//toolgen:param profile keep=email
func UpdateProfile(role string, profile Profile, mask *fieldmaskpb.FieldMask) []string {
	return append([]string{role, profile.Email}, mask.GetPaths()...)
}

// UpdateReader has an update's mask whose name starts like that of a result's.
//
//toolgen:tool
//toolgen:param reader keep=email
func UpdateReader(reader Profile, readerMask, readMask *fieldmaskpb.FieldMask) []string {
	return append(append([]string{reader.Email}, readerMask.GetPaths()...), readMask.GetPaths()...)
}
