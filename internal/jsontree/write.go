package jsontree

import (
	"bytes"
	"encoding/json"
)

// Text returns a value as compact JSON, with "<", ">" and "&" as they are.
//
// The tree may also hold other Go values, such as an int, a []string or a
// [json.RawMessage], which are written as encoding/json writes them. Text panics
// on one that has no JSON form.
func Text(value Value) string {
	var w writer
	w.scalars = json.NewEncoder(&w.out)
	w.scalars.SetEscapeHTML(false)
	w.write(value)
	return w.out.String()
}

// MarshalJSON lets an object be part of a value that encoding/json writes.
func (o *Object) MarshalJSON() ([]byte, error) { return []byte(Text(o)), nil }

type writer struct {
	out     bytes.Buffer
	scalars *json.Encoder // It writes to out.
}

func (w *writer) write(value Value) {
	switch value := value.(type) {
	case *Object:
		w.writeObject(value)
	case []Value:
		w.writeList(value)
	default:
		if err := w.scalars.Encode(value); err != nil {
			panic("jsontree: " + err.Error())
		}
		w.out.Truncate(w.out.Len() - len("\n")) // Encode ends each value with a newline.
	}
}

func (w *writer) writeObject(object *Object) {
	w.out.WriteByte('{')
	separator := ""
	for key, value := range object.All() {
		w.out.WriteString(separator)
		w.write(key)
		w.out.WriteByte(':')
		w.write(value)
		separator = ","
	}
	w.out.WriteByte('}')
}

func (w *writer) writeList(list []Value) {
	w.out.WriteByte('[')
	for i, element := range list {
		if i > 0 {
			w.out.WriteByte(',')
		}
		w.write(element)
	}
	w.out.WriteByte(']')
}
