package release

import (
	"encoding/json"
	"math/big"
)

// Shape is a union.
type Shape interface{ isShape() }

// Circle is a variant by value.
type Circle struct {
	Radius float64 `json:"radius" jsonschema:"minimum=0"`
}

// TextBox is a variant by pointer.
type TextBox struct {
	Text     string    `json:"text"`
	Currency *Currency `json:"currency,omitzero"`
}

// Dot is a variant without fields, under a name of its own.
//
//toolgen:schema variant=point
type Dot struct{}

// Group makes the union recursive.
type Group struct {
	Shapes []Shape `json:"shapes"`
}

func (Circle) isShape()   {}
func (*TextBox) isShape() {}
func (Dot) isShape()      {}
func (Group) isShape()    {}

// Filter is a union with a tag of its own.
//
//toolgen:schema discriminator=op
type Filter interface{ isFilter() }

// Not is the opposite of a filter.
type Not struct {
	Filter Filter `json:"filter"`
}

// Equals has a field with the usual name of a tag.
type Equals struct {
	Type  string `json:"type"`
	Value any    `json:"value"`
}

func (Not) isFilter()    {}
func (Equals) isFilter() {}

// Unions has unions in each place.
type Unions struct {
	Shape  Shape            `json:"shape,omitzero"`
	Shapes []Shape          `json:"shapes,omitzero"`
	Named  map[string]Shape `json:"named,omitzero"`
	Filter Filter           `json:"filter,omitzero"`
	After  *Address         `json:"after,omitzero"`
}

// EchoUnions returns its arguments.
//
//toolgen:tool name=unions set=Echo
func EchoUnions(v Unions) Unions { return v }

// Captured keeps the JSON that its unmarshaler was given.
type Captured struct{ JSON string }

// UnmarshalJSON keeps data.
func (c *Captured) UnmarshalJSON(data []byte) error {
	c.JSON = string(data)
	return nil
}

// MarshalJSON gives it back.
func (c Captured) MarshalJSON() ([]byte, error) { return json.RawMessage(c.JSON).MarshalJSON() }

// Drawing is the form on the wire of a [Sketch].
type Drawing struct {
	Shapes []Shape          `json:"shapes" jsonschema:"uniqueItems=true"`
	Scale  int              `json:"scale" jsonschema:"default=1"`
	Rates  map[Currency]int `json:"rates,omitzero"`
	Serial *int64           `json:"serial,string,omitzero"`
	Raw    json.RawMessage  `json:"raw,omitzero"`
	//toolgen:schema as=Address
	Origin *Captured `json:"origin,omitzero"`
}

// Sketch is checked as a [Drawing].
//
//toolgen:schema as=Drawing
type Sketch struct{ Captured }

// Converted has values that are checked as one type and unmarshaled as another.
type Converted struct {
	//toolgen:schema as=int64 minimum=0
	Big *Huge `json:"big,omitzero"`
	//toolgen:schema as=[]string uniqueItems maxItems=2
	Words  *Captured `json:"words,omitzero"`
	Sketch *Sketch   `json:"sketch,omitzero"`
	//toolgen:schema uniqueItems
	Sketches []Sketch `json:"sketches,omitzero"`
}

// EchoConverted returns its arguments.
//
//toolgen:tool name=converted set=Echo
func EchoConverted(v Converted) Converted { return v }

// Huge is an integer of any size that marshals to a JSON number, as a bare big.Int does not.
type Huge struct{ big.Int }
