package release

import (
	"net/netip"
	"time"
)

// Critique is an answer with a field of each kind that reads differently while it is cut off.
//
//toolgen:answer
type Critique struct {
	Summary  string            `json:"summary" jsonschema:"minLength=5"`
	Score    int               `json:"score" jsonschema:"maximum=100"`
	Currency Currency          `json:"currency"`
	Words    []Word            `json:"words" jsonschema:"maxItems=2"`
	Span     *Span             `json:"span"`
	Shapes   []Shape           `json:"shapes,omitempty"`
	Notes    map[string]string `json:"notes,omitempty"`
	Pair     [2]int            `json:"pair,omitzero"`
	Address  netip.Addr        `json:"address,omitzero"`
	Wait     time.Duration     `json:"wait,omitzero"`
	Extra    any               `json:"extra,omitempty"`
	Language string            `json:"language" jsonschema:"default=en"`
	Secret   string            `json:"secret" jsonschema:"-"`
}

// Echoes is an answer that can hold the arguments of each tool that returns them, under that tool's name.
//
//toolgen:answer
type Echoes struct {
	Scalars   *Scalars   `json:"scalars"`
	Limits    *Limits    `json:"limits"`
	Formats   *Formats   `json:"formats"`
	Special   *Special   `json:"special"`
	Lists     *Lists     `json:"lists"`
	Unique    *Unique    `json:"unique"`
	Maps      *Maps      `json:"maps"`
	Record    *Record    `json:"record"`
	Tree      *Tree      `json:"tree"`
	Unions    *Unions    `json:"unions"`
	Converted *Converted `json:"converted"`
}
