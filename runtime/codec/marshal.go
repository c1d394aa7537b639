package codec

import (
	"cmp"
	"encoding/json"
	"iter"
	"reflect"
	"slices"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec/internal/reflected"
)

// This file has the parts of a result whose form is not known when generating.

// JSON is [Hidden.JSON] for a package in which no directive hides a field.
func (e *Encoder) JSON(pointer any) { hiddenByTags.JSON(e, pointer) }

// Any is [Hidden.Any] for a package in which no directive hides a field.
func (e *Encoder) Any(v any) { hiddenByTags.Any(e, v) }

// Result is [Hidden.Result] for a package in which no directive hides a field.
func (e *Encoder) Result(v any) { hiddenByTags.Result(e, v) }

// JSON writes what encoding/json makes of the value that pointer points to, without
// its hidden fields.
func (h *Hidden) JSON(e *Encoder, pointer any) {
	start, tag := len(e.buffer), e.tag
	e.tag = unionTag{} // The value may have a member of that name itself.
	h.writer.Write(output{e}, reflect.ValueOf(pointer))
	if e.tag = tag; tag.key != "" {
		e.insertTag(start)
	}
}

// VariantKey returns the key under which a result has a union's variant that is not an object, given the tag's key.
func VariantKey(tag string) string {
	if tag == "value" {
		return "content"
	}
	return "value"
}

// insertTag adds the tag to the object that a marshaler wrote from start, unless the marshaler wrote a tag itself.
// Any other value, such as a list, goes into an object beside the tag.
func (e *Encoder) insertTag(start int) {
	object := slices.Clone(e.buffer[start : len(e.buffer)-1])
	var members map[string]json.RawMessage
	if err := json.Unmarshal(object, &members); err != nil {
		key := VariantKey(e.tag.key)
		e.buffer = e.buffer[:start]
		e.BeginObject()
		e.Key(key)
		e.buffer = append(append(e.buffer, object...), ',')
		e.EndObject()
		return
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

// Any writes the value in an interface, without its hidden fields.
func (h *Hidden) Any(e *Encoder, v any) {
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
			h.Any(e, *value)
		}
	case []any:
		if v == nil {
			e.Null()
			return
		}
		for item := range Items(e, v) {
			h.Any(e, *item)
		}
	default:
		h.writer.Write(output{e}, reflect.ValueOf(v))
	}
}

// Result makes v the result: a string as it is, images and files as media, and
// anything else as JSON.
func (h *Hidden) Result(e *Encoder, v any) {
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
			h.Result(e, *v)
		}
	case *runtime.Media:
		if v != nil {
			h.Result(e, *v)
		}
	default:
		h.Any(e, v)
	}
}

// Entries writes a map as an object, sorted by key. It yields each value, for
// the loop's body to write.
func Entries[M ~map[K]V, K comparable, V any](e *Encoder, m M) iter.Seq[*V] {
	return namedEntries(e, m, func(key K) string {
		if name, plain := any(key).(string); plain {
			return name
		}
		return hiddenByTags.writer.KeyName(output{e}, reflect.ValueOf(new(key)).Elem())
	})
}

// DurationEntries is [Entries] for a map whose keys are durations.
func DurationEntries[M ~map[K]V, K ~int64, V any](e *Encoder, m M) iter.Seq[*V] {
	return namedEntries(e, m, func(key K) string { return time.Duration(key).String() })
}

func namedEntries[M ~map[K]V, K comparable, V any](e *Encoder, m M, name func(K) string) iter.Seq[*V] {
	return func(yield func(*V) bool) {
		entries := make([]entry[V], 0, len(m))
		for key, value := range m {
			entries = append(entries, entry[V]{name(key), value})
		}
		slices.SortFunc(entries, func(a, b entry[V]) int { return cmp.Compare(a.name, b.name) })
		e.BeginObject()
		for i := range entries {
			if e.member(entries[i].name); !yield(&entries[i].value) {
				return
			}
		}
		e.EndObject()
	}
}

// entry is a map's value, with its key as JSON has it.
type entry[V any] struct {
	name  string
	value V
}

// IsZero reports whether the omitzero option leaves out the struct, array or
// interface at pointer.
func IsZero[T any](pointer *T) bool { return reflected.IsZero(reflect.ValueOf(pointer).Elem()) }
