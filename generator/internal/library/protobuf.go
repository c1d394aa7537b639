package library

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/runtime/codec"
)

const (
	protoimplPath = "google.golang.org/protobuf/runtime/protoimpl"
	// KnownTypesPath starts the import path of each of protobuf's well-known types.
	KnownTypesPath = "google.golang.org/protobuf/types/known/"
)

// IsMessage reports whether protoc-gen-go generated t for a message.
func IsMessage(t types.Type) bool {
	_, hasState := gotype.FieldNamed(t, "state")
	return hasState && gotype.DeclaresMethod(t, "ProtoReflect")
}

// DeclaresMessages reports whether a package has code from protoc-gen-go.
func DeclaresMessages(pkg *load.Package) bool {
	isProtoimpl := func(imported *load.Package) bool { return imported.Path() == protoimplPath }
	return slices.ContainsFunc(pkg.Imports(), isProtoimpl)
}

// IsProtoEnum reports whether protoc-gen-go generated t for an enum.
func IsProtoEnum(t types.Type) bool {
	return types.Identical(t.Underlying(), types.Typ[types.Int32]) && gotype.DeclaresMethod(t, "Descriptor")
}

// OpaquePrefix starts the name of a message's field in the opaque API.
const OpaquePrefix = "xxx_hidden_"

// IsOpaque reports whether a message has the opaque API, whose fields are not exported.
func IsOpaque(message types.Type) bool {
	return slices.ContainsFunc(gotype.Fields(message), func(f gotype.Field) bool {
		return strings.HasPrefix(f.Name(), OpaquePrefix)
	})
}

// MessageField is a field of a protobuf message, or a member of its oneof.
type MessageField struct {
	gotype.Field
	// Declared has the field's comments and keywords. In the opaque API it is a field
	// of the message's builder.
	Declared gotype.Field
	Group    gotype.Field // The oneof that it is a member of, if any.
}

// GoName returns the name that the field's getter has after "Get".
func (f MessageField) GoName() string { return strings.TrimPrefix(f.Name(), OpaquePrefix) }

// ProtoName returns the field's name in the .proto file, or "" if it is not such a field.
func (f MessageField) ProtoName() string {
	_, rest, _ := strings.Cut(f.Tag.Get("protobuf"), ",name=")
	name, _, _ := strings.Cut(rest, ",")
	return name
}

// Oneof returns the name of the oneof that the field is a member of, or "".
func (f MessageField) Oneof() string { return f.Group.Tag.Get("protobuf_oneof") }

// Step returns the way from a message to the field's value.
func (f MessageField) Step() model.Step {
	if f.Exported() && f.Oneof() == "" {
		return model.Step{Name: f.Name()}
	}
	return model.Step{Name: "Get" + f.GoName() + "()", Setter: "Set" + f.GoName()}
}

// MessageFields returns the fields of a message, with the members of each oneof in its place.
func MessageFields(program *load.Program, t *types.Named) []MessageField {
	builder := program.Package(t.Obj()).Source().Types.Scope().Lookup(t.Obj().Name() + "_builder")
	var fields []MessageField
	for _, field := range gotype.Fields(t) {
		f := MessageField{Field: field, Declared: field}
		if builder != nil && !field.Exported() {
			if inBuilder, ok := gotype.FieldNamed(builder.Type(), f.GoName()); ok {
				f.Declared = inBuilder
			}
		}
		if f.ProtoName() != "" {
			fields = append(fields, f)
		} else if field.Tag.Get("protobuf_oneof") != "" {
			fields = append(fields, oneofMembers(program, field)...)
		}
	}
	return fields
}

// oneofMembers returns the one field of each struct that can be the value of a oneof.
func oneofMembers(program *load.Program, group gotype.Field) []MessageField {
	var members []MessageField
	for _, marker := range gotype.Markers(group.Type().Underlying()) {
		for _, holder := range program.Receivers(marker) {
			for _, field := range gotype.Fields(holder) {
				members = append(members, MessageField{field, field, group})
			}
		}
	}
	return members
}

// MessageFieldNamed returns the field that takes the keywords for the named field or
// oneof of a message. It returns nil if t is not a message, or has no such thing.
func MessageFieldNamed(program *load.Program, t types.Type, goName string) *types.Var {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || !IsMessage(t) {
		return nil
	}
	for _, f := range MessageFields(program, named) {
		if f.GoName() == goName {
			return f.Declared.Var
		}
		if f.Oneof() != "" && strings.TrimPrefix(f.Group.Name(), OpaquePrefix) == goName {
			return f.Group.Var
		}
	}
	return nil
}

// ProtoText is a well-known message that protojson has as a string of a certain form.
type ProtoText struct {
	Pattern, Description string
	Reader               string // The decoder's method, if not that of any string.
}

// fieldMaskPattern matches the paths of a FieldMask, which protojson wants in camel case.
const fieldMaskPattern = `^([A-Za-z][A-Za-z0-9]*([.,][A-Za-z][A-Za-z0-9]*)*)?$`

// ProtoTexts has those messages, by their qualified names.
var ProtoTexts = map[string]ProtoText{
	KnownTypesPath + "durationpb.Duration": {codec.SecondsPattern, `A duration in seconds, such as "90s".`, "Seconds"},
	KnownTypesPath + "fieldmaskpb.FieldMask": {
		fieldMaskPattern, `Paths of fields in camelCase, with commas between: "displayName,address.zipCode".`, "",
	},
}
