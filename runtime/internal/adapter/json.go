package adapter

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// JSON is an encoded value. The empty string stands for no value.
type JSON string

// Marshal encodes an SDK's value.
func Marshal[T any](value T) (JSON, error) {
	data, err := json.Marshal(value)
	return JSON(data), err
}

// MarshalObject encodes an SDK's parameters.
func MarshalObject[T any](params T) (Object, error) {
	encoded, err := Marshal(params)
	return ObjectOf(encoded.Parse()), err
}

// Unmarshal decodes j into an SDK's type.
func Unmarshal[T any](j JSON) (T, error) {
	var value T
	err := json.Unmarshal([]byte(j), &value)
	return value, err
}

// Parse returns the value for reading.
func (j JSON) Parse() gjson.Result { return gjson.Parse(string(j)) }

// shortValue is the size up to which a value is put together on the stack.
const shortValue = 256

// Quote encodes text, with U+FFFD for each byte that is not UTF-8.
func Quote(text string) JSON {
	var buffer [shortValue]byte
	return JSON(gjson.AppendJSONString(slices.Grow(buffer[:0], len(text)+len(text)/8), text))
}

// Array encodes a list. An empty list gives no value, since services refuse one.
func Array(items ...JSON) JSON {
	if len(items) == 0 {
		return ""
	}
	size := 1
	for _, item := range items {
		size += len(item) + 1
	}
	var text strings.Builder
	text.Grow(size)
	separator := byte('[')
	for _, item := range items {
		text.WriteByte(separator)
		text.WriteString(string(item))
		separator = ','
	}
	text.WriteByte(']')
	return JSON(text.String())
}

// Items returns the encoded items of a list, and none for any other value.
func Items(list gjson.Result) []JSON {
	var items []JSON
	for item := range Elements(list) {
		items = append(items, JSON(item.Raw))
	}
	return items
}

// Elements yields the items of a list, and none for any other value.
func Elements(list gjson.Result) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		if list.IsArray() {
			list.ForEach(func(_, item gjson.Result) bool { return yield(item) })
		}
	}
}

// Members yields the members of an object that are not null, in one pass.
func Members(object gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		if object.IsObject() {
			object.ForEach(func(name, value gjson.Result) bool { return value.Type == gjson.Null || yield(name.Str, value) })
		}
	}
}

// Object is a JSON object that keeps its order. Its methods return changed
// copies, so one can be shared.
type Object []member

type member struct {
	name  string
	value JSON
}

// ObjectOf returns all the members of an object, and none for any other value.
func ObjectOf(object gjson.Result) Object {
	var o Object
	if object.IsObject() {
		object.ForEach(func(name, value gjson.Result) bool {
			o = append(o, member{name.Str, JSON(value.Raw)})
			return true
		})
	}
	return o
}

// Typed starts an object with its type.
func Typed(name string) Object { return Object{{"type", Quote(name)}} }

// Role starts a message with its role.
func Role(name string) Object { return Object{{"role", Quote(name)}} }

func (o Object) index(name string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.name == name })
}

// Get returns a member's value.
func (o Object) Get(name string) gjson.Result {
	if i := o.index(name); i >= 0 {
		return o[i].value.Parse()
	}
	return gjson.Result{}
}

// With sets a member. No value leaves the member out but keeps its place.
func (o Object) With(name string, value JSON) Object {
	i := o.index(name)
	if i < 0 {
		return append(slices.Clip(o), member{name, value})
	}
	o = slices.Clone(o)
	o[i].value = value
	return o
}

// WithText sets a member to a string.
func (o Object) WithText(name, text string) Object { return o.With(name, Quote(text)) }

// WithOptional sets a member to a string, or leaves it out if that is empty.
func (o Object) WithOptional(name, text string) Object {
	if text == "" {
		return o.Without(name)
	}
	return o.WithText(name, text)
}

// WithMore adds items to the list that a member holds.
func (o Object) WithMore(name string, items ...JSON) Object {
	return o.With(name, Array(append(Items(o.Get(name)), items...)...))
}

// Without removes members.
func (o Object) Without(names ...string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(m member) bool { return slices.Contains(names, m.name) })
}

// Bytes encodes the object.
func (o Object) Bytes() []byte { return o.appendTo(nil) }

// JSON encodes the object.
func (o Object) JSON() JSON {
	var buffer [shortValue]byte
	return JSON(o.appendTo(buffer[:0]))
}

func (o Object) appendTo(empty []byte) []byte {
	size := 2
	for _, m := range o {
		size += len(m.name) + len(m.value) + len(`"":,`)
	}
	data := append(slices.Grow(empty, size), '{')
	for _, m := range o {
		if m.value == "" {
			continue
		}
		if len(data) > 1 {
			data = append(data, ',')
		}
		data = append(append(gjson.AppendJSONString(data, m.name), ':'), m.value...)
	}
	return append(data, '}')
}

// valid reports whether text is JSON. The faster gjson recurses without a
// limit, so it gets only texts too short to exhaust the stack.
func valid(text string) bool {
	if len(text) <= 16<<10 {
		return gjson.Valid(text)
	}
	return json.Valid([]byte(text))
}
