package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file writes what the passes for from= and check= share.

// hostSteps has the names of the functions that do a tool's from= and check= work. A name is empty if the tool needs no
// such function.
type hostSteps struct {
	fill, check, identify string
}

// hostFuncs has the names of the functions for from= and check= that are declared or pending.
type hostFuncs struct {
	fillers, checkers map[*model.Decl]string
	identifiers       map[string]string // By the fields and functions that they list.
	receivers         []*receiver       // The parameters through which checkers get their methods.
}

// nameHostSteps queues the functions for the host's part in a call with these arguments.
func (e *emitter) nameHostSteps(label string, goType func() jen.Code, args *model.Type) (steps hostSteps) {
	if args.Kind == model.Ref && args.HasFilled() && !args.RunsValidator {
		steps.fill = e.filler(args.Decl)
	} else if args.HasFilled() {
		steps.fill = e.fillFunc(label, goType, args)
	}
	if args.Kind == model.Ref && args.HasChecks() && len(args.Checks) == 0 {
		steps.check = e.hostChecker(args.Decl)
	} else if args.HasChecks() {
		steps.check = e.hostCheckFunc(label, goType, args)
	}
	steps.identify = e.identifier(args)
	return steps
}

// withHost returns a tool's binding with the host's part, if it has one. The receivers are the constructor's.
func (e *emitter) withHost(binding jen.Code, t *tool, receivers []*receiver) jen.Code {
	if t.host == (hostSteps{}) {
		return binding
	}
	goType := func() jen.Code {
		if t.argsType != "" {
			return jen.Id(t.argsType)
		}
		return e.goType(t.Args.Go)
	}
	var steps []jen.Code
	if t.host.fill != "" {
		steps = append(steps, jen.Id("Fill").Op(":").Id(t.host.fill))
	}
	if args := cmp.Or(t.Wrapper, t.Args); len(e.receiversOfChecks(args)) > 0 {
		call := e.callHostChecker(t.host.check, args, e.id("f"), e.id("v"), receivers)
		check := jen.Func().Params(e.fillerParameter(), e.id("v").Op("*").Add(goType())).Block(call)
		steps = append(steps, jen.Id("Check").Op(":").Add(check))
	} else if t.host.check != "" {
		steps = append(steps, jen.Id("Check").Op(":").Id(t.host.check))
	}
	if t.host.identify != "" {
		steps = append(steps, jen.Id("Identify").Op(":").Id(t.host.identify))
	}
	return e.codec("WithHost").Call(binding, e.codec("Host").Types(goType()).Add(onePerLine("{", "}", steps...)))
}

func (e *emitter) fillerParameter() jen.Code { return e.id("f").Add(e.codec("Filler")) }

// identifier returns the name of the function that calls each from= function in args that is not marked varies, or ""
// if there is none. Tools with the same from= fields share that function.
func (e *emitter) identifier(args *model.Type) string {
	var fields, functions []string
	var body []jen.Code
	args.Walk(func(t *model.Type) bool {
		if t.Object == nil {
			return t.HasFilled()
		}
		for _, filled := range t.Filled {
			if !filled.Varies && !slices.Contains(functions, filled.From.Name) {
				fields, functions = append(fields, filled.GoName()), append(functions, filled.From.Name)
				body = append(body, e.from(filled.From, e.id("f").Dot("Field").Call(text(filled.GoName()))))
			}
		}
		return t.HasFilled()
	})
	key := strings.Join(slices.Concat(fields, functions), " ")
	if len(body) > 0 && e.host.identifiers[key] == "" {
		names := model.Camel(strings.Join(fields, " and "))
		name := e.global("identifyBy"+names, "identifyBy"+model.Camel(strings.Join(functions, " and ")))
		e.host.identifiers[key] = name
		e.enqueue(func() {
			e.declare(name + " names the values that must be the same when a paused call resumes.").
				Func().Id(name).Params(e.fillerParameter()).Block(body...)
		})
	}
	return e.host.identifiers[key]
}

// pass returns the statements that fill, or that check, the value in a place. The expression f gives the codec.Filler
// for that value.
type pass func(t *model.Type, at place, f jen.Code) []jen.Code

// intoElements returns the statements of a pass for what a pointer, a nullable type, a message or a container holds.
func (e *emitter) intoElements(visit pass, t *model.Type, at place, f jen.Code) []jen.Code {
	switch t.Kind {
	case model.Pointer:
		return ifAll([]jen.Code{at.value().Op("!=").Nil()}, visit(t.Elem, at.pointee(t.Go), f)...)
	case model.Nullable:
		return ifAll([]jen.Code{hasValue(t, at)}, visit(t.Elem, valueOf(t, at), f)...)
	case model.List:
		return e.intoEach(visit, "item", e.codec("FillItems").Call(f, at.value()), t.Elem, at)
	case model.Array:
		return e.intoEach(visit, "item", e.codec("FillItems").Call(f, at.operand().Index(jen.Op(":"))), t.Elem, at)
	case model.Map:
		return e.intoEach(visit, "value", e.codec("FillValues").Call(f, at.value()), t.Elem, at)
	default:
		return visit(t.Elem, at, f)
	}
}

func (e *emitter) intoEach(visit pass, name string, container jen.Code, elem *model.Type, at place) []jen.Code {
	name = e.nested(name, at.loops)
	body := visit(elem, pointedAt(name, "", at.loops+1), e.id("f"))
	return []jen.Code{jen.For(jen.List(e.id("f"), jen.Id(name)).Op(":=").Range().Add(container)).Block(body...)}
}

// intoVariants returns the statement of a pass for a union. A type switch gives a copy of the struct in an interface,
// so a pass that changes the copy must store it back.
func (e *emitter) intoVariants(visit pass, stores bool, t *model.Type, at place, f jen.Code) []jen.Code {
	var cases []jen.Code
	for _, variant := range t.Variants {
		held := place{code: e.id("variant"), indirect: variant.ByPointer, loops: at.loops}
		switch body := visit(variant.Type, held, f); {
		case len(body) == 0:
		case variant.ByPointer:
			cases = append(cases, jen.Case(jen.Op("*").Add(e.goType(variant.Type.Go))).Block(body...))
		default:
			if stores {
				body = append(body, at.value().Op("=").Add(e.id("variant")))
			}
			cases = append(cases, jen.Case(e.goType(variant.Type.Go)).Block(body...))
		}
	}
	return []jen.Code{jen.Switch(e.id("variant").Op(":=").Add(at.itself()).Assert(jen.Type())).Block(cases...)}
}

// fillerOf returns the expression for the codec.Filler of a struct's field.
func fillerOf(field *model.Field, f jen.Code) jen.Code {
	if field.Name == "" {
		return f
	}
	return jen.Add(f).Dot("Field").Call(text(field.Name))
}
