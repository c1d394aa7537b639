package emit

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
)

func (e *emitter) decoderParameter() jen.Code { return e.id("d").Op("*").Add(e.codec("Decoder")) }

// d returns a call to a method of the decoder.
func (e *emitter) d(method string, arguments ...jen.Code) *jen.Statement {
	return e.id("d").Dot(method).Call(arguments...)
}

// decoder returns the name of the function that decodes a declaration.
func (e *emitter) decoder(decl *model.Decl) string {
	if e.decoders[decl] == "" {
		e.decoders[decl] = e.decodeFunc(e.label(decl, "decode"), func() jen.Code { return e.goType(decl.Body.Go) }, decl.Body)
	}
	return e.decoders[decl]
}

// label returns a declaration's name. It adds the package's name if a function named prefix plus the label would
// otherwise collide.
func (e *emitter) label(decl *model.Decl, prefix string) string {
	if pkg := decl.Body.Go.(*types.Named).Obj().Pkg(); !e.isFree(prefix+decl.Name) && pkg.Path() != e.pkg.Path {
		return model.Capital(pkg.Name()) + decl.Name
	}
	return decl.Name
}

// decodeFunc queues a function that decodes t, and returns its name. goType is a function
// so that an import is only added with the code that uses it.
func (e *emitter) decodeFunc(label string, goType func() jen.Code, t *model.Type) string {
	name := e.global("decode"+label, "decode"+label+"Value")
	e.enqueue(func() {
		body := e.decode(t, pointedAt(e.local("v"), model.Unexported(label), 0))
		e.declare().Func().Id(name).Params(e.decoderParameter(), e.id("v").Op("*").Add(goType())).Block(body...)
	})
	return name
}

// decode returns the statements that read a value into its place.
func (e *emitter) decode(t *model.Type, at place) []jen.Code {
	if t.OrNull && !unmarshalsNull(t) {
		inner := *t
		inner.OrNull = false
		return []jen.Code{jen.If(jen.Op("!").Add(e.d("Null"))).Block(e.decode(&inner, at)...)}
	}
	if t.Kind == model.Pointer && t.Elem.OrNull {
		pointer, elem := *t, *t.Elem // Null leaves the pointer nil.
		pointer.OrNull, pointer.Elem, elem.OrNull = true, &elem, false
		return e.decode(&pointer, at)
	}
	if t.Quoted {
		inner := *t
		inner.Quoted = false
		return []jen.Code{e.d("Quoted", e.codec(t.Quoting().Name), jen.Func().Params().Block(e.decode(&inner, at)...))}
	}
	if t.OrZero {
		return e.decodeOrZero(t, at)
	}
	if t.IsScalar() {
		return append([]jen.Code{at.value().Op("=").Add(e.read(t, at))}, e.checks(t, at)...)
	}
	code := e.calls(plan.Before(t), at)
	switch t.Kind {
	case model.Pointer:
		if t.Elem.Quoted || !t.Elem.IsScalar() {
			return append([]jen.Code{at.value().Op("=").Add(e.allocate(t.Elem.Go))}, e.decode(t.Elem, at.pointee(t.Go))...)
		}
		return append([]jen.Code{at.value().Op("=").New(e.read(t.Elem, at))}, e.checks(t.Elem, at.pointee(t.Go))...)
	case model.Text:
		return e.decodeText(t, at)
	case model.Nullable:
		code = append(code, e.decodeNullable(t, at)...)
	case model.Message:
		code = append(code, e.decodeMessage(t, at))
	case model.As:
		code = append(code, e.decodeAs(t, at))
	case model.Ref:
		code = append(code, jen.Id(e.decoder(t.Decl)).Call(e.id("d"), at.address()))
	case model.List:
		code = append(code, e.decodeEach("item", e.codec("List").Call(e.id("d"), at.address()), t.Elem, at))
	case model.Array:
		items := e.codec("Array").Call(e.id("d"), at.operand().Index(jen.Op(":")))
		code = append(code, e.decodeEach("item", items, t.Elem, at))
	case model.Map:
		values := e.codec("Map").Call(e.id("d"), at.address(), e.keyReader(t.Key, at))
		code = append(code, e.decodeEach("value", values, t.Elem, at))
	case model.Union:
		code = append(code, e.decodeUnion(t, at))
	default:
		code = slices.Concat(code, e.allocateInlined(t, at), e.decodeStruct(t, at))
	}
	return append(code, e.checks(t, at)...)
}

// allocate returns an expression for a pointer to a new zero value. A short call can make the decoder allocate many
// such values, so the decoder counts their memory.
func (e *emitter) allocate(t types.Type) jen.Code {
	if _, isSmall := t.Underlying().(*types.Basic); isSmall {
		return jen.New(e.goType(t))
	}
	return jen.Add(e.codec("New")).Types(e.goType(t)).Call(e.id("d"))
}

// decodeAs returns the call that checks a value as another type, and unmarshals it.
func (e *emitter) decodeAs(t *model.Type, at place) jen.Code {
	wire := e.nested("wire", at.loops)
	body := e.decode(t.Elem, pointedAt(wire, at.label, at.loops+1))
	if !ignoresValue(t.Elem, false) {
		body = slices.Insert(body, 0, jen.Code(jen.Id(wire).Op(":=").Add(e.allocate(t.Elem.Go))))
	}
	if t.OrNull {
		body = []jen.Code{jen.If(jen.Op("!").Add(e.d("Null"))).Block(body...)}
	}
	return e.d("As", at.address(), jen.Func().Params().Block(body...))
}

