package rules

import (
	"cmp"
	"errors"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
)

// value is what rules apply to: the type inside any pointers and nullable types.
type value struct {
	*model.Type
	outer     *model.Type // The type as it was declared, with any of those.
	tag       Tag
	skipsZero bool // The rules so far include an omitempty that exempts this value's own zero.
}

func newValue(outer *model.Type, tag Tag) *value {
	t := outer
	for t.Kind == model.Pointer || t.Kind == model.Nullable {
		if t.HasValid { // A database's type may unmarshal its value itself.
			t = t.Unwrapped()
			break
		}
		t = t.Elem
	}
	return &value{Type: t, outer: outer, tag: tag}
}

// isIndirect reports whether the field is nil or null, and not zero, when it is left out.
func (v *value) isIndirect() bool { return v.outer != v.Type }

// hasValidatorValue reports whether the type has that method, whose result the validator checks in its place.
func (v *value) hasValidatorValue() bool {
	method, _, _ := types.LookupFieldOrMethod(v.Go, true, nil, "ValidatorValue")
	return method != nil
}

func (v *value) zeroKind() zeroKind {
	if v.outer.Kind == model.Nullable {
		return v.tag.nullKind()
	}
	return zeroKindOf(v.outer.Go, v.tag)
}

// zeroJSON has the zero value of each kind that omitempty can exempt from a constraint.
var zeroJSON = map[model.Kind]string{
	model.String: `""`, model.Int: "0", model.Uint: "0", model.Float: "0", model.Duration: `"0s"`,
}

// acceptsZero reports whether the decoder takes the zero value of t, which must be in zeroJSON.
func acceptsZero(t model.Type) bool {
	t.Quoted, t.OrNull = false, false
	return len(t.ValueChecks) == 0 && len(plan.Check(&t, zeroJSON[t.Kind])) == 0
}

// keywordsAcceptZero reports whether nothing that the user has written refuses the zero
// value. The type's constants do not count, since omitempty overrides them.
func (v *value) keywordsAcceptZero() bool {
	written := *v.Type
	if written.EnumIsImplied {
		written.Enum = nil
	}
	return zeroJSON[v.Kind] != "" && acceptsZero(written)
}

// decideZero decides whether null, and the zero value itself, may be sent. acceptedZero says whether the keywords took
// the zero value before the rules were applied.
func (v *value) decideZero(ifAbsent absence, acceptedZero bool) {
	if ifAbsent.refusesZero {
		v.OrZero = false
		for t := v.outer; t != v.Type; t = t.Elem {
			t.OrNull, t.NotNull = false, t.Kind == model.Nullable
		}
		v.OrNull = false
	} else if v.skipsZero && acceptedZero && !acceptsZero(*v.Type) {
		v.OrZero = true
	}
}

// mayBeZero has the other kinds whose zero value a model can send.
var mayBeZero = []model.Kind{model.Int, model.Float, model.Time, model.Text, model.As, model.Array, model.Any}

// require refuses the zero value.
func (v *value) require(string) error {
	// The validator gets the value of a database's type without a pointer.
	isDatabaseValue := v.outer.HasValid && v.tag.HasValidator
	switch {
	case v.isIndirect() && !isDatabaseValue:
		// Any value will do, and decideZero refuses null.
	case v.Kind == model.Bool:
		return v.keepValues(func(value string) bool { return value == "true" }, "true")
	case v.Kind == model.Name:
		return v.keepNames(func(n int64) bool { return n != 0 })
	case zeroJSON[v.Kind] != "" && !acceptsZero(*v.Type):
		// Another rule already refuses it.
	case zeroJSON[v.Kind] != "" && len(v.Enum) > 0:
		return v.keepValues(func(value string) bool { return value != zeroJSON[v.Kind] })
	case v.Kind == model.String:
		v.tighten("minLength", "1")
	case v.IsInteger() && v.isNeverNegative():
		v.tighten("minimum", "1")
	case v.Kind == model.Duration:
		v.check("It must not be zero.", model.NotZero)
	case slices.Contains(mayBeZero, v.Kind):
		v.check("", model.NotZero)
	case isStruct(v.Type):
		v.check("Give at least one field a value that is not empty, zero or false.", model.NotZero)
	}
	// Any list or map that is given is not nil.
	return nil
}

func (v *value) isNeverNegative() bool {
	lowest, _ := v.Range()
	return lowest.Sign() >= 0
}

// check adds a check of the Go value, unless another tag has added it.
func (v *value) check(note, method string, arguments ...string) {
	if !slices.ContainsFunc(v.ValueChecks, func(c model.ValueCheck) bool {
		return c.Method == method && slices.Equal(c.Arguments, arguments)
	}) {
		v.ValueChecks = append(v.ValueChecks, model.ValueCheck{Method: method, Arguments: arguments, Note: note})
	}
}

// tighten adds a constraint, unless the type has a tighter one of that keyword.
func (v *value) tighten(keyword, json string) {
	c := model.Constraint{Keyword: model.FindKeyword(keyword), Literal: model.Literal{JSON: json, Pos: v.tag.Pos}}
	switch earlier := v.Constraint(keyword); {
	case earlier == nil:
		v.Constraints = append(v.Constraints, c)
	case c.Limit.IsLower() && c.Rat().Cmp(earlier.Rat()) > 0, c.Limit.IsUpper() && c.Rat().Cmp(earlier.Rat()) < 0:
		*earlier = c
	}
}

var errNoValueLeft = errors.New("leaves no value that the field's type and keywords allow; change one of them")

// keepValues narrows the enum to the values, given as JSON, that keep accepts. A type
// without an enum starts from the candidates.
func (v *value) keepValues(keep func(json string) bool, candidates ...string) error {
	enum := slices.Clone(v.Enum)
	if len(enum) == 0 {
		for _, json := range candidates {
			enum = append(enum, model.EnumValue{JSON: json})
		}
	}
	enum = slices.DeleteFunc(enum, func(value model.EnumValue) bool { return !keep(value.JSON) })
	if len(enum) == 0 {
		return errNoValueLeft
	}
	v.Enum, v.EnumIsImplied = enum, false
	return nil
}

// keepNames narrows an enum that travels by name to the numbers that keep accepts.
func (v *value) keepNames(keep func(int64) bool) error {
	kept := map[string]bool{}
	for _, name := range v.NamedValues {
		kept[model.Quote(name.Text)] = keep(name.Number) || v.skipsZero && name.Number == 0
	}
	return v.keepValues(func(json string) bool { return kept[json] })
}

// wrongKind returns the error for a rule that is not for the value's kind. The validator
// would panic on it too, unless it sees the Go value otherwise than the decoder does.
func (v *value) wrongKind(fits string) error {
	if _, isBasic := cmp.Or(v.Base, v.Go).Underlying().(*types.Basic); isBasic && v.IsScalar() && v.Kind != model.Number {
		return errors.New("is for " + fits + "; remove it")
	}
	if v.Kind == model.List || v.Kind == model.Array || v.Kind == model.Map {
		return errors.New("is for " + fits + "; for the elements, write dive before it")
	}
	return errLeftOver
}
