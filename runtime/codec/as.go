package codec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// As lets read check the next value as another type. If the value has no fault,
// its JSON, with repairs and defaults applied, is unmarshaled into v.
func (d *Decoder) As(v any, read func()) {
	data := d.recordValue(read)
	// The unmarshaler may keep its JSON, and so may each As around this one.
	if d.mayCallUser() && len(data) > 0 && d.reserve(len(data)+d.unmarshaledSize(data, v)) {
		d.userError(unmarshal(data, v))
	}
}

// unmarshal is a strict json.Unmarshal. It gives an UnmarshalJSON method a copy of
// data, so that no value keeps a part of the decoder's buffer.
func unmarshal(data []byte, v any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	err := decoder.Decode(v)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("cannot take %q", mismatch.Value) // Its own text names Go types.
	}
	return err
}

// minMeasuredText spares short calls the reflection. They have few elements.
const minMeasuredText = 1024

// unmarshaledSize estimates the memory that encoding/json will allocate to read data into v. The type that data was
// checked as says nothing of that: an empty map may stand for a large struct.
func (d *Decoder) unmarshaledSize(data []byte, v any) (size int) {
	if d.textSize >= minMeasuredText && (data[0] == '{' || data[0] == '[') {
		Check(string(data), func(d *Decoder) { size = d.skipMeasuring(reflect.TypeOf(v).Elem()) })
	}
	return size
}

// skipMeasuring passes over a value of type t, and returns the size of what it holds through pointers, slices and maps.
func (d *Decoder) skipMeasuring(t reflect.Type) (size int) {
	for ; t.Kind() == reflect.Pointer && d.peek() != 'n'; t = t.Elem() {
		size += int(t.Elem().Size())
	}
	opener, kind := d.peek(), t.Kind()
	isList, isObject := kind == reflect.Slice || kind == reflect.Array, kind == reflect.Map || kind == reflect.Struct
	if fits := opener == '[' && isList || opener == '{' && isObject; !fits {
		d.skip()
		return size
	}
	d.pos++
	for count := 0; d.nextElement(&count, closerOf(opener)); {
		switch kind {
		case reflect.Struct:
			size += d.skipMeasuring(memberType(t, d.readKey()))
		case reflect.Map:
			d.skipKey()
			size += slotsPerEntry*int(t.Key().Size()+t.Elem().Size()) + d.skipMeasuring(t.Elem())
		case reflect.Slice:
			size += int(t.Elem().Size()) + d.skipMeasuring(t.Elem())
		default:
			size += d.skipMeasuring(t.Elem())
		}
		size = min(size, maxMemory+1) // The sum must not overflow an int of 32 bits.
	}
	return size
}

// memberType returns the type of the field that encoding/json sets for a key, or the empty struct if there is none.
func memberType(structure reflect.Type, key string) reflect.Type {
	return cmp.Or(hiddenByTags.writer.MemberType(structure, key), reflect.TypeFor[struct{}]())
}
