package reflected

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec/internal/protoapi"
)

var (
	timeType     = reflect.TypeFor[time.Time]()
	numberType   = reflect.TypeFor[json.Number]()
	zeroerType   = reflect.TypeFor[zeroer]()
	nullablePath = reflect.TypeFor[runtime.Nullable[bool]]().PkgPath()
)

// Write writes v without its hidden fields. Unlike encoding/json, it finds a marshaler that has
// a pointer receiver even where v has no address.
func (w *Writer) Write(out Output, v reflect.Value) {
	t := v.Type()
	if t.Kind() != reflect.Struct && t.PkgPath() == "" {
		w.writeByKind(out, v, nil) // Most values have such a type, which can have no methods.
		return
	}
	l := w.layoutOf(t)
	switch {
	case l.hasKeep:
		out.Fail(errKeep(t))
	case !v.CanInterface():
		w.writeByKind(out, v, l) // The methods of an unexported embedded struct cannot be called.
	case t == timeType:
		out.Time(v.Interface().(time.Time))
	case l.marshals && t.PkgPath() == nullablePath && strings.HasPrefix(t.Name(), "Nullable["):
		if v.FieldByName("Present").Bool() && !v.FieldByName("Null").Bool() {
			w.Write(out, v.FieldByName("Value"))
		} else {
			out.Null()
		}
	case l.appendsText:
		out.String(w.text(out, addressOf(v)))
	case l.marshals || t == numberType:
		w.marshal(out, addressOf(v))
	case l.isMessage:
		w.WriteMessage(out, addressOf(v).Interface(), nil)
	case l.isUnreadable:
		out.Fail(fmt.Errorf("%s is not the type that protoc-gen-go generated for its message, so convert it to that", t))
	case l.isHTTP:
		out.Null()
	default:
		w.writeByKind(out, v, l)
	}
}

// writeByKind writes a value that has no marshaler. Only a struct needs its layout.
func (w *Writer) writeByKind(out Output, v reflect.Value, l *layout) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		out.Bool(v.Bool())
	case kind == reflect.String:
		out.String(v.String())
	case v.CanInt():
		out.Int(v.Int())
	case v.CanUint():
		out.Uint(v.Uint())
	case kind == reflect.Float32:
		out.Float32(float32(v.Float()))
	case kind == reflect.Float64:
		out.Float64(v.Float())
	case kind == reflect.Struct:
		w.writeStruct(out, v, l)
	case kind == reflect.Pointer || kind == reflect.Interface:
		w.writeElem(out, v)
	case kind == reflect.Slice || kind == reflect.Array:
		w.writeList(out, v)
	case kind == reflect.Map && isKeyType(v.Type().Key()):
		w.writeMap(out, v)
	default:
		out.Fail(&json.UnsupportedTypeError{Type: v.Type()})
	}
}

// writeElem writes what a pointer or an interface leads to.
func (w *Writer) writeElem(out Output, v reflect.Value) {
	switch {
	case v.IsNil():
		out.Null()
	case v.Elem().Kind() != reflect.Pointer:
		w.Write(out, v.Elem())
	default:
		out.Nested(func() { w.Write(out, v.Elem()) }) // Pointers alone can form a cycle.
	}
}

func (w *Writer) writeList(out Output, v reflect.Value) {
	switch isSlice, elem := v.Kind() == reflect.Slice, v.Type().Elem(); {
	case isSlice && v.IsNil():
		out.Null()
	case isSlice && elem.Kind() == reflect.Uint8 && !w.layoutOf(elem).marshals:
		out.Bytes(v.Bytes())
	default:
		out.BeginList()
		for i := range v.Len() {
			w.Write(out, v.Index(i))
		}
		out.EndList()
	}
}

func (w *Writer) writeMap(out Output, v reflect.Value) {
	if v.IsNil() {
		out.Null()
		return
	}
	out.BeginObject()
	w.writeEntries(out, v, func(string) bool { return true })
	out.EndObject()
}

