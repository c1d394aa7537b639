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
	if e.fillers[decl] == "" {
		e.fillers[decl] = e.fillFunc(e.label(decl, "fill"), func() jen.Code { return e.goType(decl.Body.Go) }, decl.Body)
	}
	return e.fillers[decl]
}

func (e *emitter) fillFunc(label string, goType func() jen.Code, t *model.Type) string {
	name := e.global("fill"+label, "fill"+label+"Value")
	e.enqueue(func() {
		e.declare().Func().Id(name).
			Params(e.id("f").Add(e.codec("Filler")), e.id("v").Op("*").Add(goType())).
			Block(e.fill(t, pointedAt(e.local("v"), "", 0), e.id("f"))...)
	})
	return name
}

// fill returns the statements that fill the value in a place. The expression f gives
// the codec.Filler for that value.
func (e *emitter) fill(t *model.Type, at place, f jen.Code) []jen.Code {
	if !t.HasFilled() {
		return nil
	}
	var code []jen.Code
	switch t.Kind {
	case model.Ref:
		code = append(code, jen.Id(e.filler(t.Decl)).Call(f, at.address()))
	case model.Pointer:
		code = ifAll([]jen.Code{at.value().Op("!=").Nil()}, e.fill(t.Elem, at.pointee(t.Go), f)...)
	case model.Nullable:
		code = ifAll([]jen.Code{hasValue(t, at)}, e.fill(t.Elem, valueOf(t, at), f)...)
	case model.Message:
		code = e.fill(t.Elem, at, f)
	case model.List:
		code = e.fillEach("item", e.codec("FillItems").Call(f, at.value()), t.Elem, at)
	case model.Array:
		code = e.fillEach("item", e.codec("FillItems").Call(f, at.operand().Index(jen.Op(":"))), t.Elem, at)
	case model.Map:
		code = e.fillEach("value", e.codec("FillValues").Call(f, at.value()), t.Elem, at)
	case model.Union:
		code = e.fillUnion(t, at, f)
	default:
		code = e.fillStruct(t, at, f)
	}
	return append(code, e.validations(t, at, f)...)
}

func (e *emitter) fillEach(name string, container jen.Code, elem *model.Type, at place) []jen.Code {
	name = e.nested(name, at.loops)
	body := e.fill(elem, pointedAt(name, "", at.loops+1), e.id("f"))
	return []jen.Code{jen.For(jen.List(e.id("f"), jen.Id(name)).Op(":=").Range().Add(container)).Block(body...)}
}

func (e *emitter) fillUnion(t *model.Type, at place, f jen.Code) []jen.Code {
	var cases []jen.Code
	for _, variant := range t.Variants {
		switch goType := e.goType(variant.Type.Go); {
		case !variant.Type.HasFilled():
		case variant.ByPointer:
			body := e.fill(variant.Type, pointedAt(e.local("variant"), "", at.loops), f)
			cases = append(cases, jen.Case(jen.Op("*").Add(goType)).Block(body...))
		default: // The interface holds a copy, so the filled one takes its place.
			body := e.fill(variant.Type, place{code: e.id("variant"), loops: at.loops}, f)
			cases = append(cases, jen.Case(goType).Block(append(body, at.value().Op("=").Add(e.id("variant")))...))
		}
	}
	return []jen.Code{jen.Switch(e.id("variant").Op(":=").Add(at.itself()).Assert(jen.Type())).Block(cases...)}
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
		value := e.codec(fromFuncs[filled.From.Failure]).Call(e.id("f"), text(filled.From.Name), e.object(filled.From.Object))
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
		end, inner := follow(field.Selector), f
		if field.Name != "" {
			inner = jen.Add(f).Dot("Field").Call(text(field.Name))
		}
		code = append(code, e.fill(field.Type, end, inner)...)
	}
	return code
}
