package protoapi

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/toolgen/toolgen/internal/protoname"
)

// Type is what a message's descriptor says of it.
type Type struct {
	FullName string
	Go       reflect.Type // The generated struct.
	Fields   []*Field
}

// Field is what a field's descriptor says of it.
type Field struct {
	Name                       string // Its key in JSON, under the names of the .proto file.
	Index                      int    // Its place among the message's fields.
	Number                     int
	IsExtension, IsList, IsMap bool

	// These describe the field's value, or each item of a list or a map.
	HoldsMessages bool
	IsNull        bool             // It is a google.protobuf.NullValue.
	EnumNames     map[int64]string // It is nil for anything but an enum.

	InputOnly bool // Its google.api.field_behavior says so.

	// The rest is not set for an extension.
	Zero   any // The value of a field that is not set, or nil if the field tracks presence.
	GoName string
	Oneof  *Oneof

	// exported is the index of the Go field of a list or a map of scalars, if this build exports it.
	// Reading that is several times as fast as calling a method for each item.
	exported []int

	// These spare the search for what the field's values have in common.
	messageType            atomic.Pointer[Type]
	ofMessage, ofContainer lastMethods
}

// Oneof has the Go declarations of a field that is in a oneof.
type Oneof struct {
	GoName string
	// Wrapper is the name of the struct that holds this field in the open API, and Tag is the
	// tag of that struct's field, if this build exports it.
	Wrapper string
	Tag     reflect.StructTag
}

// fieldDescriptor has the methods of protoreflect.FieldDescriptor that need no reflection.
type fieldDescriptor interface {
	Index() int
	TextName() string
	HasPresence() bool
	IsExtension() bool
	IsList() bool
	IsMap() bool
}

var typesByDescriptor sync.Map

// typeOf returns a message's type, which is worked out once.
func typeOf(m object) *Type {
	descriptor := call(m.descriptor, m.value)
	known, ok := typesByDescriptor.Load(descriptor.Interface())
	if !ok {
		known, _ = typesByDescriptor.LoadOrStore(descriptor.Interface(), describe(m, descriptor))
	}
	return known.(*Type)
}

func describe(m object, descriptor reflect.Value) *Type {
	t := &Type{FullName: fullName(descriptor), Go: reflect.TypeOf(m.Pointer()).Elem()}
	empty, hasBehaviors := call(m.value.MethodByName("New")), importsFieldBehavior(descriptor)
	for _, ofField := range listed(call(descriptor.MethodByName("Fields"))) {
		field := describeField(ofField)
		field.GoName, field.InputOnly = goName(ofField), hasBehaviors && isInputOnly(ofField)
		if !ofField.Interface().(fieldDescriptor).HasPresence() {
			field.Zero = unwrap(call(empty.MethodByName("Get"), ofField))
		}
		if oneof := call(ofField.MethodByName("ContainingOneof")); !oneof.IsNil() {
			field.Oneof = &Oneof{goName(oneof), wrapperName(t, descriptor, field), wrapperTag(m, ofField)}
		}
		if (field.IsList || field.IsMap) && !field.HoldsMessages {
			field.exported = exportedIndex(t.Go, field)
		}
		t.Fields = append(t.Fields, field)
	}
	return t
}

// exportedIndex goes by the tag, since two fields of a message can differ only in what their Go names lose.
func exportedIndex(message reflect.Type, field *Field) []int {
	for declared := range message.Fields() {
		if declared.IsExported() && slices.Contains(strings.Split(declared.Tag.Get("protobuf"), ","), "name="+field.Name) {
			return declared.Index
		}
	}
	return nil
}

// describeExtension is not cached, since few messages have an extension.
func describeExtension(descriptor reflect.Value) *Field {
	field := describeField(descriptor)
	field.InputOnly = importsFieldBehavior(descriptor) && isInputOnly(descriptor)
	return field
}

func describeField(descriptor reflect.Value) *Field {
	d := descriptor.Interface().(fieldDescriptor)
	field := &Field{
		Name: d.TextName(), Index: d.Index(), Number: int(call(descriptor.MethodByName("Number")).Int()),
		IsExtension: d.IsExtension(), IsList: d.IsList(), IsMap: d.IsMap(),
	}
	if field.IsMap {
		descriptor = call(descriptor.MethodByName("MapValue"))
	}
	field.HoldsMessages = !call(descriptor.MethodByName("Message")).IsNil()
	if enum := call(descriptor.MethodByName("Enum")); !enum.IsNil() {
		field.IsNull, field.EnumNames = fullName(enum) == "google.protobuf.NullValue", map[int64]string{}
		// Of several names for one number, the first is written.
		for _, value := range slices.Backward(listed(call(enum.MethodByName("Values")))) {
			field.EnumNames[call(value.MethodByName("Number")).Int()] = name(value)
		}
	}
	return field
}

func name(descriptor reflect.Value) string { return call(descriptor.MethodByName("Name")).String() }

func goName(descriptor reflect.Value) string { return protoname.Go(name(descriptor)) }

func fullName(descriptor reflect.Value) string {
	return call(descriptor.MethodByName("FullName")).String()
}

// listed returns the members of a list of descriptors.
func listed(list reflect.Value) []reflect.Value {
	members := make([]reflect.Value, call(list.MethodByName("Len")).Int())
	get := list.MethodByName("Get")
	for i := range members {
		members[i] = call(get, reflect.ValueOf(i))
	}
	return members
}

// wrapperName gives way to a nested message or enum of the same name, as protoc-gen-go does.
func wrapperName(t *Type, message reflect.Value, field *Field) string {
	nested := append(listed(call(message.MethodByName("Messages"))), listed(call(message.MethodByName("Enums")))...)
	if slices.ContainsFunc(nested, func(other reflect.Value) bool { return name(other) == field.GoName }) {
		return t.Go.Name() + "_" + field.GoName + "_"
	}
	return t.Go.Name() + "_" + field.GoName
}

// wrapperTag sets a field of a oneof in a new message, to see which struct then holds it.
func wrapperTag(m object, field reflect.Value) reflect.StructTag {
	probe := call(m.value.MethodByName("New"))
	probe.MethodByName("Set").Call([]reflect.Value{field, call(probe.MethodByName("NewField"), field)})
	for declared, value := range reflect.ValueOf(objectOf(probe.Interface()).Pointer()).Elem().Fields() {
		if declared.IsExported() && value.Kind() == reflect.Interface && !value.IsNil() {
			return value.Elem().Elem().Type().Field(0).Tag
		}
	}
	return ""
}

// importsFieldBehavior reports whether the fields in a declaration's file can have a behavior. It is not
// safe to ask for the options of other fields, since the program may lack the package that reads options.
func importsFieldBehavior(declaration reflect.Value) bool {
	imports := listed(call(call(declaration.MethodByName("ParentFile")).MethodByName("Imports")))
	return slices.ContainsFunc(imports, func(file reflect.Value) bool {
		return strings.HasSuffix(call(file.MethodByName("Path")).String(), "field_behavior.proto")
	})
}

func isInputOnly(field reflect.Value) (found bool) {
	reflectObject(call(field.MethodByName("Options")).Interface()).forEach(func(option reflect.Value, value any) {
		if fullName(option) == "google.api.field_behavior" {
			const inputOnly = 4
			for behavior := range describeField(option).Items(value) {
				found = found || behavior.Int() == inputOnly
			}
		}
	})
	return found
}
