package resolve

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// outliner adds to results the facts that only the contract and lint need: the fields of the values that are written by
// reflection, and the constants of enums.
type outliner struct {
	*Walker
	messages *Walker
	decls    map[string]*model.Decl // By their Go types.
}

// outlineResults sets [model.Type.Outline] and [model.Type.Constants] throughout the tools' results.
func (r *Resolver) outlineResults(tools []*model.Tool) {
	// What is wrong inside an outline is no reason to stop, since no code is generated from one.
	defer func(reported []model.Diagnostic) { r.Diagnostics = reported }(r.Diagnostics)
	o := outliner{Walker: r.Results, messages: r.newWalker(r.Results.hiding), decls: map[string]*model.Decl{}}
	o.messages.direction = everyMessage{results{o.messages}}
	model.Walk(o.visit, resultsOf(tools)...)
}

// everyMessage is the direction of results, in which other modules' messages are also described by their fields.
type everyMessage struct{ results }

func (w everyMessage) wholeMessage(t *types.Named, u Site) *model.Type {
	if library.IsProtoAny(t) {
		return &model.Type{Kind: model.Any, Go: t}
	}
	if whole := w.results.wholeMessage(t, u); whole != nil && whole.Kind != model.Opaque {
		return whole
	}
	return nil
}

// visit gives t its outline or its constants. It always lets the walk go on.
func (o outliner) visit(t *model.Type) bool {
	named, _ := types.Unalias(t.Go).(*types.Named)
	switch {
	case t.Kind == model.Opaque && named != nil && library.IsMessage(named):
		t.Outline = o.messages.messageJSON(named, Site{})
	case t.Kind == model.Opaque || t.Kind == model.Raw:
		t.Outline = o.outline(t.Go)
	case t.Kind == model.String || t.IsInteger():
		t.Constants = o.constantsOf(t)
	}
	return true
}

// outline describes what encoding/json writes for t.
func (o outliner) outline(t types.Type) *model.Type {
	t = types.Unalias(t)
	named, isNamed := t.(*types.Named)
	kind := gotype.WellKnown[gotype.QualifiedName(t)]
	_, isPointer := t.(*types.Pointer)
	_, isStruct := t.Underlying().(*types.Struct)
	switch marshaler := gotype.MarshalerOf(t); {
	case isNamed && marshaler == "" && gotype.IsUnion(t.Underlying()):
		return o.declare(t)
	case types.IsInterface(t) || kind == model.Raw:
		return &model.Type{Kind: model.Any, Go: t}
	case kind == model.Time || kind == model.Number:
		return &model.Type{Kind: kind, Go: t}
	case kind == model.Nullable:
		return &model.Type{Kind: kind, Go: t, Elem: o.outline(named.TypeArgs().At(0))}
	case isPointer:
	case marshaler != "":
		return o.marshaled(t, marshaler)
	case isNamed && (isStruct || gotype.ContainsItself(named)):
		return o.declare(t)
	}
	return o.structure(t)
}

// marshaled outlines a type that writes itself by the named method.
func (o outliner) marshaled(t types.Type, method string) *model.Type {
	if path, _ := gotype.Method(t, method); len(path) > 0 { // The method writes only the embedded field that it is from.
		embedded, _ := gotype.Deref(gotype.Fields(t)[path[0]].Type())
		return o.outline(embedded)
	}
	if method == "MarshalText" || method == "AppendText" {
		return &model.Type{Kind: model.Text, Go: t}
	}
	// The marshaler of a struct with json tags usually writes those fields, and adjusts a few.
	marshaled := &model.Type{Kind: model.Raw, Go: t}
	if fields, isStruct := t.Underlying().(*types.Struct); isStruct {
		visible, _, _ := o.members(fields, Site{})
		if slices.ContainsFunc(visible, func(m member) bool { return m.json.Name != "" }) {
			marshaled.Outline = o.declare(t)
		}
	}
	return marshaled
}

