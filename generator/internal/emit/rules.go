package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
)

// This file writes what the rules of validate and binding tags need, besides constraints.

// decodeOrZero returns the statements that read a value whose zero is exempt from its
// constraints. Its Validate method sees the zero as well.
func (e *emitter) decodeOrZero(t *model.Type, at place) []jen.Code {
	inner := *t
	inner.OrZero, inner.Validates = false, false
	read := jen.If(jen.Op("!").Add(e.call(plan.Zero(t), at))).Block(e.decode(&inner, at)...)
	return append([]jen.Code{read}, e.validations(t, at, e.id("d"))...)
}

// valueChecks returns the checks that look at the Go value in a place.
func (e *emitter) valueChecks(t *model.Type, at place) (code []jen.Code) {
	for _, check := range t.ValueChecks {
		arguments := []jen.Code{at.address()}
		for _, constant := range check.Arguments {
			arguments = append(arguments, jen.Op(constant))
		}
		code = append(code, e.d(check.Method, arguments...))
	}
	return code
}

// filledChecks returns the checks of a value that the host has put in a place.
func (e *emitter) filledChecks(filled model.Filled, at place) (code []jen.Code) {
	if filled.Required {
		code = append(code, e.id("f").Dot("Require").Call(text(filled.Name), at.address()))
	}
	if filled.Rules != nil {
		decode := jen.Func().Params(e.decoderParameter(), e.id("value").Op("*").Add(e.goType(filled.Rules.Go))).
			Block(e.decode(filled.Rules, pointedAt(e.local("value"), model.Unexported(filled.Name), at.loops+1))...)
		code = append(code, e.codec("CheckFilled").Call(e.id("f"), text(filled.Name), at.value(), decode))
	}
	return code
}

// validator returns the name of the variable that runs the package's validator.
func (e *emitter) validator() string {
	if e.validatorName != "" {
		return e.validatorName
	}
	e.validatorName = e.global("toolValidator", "toolsPackageValidator")
	v := e.pkg.Validator
	function := e.object(v.Object)
	for _, member := range v.Members {
		function = function.Dot(member)
	}
	// The function is looked up at each call, since an init function may set it.
	check := jen.Func().Params(e.id("v").Any()).Error().Block(jen.Return(function.Call(e.id("v"))))
	fields := []jen.Code{jen.Id("Check").Op(":").Add(check)}
	if v.Tag != "" {
		fields = append(fields, jen.Id("Tag").Op(":").Add(text(v.Tag)))
	}
	fields = append(fields, jen.Id("Names").Op(":").Index().String().Values(texts(v.NameTags)...))
	if len(v.UnseenFields) > 0 {
		fields = append(fields, jen.Id("Hidden").Op(":").Index().String().Add(onePerLine("{", "}", texts(v.UnseenFields)...)))
	}
	if len(v.Renamed) > 0 {
		names := jen.Dict{}
		for field, name := range v.Renamed {
			names[text(field)] = text(name)
		}
		fields = append(fields, jen.Id("Renamed").Op(":").Map(jen.String()).String().Values(names))
	}
	e.declare().Var().Id(e.validatorName).Op("=").Op("&").Add(e.codec("Validator"), onePerLine("{", "}", fields...))
	return e.validatorName
}

func texts(values []string) (literals []jen.Code) {
	for _, value := range values {
		literals = append(literals, text(value))
	}
	return literals
}
