package codec

import (
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

// Field describes a member of an object.
type Field struct {
	Name     string
	Required bool
	Nullable bool   // Null is a value. Otherwise it stands for an absent optional field.
	Default  string // JSON to read in place of an absent value.
	// HasDefaults marks a struct that is read as an empty object when absent, so
	// that the defaults inside it apply.
	HasDefaults bool
}

// Fields describes an object.
type Fields struct {
	id     uint32 // Stands for the object's start, and the next ones for its fields.
	list   []field
	names  []string
	index  map[string]int
	needed uint64 // Which of the first 64 fields cannot simply be absent.
}

type field struct {
	// The label is the key as compact JSON has it, up to the value. Its first word
	// is kept ready, with a mask for the bytes that it has.
	head, mask uint64
	label      string
	Field
}

var lastID atomic.Uint32

// NewFields returns the description of an object with these members, listed in
// the order of its schema.
func NewFields(list []Field) *Fields {
	fields := &Fields{id: lastID.Add(uint32(len(list))+1) - uint32(len(list)), index: make(map[string]int, len(list))}
	for i, f := range list {
		label := string(appendString(nil, f.Name)) + ":"
		head, mask := word(label+"\x00\x00\x00\x00\x00"), uint64(1)<<(8*min(len(label), 8))-1
		fields.list = append(fields.list, field{head, mask, label, f})
		fields.names = append(fields.names, f.Name)
		fields.index[f.Name] = i
		if (f.Required || f.Default != "" || f.HasDefaults) && i < 64 {
			fields.needed |= 1 << i
		}
	}
	return fields
}

// nearly returns the index of the only field that key names but for its case,
// "_" and "-", or else -1.
func (fields *Fields) nearly(key string) int {
	match := -1
	for i, name := range fields.names {
		if SameName(key, name) {
			if match >= 0 {
				return -1
			}
			match = i
		}
	}
	return match
}

// SameName reports whether two keys are equal when case, "_" and "-" are ignored.
func SameName(a, b string) bool {
	for {
		for a != "" && (a[0] == '_' || a[0] == '-') {
			a = a[1:]
		}
		for b != "" && (b[0] == '_' || b[0] == '-') {
			b = b[1:]
		}
		if a == "" || b == "" {
			return a == b
		}
		if a[0] == b[0] && a[0] < utf8.RuneSelf {
			a, b = a[1:], b[1:]
			continue
		}
		x, sizeX := utf8.DecodeRuneInString(a)
		y, sizeY := utf8.DecodeRuneInString(b)
		if x != y && unicode.ToLower(x) != unicode.ToLower(y) {
			return false
		}
		a, b = a[sizeX:], b[sizeY:]
	}
}
