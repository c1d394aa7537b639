package codec

import (
	"iter"
	"strconv"
)

// Name is a value of an integer enum that travels by name.
type Name struct {
	Text   string
	Number int64
}

// Names is the values of such an enum.
type Names struct {
	texts    []string
	numbers  map[string]int64
	byNumber map[int64]string
}

// NewNames returns an enum with these values. Of several names for one number, the
// first is written.
func NewNames(values []Name) *Names {
	names := &Names{numbers: make(map[string]int64, len(values)), byNumber: make(map[int64]string, len(values))}
	for _, value := range values {
		names.texts, names.numbers[value.Text] = append(names.texts, value.Text), value.Number
		if _, taken := names.byNumber[value.Number]; !taken {
			names.byNumber[value.Number] = value.Text
		}
	}
	return names
}

// Name reads one of the names, and returns its number.
func (d *Decoder) Name(names *Names) int64 { return names.numbers[d.Enum(names.texts...)] }

// NameOrNumber is [Decoder.Name] for an enum of protobuf, whose numbers are public.
// The number of one of its values is repaired to the name.
func (d *Decoder) NameOrNumber(names *Names) int64 {
	_, end := scanNumber(d.text, d.pos)
	number, err := int64(0), strconv.ErrSyntax
	if end > d.pos {
		number, err = strconv.ParseInt(d.text[d.pos:end], 10, 64)
	}
	name, known := names.byNumber[number]
	if err != nil || !known {
		return d.Name(names)
	}
	d.pos = end
	d.setToken(name)
	d.repair(`must be written "`, name, `"`)
	d.observeString(name)
	return number
}

// enumInteger is the types that an enum with names can have.
type enumInteger interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// WriteName writes the name of v, or its number if it has none.
func WriteName[T enumInteger](e *Encoder, names *Names, v T) {
	if name, known := names.byNumber[int64(v)]; known {
		e.String(name)
	} else {
		e.buffer = append(appendInteger(e.buffer, v), ',')
	}
}

// NamedEntries is [Entries] for a map whose keys travel by name.
func NamedEntries[M ~map[K]V, K enumInteger, V any](e *Encoder, m M, names *Names) iter.Seq[*V] {
	return namedEntries(e, m, func(key K) string {
		if name, known := names.byNumber[int64(key)]; known {
			return name
		}
		return string(appendInteger(nil, key))
	})
}

func appendInteger[T enumInteger](out []byte, v T) []byte {
	if v < 0 {
		return strconv.AppendInt(out, int64(v), 10)
	}
	return strconv.AppendUint(out, uint64(v), 10)
}
