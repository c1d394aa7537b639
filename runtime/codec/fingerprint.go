package codec

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"
)

// appendFingerprint appends a text that is the same for equal values, also in another
// process, and differs for others. An approval holds only while that of the host's
// values stays the same. JSON would not do, since it leaves out unexported fields, and
// neither would fmt, which prints the addresses of pointers.
func appendFingerprint(text []byte, value any) []byte {
	f := fingerprint{text: text}
	f.write(reflect.ValueOf(&value).Elem())
	return f.text
}

type fingerprint struct {
	text []byte
	// seen numbers the pointers, slices and maps so far, which may form a cycle.
	seen map[reference]int
}

// write takes an addressable value, whose unexported fields can then be read.
func (f *fingerprint) write(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		f.text = strconv.AppendQuote(f.text, v.String())
	case reflect.Interface:
		if !v.IsNil() {
			f.text = append(f.text, v.Elem().Type().String()...)
			f.write(addressable(v.Elem()))
		}
	case reflect.Pointer:
		if !v.IsNil() && f.isNew(v, 1) {
			f.writePointee(v)
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Array || f.isNew(v, v.Len()) {
			f.writeAll(v.Len(), v.Index)
		}
	case reflect.Map:
		if f.isNew(v, v.Len()) {
			f.writeMap(v)
		}
	case reflect.Struct:
		f.writeStruct(v)
	case reflect.Chan, reflect.Func, reflect.UnsafePointer:
		f.text = fmt.Appendf(f.text, "@%x", v.Pointer())
	default:
		f.text = fmt.Appendf(f.text, "(%v)", plainScalar(v))
	}
	f.text = append(f.text, ';')
}

// plainScalar returns a number or a boolean without its type's String method, which
// could make two values look alike.
func plainScalar(v reflect.Value) any {
	switch {
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return v.Float()
	case v.CanComplex():
		return v.Complex()
	}
	return v.Bool()
}

// isNew reports whether the content of a pointer, a slice or a map has yet to be
// written. If it has been, its number is written in its place.
func (f *fingerprint) isNew(v reflect.Value, length int) bool {
	if length == 0 {
		return true
	}
	key := referenceOf(v, false)
	if number, ok := f.seen[key]; ok {
		f.text = fmt.Appendf(f.text, "#%d", number)
		return false
	}
	if f.seen == nil {
		f.seen = map[reference]int{}
	}
	f.seen[key] = len(f.seen)
	return true
}

// writePointee writes what a pointer points to. A struct with a lock, such as a database
// handle, may be changing right now, so its address stands for it.
func (f *fingerprint) writePointee(pointer reflect.Value) {
	if hasLock(pointer.Type().Elem()) {
		f.text = fmt.Appendf(f.text, "@%x", pointer.Pointer())
		return
	}
	f.text = append(f.text, '&')
	f.write(pointer.Elem())
}

// hasLock reports whether t is, or holds by value, a type of package sync or sync/atomic.
func hasLock(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for field := range t.Fields() {
		if hasLock(field.Type) {
			return true
		}
	}
	return t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic"
}

func (f *fingerprint) writeStruct(v reflect.Value) {
	if moment, ok := reflect.TypeAssert[time.Time](v); ok {
		f.text = moment.UTC().AppendFormat(f.text, time.RFC3339Nano) // Its fields hold a clock reading and caches.
		return
	}
	f.writeAll(v.NumField(), func(i int) reflect.Value {
		if v.Type().Field(i).Type.PkgPath() == protobufState {
			return reflect.ValueOf("")
		}
		return reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem()
	})
}

// protobufState is the package of the field that a protobuf message sets when it is first used.
const protobufState = "google.golang.org/protobuf/internal/impl"

func (f *fingerprint) writeMap(v reflect.Value) {
	type entry struct {
		key   string
		value reflect.Value
	}
	var entries []entry
	for key, value := range v.Seq2() {
		entries = append(entries, entry{string(appendFingerprint(nil, key.Interface())), value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	f.writeAll(len(entries), func(i int) reflect.Value {
		f.text = append(f.text, entries[i].key...)
		return addressable(entries[i].value)
	})
}

func (f *fingerprint) writeAll(n int, member func(i int) reflect.Value) {
	f.text = append(f.text, '{')
	for i := range n {
		f.write(member(i))
	}
	f.text = append(f.text, '}')
}

// addressable returns a copy of v that has an address.
func addressable(v reflect.Value) reflect.Value {
	duplicate := reflect.New(v.Type()).Elem()
	duplicate.Set(v)
	return duplicate
}
