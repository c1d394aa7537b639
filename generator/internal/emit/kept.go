package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file writes the functions that tell the runtime which fields of a protobuf message keep= lets through.

// kept returns the codec.Kept for the messages in a value of type t.
func (e *emitter) kept(t *model.Type) jen.Code {
	if decl := narrowedMessage(t); decl != nil {
		return jen.Id(e.keptFunc(decl))
	}
	return jen.Nil()
}

// narrowedMessage returns the message inside any lists and maps of t, if keep= narrows that message or a message inside
// it.
func narrowedMessage(t *model.Type) *model.Decl {
	for t = t.Unwrapped(); t.Elem != nil; {
		t = t.Elem.Unwrapped()
	}
	if t.Decl == nil || !t.Holds(func(t *model.Type) bool { return t.Object != nil && t.IsKept }) {
		return nil
	}
	return t.Decl
}

func (e *emitter) keptFunc(decl *model.Decl) string {
	if name := e.messages.kept[decl]; name != "" {
		return name
	}
	label := e.label(decl, "kept")
	name := e.global("kept"+label, "kept"+label+"Fields")
	e.messages.kept[decl] = name
	e.enqueue(func() {
		var cases []jen.Code
		for _, group := range groupByInner(decl.Body.Fields) {
			var names []jen.Code
			for _, field := range group {
				names = append(names, text(field.Name))
			}
			cases = append(cases, jen.Case(names...).Block(jen.Return(e.kept(group[0].Type), jen.True())))
		}
		e.declare().Func().Id(name).Params(e.id("field").String()).Params(e.codec("Kept"), jen.Bool()).
			Block(jen.Switch(e.id("field")).Block(cases...), jen.Return(jen.Nil(), jen.False()))
	})
	return name
}

// groupByInner groups fields by the narrowed message that they hold, and keeps their order. Fields that hold none form
// one group.
func groupByInner(fields []*model.Field) (groups [][]*model.Field) {
	indexes := map[*model.Decl]int{}
	for _, field := range fields {
		inner := narrowedMessage(field.Type)
		if _, found := indexes[inner]; !found {
			indexes[inner], groups = len(groups), append(groups, nil)
		}
		groups[indexes[inner]] = append(groups[indexes[inner]], field)
	}
	return groups
}
