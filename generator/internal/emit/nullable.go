package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// valueOf returns the place of the value in a nullable type.
func valueOf(t *model.Type, at place) place {
	switch {
	case !t.HasValid:
		return at.field("Value")
	case t.ValueField != "":
		return at.field(t.ValueField)
	}
	return at
}

// decodeNullable returns the statement that reads null or a value.
func (e *emitter) decodeNullable(t *model.Type, at place) []jen.Code {
	body := e.decode(t.Elem, valueOf(t, at))
	switch {
	case !t.HasValid && !t.NotNull:
		return []jen.Code{jen.If(e.codec("HasValue").Call(e.id("d"), at.address())).Block(body...)}
	case !t.HasValid:
		body = append(body, at.field("Present").value().Op("=").True())
	case t.ValueField != "": // Otherwise the type's own unmarshaler sets it.
		body = append(body, at.field("Valid").value().Op("=").True())
	}
	if t.NotNull {
		return body
	}
	return []jen.Code{jen.If(jen.Op("!").Add(e.d("Null"))).Block(body...)}
}

// hasValue returns the condition that a nullable type has a value.
func hasValue(t *model.Type, at place) jen.Code {
	if t.HasValid {
		return at.field("Valid").value()
	}
	return at.field("Present").value().Op("&&").Op("!").Add(at.field("Null").value())
}

// encodeNullable returns the statement that writes null or a value.
func (e *emitter) encodeNullable(t *model.Type, at place, to jen.Code) jen.Code {
	value, null := e.encode(t.Elem, valueOf(t, at), to), jen.Add(to).Dot("Null").Call()
	return jen.If(hasValue(t, at)).Block(value...).Else().Block(null)
}
