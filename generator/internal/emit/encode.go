package emit

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// encoder returns the name of the function that encodes a declaration.
func (e *emitter) encoder(decl *model.Decl) string {
	if e.encoders[decl] == "" {
		label := e.label(decl, "encode")
		name := e.global("encode"+label, "encode"+label+"Value")
		e.encoders[decl] = name
		e.later(func() {
			e.declare().Func().Id(name).
				Params(e.id("e").Op("*").Add(e.codec("Encoder")), e.id("v").Op("*").Add(e.goType(decl.Body.Go))).
				Block(e.encode(decl.Body, pointedAt(e.local("v"), "", 0), e.id("e"))...)
		})
	}
	return e.encoders[decl]
}

// encode returns the statements that write the value in a place. The expression
// to gives the encoder, and may write a key; each path evaluates it once.
func (e *emitter) encode(t *model.Type, at place, to jen.Code) []jen.Code {
	write := func(method string, arguments ...jen.Code) []jen.Code {
		return []jen.Code{jen.Add(to).Dot(method).Call(arguments...)}
	}
	if t.Quoted {
		inner := *t
		inner.Quoted = false
		return write("Quoted", jen.Func().Params().Block(e.encode(&inner, at, e.id("e"))...))
	}
	switch t.Kind {
	case model.Time:
		return write("Time", at.value())
	case model.Duration:
		return write("String", at.operand().Dot("String").Call())
	case model.URL:
		return write("String", at.operand().Dot("Redacted").Call())
	case model.Number, model.Text, model.Raw, model.Opaque:
		return write("JSON", at.address())
	case model.Any:
		return write("Any", at.value())
	case model.Ref:
		return []jen.Code{jen.Id(e.encoder(t.Decl)).Call(to, at.address())}
	case model.Pointer:
		return []jen.Code{jen.If(at.value().Op("==").Nil()).Block(write("Null")...).Else().Block(e.encode(t.Elem, at.pointee(), to)...)}
	case model.Nullable:
		hasValue := at.field("Present").value().Op("&&").Op("!").Add(at.field("Null").value())
		return []jen.Code{jen.If(hasValue).Block(e.encode(t.Elem, at.field("Value"), to)...).Else().Block(write("Null")...)}
	case model.List:
		return e.encodeEach("item", e.codec("Items").Call(to, at.value()), t.Elem, at)
	case model.Array:
		return e.encodeEach("item", e.codec("Items").Call(to, at.operand().Index(jen.Op(":"))), t.Elem, at)
	case model.Map:
		return e.encodeEach("value", e.codec("Entries").Call(to, at.value()), t.Elem, at)
	case model.Union:
		return e.encodeUnion(t, at, to)
	case model.Struct:
		code := write("BeginObject")
		for _, field := range t.Fields {
			code = append(code, e.encodeField(field, at)...)
		}
		return append(code, e.id("e").Dot("EndObject").Call())
	default:
		method, goType := codecMethod(t)
		return write(method, e.convert(goType, t.Go, at.value()))
	}
}

func (e *emitter) encodeEach(name string, container jen.Code, elem *model.Type, at place) []jen.Code {
	name = e.nested(name, at.loops)
	body := e.encode(elem, pointedAt(name, "", at.loops+1), e.id("e"))
	if elem.Kind == model.Struct && len(elem.Fields) == 0 {
		return []jen.Code{jen.For(jen.Range().Add(container)).Block(body...)}
	}
	return []jen.Code{jen.For(jen.Id(name).Op(":=").Range().Add(container)).Block(body...)}
}

func (e *emitter) encodeField(field *model.Field, at place) []jen.Code {
	at, pointers := at.follow(field.Selector)
	t, conditions := field.Type, notNil(pointers)
	_, isPointer := t.Go.Underlying().(*types.Pointer)
	if field.OmitEmpty || field.OmitZero && isPointer {
		if condition := notEmpty(t.Go, at); condition != nil {
			conditions = append(conditions, condition)
		}
	}
	if field.OmitZero {
		conditions = append(conditions, e.notZero(t.Go, at)...)
	}
	if t.Kind == model.Pointer && (field.OmitEmpty || field.OmitZero) {
		t, at = t.Elem, at.pointee() // It cannot be nil here.
	}
	return ifAll(conditions, e.encode(t, at, e.id("e").Dot("Key").Call(text(field.Name)))...)
}

// notEmpty returns the condition under which omitempty writes a value, or nil if
// it always does.
func notEmpty(t types.Type, at place) jen.Code {
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		return nil
	case *types.Slice, *types.Map, *types.Array:
		return jen.Len(at.value()).Op(">").Lit(0)
	case *types.Basic:
		switch {
		case underlying.Info()&types.IsBoolean != 0:
			return at.value()
		case underlying.Info()&types.IsString != 0:
			return at.value().Op("!=").Lit("")
		}
		return at.value().Op("!=").Lit(0)
	}
	return at.value().Op("!=").Nil()
}

// notZero returns the conditions under which omitzero writes a value, given that
// it is not a nil pointer.
func (e *emitter) notZero(t types.Type, at place) []jen.Code {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, "IsZero")
	method, hasMethod := obj.(*types.Func)
	hasMethod = hasMethod && method.Signature().Params().Len() == 0 && method.Signature().Results().Len() == 1 &&
		types.Identical(method.Signature().Results().At(0).Type(), types.Typ[types.Bool])
	if hasMethod && !types.IsInterface(t) {
		return []jen.Code{jen.Op("!").Add(at.operand()).Dot("IsZero").Call()}
	}
	switch t.Underlying().(type) {
	case *types.Pointer:
		return nil
	case *types.Basic:
		return []jen.Code{notEmpty(t, at)}
	case *types.Slice, *types.Map:
		return []jen.Code{at.value().Op("!=").Nil()}
	}
	return []jen.Code{jen.Op("!").Add(e.codec("IsZero")).Call(at.address())}
}

func (e *emitter) encodeUnion(t *model.Type, at place, to jen.Code) []jen.Code {
	var cases []jen.Code
	held := place{code: e.id("variant"), loops: at.loops}
	for _, variant := range t.Variants {
		tagged := jen.Add(to).Dot("Tag").Call(text(t.Tag), text(variant.Name))
		pointer := &model.Type{Kind: model.Pointer, Elem: variant.Type}
		if !variant.ByPointer {
			cases = append(cases, jen.Case(e.goType(variant.Type.Go)).Block(e.encode(variant.Type, held, tagged)...))
		}
		cases = append(cases, jen.Case(jen.Op("*").Add(e.goType(variant.Type.Go))).Block(e.encode(pointer, held, tagged)...))
	}
	cases = append(cases, jen.Default().Block(jen.Add(to).Dot("NoVariant").Call(e.id("variant"))))
	return []jen.Code{jen.Switch(e.id("variant").Op(":=").Add(at.pointee().operand()).Assert(jen.Type())).Block(cases...)}
}
