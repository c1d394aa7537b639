package reflected

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/toolgen/toolgen/runtime/codec/internal/protoapi"
)

// A marshaler does not know which fields are hidden, so the result fails if one could reach
// such a field. The generator refuses the types for which it can tell, but it does not see
// inside an interface.

// checkReach makes the result fail if the marshaler of what pointer points to could write
// a hidden field.
func (w *Writer) checkReach(out Output, pointer reflect.Value) {
	if holder := w.hiddenInReach(pointer); holder != nil {
		err := fmt.Errorf("the marshaler of %s could write a hidden field of %s", pointer.Type().Elem(), holder)
		if l := w.layoutOf(holder); l.hasLock && !l.holds().hiddenField {
			err = fmt.Errorf("%w, whose lock prevents a search; the tool must return a copy of the values", err)
		}
		out.Fail(err)
	}
}

// marshal writes what the marshaler of what pointer points to makes, unless that could
// be a hidden field.
func (w *Writer) marshal(out Output, pointer reflect.Value) {
	for w.hiddenInReach(pointer) != nil {
		if embedded, ok := w.marshalerOrigin(pointer); ok {
			pointer = embedded
		} else {
			w.checkReach(out, pointer)
		}
	}
	out.Marshal(pointer.Interface())
}

// marshalerOrigin returns the embedded field that a struct has its marshaler from, which cannot
// reach the struct's other fields. Reflection does not tell a promoted method from a declared
// one, so the origin is a field that marshals to the same JSON as the whole struct.
func (w *Writer) marshalerOrigin(pointer reflect.Value) (embedded reflect.Value, ok bool) {
	v := pointer.Elem()
	for _, i := range w.layoutOf(v.Type()).unhidden {
		if field := v.Type().Field(i); field.Anonymous && field.IsExported() && w.layoutOf(pointee(field.Type)).marshals {
			whole, _ := json.Marshal(pointer.Interface())
			if part, err := json.Marshal(v.Field(i).Addr().Interface()); err == nil && bytes.Equal(part, whole) {
				return v.Field(i).Addr(), true
			}
		}
	}
	return reflect.Value{}, false
}

// hiddenInReach returns the type of a struct inside v that has a hidden field, or nil.
func (w *Writer) hiddenInReach(v reflect.Value) reflect.Type {
	if !w.mayHide(v) {
		return nil
	}
	return reachSearch{Writer: w, visited: map[reference]bool{}}.find(v)
}

// contents is what a type has at any depth, in unexported fields too, since a
// marshaler can write those.
type contents struct {
	hiddenField bool // A type with keep= counts as one.
	anInterface bool
}

// survey adds what t holds to found.
func (w *Writer) survey(t reflect.Type, found *contents, visited map[reflect.Type]bool) {
	if visited[t] || protoapi.IsState(t) {
		return
	}
	visited[t] = true
	if w.layoutOf(t).hasKeep {
		found.hiddenField = true
	}
	switch t.Kind() {
	case reflect.Interface:
		found.anInterface = true
	case reflect.Map:
		w.survey(t.Key(), found, visited)
		w.survey(t.Elem(), found, visited)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		w.survey(t.Elem(), found, visited)
	case reflect.Struct:
		l := w.layoutOf(t)
		found.hiddenField = found.hiddenField || l.hides
		found.anInterface = found.anInterface || t == reflect.TypeFor[sync.Map]() // Its fields do not show its values.
		for _, i := range l.unhidden {
			w.survey(t.Field(i).Type, found, visited)
		}
	default:
	}
}

// messageHides reports whether a protobuf message has a hidden field of its own, or may have
// one packed inside it.
func (w *Writer) messageHides(goType reflect.Type) bool {
	t := protoapi.Reflect(reflect.New(goType).Interface()).Type
	l := w.layoutOfMessage(t)
	return l.hasKeep || slices.Contains(l.hidden, true) || t.FullName == anyName
}

// mayHide reports whether v could have a hidden field in it.
func (w *Writer) mayHide(v reflect.Value) bool {
	if !v.IsValid() || isReference(v) && v.IsNil() {
		return false
	}
	return w.layoutOf(v.Type()).holds() != contents{}
}

// reachSearch looks through a value for a struct with a hidden field.
type reachSearch struct {
	*Writer
	visited map[reference]bool
}

// reference identifies what a pointer, a map or a slice refers to.
type reference struct {
	of      reflect.Type
	address uintptr
	length  int
}

func isReference(v reflect.Value) bool {
	return v.Kind() == reflect.Pointer || v.Kind() == reflect.Map || v.Kind() == reflect.Slice
}

// visit notes that the search has come to v, and reports whether this is the first time.
func (s reachSearch) visit(v reflect.Value) (isNew bool) {
	r := reference{of: v.Type(), address: v.Pointer()}
	if v.Kind() == reflect.Slice {
		r.length = v.Len()
	}
	isNew, s.visited[r] = !s.visited[r], true
	return isNew
}

// find returns the type of a struct inside v that has a hidden field, or nil.
func (s reachSearch) find(v reflect.Value) reflect.Type {
	if !s.mayHide(v) || isReference(v) && !s.visit(v) {
		return nil
	}
	if s.layoutOf(v.Type()).hasKeep {
		return v.Type()
	}
	var inside []reflect.Value
	switch v.Kind() {
	case reflect.Struct:
		// The fields of a struct with a lock are not safe to read, and its type says that they may hide something.
		l := s.layoutOf(v.Type())
		if l.hides || l.hasLock {
			return v.Type()
		}
		for _, i := range l.unhidden {
			inside = append(inside, v.Field(i))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			inside = append(inside, key, value)
		}
	case reflect.Slice, reflect.Array:
		for _, item := range v.Seq2() {
			inside = append(inside, item)
		}
	default:
		return s.find(v.Elem())
	}
	for _, value := range inside {
		if holder := s.find(value); holder != nil {
			return holder
		}
	}
	return nil
}
