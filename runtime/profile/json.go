package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// maxDepth bounds the nesting of a schema, which may come from a remote server.
const maxDepth = 512

var errTooDeep = fmt.Errorf("the schema is nested more than %d levels deep", maxDepth)

// value is an *object, a []value, a string, a json.Number, a bool or nil.
type value = any

// object is a JSON object that keeps the order of its keys. A nil object reads
// as empty.
type object struct {
	keys   []string
	values map[string]value
	// notes are the constraints that a schema has lost. They are written at the
	// end of its description.
	notes []string
}

// with returns an object that has one member.
func with(key string, v value) *object { return new(object).set(key, v) }

func (o *object) len() int {
	if o == nil {
		return 0
	}
	return len(o.keys)
}

func (o *object) lookup(key string) (value, bool) {
	if o == nil {
		return nil, false
	}
	v, ok := o.values[key]
	return v, ok
}

func (o *object) has(key string) bool {
	_, ok := o.lookup(key)
	return ok
}

// get returns a member, or the zero value if it is absent or not a T.
func get[T any](o *object, key string) T {
	v, _ := o.lookup(key)
	typed, _ := v.(T)
	return typed
}

func (o *object) all() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		for i := range o.len() {
			if !yield(o.keys[i], o.values[o.keys[i]]) {
				return
			}
		}
	}
}

// set replaces a member where it stands, or adds it at the end.
func (o *object) set(key string, v value) *object {
	if o.values == nil {
		o.values = map[string]value{}
	}
	if !o.has(key) {
		o.keys = append(o.keys, key)
	}
	o.values[key] = v
	return o
}

// take removes a member and returns it.
func (o *object) take(key string) value {
	v, ok := o.lookup(key)
	if ok {
		delete(o.values, key)
		o.keys = slices.DeleteFunc(o.keys, func(k string) bool { return k == key })
	}
	return v
}

// add copies the members and the notes of other into o.
func (o *object) add(other *object) *object {
	for key, v := range other.all() {
		o.set(key, v)
	}
	o.notes = append(o.notes, other.notes...)
	return o
}

func (o *object) clone() *object { return new(object).add(o) }

// note records a keyword that the schema no longer has.
func (o *object) note(keyword string, v value) {
	// A pattern is easier to read without a second round of backslashes.
	text, isText := v.(string)
	if !isText || keyword == "default" {
		text = jsonText(v)
	}
	o.notes = append(o.notes, keyword+": "+text)
}

func withNotes(description string, notes []string) string {
	if len(notes) == 0 {
		return description
	}
	return strings.TrimSpace(description + " (" + strings.Join(notes, "; ") + ")")
}

func parseJSON(data []byte) (value, error) {
	if !json.Valid(data) {
		return nil, errors.New("the schema is not valid JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return readValue(decoder, 0)
}

func readValue(decoder *json.Decoder, depth int) (value, error) {
	token, err := decoder.Token()
	if _, opens := token.(json.Delim); !opens {
		return token, err
	}
	if depth == maxDepth {
		return nil, errTooDeep
	}
	list := []value{}
	for decoder.More() {
		v, err := readValue(decoder, depth+1)
		if err != nil {
			return nil, err
		}
		list = append(list, v)
	}
	if _, err := decoder.Token(); err != nil || token == json.Delim('[') {
		return list, err
	}
	members := new(object)
	for pair := range slices.Chunk(list, 2) {
		members.set(pair[0].(string), pair[1])
	}
	return members, nil
}

func jsonText(v value) string { return string(appendJSON(nil, v)) }

func appendJSON(out []byte, v value) []byte {
	switch v := v.(type) {
	case *object:
		if len(v.notes) > 0 {
			v = v.clone().set("description", withNotes(get[string](v, "description"), v.notes))
		}
		out = append(out, '{')
		for i, key := range v.keys {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendJSON(append(appendJSON(out, key), ':'), v.values[key])
		}
		return append(out, '}')
	case []value:
		out = append(out, '[')
		for i, element := range v {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendJSON(out, element)
		}
		return append(out, ']')
	}
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // A scalar that was read from JSON always encodes.
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
