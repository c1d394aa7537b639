package release

import (
	"encoding/json"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// Item is a line of an order.
type Item struct {
	SKU      string  `json:"sku" jsonschema:"minLength=3"`
	Quantity int     `json:"quantity" jsonschema:"minimum=1"`
	GiftNote *string `json:"gift_note,omitzero"`
}

// Address is where an order goes.
type Address struct {
	City string `json:"city"`
	Zip  string `json:"zip"`
}

// Order is a call of the usual kind.
type Order struct {
	Currency Currency `json:"currency"`
	Items    []Item   `json:"items" jsonschema:"minItems=1"`
	ShipTo   *Address `json:"ship_to,omitzero"`
	Express  *bool    `json:"express,omitzero"`
}

// CreateOrder returns its arguments.
//
//toolgen:tool set=Echo
func CreateOrder(v *Order) *Order { return v }

// Tags is a named list.
//
//toolgen:schema uniqueItems
type Tags []string

// Pair is a generic type.
type Pair[K, V any] struct {
	Key   K `json:"key"`
	Value V `json:"value"`
}

// Lists has slices and arrays.
type Lists struct {
	Ints  []int       `json:"ints,omitzero"`
	Texts []string    `json:"texts,omitzero"`
	Grid  [][]float64 `json:"grid,omitzero"`
	Point *[2]int     `json:"point,omitzero"`
	Hash  *[2]byte    `json:"hash,omitzero"`
	Refs  []*int      `json:"refs,omitzero"`
	Anys  []any       `json:"anys,omitzero"`
	//toolgen:schema minItems=1 maxItems=3 minimum=0 maximum=9
	Digits []int `json:"digits,omitzero"`
	//toolgen:schema enum=r enum=w
	Modes []string `json:"modes,omitzero"`
	//toolgen:schema format=ipv4
	Hosts []string                 `json:"hosts,omitzero"`
	Gaps  []runtime.Nullable[int]  `json:"gaps,omitzero"`
	Pairs []Pair[string, []uint16] `json:"pairs,omitzero"`
	Units []struct{}               `json:"units,omitzero"`
}

// EchoLists returns its arguments.
//
//toolgen:tool name=lists set=Echo
func EchoLists(v Lists) Lists { return v }

// Unique has lists that may not repeat an item.
type Unique struct {
	Tags       Tags              `json:"tags,omitzero"`
	Ints       []int             `json:"ints,omitzero" jsonschema:"uniqueItems=true"`
	Floats     []float64         `json:"floats,omitzero" jsonschema:"uniqueItems=true"`
	Bools      *[2]bool          `json:"bools,omitzero" jsonschema:"uniqueItems=true"`
	Currencies []Currency        `json:"currencies,omitzero" jsonschema:"uniqueItems=true"`
	Items      []Item            `json:"items,omitzero" jsonschema:"uniqueItems=true"`
	Shapes     []Shape           `json:"shapes,omitzero" jsonschema:"uniqueItems=true"`
	Sets       []Tags            `json:"sets,omitzero" jsonschema:"uniqueItems=true"`
	Maps       []map[string]int  `json:"maps,omitzero" jsonschema:"uniqueItems=true"`
	Anys       []any             `json:"anys,omitzero" jsonschema:"uniqueItems=true"`
	Raws       []json.RawMessage `json:"raws,omitzero" jsonschema:"uniqueItems=true"`
	//toolgen:schema nullable
	Maybe Tags     `json:"maybe,omitzero"`
	Plain []string `json:"plain,omitzero"`
}

// EchoUnique returns its arguments.
//
//toolgen:tool name=unique set=Echo
func EchoUnique(v Unique) Unique { return v }

// Slug is a string with limits of its own.
//
//toolgen:schema pattern=^[a-z]+$
type Slug string

// Maps has each kind of key.
type Maps struct {
	ByText     map[string]int            `json:"by_text,omitzero"`
	BySlug     map[Slug]bool             `json:"by_slug,omitzero"`
	ByCurrency map[Currency]float64      `json:"by_currency,omitzero"`
	ByInt      map[int64]string          `json:"by_int,omitzero"`
	ByUint     map[uint8]string          `json:"by_uint,omitzero"`
	ByPriority map[Priority]string       `json:"by_priority,omitzero"`
	ByColour   map[Colour]int            `json:"by_colour,omitzero"`
	ByTime     map[time.Time]int         `json:"by_time,omitzero"`
	Nested     map[string]map[int][]Item `json:"nested,omitzero"`
	//toolgen:schema minProperties=1 maxProperties=2
	Few map[string]any `json:"few,omitzero"`
}

// EchoMaps returns its arguments.
//
//toolgen:tool name=maps set=Echo
func EchoMaps(v Maps) Maps { return v }

// Audit is embedded by value.
type Audit struct {
	Author string `json:"author"`
	Name   int    `json:"name"` // The outer field shadows this one.
}

// Extra is embedded by pointer.
type Extra struct {
	Note *string `json:"note,omitzero"`
}

// Change must name one or two of its fields.
//
//toolgen:schema minProperties=1 maxProperties=2
type Change struct {
	Title runtime.Nullable[string]  `json:"title,omitzero" jsonschema:"minLength=1"`
	Owner runtime.Nullable[Address] `json:"owner,omitzero"`
	Rank  *int                      `json:"rank,omitzero"`
}

// Record follows the rules of encoding/json for fields.
type Record struct {
	Audit
	*Extra
	Name     string `json:"name"`
	Untagged *int   `json:",omitzero"`
	Ignored  string `json:"-"`
	//toolgen:schema required nullable
	Parent *int    `json:"parent"`
	Change *Change `json:"change,omitzero"`
	UserID *int    `json:"user_id,omitzero"`
	UserId *int    `json:"userId,omitzero"` //nolint:revive // It differs from UserID only in spelling.
	City   *string `json:"město,omitzero"`
}

// EchoRecord returns its arguments.
//
//toolgen:tool name=record set=Echo
func EchoRecord(v Record) Record { return v }

// Tree is recursive through a pointer, a list and a map.
type Tree struct {
	Value    *int            `json:"value,omitzero"`
	Next     *Tree           `json:"next,omitzero"`
	Children []Tree          `json:"children,omitzero"`
	Named    map[string]Tree `json:"named,omitzero"`
}

// EchoTree returns its arguments.
//
//toolgen:tool name=tree set=Echo
func EchoTree(v Tree) Tree { return v }
