package diff

import (
	"encoding/json"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
)

// value is one version of a value, with the facts of any shared type that it refers to.
type value struct{ contract.Value }

// timeFormats has the format of the strings that each kind of time takes.
var timeFormats = map[contract.Type]string{contract.Time: `"date-time"`, contract.Date: `"date"`}

// resolve returns one use of a type. A time becomes a string with a format, since the two take the same values.
func resolve(shared contract.Types, use *contract.Value) value {
	v := value{shared.Resolve(use)}
	if format := timeFormats[v.Type]; format != "" {
		limits := map[string]json.RawMessage{"format": json.RawMessage(format)}
		maps.Copy(limits, v.Limits)
		v.Type, v.Limits = contract.String, limits
	}
	return v
}

// jsonType returns the type in JSON Schema, or "" if it can be any.
func (v value) jsonType() string {
	if v.Quoted {
		return "string"
	}
	return v.Type.JSONType()
}

// typeName names the type in a message. Two values with the same name differ at most in their limits.
func (v value) typeName() string {
	name := string(v.Type)
	if jsonType := v.Type.JSONType(); jsonType != "" && jsonType != "string" && jsonType != "object" {
		name = jsonType
	}
	if v.Quoted {
		return "quoted " + name
	}
	return name
}

func (v value) isInteger() bool { return v.Type.JSONType() == "integer" }

func (v value) has(limit string) bool { return v.Limits[limit] != nil }

// constraints returns the limits that are keywords.
func (v value) constraints() (constraints []model.Constraint) {
	for _, k := range model.Keywords {
		if v.has(k.Name) {
			constraints = append(constraints, constraint(k.Name, string(v.Limits[k.Name])))
		}
	}
	return constraints
}

func constraint(keyword, value string) model.Constraint {
	return model.Constraint{Keyword: model.FindKeyword(keyword), Literal: model.Literal{JSON: value}}
}

// enum returns the values of an enum, or nil.
func (v value) enum() []contract.Constant {
	constants := slices.Clone(v.Constants)
	for _, value := range v.Enum {
		constants = append(constants, contract.Constant{Value: value})
	}
	return constants
}

// onWire returns a scalar's JSON as a call or a result has it.
func (v value) onWire(text string) string {
	if v.Quoted {
		return model.Quote(text)
	}
	return text
}

var scalarKinds = map[contract.Type]model.Kind{
	contract.Bool: model.Bool, contract.Number: model.Number, contract.String: model.String,
	contract.Base64: model.Bytes, contract.Duration: model.Duration, contract.URL: model.URL,
}

// scalar returns the type from which the decoder of a scalar is planned, without its enum. It returns nil for any
// other value.
func (v value) scalar() *model.Type {
	t := &model.Type{Kind: scalarKinds[v.Type], Go: types.Typ[types.Int64], Quoted: v.Quoted}
	for prefix, kind := range map[string]model.Kind{"int": model.Int, "uint": model.Uint, "float": model.Float} {
		if strings.HasPrefix(string(v.Type), prefix) {
			t.Kind, t.Go = kind, types.Universe.Lookup(string(v.Type)).Type()
		}
	}
	if t.Kind == model.Invalid {
		return nil
	}
	t.Constraints = slices.DeleteFunc(v.constraints(), func(c model.Constraint) bool { return !c.Fits.Has(t.Kind) })
	return t
}

// accepts reports whether a call may give this JSON for a scalar. The decoder itself is asked.
func (v value) accepts(text string) bool {
	t := v.scalar()
	switch isListed := func(c contract.Constant) bool { return v.onWire(string(c.Value)) == text }; {
	case t == nil:
		return v.Type == contract.Any
	case text == v.zero() && v.hasZeroRule():
		return v.skipsZero()
	case v.enum() != nil:
		return slices.ContainsFunc(v.enum(), isListed)
	}
	return len(plan.Check(t, text)) == 0
}

// A validator's omitempty lets the zero value pass whatever the limits say, and its required refuses it.

const notZero = "notZero"

func (v value) skipsZero() bool { return v.has(contract.OrZero) }

func (v value) refusesZero() bool { return v.has(notZero) }

func (v value) hasZeroRule() bool { return v.skipsZero() || v.refusesZero() }

// zero returns the JSON of a scalar's zero value.
func (v value) zero() string {
	switch {
	case v.Type == contract.Duration:
		return `"0s"`
	case v.Type.JSONType() == "string":
		return v.onWire(`""`)
	}
	return v.onWire("0")
}

// allowsZero reports whether a call may give the zero value.
func (v value) allowsZero() bool {
	if v.hasZeroRule() {
		return v.skipsZero()
	}
	isTime := slices.Contains(slices.Collect(maps.Values(timeFormats)), string(v.Limits["format"]))
	return isTime || v.scalar() == nil || v.accepts(v.zero())
}
