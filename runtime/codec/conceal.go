package codec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsonstring"
)

// This file keeps hidden fields from code that does not know of them: a type's own
// marshaler, and encoding/json behind as=. The generator refuses such types where
// it sees them. It does not see inside an interface, and older releases did not look.

// inspection visits the structs in a value that have hidden fields of their own.
type inspection struct {
	hidden *Hidden
	// visit is told whether the way to the struct leads through an unexported field.
	visit func(v reflect.Value, l *layout, private bool)
	// locked is called instead for a struct that has a lock, whose fields are not
	// safe to read. It is nil if no other goroutine has the value.
	locked  func(t reflect.Type, l *layout)
	visited map[reference]bool
}

// reference identifies what a pointer, a map or a slice refers to.
type reference struct {
	of      reflect.Type
	address uintptr
	length  int
	private bool
}

func referenceOf(v reflect.Value, private bool) reference {
	r := reference{of: v.Type(), address: v.Pointer(), private: private}
	if v.Kind() == reflect.Slice {
		r.length = v.Len()
	}
	return r
}

func isReference(v reflect.Value) bool {
	return v.Kind() == reflect.Pointer || v.Kind() == reflect.Map || v.Kind() == reflect.Slice
}

// mayHide reports whether v could have a hidden field in it.
func (h *Hidden) mayHide(v reflect.Value) bool {
	if !v.IsValid() || isReference(v) && v.IsNil() {
		return false
	}
	return h.layoutOf(v.Type()).holds() != contents{}
}

func (in *inspection) inspect(v reflect.Value, private bool) {
	if !in.hidden.mayHide(v) {
		return
	}
	if isReference(v) {
		r := referenceOf(v, private)
		if in.visited[r] {
			return
		}
		in.visited[r] = true
	}
	switch v.Kind() {
	case reflect.Struct:
		in.inspectStruct(v, private)
	case reflect.Map:
		for key, value := range v.Seq2() {
			in.inspect(key, private)
			in.inspect(value, private)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			in.inspect(v.Index(i), private)
		}
	default:
		in.inspect(v.Elem(), private)
	}
}

func (in *inspection) inspectStruct(v reflect.Value, private bool) {
	l := in.hidden.layoutOf(v.Type())
	if l.hasLock && in.locked != nil {
		in.locked(v.Type(), l)
		return
	}
	if len(l.hiddenFields) > 0 {
		in.visit(v, l, private)
	}
	for field, value := range v.Fields() {
		if !slices.Contains(l.hiddenFields, field.Index[0]) {
			in.inspect(value, private || !isReplaceable(field))
		}
	}
}

// isReplaceable reports whether reflection can set a field, or else the exported
// fields in it.
func isReplaceable(field reflect.StructField) bool {
	return field.IsExported() || field.Anonymous && field.Type.Kind() == reflect.Struct
}

// conceal returns what a marshaler may be given in place of pointer: a copy whose
// hidden fields are zero. It also returns the members that encoding/json writes for
// those zero values. The result fails if a hidden value cannot be cleared.
func (h *Hidden) conceal(e *Encoder, pointer reflect.Value) (safe reflect.Value, blanks []string) {
	if !h.mayHide(pointer) {
		return pointer, nil
	}
	refuse := func(holder reflect.Type) {
		e.fail(fmt.Errorf("the marshaler of %s could write a hidden field of %s", pointer.Type().Elem(), holder))
	}
	needsCopy, listed := false, map[*layout]bool{}
	in := inspection{hidden: h, visited: map[reference]bool{}}
	in.locked = func(t reflect.Type, l *layout) {
		if l.holds().hiddenField {
			refuse(t)
		}
	}
	in.visit = func(v reflect.Value, l *layout, private bool) {
		for _, i := range l.hiddenFields {
			if v.Field(i).IsZero() {
				continue
			}
			if needsCopy = true; private || !v.Type().Field(i).IsExported() {
				refuse(v.Type())
			}
		}
		if !listed[l] {
			listed[l], blanks = true, append(blanks, l.blankMembers()...)
		}
	}
	if in.inspect(pointer, false); needsCopy {
		pointer = h.cleanCopy(pointer, map[reference]reflect.Value{})
	}
	return pointer, blanks
}

