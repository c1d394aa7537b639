package resolve

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/prose"
)

// messageMember is a field of a message that is not hidden, with its keywords.
type messageMember struct {
	library.MessageField
	annotations annotation.List
}

func (w *Walker) addMessageFields(object *model.Object, t *types.Named, u Site) {
	members, names := w.visibleInMessage(object, t, u)
	var picked map[string]*selection
	if u.keep != nil {
		picked, object.IsKept = w.pick(t, names, object.Hidden, u), !u.keep.addsToUsual
	}
	for _, m := range members {
		at := w.enter(u, "."+m.GoName(), m.Declared.Var)
		at.Name, at.inMessage = m.Descriptor.Name, true
		if inner, isPicked := picked[at.Name]; isPicked {
			at = w.direction.keptInMessage(at)
			at.keep = inner
		} else if object.IsKept {
			w.direction.leaveOut(object, m.MessageField, at)
			continue
		}
		if w.checkFitsMessage(m.annotations) {
			w.addMessageField(object, m, at)
		}
	}
	explainOneofs(object.Fields)
}

// visibleInMessage returns the fields of a message that are not hidden, and their names. It adds the others to object.
func (w *Walker) visibleInMessage(object *model.Object, t *types.Named, u Site) ([]messageMember, []string) {
	var members []messageMember
	var names []string
	fields, err := w.messages.MessageFields(t)
	if err != nil {
		w.Unsupported(t, u, err.Error(), "regenerate it with protoc-gen-go")
	}
	for _, f := range fields {
		a := w.addImplied(w.fieldAnnotations(f.Declared), f.Declared, behaviorHiding(f))
		if reason := w.hiddenInMessage(f, a); reason != "" {
			hidden := model.HiddenField{Name: f.Descriptor.Name, Reason: reason, IsOutputOnly: f.Descriptor.OutputOnly}
			object.Hidden = append(object.Hidden, hidden)
			w.direction.fillInMessage(object, t, f, a)
		} else {
			members, names = append(members, messageMember{f, a}), append(names, f.Descriptor.Name)
		}
	}
	return members, names
}

func (w *Walker) addMessageField(object *model.Object, m messageMember, u Site) {
	description := prose.Description(m.GoName(), u.Name, w.Program.Site(m.Declared.Var).Comments...)
	field := w.Field(m.Type(), m.annotations, description, u, annotation.JSONTag{OmitEmpty: true})
	field.Selector = model.Selector{m.Step()} // It leads to any from= further in.
	w.direction.finishMessageField(field, m.MessageField, m.annotations)
	if inner := field.Type.Unwrapped(); m.IsInOneof() || inner.Kind == model.Ref && w.cycles.isOpen(inner.Decl) {
		// If the host filled this field whole, it would choose the oneof's member for the model, or recurse for ever.
		object.Fields = append(object.Fields, field)
	} else {
		AddField(object, field)
	}
}

// hiddenInMessage returns why a field with these annotations is hidden, or "".
func (w *Walker) hiddenInMessage(f library.MessageField, a annotation.List) string {
	if f.IsInOneof() {
		ofGroup := w.fieldAnnotations(f.Group)
		for _, s := range ofGroup {
			if !slices.Contains([]string{"skip", "readOnly", "writeOnly"}, s.Key) {
				w.Errorf(s.Pos, "%s has no effect on a oneof, whose fields stand in its place; put it on those", s.Key)
			}
		}
		a = slices.Concat(a, ofGroup)
	}
	if reason := w.hiding.reason(a); reason != "" {
		return reason
	}
	if f.Tag.Get("json") == "-" {
		return `json:"-"`
	}
	return ""
}

// fillInMessage has the host fill a field that has from=, through its setter if it has one.
func (w arguments) fillInMessage(object *model.Object, t *types.Named, f library.MessageField, a annotation.List) {
	from, ok := a.Find("from")
	if !ok {
		return
	}
	filled, valueType := model.Filled{Selector: model.Selector{{Name: f.Name()}}}, f.Type()
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, "Set"+f.GoName())
	if setter, ok := obj.(*types.Func); ok && setter.Signature().Params().Len() == 1 {
		filled = model.Filled{Selector: model.Selector{{Name: setter.Name()}}, IsSetter: true}
		valueType = setter.Signature().Params().At(0).Type()
	} else if f.IsInOneof() {
		w.Errorf(from.Pos, "the host cannot fill %s, since it is in a oneof and has no setter; mark it skip", f.GoName())
		return
	}
	filled.Varies = a.Has("varies")
	if filled.From = w.HostFunc(from, valueType); filled.From != nil {
		object.Filled = append(object.Filled, filled)
	}
}

// explainOneofs says in the description of each member of a oneof that at most one may be given. Providers do not take
// the keywords by which a schema could say so.
func explainOneofs(fields []*model.Field) {
	members := map[string]int{}
	for _, field := range fields {
		members[field.Oneof]++
	}
	for _, field := range fields {
		if members[field.Oneof] == 1 {
			field.Oneof = ""
		} else if value := field.Type.Unwrapped(); field.Oneof != "" {
			value.Describe(strings.TrimSpace(fmt.Sprintf("%s\nGive at most one %q field.", value.Description, field.Oneof)))
		}
	}
}
