package host

import (
	"crypto/rand"
	"fmt"
	"reflect"
	"strconv"
	"time"
)

// appendFingerprint appends a text that is the same for equal values, also in another process, and differs for others.
// JSON would not do, since it leaves out unexported fields, and neither would fmt, which prints addresses.
func appendFingerprint(text []byte, value any) []byte {
	f := fingerprint{text: text, seen: map[reference]int{}}
	f.write(reflect.ValueOf(&value).Elem())
	return f.text
}

type fingerprint struct {
	text []byte
	seen map[reference]int // Numbers the pointers and slices so far, which may form a cycle.

	holder reflect.Value // The innermost pointer whose content is being written, if any.
}

func (f *fingerprint) write(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		f.text = strconv.AppendQuote(f.text, v.String())
	case reflect.Interface:
		if !v.IsNil() {
			f.text = append(f.text, v.Elem().Type().String()...)
			f.write(v.Elem())
		}
	case reflect.Pointer:
		if !v.IsNil() && f.visit(v) {
			f.writePointee(v)
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Array || v.Len() == 0 || f.visit(v) {
			f.writeAll(v.Len(), v.Index)
		}
	case reflect.Map, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		f.text = append(f.text, f.label(v)...)
	case reflect.Struct:
		f.writeStruct(v)
	default:
		f.text = fmt.Appendf(f.text, "(%v)", plainScalar(v))
	}
	f.text = append(f.text, ';')
}

// label returns what stands for a value whose content cannot be read.
func (f *fingerprint) label(v reflect.Value) string {
	switch {
	case v.IsNil() && v.Kind() == reflect.Map:
		return "{}"
	case v.IsNil():
		return "@0"
	case v.Kind() != reflect.Func:
		return "@" + labelOf(v)
	case f.holder.IsValid():
		// Two users' closures have the address of the same code, so only the object that holds one tells them apart.
		return "@" + labelOf(f.holder)
	}
	return rand.Text()
}

// plainScalar returns a number or a boolean without its type's String method, which could make two values look alike.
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

// visit numbers a pointer or a slice, and reports whether its content has yet to be written. On a later visit, it
// writes the number in place of the content.
func (f *fingerprint) visit(v reflect.Value) (isFirst bool) {
	key := referenceOf(v)
	if number, ok := f.seen[key]; ok {
		f.text = fmt.Appendf(f.text, "#%d", number)
		return false
	}
	f.seen[key] = len(f.seen)
	return true
}

func (f *fingerprint) writePointee(pointer reflect.Value) {
	if isShared(pointer.Type().Elem()) {
		f.text = append(f.text, "@"+labelOf(pointer)...)
		return
	}
	outer := f.holder
	f.text, f.holder = append(f.text, '&'), pointer
	f.write(pointer.Elem())
	f.holder = outer
}

// protobufInternals is the package of the field that a protobuf message sets when it is first used.
const protobufInternals = "google.golang.org/protobuf/internal/impl"

func (f *fingerprint) writeStruct(v reflect.Value) {
	if v.Type() == reflect.TypeFor[time.Time]() {
		f.text = instant(v).UTC().AppendFormat(f.text, time.RFC3339Nano)
		return
	}
	isMessage := v.NumField() > 0 && v.Field(0).Type().PkgPath() == protobufInternals
	f.writeAll(v.NumField(), func(i int) reflect.Value {
		switch { // Marshalling a message changes these two fields, and not what the message says.
		case isMessage && i == 0:
			return reflect.ValueOf("")
		case isMessage && v.Type().Field(i).Name == "sizeCache":
			return reflect.ValueOf(0)
		}
		return v.Field(i)
	})
}

// instant returns the moment that a [time.Time] stands for, without its zone and its monotonic clock reading.
func instant(v reflect.Value) time.Time {
	if v.CanInterface() {
		return v.Interface().(time.Time)
	}
	// Reflection calls no method on an unexported field, so this follows the layout that time.Time's source describes.
	wall, seconds := v.FieldByName("wall").Uint(), v.FieldByName("ext").Int()
	epoch := time.Time{}
	if hasMonotonic := wall>>63 == 1; hasMonotonic {
		epoch, seconds = time.Date(1885, time.January, 1, 0, 0, 0, 0, time.UTC), int64(wall<<1>>31)
	}
	return time.Unix(epoch.Unix()+seconds, int64(wall&(1<<30-1)))
}

func (f *fingerprint) writeAll(n int, member func(i int) reflect.Value) {
	f.text = append(f.text, '{')
	for i := range n {
		f.write(member(i))
	}
	f.text = append(f.text, '}')
}
