package release

import (
	"encoding/json"
	"errors"
	"image"
	"net/url"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// Secret hides itself with a value receiver.
type Secret string

// MarshalJSON writes a mask.
func (Secret) MarshalJSON() ([]byte, error) { return []byte(` { "hidden" : "<*>" } `), nil }

// Token hides itself with a pointer receiver.
type Token struct{ Value string }

// MarshalText writes a mask.
func (*Token) MarshalText() ([]byte, error) { return []byte("***"), nil }

// Email is a string that hides itself, also as a key.
type Email string

// MarshalText writes a mask.
func (Email) MarshalText() ([]byte, error) { return []byte("***"), nil }

// Even counts as zero if it is even.
type Even int

// IsZero is what omitzero asks.
func (e Even) IsZero() bool { return e%2 == 0 }

// Report has the types that are written just as encoding/json writes them.
type Report struct {
	Audit
	*Extra
	Name     string
	Scalars  Scalars
	Lists    Lists
	Maps     Maps
	Tree     Tree
	Change   Change
	List     []string
	Map      map[int]*float32
	Bytes    []byte
	Array    [2]uint8
	Double   **int
	When     time.Time
	Raw      json.RawMessage
	Number   json.Number
	Any      any
	Nullable runtime.Nullable[int]
	Foreign  image.Rectangle
	Secret   Secret
	Secrets  []*Secret
	Token    Token
	Email    Email
	Colour   *Colour
	Currency Currency
	Inline   struct{ A, B float64 }
	Quoted   string `json:",string"`
	Dash     int    `json:"-,"` //nolint:staticcheck // The name is a dash.
	Symbols  int    `json:"<a&b> ž"`

	EmptyText   string         `json:",omitempty"`
	EmptyFloat  float64        `json:",omitempty"`
	EmptyBool   bool           `json:",omitempty"`
	EmptyList   []int          `json:",omitempty"`
	EmptyMap    map[string]int `json:",omitempty"`
	EmptyArray  [0]int         `json:",omitempty"`
	EmptyAny    any            `json:",omitempty"`
	EmptyStruct Address        `json:",omitempty"`
	EmptySecret Secret         `json:",omitempty"`
	ZeroFloat   float64        `json:",omitzero"`
	ZeroStruct  Address        `json:",omitzero"`
	ZeroArray   [2]bool        `json:",omitzero"`
	ZeroTime    time.Time      `json:",omitzero"`
	ZeroEven    Even           `json:",omitzero"`
	ZeroPointer *Even          `json:",omitzero"`
}

// Event is a union that only results have.
type Event interface{ isEvent() }

// Custom is a variant that writes itself.
type Custom struct{ JSON string }

func (Custom) isEvent() {}

// MarshalJSON writes c.JSON, and fails if that is empty.
func (c Custom) MarshalJSON() ([]byte, error) {
	if c.JSON == "" {
		return nil, errors.New("nothing to write")
	}
	return []byte(c.JSON), nil
}

// Lifetime is a duration under another name.
type Lifetime time.Duration

// Departures has the types that are not written as encoding/json writes them.
type Departures struct {
	Wait    time.Duration         `json:"wait,omitzero"`
	Waits   map[time.Duration]int `json:"waits,omitzero"`
	Lives   map[Lifetime]int      `json:"lives,omitzero"`
	Link    *url.URL              `json:"link,omitzero"`
	Shapes  []Shape               `json:"shapes,omitzero"`
	Event   Event                 `json:"event,omitzero"`
	Tokens  map[string]Token      `json:"tokens,omitzero"`
	ByEmail map[Email]int         `json:"by_email,omitzero"`
}

// Source has a tool for each kind of result. Each returns Value.
type Source struct {
	Value any
	Err   error
}

// Report returns a struct.
//
//toolgen:tool set=Source
func (s *Source) Report() (Report, error) { return s.Value.(Report), s.Err }

// Departures returns another.
//
//toolgen:tool set=Source
func (s *Source) Departures() Departures { return s.Value.(Departures) }

// Tree returns a pointer.
//
//toolgen:tool set=Source
func (s *Source) Tree() *Tree { return s.Value.(*Tree) }

// Floats returns a list.
//
//toolgen:tool set=Source
func (s *Source) Floats() []float64 { return s.Value.([]float64) }

// Text returns a string.
//
//toolgen:tool set=Source
func (s *Source) Text() string { return s.Value.(string) }

// Email returns a string with a marshaler.
//
//toolgen:tool set=Source
func (s *Source) Email() Email { return s.Value.(Email) }

// Anything returns an interface.
//
//toolgen:tool set=Source
func (s *Source) Anything() any { return s.Value }

// Image returns media.
//
//toolgen:tool set=Source
func (s *Source) Image() runtime.Media { return s.Value.(runtime.Media) }

// Files returns several.
//
//toolgen:tool set=Source
func (s *Source) Files() []runtime.Media { return s.Value.([]runtime.Media) }

// Captioned returns text and media.
//
//toolgen:tool set=Source
func (s *Source) Captioned() runtime.Output { return s.Value.(runtime.Output) }

// Act returns only an error.
//
//toolgen:tool set=Source
func (s *Source) Act() error { return s.Err }
