package gotype

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// Field is a field of a Go struct, as encoding/json and the keywords see it.
type Field struct {
	*types.Var
	Tag reflect.StructTag
}

// Fields returns the fields of t, or none if it is not a struct.
func Fields(t types.Type) []Field {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	all := make([]Field, fields.NumFields())
	for i := range all {
		all[i] = Field{fields.Field(i), reflect.StructTag(fields.Tag(i))}
	}
	return all
}

// FieldNamed returns the field of t that has this name, and whether there is one.
func FieldNamed(t types.Type, name string) (Field, bool) {
	fields := Fields(t)
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.Name() == name }); i >= 0 {
		return fields[i], true
	}
	return Field{}, false
}

// Part returns the field as a part of its struct.
func (f Field) Part() Part { return Part{Path: "." + f.Name(), Type: f.Type()} }

// EmbedsStruct reports whether the field is an embedded struct, or a pointer to one.
func (f Field) EmbedsStruct() bool {
	pointee, _ := Deref(f.Type())
	_, isStruct := pointee.Underlying().(*types.Struct)
	return f.Embedded() && isStruct
}

// HasEmbedOption reports whether the json tag has Go 1.27's option embed, which puts the members
// of the field's value in the field's place.
func (f Field) HasEmbedOption() bool {
	options := strings.Split(f.Tag.Get("json"), ",")
	return options[0] == "" && slices.Contains(options, "embed")
}

// IsInJSON reports whether encoding/json reads and writes the field.
func (f Field) IsInJSON() bool {
	return f.Tag.Get("json") != "-" && (f.Exported() || f.EmbedsStruct())
}

// IsList reports whether the field is a slice that JSON has as an array, or a pointer to one.
func (f Field) IsList() bool {
	pointee, _ := Deref(f.Type())
	list, isSlice := pointee.Underlying().(*types.Slice)
	return isSlice && !types.Identical(list.Elem(), types.Typ[types.Byte])
}

// HasOnlyUnexportedFields reports whether a struct has state, and none of it is exported,
// not even through a struct that it embeds.
func HasOnlyUnexportedFields(t types.Type) bool {
	hasState := false
	visited := map[types.Type]bool{t: true}
	for queue := Fields(t); len(queue) > 0; queue = queue[1:] {
		field := queue[0]
		switch pointee, _ := Deref(field.Type()); {
		case field.Exported() && (!field.EmbedsStruct() || field.Tag.Get("json") != ""):
			return false
		case !field.EmbedsStruct():
			hasState = hasState || field.Name() != "_"
		case !visited[pointee]:
			visited[pointee], queue = true, append(queue, Fields(pointee)...)
		}
	}
	return hasState
}
