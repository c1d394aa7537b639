package library

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/descriptor"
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

// IsProtoAny reports whether t is google.protobuf.Any, which can hold any message.
func IsProtoAny(t types.Type) bool { return gotype.QualifiedName(t) == KnownTypesPath+"anypb.Any" }

// isDefinedFromMessage reports whether t has the fields of a message, but not its methods. Only those lead to the
// descriptor, which says what is hidden. A well-known message hides nothing, so a JSON method may stand in for them.
func isDefinedFromMessage(t types.Type) bool {
	state, hasState := gotype.FieldNamed(t, "state")
	if !hasState || !strings.HasPrefix(gotype.QualifiedName(state.Type()), "google.golang.org/protobuf/") || IsMessage(t) {
		return false
	}
	origin := state.Pkg().Path()
	hidesNothing := strings.HasPrefix(origin, KnownTypesPath) && origin != KnownTypesPath+"anypb"
	return !hidesNothing || gotype.MarshalerOf(t) == "" && gotype.UnmarshalerOf(t) == ""
}

// isBuilder reports whether protoc-gen-go generated t as the builder of a message.
func isBuilder(t types.Type) bool {
	guard, hasGuard := gotype.FieldNamed(t, "_")
	return strings.HasSuffix(gotype.QualifiedName(t), "_builder") && hasGuard && guard.Type().String() == "[0]func()"
}

func refuseBuilder(t *types.Named, r Resolver) *model.Type {
	return r.Unsupported(t, "is the builder of a protobuf message, and so has no descriptor", "use the message itself")
}

func refuseDefined(t *types.Named, r Resolver) *model.Type {
	return r.Unsupported(t, "is defined from a protobuf message, and so has no descriptor", "use the message's own type")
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

// HasAccessors reports whether a message has the opaque or the hybrid API. In some or all builds,
// only its getters and setters then reach its fields.
func HasAccessors(program *load.Program, t *types.Named) bool { return builderOf(program, t) != nil }

func builderOf(program *load.Program, t *types.Named) types.Object {
	return program.Package(t.Obj()).Source().Types.Scope().Lookup(t.Obj().Name() + "_builder")
}

// IsRecentEnough reports whether a message is built with a release of protobuf that has all that
// the runtime calls, which is v1.26.0 or later.
func IsRecentEnough(t *types.Named) bool {
	method, _, _ := types.LookupFieldOrMethod(t, true, nil, "ProtoReflect")
	reflected, ok := types.Unalias(method.(*types.Func).Signature().Results().At(0).Type()).(*types.Named)
	if !ok {
		return false
	}
	field := reflected.Obj().Pkg().Scope().Lookup("FieldDescriptor")
	textName, _, _ := types.LookupFieldOrMethod(field.Type(), false, nil, "TextName")
	return textName != nil
}

// MessageField is a field of a protobuf message, or a member of its oneof.
type MessageField struct {
	gotype.Field
	// Declared has the field's comments and keywords. In the opaque API it is a field
	// of the message's builder.
	Declared gotype.Field
	Group    gotype.Field // The oneof that it is a member of, if any.
	// Descriptor is what the message's descriptor says of the field.
	Descriptor descriptor.Field

	accessor string // What its getter and setter are named after, in the opaque and the hybrid API.
}

// GoName returns the name that the field's getter has after "Get".
func (f MessageField) GoName() string {
	return cmp.Or(f.accessor, strings.TrimPrefix(f.Name(), OpaquePrefix))
}

// number returns the field's number, which links it to its descriptor, or 0 if it has none.
func (f MessageField) number() int {
	_, rest, _ := strings.Cut(f.Tag.Get("protobuf"), ",")
	digits, _, _ := strings.Cut(rest, ",")
	number, _ := strconv.Atoi(digits)
	return number
}

// IsInOneof reports whether the field is a member of a oneof.
func (f MessageField) IsInOneof() bool { return f.Group.Var != nil }

// Step returns the way from a message to the field's value.
func (f MessageField) Step() model.Step {
	if f.accessor == "" && !f.IsInOneof() {
		return model.Step{Name: f.Name()}
	}
	return model.Step{Name: "Get" + f.GoName() + "()", Setter: "Set" + f.GoName()}
}

// MessageFields returns the fields of a message, with the members of each oneof in its place.
// The error says what is wrong with the message, in words that follow its name.
func (d *Descriptors) MessageFields(t *types.Named) ([]MessageField, error) {
	message, err := d.of(t)
	if err != nil {
		return nil, err
	}
	fields := goFields(d.program, t)
	for i, f := range fields {
		described, found := message[f.number()]
		if !found {
			return nil, fmt.Errorf("has the field %s, which its descriptor lacks", f.GoName())
		}
		fields[i].Descriptor = described
	}
	return fields, nil
}

// goFields is [Descriptors.MessageFields] without what only the descriptor says.
func goFields(program *load.Program, t *types.Named) []MessageField {
	var fields []MessageField
	for _, field := range gotype.Fields(t) {
		f := MessageField{Field: field, Declared: field}
		if f.number() != 0 {
			fields = append(fields, f)
		} else if field.Tag.Get("protobuf_oneof") != "" {
			fields = append(fields, oneofMembers(program, field)...)
		}
	}
	if builder := builderOf(program, t); builder != nil {
		for i := range fields {
			fields[i].findIn(builder.Type())
		}
	}
	return fields
}

// findIn finds the field in its message's builder. The builder, the getters and the setters avoid conflicts of names
// by other suffixes than the message's own fields do.
func (f *MessageField) findIn(builder types.Type) {
	plain := strings.TrimRight(f.GoName(), "_")
	for _, name := range []string{plain + "_" + strconv.Itoa(f.number()), f.GoName(), plain, plain + "_"} {
		if inBuilder, found := gotype.FieldNamed(builder, name); found {
			if f.accessor = name; !f.Exported() {
				f.Declared = inBuilder
			}
			return
		}
	}
}

// oneofMembers returns the one field of each struct that can be the value of a oneof.
func oneofMembers(program *load.Program, group gotype.Field) []MessageField {
	var members []MessageField
	for _, marker := range gotype.Markers(group.Type().Underlying()) {
		for _, holder := range program.Receivers(marker) {
			for _, field := range gotype.Fields(holder) {
				members = append(members, MessageField{Field: field, Declared: field, Group: group})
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
	for _, f := range goFields(program, named) {
		if f.GoName() == goName || strings.TrimPrefix(f.Name(), OpaquePrefix) == goName {
			return f.Declared.Var
		}
		if f.IsInOneof() && strings.TrimPrefix(f.Group.Name(), OpaquePrefix) == goName {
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

// fieldMaskPattern matches the paths of a FieldMask, under the names of the .proto file or in camel case.
// The JSON of a mask has no way to write an underscore that no lower-case letter follows.
const fieldMaskPattern = `^([A-Za-z]([A-Za-z0-9]|_[a-z]|[.,][A-Za-z])*)?$`

// ProtoTexts has those messages, by their qualified names.
var ProtoTexts = map[string]ProtoText{
	KnownTypesPath + "durationpb.Duration": {codec.SecondsPattern, `A duration in seconds, such as "90s".`, "Seconds"},
	KnownTypesPath + "fieldmaskpb.FieldMask": {
		fieldMaskPattern, `Paths of fields, with commas between: "display_name,address.zip_code".`, "FieldMask",
	},
}
