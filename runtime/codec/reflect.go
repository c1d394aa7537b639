package codec

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// This file writes a value by reflection. The JSON is that of encoding/json, which
// offers no way to leave a field out, and which overlooks a marshaler that has a
// pointer receiver wherever it cannot take the value's address.

var (
	timeType     = reflect.TypeFor[time.Time]()
	numberType   = reflect.TypeFor[json.Number]()
	zeroerType   = reflect.TypeFor[zeroer]()
	nullablePath = reflect.TypeFor[runtime.Nullable[bool]]().PkgPath()
)

// write writes v without its hidden fields.
func (h *Hidden) write(e *Encoder, v reflect.Value) {
	t := v.Type()
	if t.Kind() != reflect.Struct && t.PkgPath() == "" {
		h.writeByKind(e, v, nil) // Most values have such a type, which can have no methods.
		return
	}
	l := h.layoutOf(t)
	switch {
	case !v.CanInterface():
		h.writeByKind(e, v, l) // The methods of an unexported embedded struct cannot be called.
	case t == timeType:
		e.Time(v.Interface().(time.Time))
	case l.marshals && t.PkgPath() == nullablePath && strings.HasPrefix(t.Name(), "Nullable["):
		if v.FieldByName("Present").Bool() && !v.FieldByName("Null").Bool() {
			h.write(e, v.FieldByName("Value"))
		} else {
			e.Null()
		}
	case l.marshals || t == numberType:
		h.marshal(e, addressOf(v))
	default:
		h.writeByKind(e, v, l)
	}
}

// writeByKind writes a value that has no marshaler. Only a struct needs its layout.
func (h *Hidden) writeByKind(e *Encoder, v reflect.Value, l *layout) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		e.Bool(v.Bool())
	case kind == reflect.String:
		e.String(v.String())
	case v.CanInt():
		e.Int(v.Int())
	case v.CanUint():
		e.Uint(v.Uint())
	case v.CanFloat():
		e.float(v.Float(), v.Type().Bits())
	case kind == reflect.Struct:
		h.writeStruct(e, v, l)
	case kind == reflect.Pointer || kind == reflect.Interface:
		h.writeElem(e, v)
	case kind == reflect.Slice || kind == reflect.Array:
		h.writeList(e, v)
	case kind == reflect.Map && isKeyType(v.Type().Key()):
		h.writeMap(e, v)
	default:
		e.fail(&json.UnsupportedTypeError{Type: v.Type()})
	}
}

// writeElem writes what a pointer or an interface leads to.
func (h *Hidden) writeElem(e *Encoder, v reflect.Value) {
	switch {
	case v.IsNil():
		e.Null()
	case v.Elem().Kind() != reflect.Pointer:
		h.write(e, v.Elem())
	default:
		// Pointers can form a cycle that opens no object or array, so they count as levels.
		if e.depth++; e.depth > maxNesting {
			e.fail(errCycle)
		}
		h.write(e, v.Elem())
		e.depth--
	}
}

func (h *Hidden) writeList(e *Encoder, v reflect.Value) {
	switch isSlice, elem := v.Kind() == reflect.Slice, v.Type().Elem(); {
	case isSlice && v.IsNil():
		e.Null()
	case isSlice && elem.Kind() == reflect.Uint8 && !h.layoutOf(elem).marshals:
		e.Bytes(v.Bytes())
	default:
		e.begin('[')
		for i := range v.Len() {
			h.write(e, v.Index(i))
		}
		e.end(']')
	}
}

func (h *Hidden) writeMap(e *Encoder, v reflect.Value) {
	if v.IsNil() {
		e.Null()
		return
	}
	entries := make([]entry[reflect.Value], 0, v.Len())
	for key, value := range v.Seq2() {
		entries = append(entries, entry[reflect.Value]{h.keyName(e, key), value})
	}
	writeEntries(e, entries, func(value *reflect.Value) bool {
		h.write(e, *value)
		return true
	})
}

func (h *Hidden) writeStruct(e *Encoder, v reflect.Value, l *layout) {
	if l.isOpaque {
		e.fail(fmt.Errorf("only protojson can write %s, so the tool must declare that type", v.Type()))
	}
	e.BeginObject()
	for i := range l.members {
		m := &l.members[i]
		field, err := v.FieldByIndexErr(m.index) // It fails behind a nil embedded pointer.
		if m.hidden || err != nil || m.omitEmpty && isEmpty(field) || m.omitZero && m.isZero(field) {
			continue
		}
		if e.Key(m.name); m.quoted && h.isQuotable(field) {
			e.Quoted(func() { h.write(e, field) })
		} else {
			h.write(e, field)
		}
	}
	e.EndObject()
}

// isQuotable reports whether the string option applies to a field's value.
func (h *Hidden) isQuotable(v reflect.Value) bool {
	v = reflect.Indirect(v)
	isScalar := v.Kind() == reflect.Bool || v.Kind() == reflect.String || v.CanInt() || v.CanUint() || v.CanFloat()
	return isScalar && !h.layoutOf(v.Type()).marshals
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
		return isZero(v)
	}
	return v.IsZero()
}

// zeroer is a type that tells the omitzero option when to leave it out.
type zeroer interface{ IsZero() bool }

// isZero reports whether the omitzero option leaves v out.
func isZero(v reflect.Value) bool {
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
