package resolve

import (
	"go/types"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
)

// messageDirection is the part of a [direction] that is about protobuf messages.
type messageDirection interface {
	// wholeMessage describes a message that is not described by its fields. It returns nil for any other.
	wholeMessage(t *types.Named, u Site) *model.Type
	// annotateInMessage applies the keywords of t, an enum or a message that a field of a message has.
	annotateInMessage(resolved *model.Type, t *types.Named, u Site) *model.Type
	// protoKey describes the key of a map.
	protoKey(t types.Type) *model.Type
	// finishProtoScalar gives a number the other forms that protojson has for it.
	finishProtoScalar(scalar *model.Type)
	// finishMessageField adds what the message itself says of a visible field.
	finishMessageField(field *model.Field, f library.MessageField, a annotation.List)
	// leaveOut deals with a field that keep= leaves out.
	leaveOut(object *model.Object, f library.MessageField, u Site)
	// keptInMessage returns the site of a field that keep= names.
	keptInMessage(u Site) Site
	// fillInMessage honours from= on a hidden field.
	fillInMessage(object *model.Object, t *types.Named, f library.MessageField, a annotation.List)
}

func (w arguments) wholeMessage(t *types.Named, u Site) *model.Type {
	if library.IsProtoAny(t) {
		return w.Unsupported(t, u, "can hold any message, so its schema is not known", "mark the field skip")
	}
	text, ok := library.ProtoTexts[gotype.QualifiedName(t)]
	if !ok {
		return nil
	}
	resolved := &model.Type{Kind: model.String, Go: t, Reader: text.Reader}
	resolved.Description = text.Description
	resolved.Constraints = []model.Constraint{library.TextConstraint("pattern", text.Pattern)}
	return resolved
}

func (w arguments) annotateInMessage(resolved *model.Type, t *types.Named, u Site) *model.Type {
	a := w.declaration(t, u).annotations
	w.checkFitsMessage(a)
	w.apply(resolved, a)
	if resolved.Kind == model.Ref {
		// Like any pointer, a message that is absent gets none of the defaults inside it.
		return &model.Type{Kind: model.Pointer, Go: types.NewPointer(t), Elem: resolved}
	}
	return resolved
}

func (arguments) protoKey(t types.Type) *model.Type {
	key := stringKey()
	switch basic, _ := t.(*types.Basic); {
	case basic == nil:
	case basic.Kind() == types.Bool:
		key.Enum = []model.EnumValue{{JSON: `"false"`}, {JSON: `"true"`}}
	case basic.Kind() != types.String:
		key = &model.Type{Kind: gotype.BasicKind(basic), Go: basic, Quoted: true}
	}
	return key
}

// finishProtoScalar lets a large integer come in a string, as it does in results. A schema cannot limit a number in a
// string, so if keywords limit the integer, the schema asks for a number and a string is only repaired.
func (w arguments) finishProtoScalar(scalar *model.Type) {
	if !isLargeInteger(scalar) {
		return
	}
	w.Later(func() {
		if method, _ := plan.Method(scalar); len(scalar.Constraints) == 0 && len(scalar.Enum) == 0 {
			scalar.Reader, scalar.OtherJSONType = method+"OrString", "string"
		}
	})
}

func (w arguments) finishMessageField(field *model.Field, f library.MessageField, a annotation.List) {
	field.Required = field.Required || f.Descriptor.Required && !a.Has("optional") && !a.Has("default")
	field.Oneof = f.Descriptor.Oneof
	w.readForChecks(field, f)
}

// leaveOut keeps the from= fields inside a message that keep= leaves out, so that the host still fills them.
func (w arguments) leaveOut(object *model.Object, f library.MessageField, u Site) {
	_, isOneMessage := gotype.Deref(f.Type())
	if isOneMessage && !f.IsInOneof() && w.holdsKeyword(f.Type(), "from") {
		u.keep = new(selection)
		field := &model.Field{Name: u.Name, Type: w.Type(f.Type(), u), Selector: model.Selector{f.Step()}}
		if inner := field.Type.Unwrapped(); inner.Kind == model.Ref && !w.cycles.isOpen(inner.Decl) {
			holder := new(model.Object)
			AddField(holder, field)
			object.Filled, object.Hidden = append(object.Filled, holder.Filled...), append(object.Hidden, holder.Hidden...)
		}
	}
}

func (arguments) keptInMessage(u Site) Site { return u }

func (w results) wholeMessage(t *types.Named, u Site) *model.Type {
	if text, ok := library.ProtoTexts[gotype.QualifiedName(t)]; ok {
		return &model.Type{Kind: model.String, Go: t, Reader: text.Reader}
	}
	if !library.IsProtoAny(t) && (w.IsUserCode(t.Obj()) || u.keep != nil || u.isInKept || w.holdsKeyword(t, "keep")) {
		return nil
	}
	return &model.Type{Kind: model.Opaque, Go: t} // As for any struct of another module.
}

func (results) annotateInMessage(resolved *model.Type, _ *types.Named, _ Site) *model.Type {
	return resolved
}

func (results) protoKey(types.Type) *model.Type { return stringKey() }

func (results) finishProtoScalar(scalar *model.Type) {
	if scalar.Kind == model.Float {
		scalar.OtherJSONType = "string" // For "NaN" and "Infinity".
	}
	scalar.Quoted = isLargeInteger(scalar)
}

func (results) finishMessageField(*model.Field, library.MessageField, annotation.List) {}

func (results) leaveOut(*model.Object, library.MessageField, Site) {}

func (results) keptInMessage(u Site) Site {
	u.isInKept = true
	return u
}

func (results) fillInMessage(*model.Object, *types.Named, library.MessageField, annotation.List) {}

func stringKey() *model.Type { return &model.Type{Kind: model.String, Go: types.Typ[types.String]} }

func isLargeInteger(t *model.Type) bool { return t.IsInteger() && t.Bits() == 64 }
