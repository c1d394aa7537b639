// Package sample holds tools with every shape of schema, for the tests of the
// profiles.
package sample

import (
	"time"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// Currency is a currency code.
type Currency string

// The currencies.
const (
	Koruna Currency = "CZK"
	Euro   Currency = "EUR"
)

// Item is a line of an order.
type Item struct {
	SKU      string  `json:"sku" jsonschema:"minLength=2,maxLength=8"`
	Quantity int     `json:"quantity" jsonschema:"minimum=1,maximum=100,default=1"`
	Price    float64 `json:"price" jsonschema:"exclusiveMinimum=0,multipleOf=0.5"`
	Note     *string `json:"note"`
}

// Address is where an order goes.
type Address struct {
	Zip     string `json:"zip" jsonschema:"pattern=^[0-9]{5}$"`
	Contact string `json:"contact,omitempty" jsonschema:"format=email"`
	Map     string `json:"map,omitempty" jsonschema:"format=uri"`
}

// Order is an order.
type Order struct {
	ID       int64    `json:"id"`
	Currency Currency `json:"currency,omitempty"`
	Items    []Item   `json:"items" jsonschema:"minItems=1,maxItems=3"`
	Tags     []string `json:"tags,omitempty" jsonschema:"uniqueItems=true"`
	ShipTo   *Address `json:"ship_to"`
	Gift     bool     `json:"gift,omitempty"`
}

// CreateOrder places an order.
//
//toolgen:tool
func CreateOrder(Order) {}

// Slot is a time in a room.
type Slot struct {
	Start  time.Time     `json:"start"`
	Length time.Duration `json:"length"`
	Room   uint8         `json:"room"`
	Corner [2]float64    `json:"corner"`
	Badge  []byte        `json:"badge,omitempty"`
}

// Schedule books a slot.
//
//toolgen:tool
func Schedule(Slot) {}

// Filter selects records.
type Filter struct {
	Field string   `json:"field"`
	All   []Filter `json:"all"`
	Not   *Filter  `json:"not"` // Records to leave out.
}

// Query is a search.
type Query struct {
	Filter Filter `json:"filter"` // What to look for.
}

// Search finds records.
//
//toolgen:tool
func Search(Query) {}

// Action is something to do to a ticket.
type Action interface{ action() }

// Close closes a ticket.
type Close struct {
	Reason string `json:"reason,omitempty"`
}

// Assign hands a ticket over.
type Assign struct {
	Team int `json:"team" jsonschema:"minimum=1"`
}

func (Close) action()  {}
func (Assign) action() {}

// Plan is a list of actions.
type Plan struct {
	First Action   `json:"first"`
	Then  []Action `json:"then,omitempty"`
	Last  Action   `json:"last,omitempty"`
}

// Act changes a ticket.
//
//toolgen:tool
func Act(Plan) {}

// Change is an edit to a ticket.
type Change struct {
	Owner runtime.Nullable[string] `json:"owner,omitzero"`
}

// Update edits a ticket.
//
//toolgen:tool
func Update(Change) {}

// Labels are the labels of a ticket.
type Labels struct {
	Names  map[string]string  `json:"names"`
	Places map[int]Address    `json:"places,omitempty"`
	Saved  map[string]*Filter `json:"saved,omitempty"`
}

// Label labels a ticket.
//
//toolgen:tool
func Label(Labels) {}

// Record is any value.
type Record struct {
	Value any `json:"value"`
}

// Store keeps a value.
//
//toolgen:tool
func Store(Record) {}

// Ping takes no arguments.
//
//toolgen:tool
func Ping() {}
