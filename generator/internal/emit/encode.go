package emit

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
)

// encoder returns the name of the function that encodes a declaration.
func (e *emitter) encoder(decl *model.Decl) string {
	if e.encoders[decl] == "" {
		label := e.label(decl, "encode")
		name := e.global("encode"+label, "encode"+label+"Value")
		e.encoders[decl] = name
		e.enqueue(func() {
			e.declare().Func().Id(name).
				Params(e.id("e").Op("*").Add(e.codec("Encoder")), e.id("v").Op("*").Add(e.goType(decl.Body.Go))).
				Block(e.encode(decl.Body, pointedAt(e.local("v"), "", 0), e.id("e"))...)
		})
	}
	return e.encoders[decl]
}

// encode returns the statements that write the value in a place. The parameter to is an expression for the encoder. It
// may write a key, so each path through the statements evaluates it exactly once.
func (e *emitter) encode(t *model.Type, at place, to jen.Code) []jen.Code {
	write := func(method string, arguments ...jen.Code) []jen.Code {
		return []jen.Code{jen.Add(to).Dot(method).Call(arguments...)}
	}
	if t.Quoted {
		inner := *t
		inner.Quoted = false
		return write("Quoted", jen.Func().Params().Block(e.encode(&inner, at, e.id("e"))...))
	}
	if t.IsText {
		return write("String", e.utf8(at))
	}
	switch t.Kind {
	case model.Time:
		if t.ValueField != "" {
			return write("Time", at.field(t.ValueField).value())
		}
		return write("Time", e.convert(baseType(t), t.Go, at.value()))
	case model.Duration:
		if t.Base != nil {
			return write("String", e.convert(t.Base, t.Go, at.value()).Dot("String").Call())
		}
		return write("String", at.operand().Dot("String").Call())
	case model.URL:
		return write("String", at.operand().Dot("Redacted").Call())
	case model.Number:
		return write("JSON", at.address())
	case model.Text:
		return []jen.Code{e.encodeText(t, at, to)}
	case model.Raw, model.Opaque:
		return []jen.Code{e.reflected("JSON", to, at.address())}
	case model.Any:
		return []jen.Code{e.reflected("Any", to, at.value())}
	case model.Ref:
		return []jen.Code{jen.Id(e.encoder(t.Decl)).Call(to, at.address())}
	case model.Pointer:
		return []jen.Code{orNull(at, to, e.encode(t.Elem, at.pointee(t.Go), to))}
	case model.Nullable:
		return []jen.Code{e.encodeNullable(t, at, to)}
	case model.Name:
		return []jen.Code{e.codec("WriteName").Call(to, e.nameTable(plan.NamesOf(t)), at.value())}
	case model.Message:
		return []jen.Code{e.reflected("Protobuf", to, at.address(), e.kept(t))}
	case model.List:
		return e.encodeEach("item", e.codec("Items").Call(to, at.value()), t.Elem, at)
	case model.Array:
		return e.encodeEach("item", e.codec("Items").Call(to, at.operand().Index(jen.Op(":"))), t.Elem, at)
	case model.Map:
		return e.encodeEach("value", e.entries(t.Key, at, to), t.Elem, at)
	case model.Union:
		return e.encodeUnion(t, at, to)
	case model.Struct:
		code := write("BeginObject")
		for _, field := range t.Fields {
			code = append(code, e.encodeField(field, at)...)
		}
		return append(code, e.id("e").Dot("EndObject").Call())
	default:
		method, goType := plan.Method(t)
		return write(method, e.convert(goType, t.Go, at.value()))
	}
}

// utf8 returns the bytes in a place as a string.
func (e *emitter) utf8(at place) jen.Code { return e.id("e").Dot("UTF8").Call(at.value()) }

func (e *emitter) encodeText(t *model.Type, at place, to jen.Code) jen.Code {
	switch {
	case t.IsSQLText:
		return jen.Add(to).Dot("SQLText").Call(at.value())
	case t.IsStringer:
		return jen.Add(to).Dot("String").Call(at.operand().Dot("String").Call())
	case t.Base != nil:
		return e.reflected("JSON", to, jen.New(e.convert(t.Base, t.Go, at.value())))
	}
	return e.reflected("JSON", to, at.address())
}

// entries returns the iterator that writes the keys of the map in a place.
func (e *emitter) entries(key *model.Type, at place, to jen.Code) jen.Code {
	switch key.Kind {
	case model.Duration:
		return e.codec("DurationEntries").Call(to, at.value())
	case model.Name:
		return e.codec("NamedEntries").Call(to, at.value(), e.nameTable(plan.NamesOf(key)))
	default:
		return e.codec("Entries").Call(to, at.value())
	}
}

