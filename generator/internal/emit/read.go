package emit

import (
	"cmp"
	"go/types"
	"strconv"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
)

// read returns the expression that reads a scalar.
func (e *emitter) read(t *model.Type, at place) *jen.Statement {
	_, goType := plan.Method(t)
	return e.convert(t.Go, goType, e.call(plan.Read(t), at))
}

// baseType returns the type of the standard library that t is, or is defined from.
func baseType(t *model.Type) types.Type { return cmp.Or(t.Base, t.Go) }

// calls returns a statement for each of the planned calls.
func (e *emitter) calls(calls []plan.Call, at place) []jen.Code {
	var code []jen.Code
	for _, call := range calls {
		code = append(code, e.call(call, at))
	}
	return code
}

// call returns a planned call to the decoder.
func (e *emitter) call(call plan.Call, at place) *jen.Statement {
	var arguments []jen.Code
	for _, argument := range call.Arguments {
		switch argument := argument.(type) {
		case plan.Number:
			arguments = append(arguments, jen.Op(string(argument)))
		case plan.TypeLimit:
			arguments = append(arguments, e.std("math", argument.Name))
		case plan.Duration:
			arguments = append(arguments, e.duration(time.Duration(argument)))
		case plan.Text:
			arguments = append(arguments, text(string(argument)))
		case plan.Pattern:
			arguments = append(arguments, jen.Id(e.pattern(string(argument), at.label+"Pattern")))
		case plan.Names:
			arguments = append(arguments, e.nameTable(argument))
		case plan.Values:
			arguments = append(arguments, e.values(argument, at.label+"Values")...)
		}
	}
	return e.d(call.Method, arguments...)
}

// values returns strings as the last arguments of a call. A long list gets a variable, with a line for each string.
func (e *emitter) values(values []string, label string) []jen.Code {
	literals := texts(values)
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
	return append(e.calls(plan.After(t), at), e.validationsWhileDecoding(t, at)...)
}

// pattern returns the name of the variable that holds a compiled expression.
func (e *emitter) pattern(expression, label string) string {
	if e.patterns[expression] == "" {
		e.patterns[expression] = e.global(label)
		e.declare().Var().Id(e.patterns[expression]).Op("=").Add(e.codec("NewPattern")).Call(text(expression))
	}
	return e.patterns[expression]
}

// validationsWhileDecoding returns the validations that need not wait for the host to
// fill a field.
func (e *emitter) validationsWhileDecoding(t *model.Type, at place) []jen.Code {
	if t.HasFilled() {
		return e.valueChecks(t, at)
	}
	return append(e.valueChecks(t, at), e.validations(t, at, e.id("d"))...)
}

// validations returns the calls to the Validate methods of a value and of the
// structs that it embeds, and to the package's validator. The reporter is the decoder
// or a filler.
func (e *emitter) validations(t *model.Type, at place, reporter jen.Code) []jen.Code {
	validate := func(value place) jen.Code {
		return jen.Add(reporter).Dot("Validate").Call(value.operand().Dot("Validate"))
	}
	var code []jen.Code
	if t.Kind == model.Struct {
		for _, selector := range t.Validators {
			end, pointers := at.follow(selector)
			code = append(code, ifAll(notNil(pointers), validate(end))...)
		}
		for _, inlined := range t.Inlined {
			end, _ := at.follow(inlined.Selector)
			end.indirect = inlined.ByPointer
			if inlined.Type.Kind == model.Ref {
				code = append(code, e.validations(inlined.Type.Decl.Body, end, reporter)...)
			}
			code = append(code, e.validations(inlined.Type, end, reporter)...)
		}
	}
	if t.Validates {
		code = append(code, validate(at))
	}
	if t.RunsValidator {
		code = append(code, jen.Add(reporter).Dot("RunValidator").Call(jen.Id(e.validator()), at.address()))
	}
	return code
}
