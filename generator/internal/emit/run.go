package emit

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// runFunc writes the function that calls the tool and encodes its result.
func (e *emitter) runFunc(t *tool) {
	named := func(name string, used bool) *jen.Statement {
		if used {
			return e.id(name)
		}
		return jen.Id("_")
	}
	parameters := []jen.Code{
		named("ctx", t.TakesContext).Add(e.std("context", "Context")),
		named("e", t.Returns != model.Nothing).Op("*").Add(e.codec("Encoder")),
	}
	call := jen.Id(t.Func)
	if t.Package != nil && t.receiver == nil {
		call = e.qualified(t.Package.Path(), t.Package.Name(), t.Func)
	} else if t.receiver != nil {
		parameters, call = append(parameters, e.receiverParameter(t.receiver)), jen.Id(t.receiver.name).Dot(t.Func)
	}
	switch {
	case t.argsType != "":
		parameters = append(parameters, e.id("args").Op("*").Id(t.argsType))
	case t.Args.Go != nil:
		parameters = append(parameters, e.id("args").Op("*").Add(e.goType(t.Args.Go)))
	default:
		parameters = append(parameters, jen.Id("_").Op("*").Struct())
	}
	call.Call(e.arguments(t)...)
	e.declare().Func().Id(t.run).Params(parameters...).Error().Block(e.runBody(t, call)...)
}

// runBody returns the statements that make a call and deal with its results.
func (e *emitter) runBody(t *tool, call jen.Code) []jen.Code {
	if len(t.ResultNames) == 0 && t.ReturnsError {
		return []jen.Code{jen.Return(call)}
	}
	var targets []jen.Code
	variables := e.resultVariables(t)
	for _, variable := range variables {
		targets = append(targets, jen.Id(variable))
	}
	encode := e.result(t, variables)
	if hasOneValue(t) {
		encode = append([]jen.Code{e.codec("Returned").Call(e.id("e"), e.id("result"))}, encode...)
	}
	switch {
	case t.ReturnsError:
		body := []jen.Code{jen.List(append(targets, e.id("err"))...).Op(":=").Add(call)}
		if len(encode) > 0 {
			body = append(body, jen.If(e.id("err").Op("==").Nil()).Block(encode...))
		}
		return append(body, jen.Return(e.id("err")))
	case slices.ContainsFunc(variables, func(variable string) bool { return variable != "_" }):
		call = jen.List(targets...).Op(":=").Add(call)
	}
	if t.Returns == model.MCPContent || t.Returns == model.HTTPReply { // Their statements end in a return.
		return append([]jen.Code{call}, encode...)
	}
	return slices.Concat([]jen.Code{call}, encode, []jen.Code{jen.Return(jen.Nil())})
}

// resultVariables returns the variable for each result but a final error, or "_" if the
// generated code has no use for it.
func (e *emitter) resultVariables(t *tool) []string {
	var variables []string
	for _, name := range t.ResultNames {
		variable, value := "result", t.Result
		if name != model.Dropped && hasSeveralResults(t) {
			variable, value = model.Unexported(model.Camel(name)+"Result"), resultField(t, name).Type
		}
		if name == model.Dropped || !hasOneValue(t) && t.Returns == model.JSON && ignoresValue(value, true) {
			variables = append(variables, "_")
			continue
		}
		variable = e.local(variable)
		for slices.Contains(variables, variable) || t.receiver != nil && t.receiver.name == variable {
			variable = e.local(variable + "_")
		}
		variables = append(variables, variable)
	}
	return variables
}

// hasOneValue reports whether the tool's result is one Go value, which an event can carry.
func hasOneValue(t *tool) bool {
	return t.Returns != model.Nothing && t.Iterator == nil && !hasSeveralResults(t)
}

func hasSeveralResults(t *tool) bool {
	return t.Result != nil && t.Result.Go == nil && t.Iterator == nil
}

func resultField(t *tool, name string) *model.Field {
	return t.Result.Fields[slices.IndexFunc(t.Result.Fields, func(f *model.Field) bool { return f.Name == name })]
}

