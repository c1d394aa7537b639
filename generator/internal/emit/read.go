package emit

import (
	"cmp"
	"go/types"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// readers has the decoder's method for each type that it returns as it is.
var readers = map[model.Kind]string{
	model.Number: "Number", model.Time: "Time", model.Duration: "Duration", model.URL: "URL", model.Raw: "Raw",
}

// read returns the expression that reads a scalar.
func (e *emitter) read(t *model.Type, at place) *jen.Statement {
	switch {
	case t.Kind == model.Time && t.IsDate():
		return e.convert(t.Go, baseType(t), e.d("Date"))
	case t.Kind == model.Duration && t.IsBounded():
		return e.convert(t.Go, baseType(t), e.d("DurationWithin", e.bounds(t)...))
	case readers[t.Kind] != "":
		return e.convert(t.Go, baseType(t), e.d(readers[t.Kind]))
	case t.Kind == model.String:
		return e.convert(t.Go, types.Typ[types.String], e.readString(t, at))
	case t.IsInteger():
		method, goType := codecMethod(t)
		return e.convert(t.Go, goType, e.d(method, e.bounds(t)...))
	}
	method, goType := codecMethod(t)
	return e.convert(t.Go, goType, e.d(method))
}

// baseType returns the type of the standard library that t is, or is defined from.
func baseType(t *model.Type) types.Type { return cmp.Or(t.Base, t.Go) }

// codecMethod returns the name that a scalar's method has on both the decoder and
// the encoder, and the Go type that it deals in.
func codecMethod(t *model.Type) (string, types.Type) {
	switch t.Kind {
	case model.Bool:
		return "Bool", types.Typ[types.Bool]
	case model.Int:
		return "Int", types.Typ[types.Int64]
	case model.Uint:
		return "Uint", types.Typ[types.Uint64]
	case model.Float:
		return "Float" + strconv.Itoa(t.Bits()), types.Typ[t.Basic()]
	case model.String:
		return "String", types.Typ[types.String]
	case model.Bytes:
		return "Bytes", types.NewSlice(types.Typ[types.Byte])
	default:
		return "Any", types.NewInterfaceType(nil, nil)
	}
}

func (e *emitter) readString(t *model.Type, at place) *jen.Statement {
	if len(t.Enum) == 0 {
		return e.d("String")
	}
	return e.d("Enum", e.values(t.EnumTexts(), at.label+"Values")...)
}

// bounds returns an integer's or a duration's range, naming the limits of its type.
func (e *emitter) bounds(t *model.Type) []jen.Code {
	typeName := model.Capital(strings.TrimSuffix(types.Typ[t.Basic()].Name(), "ptr"))
	bound := func(value, limit *big.Int, prefix string) jen.Code {
		if value.Cmp(limit) == 0 && limit.Sign() != 0 {
			return e.std("math", prefix+typeName)
		}
		if t.Kind == model.Duration && value.Sign() != 0 {
			return e.duration(time.Duration(value.Int64()))
		}
		return jen.Op(value.String())
	}
	least, greatest := t.Range()
	lowest, highest := t.Limits()
	return []jen.Code{bound(least, lowest, "Min"), bound(greatest, highest, "Max")}
}

// values returns strings as the last arguments of a call. A long list gets a
// variable, with a line for each.
func (e *emitter) values(values []string, label string) []jen.Code {
	var literals []jen.Code
	for _, value := range values {
		literals = append(literals, text(value))
	}
	if len(strings.Join(values, `", "`)) <= maxLine {
		return literals
	}
	key := strconv.Itoa(len(values)) + strings.Join(values, "\x00")
	if e.lists[key] == "" {
		e.lists[key] = e.global(label)
		e.declare().Var().Id(e.lists[key]).Op("=").Index().String().Add(onePerLine("{", "}", literals...))
	}
	return []jen.Code{jen.Id(e.lists[key]).Op("...")}
}

// checks returns the statements that follow the read of a value.
func (e *emitter) checks(t *model.Type, at place) []jen.Code {
	return append(e.constraints(t, at), e.validations(t, at)...)
}

// constraints returns the calls that check a value that has been read.
func (e *emitter) constraints(t *model.Type, at place) []jen.Code {
	var code []jen.Code
	if len(t.Enum) > 0 && t.Kind != model.String && t.Kind != model.Text {
		code = append(code, e.d("OneOf", e.values(t.EnumTexts(), at.label+"Values")...))
	}
	return append(code, e.enforce(t.Checks(), at)...)
}

// enforce returns a call for each constraint, to the method of its name.
func (e *emitter) enforce(constraints []model.Constraint, at place) []jen.Code {
	var code []jen.Code
	for _, c := range constraints {
		argument := jen.Op(c.JSON)
		switch {
		case c.Keyword == "uniqueItems":
			argument = jen.Null()
		case c.Keyword == "pattern":
			argument = jen.Id(e.pattern(c.Text(), at.label+"Pattern"))
		case c.Keyword == "multipleOf" || c.Text() != c.JSON:
			argument = text(c.Text())
		}
		code = append(code, e.d(model.Capital(c.Keyword), argument))
	}
	return code
}

func (e *emitter) pattern(expression, label string) string {
	if e.patterns[expression] == "" {
		e.patterns[expression] = e.global(label)
		e.declare().Var().Id(e.patterns[expression]).Op("=").Add(e.codec("NewPattern")).Call(text(expression))
	}
	return e.patterns[expression]
}

// validations returns the calls to the Validate methods of a value and of the
// structs that it embeds.
func (e *emitter) validations(t *model.Type, at place) []jen.Code {
	var code []jen.Code
	if t.Kind == model.Struct {
		for _, selector := range t.Validators {
			end, pointers := at.follow(selector)
			code = append(code, ifAll(notNil(pointers), e.d("Validate", end.operand().Dot("Validate")))...)
		}
	}
	if t.Validates {
		code = append(code, e.d("Validate", at.operand().Dot("Validate")))
	}
	return code
}
