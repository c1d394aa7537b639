package codec

import (
	"reflect"
	"sync"
)

// Code from the first release of the generator allocates pointers and variants
// without telling the decoder. Lists and maps can repeat those any number of times,
// so they measure each element after it has been read, until the code calls [New].

// minMeasuredText spares short calls the reflection. They have few elements.
const minMeasuredText = 1024

// needsMeasuring reports whether values of type T may hold memory that was not
// reserved.
func needsMeasuring[T any](d *Decoder) bool {
	return d.textSize >= minMeasuredText && !d.usesNew && hasIndirection(reflect.TypeFor[T]())
}

// measure reserves the memory behind the value that pointer points to.
func (d *Decoder) measure(pointer any) {
	if !d.usesNew {
		d.reserve(indirectSize(reflect.ValueOf(pointer).Elem(), map[uintptr]bool{}))
	}
}

// hasIndirection reports whether t has a pointer or a union that is worth measuring.
// It does not look into slices and maps, which account for themselves.
func hasIndirection(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer:
		// A pointer to any other kind takes only a small multiple of its text.
		kind := t.Elem().Kind()
		return kind == reflect.Struct || kind == reflect.Array || kind == reflect.Pointer || kind == reflect.Interface
	case reflect.Interface:
		return t.NumMethod() > 0
	case reflect.Array:
		return hasIndirection(t.Elem())
	case reflect.Struct:
		return len(indirectFields(t)) > 0
	default:
		return false
	}
}

var indirectFieldsByType sync.Map

// indirectFields returns the indexes of the fields that have indirection, among those
// that generated code can set.
func indirectFields(t reflect.Type) []int {
	if known, ok := indirectFieldsByType.Load(t); ok {
		return known.([]int)
	}
	var indexes []int
	for field := range t.Fields() {
		if (field.IsExported() || field.Anonymous) && hasIndirection(field.Type) {
			indexes = append(indexes, field.Index[0])
		}
	}
	indirectFieldsByType.Store(t, indexes)
	return indexes
}

// indirectSize returns the size of what value holds through pointers and unions.
// An unmarshaler may have made a cycle, so visited has the pointers followed so far.
func indirectSize(value reflect.Value, visited map[uintptr]bool) (size int) {
	switch value.Kind() {
	case reflect.Struct:
		for _, i := range indirectFields(value.Type()) {
			size += indirectSize(value.Field(i), visited)
		}
	case reflect.Array:
		if hasIndirection(value.Type()) {
			for i := range value.Len() {
				size += indirectSize(value.Index(i), visited)
			}
		}
	case reflect.Pointer:
		if !value.IsNil() && !visited[value.Pointer()] {
			visited[value.Pointer()] = true
			size = wholeSize(value.Elem(), visited)
		}
	case reflect.Interface:
		if !value.IsNil() {
			size = wholeSize(value.Elem(), visited)
		}
	default:
	}
	return size
}

func wholeSize(value reflect.Value, visited map[uintptr]bool) int {
	return int(value.Type().Size()) + indirectSize(value, visited)
}