// blankMembers returns each hidden member with its zero value, as in "pin":"".
func (l *layout) blankMembers() []string {
	var blanks []string
	for _, m := range l.members {
		if !m.hidden {
			continue
		}
		if zero, err := json.Marshal(reflect.New(m.of).Interface()); err == nil {
			blanks = append(blanks, `"`+m.name+`":`+string(zero))
		}
	}
	return blanks
}

// removeMember removes a member from every object in compact JSON. The text cannot
// match inside a string, where its quotes would be escaped.
func removeMember(compact []byte, member string) []byte {
	for _, around := range [][3]string{{",", ",", ","}, {"{", ",", "{"}, {",", "}", "}"}, {"{", "}", "{}"}} {
		compact = bytes.ReplaceAll(compact, []byte(around[0]+member+around[1]), []byte(around[2]))
	}
	return compact
}

// cleanCopy returns a copy of v whose hidden fields are zero. It shares the parts
// that have none. The copies made so far keep cycles as they were.
func (h *Hidden) cleanCopy(v reflect.Value, copies map[reference]reflect.Value) reflect.Value {
	if !h.mayHide(v) || isNil(v) {
		return v
	}
	if isReference(v) {
		if known, ok := copies[referenceOf(v, false)]; ok {
			return known
		}
	}
	clean := reflect.New(v.Type()).Elem()
	if isReference(v) {
		copies[referenceOf(v, false)] = clean
	}
	switch v.Kind() {
	case reflect.Interface:
		clean.Set(h.cleanCopy(v.Elem(), copies))
	case reflect.Pointer:
		clean.Set(reflect.New(v.Type().Elem()))
		clean.Elem().Set(h.cleanCopy(v.Elem(), copies))
	case reflect.Map:
		clean.Set(reflect.MakeMap(v.Type()))
		for key, value := range v.Seq2() {
			clean.SetMapIndex(h.cleanCopy(key, copies), h.cleanCopy(value, copies))
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			clean.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		}
		for i := range v.Len() {
			clean.Index(i).Set(h.cleanCopy(v.Index(i), copies))
		}
	default:
		if h.layoutOf(v.Type()).hasLock {
			return v
		}
		clean.Set(v)
		h.cleanFields(clean, copies)
	}
	return clean
}

// cleanFields clears the hidden fields of a struct that is already a copy.
func (h *Hidden) cleanFields(v reflect.Value, copies map[reference]reflect.Value) {
	l := h.layoutOf(v.Type())
	for field, value := range v.Fields() {
		switch {
		case field.IsExported() && slices.Contains(l.hiddenFields, field.Index[0]):
			value.SetZero()
		case field.IsExported():
			value.Set(h.cleanCopy(value, copies))
		case isReplaceable(field):
			h.cleanFields(value, copies)
		}
	}
}

// checkNotSet returns an error if unmarshaling data has set a field of target that
// a tag keeps from the model. A hidden field that data does not name was set by the
// type's own unmarshaler, which is its right.
func checkNotSet(data []byte, target any) error {
	if !unsettable.layoutOf(reflect.TypeOf(target)).holds().hiddenField {
		return nil
	}
	set := map[string]bool{}
	in := inspection{hidden: unsettable, visited: map[reference]bool{}}
	in.visit = func(v reflect.Value, l *layout, _ bool) {
		for _, m := range l.members {
			if field, err := v.FieldByIndexErr(m.index); m.hidden && err == nil && !field.IsZero() {
				set[m.name] = true
			}
		}
	}
	if in.inspect(reflect.ValueOf(target), false); len(set) == 0 {
		return nil
	}
	// The data is compact, so a key is a string that a colon follows.
	tokens := json.NewDecoder(bytes.NewReader(data))
	tokens.UseNumber()
	for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
		key, isString := token.(string)
		for name := range set {
			if isString && bytes.HasPrefix(data[tokens.InputOffset():], []byte(":")) && strings.EqualFold(key, name) {
				return errors.New("must not have the field " + string(jsonstring.Append(nil, key)))
			}
		}
	}
	return nil
}