func (o outliner) declare(t types.Type) *model.Type {
	decl := o.decls[t.String()]
	if decl == nil {
		// Every outline counts as recursive, since nothing depends on whether it really is.
		decl = &model.Decl{Name: model.Identifier(t), Recursive: true}
		o.decls[t.String()] = decl
		decl.Body = o.structure(t)
	}
	return &model.Type{Kind: model.Ref, Go: t, Decl: decl}
}

// structure outlines t by its underlying type. Unlike generated code, encoding/json writes a nil list or map as null.
func (o outliner) structure(t types.Type) *model.Type {
	switch underlying := t.Underlying().(type) {
	case *types.Basic:
		scalar := &model.Type{Kind: gotype.BasicKind(underlying), Go: t}
		if scalar.Kind == model.String || scalar.IsInteger() {
			scalar.Constants = o.constantsOf(scalar)
		}
		return scalar
	case *types.Pointer:
		return &model.Type{Kind: model.Pointer, Go: t, Elem: o.outline(underlying.Elem())}
	case *types.Slice:
		elem := underlying.Elem()
		if isBase64Item(elem) {
			return &model.Type{Kind: model.Bytes, Go: t, OrNull: true}
		}
		return &model.Type{Kind: model.List, Go: t, Elem: o.outline(elem), OrNull: true}
	case *types.Array:
		return &model.Type{Kind: model.Array, Go: t, Len: underlying.Len(), Elem: o.outline(underlying.Elem())}
	case *types.Map:
		return &model.Type{Kind: model.Map, Go: t, Key: stringKey(), Elem: o.outline(underlying.Elem()), OrNull: true}
	case *types.Struct:
		visible, _, hidden := o.members(underlying, Site{})
		object := &model.Object{Hidden: hidden}
		for _, m := range visible {
			object.Fields = append(object.Fields, o.field(m))
		}
		return &model.Type{Kind: model.Struct, Go: t, Object: object}
	case *types.Interface: // It is a union, whose variants encoding/json writes without a tag.
		choice := new(model.Choice)
		for _, named := range o.Program.Receivers(gotype.Markers(underlying)[0]) {
			if named.TypeParams().Len() == 0 {
				choice.Variants = append(choice.Variants, model.Variant{Name: named.Obj().Name(), Type: o.outline(named)})
			}
		}
		return &model.Type{Kind: model.Union, Go: t, Choice: choice}
	}
	return &model.Type{Go: t} // It has no JSON, so it is left out or the result fails.
}

func (o outliner) field(m member) *model.Field {
	field := &model.Field{
		Name: m.name(), Type: o.outline(m.Field().Type()), OmitEmpty: m.json.OmitEmpty, OmitZero: m.json.OmitZero,
	}
	if m.json.Quoted {
		quote(field.Type)
	}
	for _, embedded := range m.Path[:len(m.Path)-1] {
		if pointee, isPointer := gotype.Deref(embedded.Type()); isPointer { // If it is nil, the field is absent.
			field.Selector = append(field.Selector, model.Step{Name: embedded.Name(), Pointee: pointee})
		}
	}
	field.Selector = append(field.Selector, model.Step{Name: m.Field().Name()})
	return field
}

// constantsOf returns the constants of a result's type, if it has several. Unlike an argument, a result may also have
// other values. The standard library's are left out, since they differ between systems and releases of Go.
func (o outliner) constantsOf(t *model.Type) (values []model.EnumValue) {
	owner := o.ownerOfConstants(t.Go)
	if owner == nil || o.Program.Package(owner.Obj()).IsStandard() {
		return nil
	}
	for _, c := range slices.DeleteFunc(o.enumConstants(owner), isUnknown) {
		values = append(values, model.EnumValue{JSON: constantJSON(c.Val(), t), Constant: c.Name()})
	}
	if len(values) < 2 {
		return nil
	}
	return values
}
