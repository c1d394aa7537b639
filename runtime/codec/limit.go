package codec

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"
)

// The limits on a call's text.
const (
	maxBytes = 16 << 20
	maxDepth = 128
	// maxStringDepth bounds containers inside strings inside strings. Each level is
	// a copy, so without a bound the work would not be linear.
	maxStringDepth = 4
)

// The values decoded from a call may take baseMemory, and memoryPerByte for each
// byte of its text, up to maxMemory. A limit on the text alone is not enough, since
// the two bytes {} can stand for a struct of any size. No input needs more than
// memoryPerByte to be decoded into an empty interface.
const (
	baseMemory    = 16 << 20
	memoryPerByte = 64
	maxMemory     = 256 << 20
)

func (d *Decoder) rejectTooDeep() {
	d.rejectCall(fmt.Sprintf("the arguments are nested more than %d levels deep", maxDepth))
}

// budget accounts for the memory that the decoded values take.
type budget struct {
	textSize   int
	memoryLeft int
	usesNew    bool // The generated code allocates through [New], so nothing needs measuring.
}

func memoryLimit(textSize int) int { return min(baseMemory+memoryPerByte*textSize, maxMemory) }

func (d *Decoder) setBudget(textSize int) { d.textSize, d.memoryLeft = textSize, memoryLimit(textSize) }

// reserve accounts for size bytes that are about to be allocated. If they are more
// than the call has left, it refuses the call and returns false.
func (d *Decoder) reserve(size int) bool {
	if d.memoryLeft -= size; d.memoryLeft < 0 {
		d.rejectTooLarge()
	}
	return !d.halted
}

func (d *Decoder) rejectTooLarge() {
	const message = "the arguments would take more than %d MiB of memory; send fewer items in one call"
	d.rejectCall(fmt.Sprintf(message, memoryLimit(d.textSize)>>20))
}

func sizeOf[T any]() int {
	var pointer *T
	return int(unsafe.Sizeof(*pointer))
}

// New is the built-in new for a value that is about to be decoded. It counts the
// value toward the call's limit on memory.
func New[T any](d *Decoder) *T {
	d.usesNew = true
	d.reserve(sizeOf[T]())
	return new(T)
}

// Code from the first version of the generator allocates pointers and variants
// without telling the decoder. Lists and maps, which can repeat them any number of
// times, therefore measure each element after it has been read.

// minMeasuredBytes spares short calls the reflection. They have few elements.
const minMeasuredBytes = 1024

// needsMeasuring reports whether values of type T may hold memory that was not
// reserved.
func needsMeasuring[T any](d *Decoder) bool {
	return d.textSize >= minMeasuredBytes && !d.usesNew && hasIndirection(reflect.TypeFor[T]())
}

// measure reserves the memory behind the value that pointer points to.
func (d *Decoder) measure(pointer any) {
	if !d.usesNew {
		d.reserve(indirectSize(reflect.ValueOf(pointer).Elem(), map[unsafe.Pointer]bool{}))
	}
}

var indirectTypes sync.Map // It caches hasIndirection, by reflect.Type.

// hasIndirection reports whether t has a pointer or a union that the decoder may
// fill. It does not look into slices and maps, which account for themselves.
func hasIndirection(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer:
		return true
	case reflect.Interface:
		return t.NumMethod() > 0
	case reflect.Array:
		return hasIndirection(t.Elem())
	case reflect.Struct:
		if known, ok := indirectTypes.Load(t); ok {
			return known.(bool)
		}
		found := false
		for field := range t.Fields() {
			found = found || isDecoded(field) && hasIndirection(field.Type)
		}
		indirectTypes.Store(t, found)
		return found
	default:
		return false
	}
}

func isDecoded(field reflect.StructField) bool { return field.IsExported() || field.Anonymous }

// indirectSize returns the size of what value holds through pointers and unions.
// An unmarshaler may have made a cycle, so visited has the pointers followed so far.
func indirectSize(value reflect.Value, visited map[unsafe.Pointer]bool) (size int) {
	if !hasIndirection(value.Type()) {
		return 0
	}
	switch value.Kind() {
	case reflect.Struct:
		for field, member := range value.Fields() {
			if isDecoded(field) {
				size += indirectSize(member, visited)
			}
		}
		return size
	case reflect.Array:
		for i := range value.Len() {
			size += indirectSize(value.Index(i), visited)
		}
		return size
	case reflect.Pointer:
		if visited[value.UnsafePointer()] {
			return 0
		}
		visited[value.UnsafePointer()] = true
	default:
	}
	if value.IsNil() {
		return 0
	}
	return int(value.Elem().Type().Size()) + indirectSize(value.Elem(), visited)
}
