package reflected

import (
	"encoding"
	"reflect"
	"strconv"
)

var (
	textMarshalerType = reflect.TypeFor[encoding.TextMarshaler]()
	textAppenderType  = reflect.TypeFor[encoding.TextAppender]()
)

func hasText(t reflect.Type) bool {
	return t.Implements(textMarshalerType) || t.Implements(textAppenderType)
}

// text returns what the MarshalText or else the AppendText method of pointer makes.
func (w *Writer) text(out Output, pointer reflect.Value) string {
	w.checkReach(out, pointer)
	var text []byte
	var err error
	switch v := pointer.Interface().(type) {
	case encoding.TextMarshaler:
		text, err = v.MarshalText()
	case encoding.TextAppender:
		text, err = v.AppendText(nil)
	}
	if err != nil {
		out.Fail(err)
	}
	return string(text)
}

// isKeyType reports whether a map with keys of type t can be a JSON object.
func isKeyType(t reflect.Type) bool {
	key := reflect.Zero(t)
	return key.Kind() == reflect.String || key.CanInt() || key.CanUint() ||
		hasText(t) || hasText(reflect.PointerTo(t))
}

// KeyName returns the name in JSON of a map's key.
func (w *Writer) KeyName(out Output, key reflect.Value) string {
	if isNil(key) {
		return ""
	}
	if key.Kind() == reflect.Interface {
		key = key.Elem()
	}
	switch key = reflect.Indirect(key); {
	case hasText(reflect.PointerTo(key.Type())):
		return w.text(out, addressOf(key))
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10)
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10)
	}
	return key.String()
}
