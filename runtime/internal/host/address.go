package host

import (
	"container/list"
	"crypto/rand"
	"reflect"
	"sync"
)

// reference identifies what a pointer, a slice, a map or a channel refers to.
type reference struct {
	of      reflect.Type
	address uintptr
	length  int
}

func referenceOf(v reflect.Value) reference {
	r := reference{of: v.Type(), address: v.Pointer()}
	if v.Kind() == reflect.Slice {
		r.length = v.Len()
	}
	return r
}

// maxLabelled is how many objects keep their labels.
const maxLabelled = 10_000

// labelled has the objects that were most recently identified by their address. A bare address would not do: another
// process, or this one after a garbage collection, may put another user's session in the same place.
var labelled = struct {
	sync.Mutex
	byReference map[reference]*list.Element
	recent      list.List // Of labelledObject, the latest first.
}{byReference: map[reference]*list.Element{}}

type labelledObject struct {
	object reflect.Value // Holding the object keeps its address from being reused.
	label  string
}

// labelOf returns a random text that stands for the object that v refers to, and for no other.
func labelOf(v reflect.Value) string {
	labelled.Lock()
	defer labelled.Unlock()
	element, ok := labelled.byReference[referenceOf(v)]
	if !ok {
		// Convert makes a copy of the reference. The original may be a field that is set to another object later.
		element = labelled.recent.PushFront(labelledObject{v.Convert(v.Type()), rand.Text()})
		labelled.byReference[referenceOf(v)] = element
	}
	labelled.recent.MoveToFront(element)
	if labelled.recent.Len() > maxLabelled {
		oldest := labelled.recent.Remove(labelled.recent.Back()).(labelledObject)
		delete(labelled.byReference, referenceOf(oldest.object))
	}
	return element.Value.(labelledObject).label
}

// isShared reports whether a value of type t is, or directly holds, a map, a lock or a pointer to either. Another
// goroutine may be changing such a value, so it must not be read.
func isShared(t reflect.Type) bool {
	switch {
	case isMapOrLock(t):
		return true
	case t.Kind() == reflect.Pointer:
		return isMapOrLock(t.Elem())
	case t.Kind() == reflect.Array:
		return t.Len() > 0 && isShared(t.Elem())
	case t.Kind() == reflect.Struct && t.PkgPath() != protobufInternals:
		for field := range t.Fields() {
			if isShared(field.Type) {
				return true
			}
		}
	}
	return false
}

func isMapOrLock(t reflect.Type) bool {
	return t.Kind() == reflect.Map || t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic"
}
