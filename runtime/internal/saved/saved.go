// Package saved reads and writes the parts of a saved run that plain struct
// tags cannot describe.
package saved

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"
)

// Version is the format that this release writes.
const Version = 1

// ErrDamaged is in the error for a run that no release could have written.
var ErrDamaged = errors.New("the saved run is damaged")

// Decode reads a JSON object with a "version" into target, which must have a
// field for each of its keys, and then calls check.
func Decode(data []byte, target any, check func() error) error {
	// The version is read alone, since a later format may not fit target at all.
	var header struct{ Version int }
	err := json.Unmarshal(data, &header)
	switch {
	case err != nil:
	case header.Version > Version:
		return fmt.Errorf("the saved run has format version %d, and this release reads up to %d; upgrade toolgen", header.Version, Version)
	case header.Version < 1:
		err = errors.New("it has no format version")
	default:
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		if err = decoder.Decode(target); err == nil {
			err = check()
		}
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return nil
}

// Call has the fields of runtime.Call.
type Call struct{ ID, Name, Arguments, Key string }

type callJSON struct {
	ID        string `json:"id,omitempty"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	// Bytes holds arguments that are not UTF-8, which JSON would replace with
	// valid text and so turn a refused call into one that runs.
	Bytes []byte `json:"argument_bytes,omitempty"`
	Key   string `json:"key,omitempty"`
}

// Encode writes the call so that its arguments read back byte for byte.
func (c Call) Encode() ([]byte, error) {
	out := callJSON{ID: c.ID, Name: c.Name, Arguments: c.Arguments, Key: c.Key}
	if !utf8.ValidString(c.Arguments) {
		out.Arguments, out.Bytes = "", []byte(c.Arguments)
	}
	return json.Marshal(out)
}

// Decode reads what Encode wrote.
func (c *Call) Decode(data []byte) error {
	var in callJSON
	if err := json.Unmarshal(data, &in); err != nil {
		return err
	}
	*c = Call{ID: in.ID, Name: in.Name, Arguments: in.Arguments + string(in.Bytes), Key: in.Key}
	return nil
}
