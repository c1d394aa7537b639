package codec

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen/toolgen/runtime/internal/spell"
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
	list   []field
	names  []string
	index  map[string]int
	needed uint64 // Which of the first 64 fields cannot simply be absent.
}

type field struct {
	Field
	label string // The key as compact JSON has it, up to the value.
}

func (f *Field) needed() bool { return f.Required || f.Default != "" || f.HasDefaults }

// NewFields returns the description of an object with these members, listed in
// the order of its schema.
func NewFields(list []Field) *Fields {
	fields := &Fields{index: make(map[string]int, len(list))}
	for i, f := range list {
		fields.list = append(fields.list, field{f, string(appendString(nil, f.Name)) + ":"})
		fields.names = append(fields.names, f.Name)
		fields.index[f.Name] = i
		if f.needed() && i < 64 {
			fields.needed |= 1 << i
		}
	}
	return fields
}

// object is the part of a frame that only a struct's object uses.
type object struct {
	fields    *Fields
	next      int    // The field expected next. Once ended, the next to check for absence.
	seen      uint64 // Which of the first 64 fields have been read.
	seenLater []bool // Which of the others have.
	nulls     int    // Members that count as absent.
	ended     bool   // The closing brace has been read.
	inDefault bool   // The current value is not from the input.
	implies   bool   // It stands for an absent struct.
	tagged    bool   // The object is a variant of a union.
}

func (o *object) has(i int) bool {
	if i < 64 {
		return o.seen&(1<<uint(i)) != 0
	}
	return o.seenLater[i-64]
}

func (o *object) mark(i int) {
	if i < 64 {
		o.seen |= 1 << uint(i)
	} else {
		o.seenLater[i-64] = true
	}
}

// Object reads an object. It yields the name of each field that is present or
// has a default, and the loop's body reads that field's value.
func (d *Decoder) Object(fields *Fields) iter.Seq[string] {
	return func(yield func(string) bool) {
		for f := d.openObject(fields); d.nextField(f); {
			if !yield(f.key) {
				return
			}
		}
	}
}

func (d *Decoder) openObject(fields *Fields) *frame {
	f := d.open('{')
	if f != nil {
		f.fields, f.tagged, d.tagged = fields, d.tagged, false
		if len(fields.list) > 64 {
			f.seenLater = make([]bool, len(fields.list)-64)
		}
	}
	return f
}

// nextField moves to the value of the next field, whose name is then f.key.
func (d *Decoder) nextField(f *frame) bool {
	if f == nil {
		return false
	}
	if f.inDefault {
		d.endDefault(f)
	}
	list := f.fields.list
	for !f.ended {
		if !d.more(&f.count, '}') {
			f.ended, f.next = true, 0
			break
		}
		// Models mostly keep to the schema's order, so try the next field first.
		i := f.next
		if uint(i) < uint(len(list)) && strings.HasPrefix(d.text[d.pos:], list[i].label) {
			d.pos = skipSpace(d.text, d.pos+len(list[i].label))
		} else if i = d.findField(f); i < 0 {
			continue
		}
		field := &list[i]
		f.key, f.next = field.Name, i+1
		if f.has(i) {
			d.repeatedKey()
			continue
		}
		f.mark(i)
		if d.peek()|0x20 != 'n' || field.Required || field.Nullable || d.lead() != 'n' || !d.literal("null") {
			return true
		}
		d.repair("must be left out, not null")
		if f.nulls++; d.beginDefault(f, field) {
			return true
		}
	}
	if (f.fields.needed&^f.seen != 0 || len(list) > 64) && d.nextAbsent(f) {
		return true
	}
	f.count -= f.nulls
	d.close(f)
	return false
}

func (d *Decoder) repeatedKey() {
	d.fault("is given more than once")
	d.skip()
}

// nextAbsent reports the missing fields up to the next one that has a default,
// and moves to that default.
func (d *Decoder) nextAbsent(f *frame) bool {
	for f.next < len(f.fields.list) && !d.halted {
		i := f.next
		f.next++
		field := &f.fields.list[i]
		if f.has(i) {
			continue
		}
		f.key = field.Name
		if d.beginDefault(f, field) {
			return true
		}
		if field.Required && d.implied == 0 {
			d.fault("is required")
		}
	}
	return false
}

// beginDefault has the decoder read a field's default, if it has one, just as it
// would read the model's value.
func (d *Decoder) beginDefault(f *frame, field *field) bool {
	switch {
	case field.Default != "":
		d.divert(field.Default)
	case field.HasDefaults && (!field.Required || d.implied > 0):
		d.divert("{}")
		d.implied++
		f.implies = true
	default:
		return false
	}
	f.inDefault = true
	return true
}

func (d *Decoder) endDefault(f *frame) {
	if f.implies {
		d.implied--
	}
	f.inDefault, f.implies = false, false
	d.resume()
}

// findField reads a key and returns the index of its field. For any other key it
// deals with the whole member, and returns -1.
func (d *Decoder) findField(f *frame) int {
	key := d.readKey()
	if i, ok := f.fields.find(key); ok {
		return i
	}
	if f.tagged && SameName(key, d.tags[d.depth].key) {
		d.readTag(f, key)
		return -1
	}
	match, matches := -1, 0
	for i, name := range f.fields.names {
		if SameName(key, name) {
			match, matches = i, matches+1
		}
	}
	if matches == 1 {
		f.key = f.fields.names[match]
		d.misspeltKey(key)
		return match
	}
	if f.key = key; !d.unwrapArguments(f) {
		d.unknownKey(f)
	}
	return -1
}

func (fields *Fields) find(key string) (int, bool) {
	if len(fields.names) > 12 {
		i, ok := fields.index[key]
		return i, ok
	}
	for i, name := range fields.names {
		if len(name) == len(key) && name != "" && name[0] == key[0] && name == key {
			return i, true
		}
	}
	return 0, false
}

func (d *Decoder) misspeltKey(key string) {
	if len(d.repairs) < maxRemarks {
		d.repair("must not be written ", spell.Quote(key))
	}
}

func (d *Decoder) unknownKey(f *frame) {
	names := f.fields.names
	switch nearest := spell.Nearest(f.key, names); {
	case nearest != "":
		d.fault(`is not a known field; did you mean "`, nearest, `"?`)
	case len(names) == 0:
		d.fault("is not a known field; there are none")
	default:
		d.fault("is not a known field; expected ", oneOf(names, true))
	}
	d.skip()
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
		x, sizeX := utf8.DecodeRuneInString(a)
		y, sizeY := utf8.DecodeRuneInString(b)
		if x != y && unicode.ToLower(x) != unicode.ToLower(y) {
			return false
		}
		a, b = a[sizeX:], b[sizeY:]
	}
}
