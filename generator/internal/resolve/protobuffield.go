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

func (w *Walker) addMessageFields(object *model.Object, t *types.Named, u Site) {
	for _, f := range library.MessageFields(w.Program, t) {
		at := w.enter(u, "."+f.GoName(), f.Declared.Var)
		at.Name, at.inMessage = f.ProtoName(), true
		a := w.fieldAnnotations(f.Declared)
		if reason := w.hiddenInMessage(f, a); reason != "" {
			object.Hidden = append(object.Hidden, model.HiddenField{Name: f.ProtoName(), Reason: reason})
			w.direction.fillInMessage(object, t, f, a)
			continue
		}
		if !w.checkNoAs(a) {
			continue
		}
		if name, ok := a.Find("name"); ok {
			w.Errorf(name.Pos, "name= has no effect inside a protobuf message, whose names protojson decides; remove it")
		}
		description := prose.Description(f.GoName(), at.Name, w.Program.Site(f.Declared.Var).Comments...)
		field := w.Field(f.Type(), a, description, at, annotation.JSONTag{OmitEmpty: true})
		field.Selector = model.Selector{f.Step()} // It leads to any from= further in.
		w.direction.finishMessageField(field, f, a)
		if inner := field.Type.Unwrapped(); f.Oneof() != "" || inner.Kind == model.Ref && w.cycles.isOpen(inner.Decl) {
			// To fill it whole would choose for the model, or never end.
			object.Fields = append(object.Fields, field)
		} else {
			AddField(object, field)
		}
	}
	explainOneofs(object.Fields)
}

// hiddenInMessage returns why a field with these annotations is hidden, or "".
func (w *Walker) hiddenInMessage(f library.MessageField, a annotation.List) string {
	if f.Oneof() != "" {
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
	} else if f.Oneof() != "" {
		w.Errorf(from.Pos, "the host cannot fill %s, since it is in a oneof and has no setter; mark it skip", f.GoName())
		return
	}
	if filled.From = w.HostFunc(from, valueType); filled.From != nil {
		object.Filled = append(object.Filled, filled)
	}
}

// explainOneofs tells the model of each group that it can choose from. The keywords by
// which a schema could say that are not ones that providers take.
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
