// Package peers measures toolgen beside other libraries, on the same functions
// and the same input. Run ./compare to see the figures.
package peers

import (
	"context"
	"time"
)

//go:generate go tool toolgen

// The check tags are go-playground/validator's form of the same rules.

// Query is a flat call.
type Query struct {
	City  string `json:"city" jsonschema:"minLength=1,maxLength=80" check:"required,min=1,max=80"`
	Units string `json:"units" jsonschema:"enum=celsius,enum=fahrenheit" check:"required,oneof=celsius fahrenheit"`
}

// Report answers a Query.
type Report struct {
	City        string  `json:"city"`
	Temperature float64 `json:"temperature"`
	Units       string  `json:"units"`
}

// Weather returns the weather in a city.
//
//toolgen:tool
func Weather(_ context.Context, query Query) (Report, error) {
	return Report{City: query.City, Temperature: 21.5, Units: query.Units}, nil
}

// Order is a nested call.
type Order struct {
	CustomerID int64    `json:"customer_id" jsonschema:"minimum=1" check:"required,min=1"`
	Currency   string   `json:"currency" jsonschema:"enum=CZK,enum=EUR,enum=USD" check:"required,oneof=CZK EUR USD"`
	Items      []Item   `json:"items" jsonschema:"minItems=1" check:"required,min=1,dive"`
	ShipTo     Address  `json:"ship_to" check:"required"`
	Tags       []string `json:"tags,omitempty" jsonschema:"maxItems=10" check:"max=10"`
	Note       string   `json:"note,omitempty" jsonschema:"maxLength=500" check:"max=500"`
}

// Item is a line of an Order.
type Item struct {
	SKU      string  `json:"sku" jsonschema:"minLength=3,maxLength=32" check:"required,min=3,max=32"`
	Name     string  `json:"name" check:"required"`
	Quantity int     `json:"quantity" jsonschema:"minimum=1,maximum=100" check:"required,min=1,max=100"`
	Price    float64 `json:"price" jsonschema:"minimum=0" check:"min=0"`
	Gift     bool    `json:"gift,omitempty"`
}

// Address is where an Order goes.
type Address struct {
	Street  string `json:"street" check:"required"`
	City    string `json:"city" check:"required"`
	Zip     string `json:"zip" jsonschema:"pattern=^[0-9]{5}$" check:"required,len=5,numeric"`
	Country string `json:"country" jsonschema:"minLength=2,maxLength=2" check:"required,len=2"`
}

// Receipt answers an Order.
type Receipt struct {
	CustomerID int64 `json:"customer_id"`
	Pieces     int   `json:"pieces"`
}

// Place places an order.
//
//toolgen:tool
func Place(_ context.Context, order Order) (Receipt, error) {
	receipt := Receipt{CustomerID: order.CustomerID}
	for _, item := range order.Items {
		receipt.Pieces += item.Quantity
	}
	return receipt, nil
}

// File is a call that is mostly text.
type File struct {
	Path    string `json:"path" jsonschema:"minLength=1" check:"required"`
	Content string `json:"content" check:"required"`
}

// Size is how much a tool received.
type Size struct {
	Size int `json:"size"`
}

// Save saves a file.
//
//toolgen:tool
func Save(_ context.Context, file File) (Size, error) { return Size{len(file.Content)}, nil }

// Page asks for rows.
type Page struct {
	Limit int `json:"limit" jsonschema:"minimum=0,maximum=1000" check:"min=0,max=1000"`
}

// Row is one line of a large result.
type Row struct {
	ID      int64     `json:"id"`
	Name    string    `json:"name"`
	Email   string    `json:"email"`
	Balance float64   `json:"balance"`
	Active  bool      `json:"active"`
	Created time.Time `json:"created"`
	Tags    []string  `json:"tags"`
}

var table []Row

// Rows returns the first rows of a table.
//
//toolgen:tool
func Rows(_ context.Context, page Page) ([]Row, error) { return table[:page.Limit], nil }