// writeEntries writes the entries of a map whose names are wanted, sorted by name.
func (w *Writer) writeEntries(out Output, v reflect.Value, isWanted func(name string) bool) {
	type entry struct {
		name  string
		value reflect.Value
	}
	entries := make([]entry, 0, v.Len())
	for key, value := range v.Seq2() {
		entries = append(entries, entry{w.KeyName(out, key), value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	for _, entry := range entries {
		if isWanted(entry.name) {
			out.Member(entry.name)
			w.Write(out, entry.value)
		}
	}
}

func (w *Writer) writeStruct(out Output, v reflect.Value, l *layout) {
	out.BeginObject()
	for i := range l.members {
		m := &l.members[i]
		field, err := v.FieldByIndexErr(m.index) // It fails behind a nil embedded pointer.
		if m.hidden || err != nil || m.omitEmpty && isEmpty(field) || m.omitZero && m.isZero(field) {
			continue
		}
		if out.PlainMember(m.name); m.quoted && w.isQuotable(field) {
			out.Quoted(func() { w.Write(out, field) })
		} else {
			w.Write(out, field)
		}
	}
	for _, m := range l.inlined {
		if field, err := v.FieldByIndexErr(m.index); !m.hidden && err == nil && !isNil(field) {
			w.writeInlined(out, reflect.Indirect(field), l)
		}
	}
	out.EndObject()
}

// writeInlined writes the members of a map, a raw object or a message as those of the struct
// around it, whose own members win over their namesakes.
func (w *Writer) writeInlined(out Output, v reflect.Value, outer *layout) {
	isFree := func(name string) bool {
		return !slices.ContainsFunc(outer.members, func(m structMember) bool { return m.name == name })
	}
	switch {
	case v.Kind() == reflect.Map:
		w.writeEntries(out, v, isFree)
	case v.Kind() == reflect.Struct && !v.CanInterface():
		out.Fail(fmt.Errorf("the message %s is embedded under a name that is not exported", v.Type()))
	case v.Kind() == reflect.Struct:
		m := protoapi.Reflect(addressOf(v).Interface())
		w.checkWhole(out, m.Type)
		w.writeMessageFields(out, m, func(name string) (Kept, bool) { return nil, isFree(name) })
	case v.Len() > 0:
		var members map[string]json.RawMessage
		if err := json.Unmarshal(v.Bytes(), &members); err != nil {
			out.Fail(err)
		}
		w.writeEntries(out, reflect.ValueOf(members), isFree)
	}
}

// isQuotable reports whether the string option applies to a field's value.
func (w *Writer) isQuotable(v reflect.Value) bool {
	v = reflect.Indirect(v)
	isScalar := v.Kind() == reflect.Bool || v.Kind() == reflect.String || v.CanInt() || v.CanUint() || v.CanFloat()
	return isScalar && !w.layoutOf(v.Type()).marshals
}

// isEmpty reports whether the omitempty option leaves v out.
func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice:
		return v.Len() == 0
	case reflect.Struct, reflect.Func, reflect.Chan:
		return false
	default:
		return v.IsZero()
	}
}

// isZero spares most fields the search for an IsZero method, which is slow.
func (m *structMember) isZero(v reflect.Value) bool {
	if m.hasIsZero {
		return IsZero(v)
	}
	return v.IsZero()
}

// zeroer is a type that tells the omitzero option when to leave it out.
type zeroer interface{ IsZero() bool }

// IsZero reports whether the omitzero option leaves v out.
func IsZero(v reflect.Value) bool {
	switch t := v.Type(); {
	case !v.CanInterface():
		return v.IsZero()
	case t.Implements(zeroerType):
		return isNil(v) || v.Interface().(zeroer).IsZero()
	case reflect.PointerTo(t).Implements(zeroerType):
		return addressOf(v).Interface().(zeroer).IsZero()
	}
	return v.IsZero()
}

// isNil reports whether v is a nil pointer, or an interface that is nil or holds one.
func isNil(v reflect.Value) bool {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// addressOf returns a pointer to v, or to a copy if v has no address.
func addressOf(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v.Addr()
	}
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	return pointer
}
