package model

import (
	"encoding/json"
	"go/types"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime/codec"
)

// IsScalar reports whether t is read by one call to the decoder.
func (t *Type) IsScalar() bool {
	switch t.Kind {
	case Bool, Int, Uint, Float, Number, String, Bytes, Time, Duration, URL, Name, Any, Raw:
		return true
	default:
		return false
	}
}

// IsInteger reports whether t is an Int or a Uint.
func (t *Type) IsInteger() bool { return t.Kind == Int || t.Kind == Uint }

// Basic returns the kind of a scalar's underlying Go type.
func (t *Type) Basic() types.BasicKind {
	if basic, ok := t.Go.Underlying().(*types.Basic); ok {
		return basic.Kind()
	}
	return types.Invalid
}

// Bits returns the size of an Int, a Uint or a Float.
func (t *Type) Bits() int {
	return 8 * int(types.SizesFor("gc", "amd64").Sizeof(types.Typ[t.Basic()]))
}

// Limits returns the least and the greatest value of an integer's or a
// duration's Go type.
func (t *Type) Limits() (lowest, highest *big.Int) {
	one := big.NewInt(1)
	lowest, highest = new(big.Int), new(big.Int).Lsh(one, uint(t.Bits()))
	if t.Kind != Uint {
		lowest.Neg(highest.Rsh(highest, 1))
	}
	return lowest, highest.Sub(highest, one)
}

// Range returns the least and the greatest integer that both the Go type and the
// minimum and maximum keywords allow.
func (t *Type) Range() (lowest, highest *big.Int) {
	lowest, highest = t.Limits()
	for _, c := range t.Constraints {
		if !c.IsBound() {
			continue
		}
		value := c.Rat()
		nearest := new(big.Int).Div(value.Num(), value.Denom()) // Rounds down.
		exclusive := c.Limit.IsExclusive()
		if c.Limit.IsLower() {
			if exclusive || !value.IsInt() {
				nearest.Add(nearest, big.NewInt(1))
			}
			if nearest.Cmp(lowest) > 0 {
				lowest = nearest
			}
			continue
		}
		if exclusive && value.IsInt() {
			nearest.Sub(nearest, big.NewInt(1))
		}
		if nearest.Cmp(highest) < 0 {
			highest = nearest
		}
	}
	return lowest, highest
}

// IsBounded reports whether t has a minimum or a maximum.
func (t *Type) IsBounded() bool { return slices.ContainsFunc(t.Constraints, Constraint.IsBound) }

// IsDate reports whether a Time is written as a date alone.
func (t *Type) IsDate() bool {
	format := t.Constraint("format")
	return format != nil && format.Text() == "date"
}

// EnumTexts returns the enum's values as the decoder takes them: the content of a string, and the JSON of any other
// value.
func (t *Type) EnumTexts() []string {
	texts := make([]string, len(t.Enum))
	for i, value := range t.Enum {
		texts[i] = Literal{JSON: value.JSON}.Text()
	}
	return texts
}

// Quoting describes a scalar that is written inside a JSON string, as the ",string" option has it.
type Quoting struct {
	Name    string        // The name of Value in package codec.
	Value   codec.Quoting // The form as the decoder takes it.
	Pattern string        // The form as the schema shows it.
}

// Quoting returns the form of a Quoted scalar.
func (t *Type) Quoting() Quoting {
	switch t.Kind {
	case Int:
		return Quoting{"QuotedInt", codec.QuotedInt, format.QuotedInt}
	case Uint:
		return Quoting{"QuotedUint", codec.QuotedUint, format.QuotedUint}
	case Bool:
		return Quoting{"QuotedBool", codec.QuotedBool, format.QuotedBool}
	case String:
		return Quoting{"QuotedString", codec.QuotedString, format.QuotedString}
	default:
		return Quoting{"QuotedNumber", codec.QuotedNumber, format.QuotedNumber}
	}
}

// ParseDuration reads a duration as the decoder does.
func ParseDuration(text string) (value time.Duration, ok bool) {
	faults := codec.Check(Quote(text), func(d *codec.Decoder) { value = d.Duration() })
	return value, len(faults) == 0
}

// Rat returns the value of a number, or a duration's in nanoseconds.
func (l Literal) Rat() *big.Rat {
	if duration, ok := ParseDuration(l.Text()); ok {
		return big.NewRat(int64(duration), 1)
	}
	value, _ := new(big.Rat).SetString(l.JSON)
	return value
}

// Text returns the content of a string, or the JSON of any other value.
func (l Literal) Text() string {
	var text string
	if !strings.HasPrefix(l.JSON, `"`) || json.Unmarshal([]byte(l.JSON), &text) != nil {
		return l.JSON
	}
	return text
}

// Quote returns text as a JSON string.
func Quote(text string) string { return jsontree.Text(text) }
