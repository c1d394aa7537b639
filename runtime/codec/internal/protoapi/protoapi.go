// Package protoapi reads protobuf messages through the public interfaces of package
// protoreflect, which are the same in every API, build and edition. It calls their
// methods by reflection, so that the runtime does not depend on protobuf.
//
// Each method's name is a constant at the call of MethodByName. With any other name the
// linker would have to keep every method of the user's program.
package protoapi

import (
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const modulePath = "google.golang.org/protobuf/"

// IsMessage reports whether protoc-gen-go generated the struct t for a message.
func IsMessage(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.PkgPath() == modulePath+"types/dynamicpb" {
		return false
	}
	method, ok := reflect.PointerTo(t).MethodByName("ProtoReflect")
	if !ok || method.Type.NumOut() != 1 || method.Type.Out(0).PkgPath() != modulePath+"reflect/protoreflect" {
		return false
	}
	// A struct that embeds a message has the method too.
	return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return f.Anonymous })
}

// IsState reports whether t is the bookkeeping that each generated message starts with.
func IsState(t reflect.Type) bool {
	return t.Name() == "MessageState" && strings.HasPrefix(t.PkgPath(), modulePath)
}

// IsUnreadableMessage reports whether the struct t has a message's content, but not the generated type by which hidden
// fields are known. It is a dynamic message, a builder, or a type that is defined from a generated message.
func IsUnreadableMessage(t reflect.Type) bool {
	if t.NumField() == 0 {
		return false
	}
	first := t.Field(0)
	isBuilder := strings.HasSuffix(t.Name(), "_builder") && first.Type == reflect.TypeFor[[0]func()]()
	return t.PkgPath() == modulePath+"types/dynamicpb" || isBuilder || IsState(first.Type) && !IsMessage(t)
}

// HidesNothing reports whether the fields of an unreadable message are those of a well-known one that packs no other.
func HidesNothing(t reflect.Type) bool {
	name, isWellKnown := strings.CutPrefix(t.Field(0).PkgPath, modulePath+"types/known/")
	return isWellKnown && name != "anypb"
}

// object is a value of one of protoreflect's interfaces.
type object struct {
	value reflect.Value
	*methods
}

// methods has those methods of a Go type that are called for every value. Looking one up
// takes longer than calling it.
type methods struct {
	of                                           reflect.Type
	protoReflect, descriptor, pointer, get, each reflect.Value
}

var methodsByType sync.Map

func objectOf(v any) object {
	value := reflect.ValueOf(v)
	t := value.Type()
	known, ok := methodsByType.Load(t)
	if !ok {
		function := func(method reflect.Method, _ bool) reflect.Value { return method.Func }
		known, _ = methodsByType.LoadOrStore(t, &methods{
			of:           t,
			pointer:      function(t.MethodByName("Interface")),
			protoReflect: function(t.MethodByName("ProtoReflect")),
			descriptor:   function(t.MethodByName("Descriptor")),
			get:          function(t.MethodByName("Get")),
			each:         function(t.MethodByName("Range")),
		})
	}
	return object{value, known.(*methods)}
}

// lastMethods remembers the methods of the last value at one place, where the Go type seldom changes.
type lastMethods struct{ atomic.Pointer[methods] }

func (last *lastMethods) objectOf(v any) object {
	if known := last.Load(); known != nil && known.of == reflect.TypeOf(v) {
		return object{reflect.ValueOf(v), known}
	}
	o := objectOf(v)
	last.Store(o.methods)
	return o
}

// call calls a function or a method, and returns its first result.
func call(function reflect.Value, arguments ...reflect.Value) reflect.Value {
	return function.Call(arguments)[0]
}

var goOn = []reflect.Value{reflect.ValueOf(true)}

// forEach calls the Range method of a message or a map.
func (o object) forEach(visit func(key reflect.Value, value any)) {
	callback := reflect.MakeFunc(o.each.Type().In(1), func(pair []reflect.Value) []reflect.Value {
		visit(pair[0], unwrap(pair[1]))
		return goOn
	})
	o.each.Call([]reflect.Value{o.value, callback})
}

// unwrap returns what a protoreflect.Value or a protoreflect.MapKey holds.
func unwrap(value reflect.Value) any {
	return value.Interface().(interface{ Interface() any }).Interface()
}

// Message is a protoreflect.Message.
type Message struct {
	object
	Type *Type
}

// Reflect returns the message that a pointer to a generated struct stands for.
func Reflect(pointer any) Message {
	message := reflectObject(pointer)
	return Message{message, typeOf(message)}
}

func reflectObject(pointer any) object {
	o := objectOf(pointer)
	return objectOf(call(o.protoReflect, o.value).Interface())
}

// Message returns the message that is the field's value, or an item of that value.
func (f *Field) Message(value any) Message {
	message := f.ofMessage.objectOf(value)
	if f.messageType.Load() == nil {
		f.messageType.Store(typeOf(message))
	}
	return Message{message, f.messageType.Load()}
}

// Pointer returns the pointer to a message's generated struct.
func (o object) Pointer() any { return call(o.pointer, o.value).Interface() }

// Range calls visit for each field that is set, in no order.
func (m Message) Range(visit func(field *Field, value any)) {
	m.forEach(func(descriptor reflect.Value, value any) {
		described := descriptor.Interface().(fieldDescriptor)
		if described.IsExtension() {
			visit(describeExtension(descriptor), value)
			return
		}
		field := m.Type.Fields[described.Index()]
		if field.exported != nil {
			value = reflect.ValueOf(m.Pointer()).Elem().FieldByIndex(field.exported)
		}
		visit(field, value)
	})
}

// Unpack returns the message inside a google.protobuf.Any.
func (m Message) Unpack() (Message, error) {
	results := reflect.ValueOf(m.Pointer()).MethodByName("UnmarshalNew").Call(nil)
	if err, failed := results[1].Interface().(error); failed {
		return Message{}, err
	}
	return Reflect(results[0].Interface()), nil
}

// Items yields the items of the value of a repeated field.
func (f *Field) Items(list any) iter.Seq[reflect.Value] {
	return func(yield func(reflect.Value) bool) {
		length := list.(interface{ Len() int }).Len()
		slice, isSlice := list.(reflect.Value)
		for i := range length {
			var item reflect.Value
			if isSlice {
				item = slice.Index(i)
			} else {
				o := f.ofContainer.objectOf(list)
				item = reflect.ValueOf(unwrap(call(o.get, o.value, reflect.ValueOf(i))))
			}
			if !yield(item) {
				return
			}
		}
	}
}

// Entry is an entry of a map field. Its key is a string, a bool or an integer.
type Entry struct{ Key, Value reflect.Value }

// Entries returns the entries of the value of a map field, in no order.
func (f *Field) Entries(entries any) []Entry {
	all := make([]Entry, 0, entries.(interface{ Len() int }).Len())
	if goMap, isGoMap := entries.(reflect.Value); isGoMap {
		for key, value := range goMap.Seq2() {
			all = append(all, Entry{key, value})
		}
	} else if cap(all) > 0 {
		f.ofContainer.objectOf(entries).forEach(func(key reflect.Value, value any) {
			all = append(all, Entry{reflect.ValueOf(unwrap(key)), reflect.ValueOf(value)})
		})
	}
	return all
}
