package emit

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file writes the functions that call a tool's check= functions. They run after every value is filled and
// validated, so that a check sees the value that the tool will get.

// hostChecker returns the name of the function that has the host check a declaration.
func (e *emitter) hostChecker(decl *model.Decl) string {
	if e.host.checkers[decl] == "" {
		goType := func() jen.Code { return e.goType(decl.Body.Go) }
		e.host.checkers[decl] = e.hostCheckFunc(e.label(decl, "vouchFor"), goType, decl.Body)
	}
	return e.host.checkers[decl]
}

func (e *emitter) hostCheckFunc(label string, goType func() jen.Code, t *model.Type) string {
	name := e.global("vouchFor"+label, "vouchFor"+label+"Value")
	e.enqueue(func() {
		parameters := []jen.Code{e.fillerParameter()}
		for _, r := range e.receiversOfChecks(t) {
			parameters = append(parameters, e.receiverParameter(r))
		}
		e.declare().Func().Id(name).Params(append(parameters, e.id("v").Op("*").Add(goType()))...).
			Block(e.hostChecks(t, pointedAt(e.local("v"), "", 0), e.id("f"))...)
	})
	return name
}

// callHostChecker returns a call to the function that checks t, with the receivers that it needs from those in scope.
func (e *emitter) callHostChecker(name string, t *model.Type, f, address jen.Code, inScope []*receiver) jen.Code {
	arguments := []jen.Code{f}
	for _, r := range e.receiversOfChecks(t) {
		arguments = append(arguments, jen.Id(findReceiver(inScope, r.obj).name))
	}
	return jen.Id(name).Call(append(arguments, address)...)
}

// hostChecks is the [pass] that calls check= functions, first for a value's parts and then for the value.
func (e *emitter) hostChecks(t *model.Type, at place, f jen.Code) []jen.Code {
	var code []jen.Code
	switch {
	case t.Kind == model.Struct:
		code = e.hostChecksOfMembers(t, at, f)
	case !slices.ContainsFunc(t.Children(), (*model.Type).HasChecks):
	case t.Kind == model.Ref:
		code = append(code, e.callHostChecker(e.hostChecker(t.Decl), t.Decl.Body, f, at.address(), e.host.receivers))
	case t.Kind == model.Union:
		code = e.intoVariants(e.hostChecks, false, t, at, f)
	default:
		if t.Key != nil && t.Key.HasChecks() {
			code = e.intoEach(e.hostChecks, "key", e.codec("FillKeys").Call(f, at.value()), t.Key, at)
		}
		if t.Elem.HasChecks() {
			code = append(code, e.intoElements(e.hostChecks, t, at, f)...)
		}
	}
	return append(code, e.vouch(t, at, f)...)
}

func (e *emitter) hostChecksOfMembers(t *model.Type, at place, f jen.Code) (code []jen.Code) {
	for _, field := range t.Fields {
		if !field.Type.HasChecks() {
			continue
		}
		end, pointers := at.follow(field.Selector)
		filler := fillerOf(field, f)
		if field.CheckedIfGiven() && field.Type.Kind != model.Pointer {
			filler = jen.Add(filler).Dot("Optional").Call()
		}
		code = append(code, ifAll(notNil(pointers), e.hostChecks(field.Type, end, filler)...)...)
	}
	for _, inlined := range t.Inlined {
		end, _ := at.follow(inlined.Selector)
		end.indirect = inlined.ByPointer
		code = append(code, e.vouch(inlined.Type, end, f)...)
	}
	return code
}

// vouch returns the calls to the check= functions of the value itself.
func (e *emitter) vouch(t *model.Type, at place, f jen.Code) (code []jen.Code) {
	for _, check := range t.Checks {
		var function jen.Code
		if check.Receiver != nil {
			function = jen.Id(findReceiver(e.host.receivers, check.Receiver).name).Dot(check.Object.Name())
		} else {
			function = e.object(check.Object)
		}
		value := at.address()
		if !check.ByAddress {
			value = at.value()
			if types.TypeString(types.Unalias(check.Takes), nil) != types.TypeString(types.Unalias(t.Go), nil) {
				value = e.convert(check.Takes, t.Go, value)
			}
		}
		code = append(code, e.codec("Vouch").Call(f, function, value))
	}
	return code
}
