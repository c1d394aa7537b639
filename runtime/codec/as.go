package codec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// As lets read check the next value as another type. If the value has no fault,
// its JSON, with repairs and defaults applied, is unmarshaled into v.
func (d *Decoder) As(v any, read func()) {
	data := d.recordValue(read)
	// The unmarshaler may keep its JSON, and so may each As around this one.
	if d.mayCallUser() && len(data) > 0 && d.reserve(len(data)) {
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
	if err != nil {
		return err
	}
	return checkNotSet(data, v)
}
