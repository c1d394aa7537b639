package resolve

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/prose"
	"github.com/toolgen/toolgen/generator/internal/rules"
)

// checkEmbedded reports the keywords that an embedded struct cannot honour, since
// its fields stand in its place.
func (r *Resolver) checkEmbedded(m member) {
	for _, s := range m.annotations {
		if !slices.Contains([]string{"description", "writeOnly", "readOnly"}, s.Key) {
			r.Errorf(s.Pos, "%s has no effect on an embedded struct, whose fields stand in its place; "+
				"put it on those, or give the field a JSON name", s.Key)
		}
	}
	pointee, _ := gotype.Deref(m.Field().Type())
	message, isNamed := types.Unalias(pointee).(*types.Named)
	if !isNamed || !library.IsMessage(message) {
		return
	}
	fields, _ := r.messages.MessageFields(message)
	hasBehavior := func(f library.MessageField) bool { return len(behaviorHiding(f)) > 0 }
	if library.HasAccessors(r.Program, message) || slices.ContainsFunc(fields, hasBehavior) {
		r.Errorf(m.site.Pos, "the fields of the embedded message %s cannot stand for those of a struct; "+
			"give the field a JSON name", r.TypeString(pointee))
	}
}

// structField resolves a visible member of the struct t.
func (w *Walker) structField(t types.Type, m member, u Site) *model.Field {
	at := w.enter(u, "."+m.Field().Name(), m.Field().Var)
	at.Name, at.skipped, at.keep = m.name(), m.Skipped, m.keep
	goType := m.Field().Type()
	field := w.Field(goType, m.annotations, prose.Description(m.Field().Name(), at.Name, m.site.Comments...), at, m.json)
	field.Selector = w.selector(t, m.Member, m.Field().Var, at)
	return field
}

// Field resolves a struct's field or a plain parameter.
func (w *Walker) Field(t types.Type, a annotation.List, comment string, u Site, tag annotation.JSONTag) *model.Field {
	field := &model.Field{
		Name: u.Name, Pos: w.Position(u.Pos), IsForeign: u.isForeign, OmitEmpty: tag.OmitEmpty, OmitZero: tag.OmitZero,
	}
	u = u.with(a, selection{label: u.Name})
	u.quoted = tag.Quoted
	field.Type = w.resolveAnnotated(t, a, u)
	if comment != "" && !a.Has("description") {
		field.Type.Unwrapped().Describe(comment)
	}
	w.direction.finishField(field, a, u)
	return field
}

// quote applies the string option, which encoding/json honours on a scalar or a
// pointer to one.
func quote(t *model.Type) {
	if _, isPlainPointer := gotype.Deref(t.Go); isPlainPointer && t.Kind == model.Pointer {
		t = t.Elem
	}
	if !slices.Contains([]model.Kind{model.Bool, model.Int, model.Uint, model.Float, model.Number, model.String}, t.Kind) {
		return
	}
	t.Quoted = true
	if t.Default != nil {
		t.Default.JSON = model.Quote(t.Default.JSON)
	}
	for i, example := range t.Examples {
		t.Examples[i].JSON = model.Quote(example.JSON)
	}
}

// selector returns the fields that lead from a value of t to target, which is m's field or
// one of its methods. It leaves out the embedded values that Go promotes target through.
func (w *Walker) selector(t types.Type, m rules.Member, target types.Object, u Site) model.Selector {
	found, index, _ := types.LookupFieldOrMethod(t, true, target.Pkg(), target.Name())
	isPromoted := found == target && len(index) >= len(m.Index) && slices.Equal(index[:len(m.Index)], m.Index)
	var selector model.Selector
	for _, field := range m.Path {
		step := model.Step{Name: field.Name()}
		if pointee, isPointer := gotype.Deref(field.Type()); isPointer && field != target {
			step.Pointee = pointee
		}
		switch {
		case field != target && step.Pointee == nil && isPromoted:
		case !w.CanSelect(field) || step.Pointee != nil && !w.direction.canMake(step.Pointee):
			w.errorIn(u, "generated code cannot reach it through the unexported "+field.Name()+" of another package",
				"export that, or mark it skip")
		default:
			selector = append(selector, step)
		}
	}
	return selector
}
