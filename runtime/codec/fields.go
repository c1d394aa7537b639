package codec

import (
	"github.com/toolgen/toolgen/internal/jsonstring"
	"github.com/toolgen/toolgen/internal/spell"
)

// Field describes a member of an object.
type Field struct {
	Name     string
	Required bool
	// Nullable makes null a value. Otherwise null stands for an absent optional field.
	Nullable bool
	// Default is the JSON to read in place of an absent value.
	Default string
	// HasDefaults marks a struct that is read as an empty object when absent, so
	// that the defaults inside it apply.
	HasDefaults bool
}

// Fields describes an object.
type Fields struct {
	list  []Field
	names []string
	index map[string]int
	// needed has a bit for each of the first 64 fields that cannot simply be absent.
	needed uint64
	// labels is a hash table of the fields' labels, by their first four bytes.
	labels [1 << labelBits]*label
}

// label is a field's key as JSON nearly always has it: without needless escapes,
// and with the colon directly after it. It has at least four bytes.
type label struct {
	text, name string
	// head and tail are the first and the last eight bytes of text. If it is shorter,
	// both are all of it, and mask selects those bytes of a word.
	head, tail, mask uint64
	index            int
	next             *label // It has the same hash.
}

const labelBits = 6

// labelHash is a multiplicative hash of the first four bytes of a word.
func labelHash(head uint64) uint32 { return uint32(head) * 0x9e3779b1 >> (32 - labelBits) }

// NewFields returns the description of an object with these members, listed in
// the order of its schema.
func NewFields(list []Field) *Fields {
	fields := &Fields{list: list, index: make(map[string]int, len(list))}
	for i, field := range list {
		fields.names = append(fields.names, field.Name)
		fields.index[field.Name] = i
		if (field.Required || field.Default != "" || field.HasDefaults) && i < 64 {
			fields.needed |= 1 << i
		}
		fields.addLabel(field.Name, i)
	}
	return fields
}

func (fields *Fields) addLabel(name string, index int) {
	text := string(jsonstring.Append(nil, name)) + ":"
	padded := text + "\x00\x00\x00\x00\x00"
	head := jsonstring.Word(padded)
	bucket := &fields.labels[labelHash(head)]
	*bucket = &label{
		text: text, name: name, index: index, next: *bucket,
		head: head, tail: jsonstring.Word(padded[max(len(text)-8, 0):]), mask: 1<<(8*min(len(text), 8)) - 1,
	}
}

// findLabel returns the label that text starts with. It may also miss one in the
// last eight bytes of the input.
func (fields *Fields) findLabel(text string) *label {
	if len(text) < 8 {
		return nil
	}
	head := jsonstring.Word(text)
	for l := fields.labels[labelHash(head)]; l != nil; l = l.next {
		size := len(l.text)
		if head&l.mask == l.head && size <= len(text) && jsonstring.Word(text[max(size-8, 0):])&l.mask == l.tail &&
			(size <= 16 || text[:size] == l.text) {
			return l
		}
	}
	return nil
}

// findMisspelt returns the index of the only field that key names but for its
// case, "_" and "-", or else -1.
func (fields *Fields) findMisspelt(key string) int {
	match := -1
	for i, name := range fields.names {
		if spell.SameName(key, name) {
			if match >= 0 {
				return -1
			}
			match = i
		}
	}
	return match
}
