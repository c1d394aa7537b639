// Package checked has tools with check= inside protobuf messages, in both APIs.
package checked

import (
	"context"
	"errors"

	"github.com/toolgen/toolgen/testdata/libraries/protobuf/opaquepb"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/openpb"
)

//go:generate go tool toolgen

//toolgen:type openpb.Order keep=floor,parts,card check=hasNoPartsOfParts
//toolgen:field openpb.Order.Floor check=isLow
//toolgen:field openpb.Order.Parts optional
//toolgen:field openpb.Order_Card.Card optional check=owns
//toolgen:field opaquepb.Transfer.Account check=owns

func owns(_ context.Context, account string) error {
	if account != "mine" {
		return errors.New("is not yours")
	}
	return nil
}

func isLow(_ context.Context, floor uint32) error {
	if floor > 3 {
		return errors.New("is too high")
	}
	return nil
}

func hasNoPartsOfParts(_ context.Context, order *openpb.Order) error {
	for _, part := range order.GetParts() {
		if len(part.GetParts()) > 0 {
			return errors.New("has parts of parts")
		}
	}
	return nil
}

// Place places an order.
//
//toolgen:tool
func Place(_ *openpb.Order) {}

// Send makes a transfer.
//
//toolgen:tool
func Send(_ *opaquepb.Transfer) {}
