package emit

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// place is an addressable expression of generated code, such as v.Items or *item, that
// holds the value being decoded or encoded.
type place struct {
	code     jen.Code
	indirect bool // code is a pointer to the value.
	starred  bool // code starts with *, so a selector needs parentheses.

	label string // The prefix for variables that the value needs, such as its pattern.
	loops int    // The number of loops around the place, which decides the next loop variable's name.
}

// pointedAt returns the place that a variable points to.
func pointedAt(variable, label string, loops int) place {
	return place{code: jen.Id(variable), indirect: true, label: label, loops: loops}
}

// value returns the expression for the value.
func (p place) value() *jen.Statement {
	if p.indirect {
		return jen.Op("*").Add(p.code)
	}
	return jen.Add(p.code)
}

// address returns the expression for a pointer to the value.
func (p place) address() *jen.Statement {
	if p.indirect {
		return jen.Add(p.code)
	}
	return jen.Op("&").Add(p.code)
}

// operand returns the value, or a pointer to it, ready for a selector or a slice.
func (p place) operand() *jen.Statement {
	if p.starred {
		return jen.Parens(p.code)
	}
	return jen.Add(p.code)
}

func (p place) field(name string) place {
	return place{code: p.operand().Dot(name), label: p.label, loops: p.loops}
}

// pointee returns the place that the pointer in p, of type t, points to.
func (p place) pointee(t types.Type) place {
	if _, isNamed := types.Unalias(t).(*types.Named); isNamed {
		// Such a pointer does not have the methods of what it points to.
		return place{code: jen.Op("*").Add(p.value()), starred: true, label: p.label, loops: p.loops}
	}
	return place{code: p.value(), indirect: true, starred: p.indirect || p.starred, label: p.label, loops: p.loops}
}

// itself returns the value, and not a pointer to it, ready for a type assertion.
func (p place) itself() *jen.Statement {
	if p.indirect || p.starred {
		return jen.Parens(p.value())
	}
	return p.value()
}

// ignoresValue reports whether the code that reads or writes t never mentions its
// place, as for struct{}. Go refuses a variable that is not used.
func ignoresValue(t *model.Type, writing bool) bool {
	validates := t.Kind == model.Struct && (t.Validates || len(t.Validators) > 0 || t.RunsValidator) && !t.HasFilled()
	return t.Kind == model.Struct && !validates && !slices.ContainsFunc(t.Fields, func(f *model.Field) bool {
		return writing && f.OmitZero || f.Selector.HasPointer() || !ignoresValue(f.Type, writing)
	})
}

// loop returns a loop over a container's elements, each in the named variable.
func loop(name string, isUsed bool, container jen.Code, body []jen.Code) jen.Code {
	if !isUsed {
		return jen.For(jen.Range().Add(container)).Block(body...)
	}
	return jen.For(jen.Id(name).Op(":=").Range().Add(container)).Block(body...)
}

// follow returns the place at the end of a selector, and the embedded pointers that
// it passes through, which the caller must allocate or check for nil first.
func (p place) follow(selector model.Selector) (end place, pointers []embeddedPointer) {
	for _, step := range selector {
		holder := p
		if p = p.field(step.Name); step.Pointee != nil {
			pointers = append(pointers, embeddedPointer{p, step, holder})
		}
	}
	return p, pointers
}

type embeddedPointer struct {
	place
	model.Step
	holder place // The struct that it is a field of.
}

// setIfNil returns the statement that gives the pointer a value, unless it has one.
func (p embeddedPointer) setIfNil(value jen.Code) jen.Code {
	set := p.value().Op("=").Add(value)
	if p.Setter != "" {
		set = p.holder.operand().Dot(p.Setter).Call(value)
	}
	return jen.If(p.value().Op("==").Nil()).Block(set)
}

// ifAll returns body, under the conditions if there are any.
func ifAll(conditions []jen.Code, body ...jen.Code) []jen.Code {
	if len(conditions) == 0 {
		return body
	}
	all := jen.Add(conditions[0])
	for _, condition := range conditions[1:] {
		all.Op("&&").Add(condition)
	}
	return []jen.Code{jen.If(all).Block(body...)}
}

func notNil(pointers []embeddedPointer) (conditions []jen.Code) {
	for _, pointer := range pointers {
		conditions = append(conditions, pointer.value().Op("!=").Nil())
	}
	return conditions
}
