// Package assistant offers the shop's existing code to a model.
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
//toolgen:result keep=email

//toolgen:type db.Order keep=id,product,quantity,note

//toolgen:use db.Queries.ListOrders readonly
//toolgen:param userID from=auth.UserID
//toolgen:result keep=id,product

// Returns one of the customer's orders, with its quantity and note.
//
//toolgen:use db.Queries.GetOrder readonly
//toolgen:param id check=Access.OwnsOrder description="The order's id, from list_orders."

// Orders a product for the customer, and returns the new order.
//
//toolgen:use db.Queries.CreateOrder

//toolgen:field db.CreateOrderParams.UserID from=auth.UserID

//toolgen:use shipping.ShippingClient.Estimate name=estimate_delivery readonly

//toolgen:field shipping.EstimateRequest.Country required pattern=`^[A-Z]{2}$`
