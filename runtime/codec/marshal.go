package codec

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// This file has the parts of a result whose form is not known when generating.

// JSON writes what encoding/json makes of the value that pointer points to.
func (e *Encoder) JSON(pointer any) {
	start := len(e.buffer)
	buffer := bytes.NewBuffer(e.buffer)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(pointer); err != nil {
		e.fail(err)
	}
	e.buffer = buffer.Bytes()
	e.buffer[len(e.buffer)-1] = ',' // In place of the newline.
	if e.tag.key != "" {
		e.insertTag(start)
	}
}

// insertTag adds the tag to the object that a marshaler wrote from start, unless
// the marshaler wrote a tag itself.
func (e *Encoder) insertTag(start int) {
	object := slices.Clone(e.buffer[start : len(e.buffer)-1])
	var members map[string]json.RawMessage
	if err := json.Unmarshal(object, &members); err != nil {
		e.fail(errors.New("a variant of a union marshals to something other than an object"))
	}
	if _, tagged := members[e.tag.key]; tagged || members == nil {
		e.tag = unionTag{}
		return
	}
	e.buffer = e.buffer[:start]
	e.BeginObject()
	e.buffer = append(e.buffer, object[1:len(object)-1]...)
	e.EndObject()
}

// Any writes the value in an interface.
func (e *Encoder) Any(v any) {
	switch v := v.(type) {
	case nil:
		e.Null()
	case string:
		e.String(v)
	case bool:
		e.Bool(v)
	case int:
		e.Int(int64(v))
	case float64:
		e.Float64(v)
	case map[string]any:
		if v == nil {
			e.Null()
			return
		}
		for value := range Entries(e, v) {
			e.Any(*value)
		}
	case []any:
		if v == nil {
			e.Null()
			return
		}
		for item := range Items(e, v) {
			e.Any(*item)
		}
	default:
		// Only through a pointer does encoding/json find every marshaler.
		pointer := reflect.New(reflect.TypeOf(v))
		pointer.Elem().Set(reflect.ValueOf(v))
		e.JSON(pointer.Interface())
	}
}

// Result makes v the result: a string as it is, images and files as media, and
// anything else as JSON.
func (e *Encoder) Result(v any) {
	switch v := v.(type) {
	case string:
		e.Text(v)
	case runtime.Output:
		e.output, e.isText = v, true
	case runtime.Media:
		e.output.Media = []runtime.Media{v}
	case []runtime.Media:
		e.output.Media = v
	case *runtime.Output:
		if v != nil {
			e.Result(*v)
		}
	case *runtime.Media:
		if v != nil {
			e.Result(*v)
		}
	default:
		e.Any(v)
	}
}

// Entries writes a map as an object, sorted by key. It yields each value, for
// the loop's body to write.
func Entries[M ~map[K]V, K comparable, V any](e *Encoder, m M) iter.Seq[*V] {
	return namedEntries(e, m, func(key K) string {
		if name, plain := any(key).(string); plain {
			return name
		}
		return e.keyName(new(key))
	})
}

// DurationEntries is [Entries] for a map whose keys are durations.
func DurationEntries[M ~map[K]V, K ~int64, V any](e *Encoder, m M) iter.Seq[*V] {
	return namedEntries(e, m, func(key K) string { return time.Duration(key).String() })
}

func namedEntries[M ~map[K]V, K comparable, V any](e *Encoder, m M, name func(K) string) iter.Seq[*V] {
	return func(yield func(*V) bool) {
		type entry struct {
			name  string
			value V
		}
		entries := make([]entry, 0, len(m))
		for key, value := range m {
			entries = append(entries, entry{name(key), value})
		}
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.name, b.name) })
		e.BeginObject()
		for i := range entries {
			if e.member(entries[i].name); !yield(&entries[i].value) {
				return
			}
		}
		e.EndObject()
	}
}

// keyName returns the name in JSON of the map key that pointer points to.
func (e *Encoder) keyName(pointer any) string {
	key := reflect.ValueOf(pointer).Elem()
	if key.Kind() == reflect.Pointer || key.Kind() == reflect.Interface {
		if key.IsNil() {
			return ""
		}
		pointer = key.Interface()
	}
	if marshaler, ok := pointer.(encoding.TextMarshaler); ok {
		text, err := marshaler.MarshalText()
		if err != nil {
			e.fail(err)
		}
		return string(text)
	}
	switch {
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10)
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10)
	}
	return key.String()
}

// IsZero reports whether the omitzero option leaves out the struct, array or
// interface at pointer.
func IsZero[T any](pointer *T) bool {
	type zeroer interface{ IsZero() bool }
	value := reflect.ValueOf(pointer).Elem()
	if value.IsZero() || value.Kind() != reflect.Interface || !value.Type().Implements(reflect.TypeFor[zeroer]()) {
		return value.IsZero()
	}
	return value.Elem().Kind() == reflect.Pointer && value.Elem().IsNil() || any(*pointer).(zeroer).IsZero()
}
