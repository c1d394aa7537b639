package codec

import (
	"strings"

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
	// head and tail are the first two words of text. The masks select as many bytes
	// of a word as text has there.
	head, headMask uint64
	tail, tailMask uint64
	index          int
	next           *label // next has the same hash.
}

const labelBits = 6

// labelHash is a multiplicative hash of the first four bytes of a label's head.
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
	l := &label{text: string(jsonstring.Append(nil, name)) + ":", name: name, index: index}
	padding := strings.Repeat("\x00", 16)
	text, mask := l.text+padding, strings.Repeat("\xff", len(l.text))+padding
	l.head, l.headMask = jsonstring.Word(text), jsonstring.Word(mask)
	l.tail, l.tailMask = jsonstring.Word(text[8:]), jsonstring.Word(mask[8:])

	bucket := &fields.labels[labelHash(l.head)]
	l.next, *bucket = *bucket, l
}

// findLabel returns a label that agrees with two words of text, or nil. The caller
// must compare the rest of a longer label.
func (fields *Fields) findLabel(head, tail uint64) *label {
	l := fields.labels[labelHash(head)]
	for l != nil && (head&l.headMask^l.head)|(tail&l.tailMask^l.tail) != 0 {
		l = l.next
	}
	return l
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