// unmarshalsNull reports whether null goes to the type's own unmarshaler, as it does
// in encoding/json. Such a type may tell null from an absent value.
func unmarshalsNull(t *model.Type) bool {
	if t.Kind != model.As {
		return false
	}
	methods := types.NewMethodSet(types.NewPointer(t.Go))
	return methods.Lookup(nil, "UnmarshalJSON") != nil || methods.Lookup(nil, "UnmarshalJSONFrom") != nil
}

// decodeEach returns a loop that reads each element of a container.
func (e *emitter) decodeEach(name string, container jen.Code, elem *model.Type, at place) jen.Code {
	name = e.nested(name, at.loops)
	return loop(name, !ignoresValue(elem, false), container, e.decode(elem, pointedAt(name, at.label, at.loops+1)))
}

// keyReader returns the function that reads a map's key.
func (e *emitter) keyReader(key *model.Type, at place) jen.Code {
	if key.Kind == model.String && len(key.Enum) == 0 && len(key.Constraints) == 0 && !key.Validates {
		return e.codec("StringKey")
	}
	body := e.decode(key, pointedAt(e.local("key"), at.label+"Key", at.loops+1))
	return jen.Func().Params(e.decoderParameter(), e.id("key").Op("*").Add(e.goType(key.Go))).Block(body...)
}

func (e *emitter) decodeText(t *model.Type, at place) []jen.Code {
	value := e.call(plan.Read(t), at)
	code := e.calls(plan.After(t), at)
	if len(code) > 0 {
		code, value = append([]jen.Code{e.id("text").Op(":=").Add(value)}, code...), e.id("text")
	}
	method := "UnmarshalText"
	if t.IsSQLText {
		method = "Scan"
	}
	return append(append(code, e.d(method, value, at.address())), e.validationsWhileDecoding(t, at)...)
}

func (e *emitter) decodeUnion(t *model.Type, at place) jen.Code {
	var cases []jen.Code
	for _, variant := range t.Variants {
		held := pointedAt(e.local("variant"), at.label, at.loops)
		value := held.value()
		if variant.ByPointer {
			value = held.address()
		}
		cases = append(cases, jen.Case(text(variant.Name)).Block(slices.Concat(
			[]jen.Code{jen.Add(held.code).Op(":=").Add(e.allocate(variant.Type.Go))},
			e.decode(variant.Type, held),
			[]jen.Code{at.value().Op("=").Add(value)},
		)...))
	}
	arguments := append([]jen.Code{text(t.Tag)}, e.values(t.Names(), at.label+"Variants")...)
	return jen.Switch(e.d("Variant", arguments...)).Block(cases...)
}

// allocateInlined returns the statements that allocate each inline parameter that is a pointer, so that none is nil.
func (e *emitter) allocateInlined(t *model.Type, at place) (code []jen.Code) {
	for _, inlined := range t.Inlined {
		if end, _ := at.follow(inlined.Selector); inlined.ByPointer {
			code = append(code, end.value().Op("=").Add(e.allocate(inlined.Type.Go)))
		}
	}
	return code
}

func (e *emitter) decodeStruct(t *model.Type, at place) []jen.Code {
	if len(t.Fields) == 0 {
		return []jen.Code{e.d("EmptyObject")}
	}
	if only := t.Fields[0]; only.Name == "" { // t is a tool's Wrapper, whose one field takes the whole object.
		end, _ := at.follow(only.Selector)
		return e.decode(only.Type, end)
	}
	table := e.fieldTable(t, at.label)
	var cases []jen.Code
	for _, field := range t.Fields {
		end, pointers := at.follow(field.Selector)
		end.label += model.Camel(field.Name)
		var body []jen.Code
		for _, pointer := range pointers {
			body = append(body, pointer.setIfNil(e.allocate(pointer.Pointee)))
		}
		cases = append(cases, jen.Case(text(field.Name)).Block(append(body, e.decode(field.Type, end)...)...))
	}
	return []jen.Code{e.fieldLoop(e.d("Object", jen.Id(table)), cases)}
}

// fieldTable declares the variable that describes a struct's fields, and returns its name.
func (e *emitter) fieldTable(t *model.Type, label string) string {
	table := e.global(label+"Fields", label+"FieldTable")
	var members []jen.Code
	for _, field := range t.Fields {
		members = append(members, member(field))
	}
	e.declare().Var().Id(table).Op("=").
		Add(e.codec("NewFields")).Call(jen.Index().Add(e.codec("Field"), onePerLine("{", "}", members...)))
	return table
}

// fieldLoop returns the loop over an object's fields, with a case for each.
func (e *emitter) fieldLoop(object jen.Code, cases []jen.Code) jen.Code {
	return jen.For(e.id("obj").Op(":=").Add(object), e.id("obj").Dot("Next").Call(), jen.Empty()).
		Block(jen.Switch(e.id("obj").Dot("Name")).Block(cases...))
}

// member returns the codec.Field literal of a field.
func member(field *model.Field) jen.Code {
	m := field.Member()
	return jen.ValuesFunc(func(values *jen.Group) {
		values.Id("Name").Op(":").Add(text(m.Name))
		if m.Required {
			values.Id("Required").Op(":").True()
		}
		if m.Nullable {
			values.Id("Nullable").Op(":").True()
		}
		if m.Default != "" {
			values.Id("Default").Op(":").Add(text(m.Default))
		}
		if m.HasDefaults {
			values.Id("HasDefaults").Op(":").True()
		}
	})
}
