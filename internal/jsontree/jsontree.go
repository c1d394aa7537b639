// Package jsontree holds JSON as a tree that can be edited and written back.
// Unlike a map[string]any, it keeps the order of an object's members and the
// digits of a number, both of which matter in a schema that a model reads.
package jsontree

import (
	"iter"
	"slices"
)

// Value is an *[Object], a []Value, a string, a [encoding/json.Number], a bool
// or nil.
type Value = any

// Object is a JSON object that keeps the order of its members. The zero value is
// an empty object, and a nil pointer reads as one.
type Object struct {
	keys   []string
	values map[string]Value
}

// With returns a new object that has one member.
func With(key string, value Value) *Object { return new(Object).Set(key, value) }

// Get returns a member of an object, or the zero value of T if the member is
// absent or has another type.
func Get[T Value](o *Object, key string) T {
	value, _ := o.Lookup(key)
	typed, _ := value.(T)
	return typed
}

// Lookup returns a member, and reports whether it is present.
func (o *Object) Lookup(key string) (Value, bool) {
	if o == nil {
		return nil, false
	}
	value, ok := o.values[key]
	return value, ok
}

// Has reports whether a member is present, even if it is null.
func (o *Object) Has(key string) bool {
	_, ok := o.Lookup(key)
	return ok
}

// Len returns the number of members.
func (o *Object) Len() int {
	if o == nil {
		return 0
	}
	return len(o.keys)
}

// Keys returns a copy of the keys, in order.
func (o *Object) Keys() []string {
	if o == nil {
		return nil
	}
	return slices.Clone(o.keys)
}

// All yields the members in order, including any that are added meanwhile. To
// delete members in a loop, range over [Object.Keys] instead.
func (o *Object) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i := 0; i < o.Len(); i++ {
			if key := o.keys[i]; !yield(key, o.values[key]) {
				return
			}
		}
	}
}

// Set replaces a member where it stands, or adds it at the end. It returns o.
func (o *Object) Set(key string, value Value) *Object {
	if o.values == nil {
		o.values = map[string]Value{}
	}
	if !o.Has(key) {
		o.keys = append(o.keys, key)
	}
	o.values[key] = value
	return o
}

// SetAll sets each member of other in o, and returns o.
func (o *Object) SetAll(other *Object) *Object {
	for key, value := range other.All() {
		o.Set(key, value)
	}
	return o
}

// Delete removes a member and returns its value, or nil if it is absent.
func (o *Object) Delete(key string) Value {
	value, ok := o.Lookup(key)
	if ok {
		delete(o.values, key)
		i := slices.Index(o.keys, key)
		o.keys = slices.Delete(o.keys, i, i+1)
	}
	return value
}

// Clone returns a shallow copy, which shares its nested objects and lists with o.
func (o *Object) Clone() *Object { return new(Object).SetAll(o) }
