package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file writes the functions that set a call's from= fields, and then run the
// Validate methods that could read them.

// fromFuncs has the function of package codec that calls each shape of from= function.
var fromFuncs = map[model.Failure]string{
	model.NeverFails: "From", model.FailsWithError: "FromOrError", model.FailsWithFalse: "FromIfOK",
}

// filler returns the name of the function that fills a declaration.
func (e *emitter) filler(decl *model.Decl) string {
	if e.host.fillers[decl] == "" {
		goType := func() jen.Code { return e.goType(decl.Body.Go) }
		e.host.fillers[decl] = e.fillFunc(e.label(decl, "fill"), goType, decl.Body)
	}
	return e.host.fillers[decl]
}

func (e *emitter) fillFunc(label string, goType func() jen.Code, t *model.Type) string {
	name := e.global("fill"+label, "fill"+label+"Value")
	e.enqueue(func() {
		e.declare().Func().Id(name).
			Params(e.fillerParameter(), e.id("v").Op("*").Add(goType())).
			Block(e.fill(t, pointedAt(e.local("v"), "", 0), e.id("f"))...)
	})
	return name
}

// fill is the [pass] that sets from= fields.
func (e *emitter) fill(t *model.Type, at place, f jen.Code) []jen.Code {
	if !t.HasFilled() {
		return nil
	}
	var code []jen.Code
	switch t.Kind {
	case model.Ref:
		code = append(code, jen.Id(e.filler(t.Decl)).Call(f, at.address()))
	case model.Union:
		code = e.intoVariants(e.fill, true, t, at, f)
	case model.Struct:
		code = e.fillStruct(t, at, f)
	default:
		code = e.intoElements(e.fill, t, at, f)
	}
	return append(code, e.validations(t, at, f)...)
}

// from returns the call that gets the value of a from= function.
func (e *emitter) from(function *model.HostFunc, f jen.Code) jen.Code {
	return e.codec(fromFuncs[function.Failure]).Call(f, text(function.Name), e.object(function.Object))
}

func (e *emitter) fillStruct(t *model.Type, at place, f jen.Code) []jen.Code {
	var code []jen.Code
	allocated := map[string]bool{}
	// follow returns the place at the end of a selector, having allocated the pointers on the way.
	follow := func(selector model.Selector) place {
		end, pointers := at.follow(selector)
		for _, pointer := range pointers {
			if path := pointer.value().GoString(); !allocated[path] {
				allocated[path] = true
				code = append(code, pointer.setIfNil(jen.New(e.goType(pointer.Pointee))))
			}
		}
		return end
	}
	for _, filled := range t.Filled {
		end := follow(filled.Selector)
		value := e.from(filled.From, e.id("f"))
		if filled.IsSetter {
			code = append(code, end.value().Call(value))
		} else {
			code = append(append(code, end.value().Op("=").Add(value)), e.filledChecks(filled, end)...)
		}
	}
	for _, field := range t.Fields {
		if !field.Type.HasFilled() {
			continue
		}
		end := follow(field.Selector)
		code = append(code, e.fill(field.Type, end, fillerOf(field, f))...)
	}
	return code
}