func (e *emitter) arguments(t *tool) []jen.Code {
	var arguments []jen.Code
	if t.TakesContext {
		arguments = append(arguments, e.id("ctx"))
	}
	for _, argument := range t.Arguments {
		value := e.id("args").Dot(argument.Field)
		if argument.IsNil {
			value = jen.Nil()
		} else if argument.Connect != nil {
			value = e.newRequest(argument.Connect, value)
		}
		arguments = append(arguments, value)
	}
	switch t.Passing {
	case model.Value:
		arguments = append(arguments, jen.Op("*").Add(e.id("args")))
	case model.Address:
		arguments = append(arguments, e.id("args"))
	case model.InRequest:
		arguments = append(arguments, e.newRequest(t.Connect, e.id("args")))
	case model.Variadic:
		last := len(arguments) - 1
		if t.Arguments[len(t.Arguments)-1].IsNil {
			return arguments[:last]
		}
		arguments[last] = jen.Add(arguments[last]).Op("...")
	case model.Parameters:
	}
	return arguments
}

func (e *emitter) newRequest(connect *types.Package, message jen.Code) *jen.Statement {
	return e.qualified(connect.Path(), connect.Name(), "NewRequest").Call(message)
}

// result returns the statements that encode what the model gets of the results.
func (e *emitter) result(t *tool, variables []string) []jen.Code {
	if hasSeveralResults(t) {
		code := []jen.Code{e.id("e").Dot("BeginObject").Call()}
		for i, name := range t.ResultNames {
			if name != model.Dropped {
				key := e.id("e").Dot("Key").Call(text(name))
				code = append(code, e.encode(resultField(t, name).Type, place{code: jen.Id(variables[i])}, key)...)
			}
		}
		return append(code, e.id("e").Dot("EndObject").Call())
	}
	if t.Iterator != nil {
		return e.collect(t)
	}
	if t.InResponse {
		message := place{code: e.id("result")}.field("Msg")
		isNil := e.id("result").Op("==").Nil().Op("||").Add(message.value()).Op("==").Nil()
		body := e.encode(t.Result.Elem, message.pointee(t.Result.Go), e.id("e"))
		return []jen.Code{jen.If(isNil).Block(e.id("e").Dot("Null").Call()).Else().Block(body...)}
	}
	switch t.Returns {
	case model.MCPContent: // It may report a failure.
		return []jen.Code{jen.Return(e.reflected("MCPResult", e.id("e"), e.id("result")))}
	case model.HTTPReply:
		return e.reply(t)
	case model.Nothing:
		return nil
	case model.PlainText:
		if t.Result.IsText {
			return []jen.Code{e.id("e").Dot("Text").Call(e.utf8(place{code: e.id("result")}))}
		}
		return []jen.Code{e.id("e").Dot("Text").Call(e.convert(types.Typ[types.String], t.Result.Go, e.id("result")))}
	case model.Dynamic:
		return []jen.Code{e.reflected("Result", e.id("e"), e.id("result"))}
	default:
		return e.encode(t.Result, place{code: e.id("result")}, e.id("e"))
	}
}

// collect returns the statements that take the first items of an iterator, and encode them.
func (e *emitter) collect(t *tool) []jen.Code {
	arguments := jen.Call(e.id("result"), jen.Lit(t.Iterator.Limit))
	code := []jen.Code{e.id("collected").Op(":=").Add(e.codec("Collect"), arguments)}
	if t.Iterator.YieldsErrors {
		code[0] = jen.List(e.id("collected"), e.id("err")).Op(":=").Add(e.codec("CollectOrError"), arguments)
	}
	if t.TakesContext {
		code = append(code, e.id("collected").Dot("TruncateIfEnded").Call(e.id("ctx")))
	}
	code = append(code, e.encode(t.Result, place{code: e.id("collected")}, e.id("e"))...)
	if t.Iterator.YieldsErrors {
		failure := e.id("collected").Dot("Failure").Call(e.id("e"), e.id("err"))
		code = append(code, jen.If(e.id("err").Op("!=").Nil()).Block(jen.Return(failure)))
	}
	return code
}
