// Package assistant offers the shop's existing code to a model, with comments alone.
package assistant

import (
	_ "github.com/toolgen/toolgen/examples/existing/auth" // The directives below name these packages.
	_ "github.com/toolgen/toolgen/examples/existing/db"
	_ "github.com/toolgen/toolgen/examples/existing/shipping"
)

//go:generate go tool toolgen

// Returns the customer's account.
//
//toolgen:use db.Queries.GetUser name=get_account readonly
//toolgen:param id from=auth.UserID

//toolgen:field db.User.PasswordHash skip

//toolgen:use db.Queries.ListOrders readonly
//toolgen:param userID from=auth.UserID

// Orders a product for the customer, and returns the new order.
//
//toolgen:use db.Queries.CreateOrder

//toolgen:field db.CreateOrderParams.UserID from=auth.UserID

//toolgen:use shipping.ShippingClient.Estimate name=estimate_delivery readonly

//toolgen:field shipping.EstimateRequest.Country required pattern=`^[A-Z]{2}$`
