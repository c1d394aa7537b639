// Package plan decides which methods of codec.Decoder read and check a value, and
// with which arguments. Package emit writes those calls as Go, and [Check] makes the
// same calls while generating, so a default is judged exactly as a model's value is.
package plan

import (
	"cmp"
	"go/types"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/runtime/codec"
)

// Call is a call to a method of codec.Decoder.
type Call struct {
	Method    string
	Arguments []Argument
}

// Argument is a [Number], a [TypeLimit], a [Duration], a [Text], a [Pattern], [Values] or [Names].
type Argument interface{ isArgument() }

type (
	// Number is a numeric constant, written as JSON writes it.
	Number string
	// TypeLimit is the least or the greatest value of an integer type.
	TypeLimit struct {
		Name  string // In package math, such as MaxInt32.
		Value Number
	}
	// Duration is a time.Duration.
	Duration time.Duration
	// Text is a string.
	Text string
	// Pattern is a regular expression, which the method takes compiled.
	Pattern string
	// Values is the strings that a variadic method takes.
	Values []string
	// Names is the values of an enum that is written by name, which the method takes as a table.
	Names struct {
		Label  string // The name of the Go type.
		Values []codec.Name
	}
)

func (Number) isArgument()    {}
func (TypeLimit) isArgument() {}
func (Duration) isArgument()  {}
func (Text) isArgument()      {}
func (Pattern) isArgument()   {}
func (Values) isArgument()    {}
func (Names) isArgument()     {}

// Method returns the name of the decoder's method for a scalar, and the Go type that the method returns. Where
// codec.Encoder has a method for the scalar, the name is the same.
func Method(t *model.Type) (string, types.Type) {
	switch t.Kind {
	case model.Bool:
		return "Bool", types.Typ[types.Bool]
	case model.Int:
		return "Int", types.Typ[types.Int64]
	case model.Uint:
		return "Uint", types.Typ[types.Uint64]
	case model.Float:
		return "Float" + strconv.Itoa(t.Bits()), types.Typ[t.Basic()]
	case model.Name:
		return "Name", types.Typ[types.Int64]
	case model.Number:
		return "Number", t.Go
	case model.String, model.Text:
		return "String", types.Typ[types.String]
	case model.Bytes:
		if t.IsText {
			return "String", types.Typ[types.String]
		}
		return "Bytes", types.NewSlice(types.Typ[types.Byte])
	case model.Time:
		return "Time", cmp.Or(t.Base, t.Go)
	case model.Duration:
		return "Duration", cmp.Or(t.Base, t.Go)
	case model.URL:
		return "URL", t.Go
	case model.Any:
		return "Any", types.NewInterfaceType(nil, nil)
	default:
		return "Raw", t.Go
	}
}

// Read returns the call that reads a scalar or the string of a Text. Its result has
// the type that [Method] gives.
func Read(t *model.Type) Call {
	method, _ := Method(t)
	method = cmp.Or(t.Reader, method)
	switch {
	case t.Kind == model.Name:
		return Call{method, []Argument{NamesOf(t)}}
	case t.IsInteger():
		return Call{method, bounds(t)}
	case t.Kind == model.Duration && t.IsBounded():
		return Call{"DurationWithin", bounds(t)}
	case t.Kind == model.Time && t.IsDate():
		return Call{Method: "Date"}
	case len(t.MaskPaths) > 0:
		return Call{method, []Argument{Values(t.MaskPaths)}}
	case isStringEnum(t):
		return Call{"Enum", []Argument{Values(t.EnumTexts())}}
	}
	return Call{Method: method}
}

// Zero returns the call that reads the zero value of a type with OrZero, if that comes next.
func Zero(t *model.Type) Call {
	switch t.Kind {
	case model.String:
		return Call{Method: "EmptyString"}
	case model.Duration:
		return Call{Method: "ZeroDuration"}
	default:
		return Call{Method: "ZeroNumber"}
	}
}

// NamesOf returns the values of a Name: all of them, or those that its enum allows.
func NamesOf(t *model.Type) Names {
	allowed := t.EnumTexts()
	return Names{model.Identifier(t.Go), slices.DeleteFunc(slices.Clone(t.NamedValues), func(name codec.Name) bool {
		return len(allowed) < len(t.NamedValues) && len(allowed) > 0 && !slices.Contains(allowed, name.Text)
	})}
}

// Before returns the calls that tell the decoder of limits on the value it reads next.
func Before(t *model.Type) []Call {
	var calls []Call
	for _, c := range t.Constraints {
		switch {
		case c.BeforeRead:
			calls = append(calls, check(c))
		case limitsEntries(t, c):
			calls = append(calls, Call{"MaxEntries", check(c).Arguments})
		}
	}
	return calls
}

// limitsEntries reports whether c bounds the size of a map. The decoder must know the bound before the read, so that it
// keeps no entries past the bound.
func limitsEntries(t *model.Type, c model.Constraint) bool {
	return t.Kind == model.Map && c.Limit == model.AtMost
}

// After returns the calls that check the value just read, for all that [Read] and
// [Before] have not covered. Limits come first, since they are cheap and a value
// that breaks one is spared the other checks.
func After(t *model.Type) []Call {
	var calls, others []Call
	if len(t.Enum) > 0 && !isStringEnum(t) && t.Kind != model.Name {
		calls = append(calls, Call{"OneOf", []Argument{Values(t.EnumTexts())}})
	}
	for _, c := range t.Constraints {
		isPartOfRead := c.IsBound() && (t.IsInteger() || t.Kind == model.Duration) ||
			c.Takes == model.FormatValue && t.Kind == model.Time
		switch {
		case isPartOfRead || c.BeforeRead || limitsEntries(t, c):
		case c.Limit != 0:
			calls = append(calls, check(c))
		default:
			others = append(others, check(c))
		}
	}
	return append(calls, others...)
}

func isStringEnum(t *model.Type) bool {
	return len(t.Enum) > 0 && slices.Contains([]model.Kind{model.String, model.Text}, t.Kind)
}

// check returns the call that enforces a constraint.
func check(c model.Constraint) Call {
	switch c.Takes {
	case model.NoValue:
		return Call{Method: c.Check}
	case model.CountValue, model.BoundValue:
		return Call{c.Check, []Argument{Number(c.JSON)}}
	case model.PatternValue:
		return Call{c.Check, []Argument{Pattern(c.Text())}}
	default:
		return Call{c.Check, []Argument{Text(c.Text())}}
	}
}

// bounds returns the range of an integer or a duration.
func bounds(t *model.Type) []Argument {
	typeName := model.Capital(strings.TrimSuffix(types.Typ[t.Basic()].Name(), "ptr"))
	bound := func(value, limit *big.Int, limitName string) Argument {
		switch {
		case value.Sign() == 0:
			return Number("0")
		case value.Cmp(limit) == 0:
			return TypeLimit{limitName, Number(value.String())}
		case t.Kind == model.Duration:
			return Duration(value.Int64())
		}
		return Number(value.String())
	}
	least, greatest := t.Range()
	lowest, highest := t.Limits()
	return []Argument{bound(least, lowest, "Min"+typeName), bound(greatest, highest, "Max"+typeName)}
}
