package descriptor

import (
	"encoding/binary"
	"errors"
)

var errMalformed = errors.New("it is not in protobuf's wire format")

// record is a message in the wire format: the values of its fields, by their numbers.
type record map[uint64][]value

// value is a varint, or else the bytes of a string, a message or a packed list.
type value struct {
	number uint64
	bytes  []byte
}

func (r record) last(field uint64) value {
	if values := r[field]; len(values) > 0 {
		return values[len(values)-1]
	}
	return value{}
}

func (r record) number(field uint64) uint64 { return r.last(field).number }

func (r record) text(field uint64) string { return string(r.last(field).bytes) }

// decoder decodes the wire format, and keeps its error for the end.
type decoder struct{ err error }

// The wire types. A group's start and end have no content.
const (
	wireVarint, wireFixed64, wireBytes, wireStartGroup, wireEndGroup, wireFixed32 = 0, 1, 2, 3, 4, 5
)

func (d *decoder) decode(data []byte) record {
	decoded, openGroups := record{}, 0
	for len(data) > 0 {
		var v value
		tag := d.varint(&data)
		switch tag & 7 {
		case wireVarint:
			v.number = d.varint(&data)
		case wireBytes:
			v.bytes = d.take(&data, d.varint(&data))
		case wireFixed64:
			d.take(&data, 8)
		case wireFixed32:
			d.take(&data, 4)
		case wireStartGroup:
			openGroups++
		case wireEndGroup:
			openGroups--
		default:
			d.err, data = errMalformed, nil
		}
		if openGroups == 0 { // Only a custom option can be a group.
			decoded[tag>>3] = append(decoded[tag>>3], v)
		}
	}
	return decoded
}

func (d *decoder) varint(data *[]byte) uint64 {
	number, size := binary.Uvarint(*data)
	if size <= 0 {
		d.err, *data = errMalformed, nil
		return 0
	}
	*data = (*data)[size:]
	return number
}

func (d *decoder) take(data *[]byte, size uint64) (taken []byte) {
	if size > uint64(len(*data)) {
		d.err, *data = errMalformed, nil
		return nil
	}
	taken, *data = (*data)[:size], (*data)[size:]
	return taken
}

// inner decodes a field that is one message.
func (d *decoder) inner(outer record, field uint64) record { return d.decode(outer.last(field).bytes) }

// each decodes a field that is a list of messages.
func (d *decoder) each(outer record, field uint64) []record {
	var records []record
	for _, v := range outer[field] {
		records = append(records, d.decode(v.bytes))
	}
	return records
}

// numbers decodes a field that is a list of varints, packed or not.
func (d *decoder) numbers(outer record, field uint64) []uint64 {
	var numbers []uint64
	for _, v := range outer[field] {
		if v.bytes == nil {
			numbers = append(numbers, v.number)
		}
		for len(v.bytes) > 0 {
			numbers = append(numbers, d.varint(&v.bytes))
		}
	}
	return numbers
}