// reflected returns the call that writes a value by reflection. It goes through the
// package's list of hidden fields, if there is one.
func (e *emitter) reflected(method string, to jen.Code, arguments ...jen.Code) *jen.Statement {
	if len(e.pkg.HiddenFromReflection) == 0 && !e.pkg.IgnoresLibraryTags {
		return jen.Add(to).Dot(method).Call(arguments...)
	}
	if e.hidden == "" {
		e.hidden = e.global("hiddenFields", "hiddenResultFields")
		var fields []jen.Code
		for _, field := range e.pkg.HiddenFromReflection {
			fields = append(fields, text(field))
		}
		writer := jen.Add(e.codec("NewHidden"), onePerLine("(", ")", fields...))
		if e.pkg.IgnoresLibraryTags {
			writer.Dot("IgnoreLibraryTags").Call()
		}
		e.enqueue(func() {
			e.declare(e.hidden + " writes values by reflection, without the fields that directives hide.").
				Var().Id(e.hidden).Op("=").Add(writer)
		})
	}
	return jen.Id(e.hidden).Dot(method).Call(append([]jen.Code{to}, arguments...)...)
}

// orNull returns the statement that writes null for a nil pointer, and else runs body.
func orNull(pointer place, to jen.Code, body []jen.Code) jen.Code {
	return jen.If(pointer.value().Op("==").Nil()).Block(jen.Add(to).Dot("Null").Call()).Else().Block(body...)
}

func (e *emitter) encodeEach(name string, container jen.Code, elem *model.Type, at place) []jen.Code {
	name = e.nested(name, at.loops)
	body := e.encode(elem, pointedAt(name, "", at.loops+1), e.id("e"))
	return []jen.Code{loop(name, !ignoresValue(elem, true), container, body)}
}

func (e *emitter) encodeField(field *model.Field, at place) []jen.Code {
	at, pointers := at.follow(field.Selector)
	t, conditions := field.Type, append(notNil(pointers), e.notOmitted(field, at)...)
	if t.Kind == model.Pointer && (field.OmitEmpty || field.OmitZero) {
		t, at = t.Elem, at.pointee(t.Go) // It cannot be nil here.
	}
	return ifAll(conditions, e.encode(t, at, e.id("e").Dot("Key").Call(text(field.Name)))...)
}

// notOmitted returns the conditions under which omitempty and omitzero let a field be written. No condition is
// repeated, since go vet objects to that.
func (e *emitter) notOmitted(field *model.Field, at place) (conditions []jen.Code) {
	t := field.Type.Go
	_, isPointer := t.Underlying().(*types.Pointer)
	_, isBasic := t.Underlying().(*types.Basic)
	_, isStruct := t.Underlying().(*types.Struct)
	hasMethod := field.OmitZero && hasIsZero(t)
	zeroIsEmpty := isPointer || isBasic && !hasMethod
	if field.OmitEmpty && !isStruct || field.OmitZero && zeroIsEmpty {
		conditions = append(conditions, e.notEmpty(t, at))
	}
	switch {
	case hasMethod:
		return append(conditions, jen.Op("!").Add(at.operand()).Dot("IsZero").Call())
	case !field.OmitZero || zeroIsEmpty:
		return conditions
	case isSliceOrMap(t.Underlying()):
		return append(conditions, at.value().Op("!=").Nil())
	}
	return append(conditions, jen.Op("!").Add(e.codec("IsZero")).Call(at.address()))
}

func isSliceOrMap(t types.Type) bool {
	_, isSlice := t.(*types.Slice)
	_, isMap := t.(*types.Map)
	return isSlice || isMap
}

// hasIsZero reports whether omitzero asks a concrete type's own method.
func hasIsZero(t types.Type) bool {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, "IsZero")
	method, ok := obj.(*types.Func)
	return ok && !types.IsInterface(t) &&
		method.Signature().Params().Len() == 0 && method.Signature().Results().Len() == 1 &&
		types.Identical(method.Signature().Results().At(0).Type(), types.Typ[types.Bool])
}

// notEmpty returns the condition under which omitempty writes anything but a struct.
func (e *emitter) notEmpty(t types.Type, at place) jen.Code {
	switch underlying := t.Underlying().(type) {
	case *types.Slice, *types.Map, *types.Array:
		return jen.Len(at.value()).Op(">").Lit(0)
	case *types.Basic:
		switch {
		case underlying.Info()&types.IsBoolean != 0:
			return e.convert(underlying, t, at.value())
		case underlying.Info()&types.IsString != 0:
			return at.value().Op("!=").Lit("")
		}
		return at.value().Op("!=").Lit(0)
	}
	return at.value().Op("!=").Nil()
}

func (e *emitter) encodeUnion(t *model.Type, at place, to jen.Code) []jen.Code {
	var cases []jen.Code
	held := place{code: e.id("variant"), loops: at.loops}
	for _, variant := range t.Variants {
		tagged := jen.Add(to).Dot("Tag").Call(text(t.Tag), text(variant.Name))
		if !variant.ByPointer {
			cases = append(cases, jen.Case(e.goType(variant.Type.Go)).Block(e.encode(variant.Type, held, tagged)...))
		}
		cases = append(cases, jen.Case(jen.Op("*").Add(e.goType(variant.Type.Go))).Block(
			orNull(held, to, e.encode(variant.Type, pointedAt(e.local("variant"), "", at.loops), tagged)),
		))
	}
	cases = append(cases, jen.Default().Block(jen.Add(to).Dot("NoVariant").Call(e.id("variant"))))
	return []jen.Code{jen.Switch(e.id("variant").Op(":=").Add(at.itself()).Assert(jen.Type())).Block(cases...)}
}
