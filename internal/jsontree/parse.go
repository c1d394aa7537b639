package jsontree

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// MaxDepth is how deeply objects and lists may be nested. It lets callers walk a
// tree from another program recursively.
const MaxDepth = 512

// ErrTooDeep is the error of [Parse] for JSON that is nested beyond [MaxDepth].
var ErrTooDeep = fmt.Errorf("the JSON is nested more than %d levels deep", MaxDepth)

// Parse reads one JSON value. If a key is repeated, its last value stands in its
// first place. Malformed JSON gives a *[json.SyntaxError].
func Parse(data []byte) (Value, error) {
	// Unmarshal checks the whole text, and has better errors than a Decoder's tokens.
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return readValue(decoder, 0)
}

func readValue(decoder *json.Decoder, depth int) (Value, error) {
	token, err := decoder.Token()
	opening, isContainer := token.(json.Delim)
	switch {
	case !isContainer:
		return token, err
	case depth == MaxDepth:
		return nil, ErrTooDeep
	case opening == '[':
		return readList(decoder, depth+1)
	default:
		return readObject(decoder, depth+1)
	}
}

func readList(decoder *json.Decoder, depth int) ([]Value, error) {
	list := []Value{}
	for decoder.More() {
		element, err := readValue(decoder, depth)
		if err != nil {
			return nil, err
		}
		list = append(list, element)
	}
	_, err := decoder.Token()
	return list, err
}

func readObject(decoder *json.Decoder, depth int) (*Object, error) {
	object := new(Object)
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		value, err := readValue(decoder, depth)
		if err != nil {
			return nil, err
		}
		object.Set(key.(string), value)
	}
	_, err := decoder.Token()
	return object, err
}
