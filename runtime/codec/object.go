package codec

import (
	"strings"

	"github.com/toolgen/toolgen/internal/jsonstring"
	"github.com/toolgen/toolgen/internal/spell"
)

// structProgress is the part of a frame that only a struct's object uses.
type structProgress struct {
	field int    // field is one more than the index of the current field, or 0 for any other member.
	seen  uint64 // seen has a bit for each of the first 64 fields that has been read.
	nulls int32  // nulls counts the members that are null and so stand for absent fields.

	isSimple  bool // The object has at most 64 fields, and is being read from the model's text.
	isVariant bool // The object is a variant of a union.
	ended     bool // The closing brace has been read.
	inDefault bool // The current value is a default.
	inAbsent  bool // That default is the empty object that stands for an absent struct.
}

func (f *frame) hasSeen(i int) bool {
	if i < 64 {
		return f.seen&(1<<uint(i)) != 0
	}
	return f.seenPast64[i-64]
}

func (f *frame) markSeen(i int) {
	if i < 64 {
		f.seen |= 1 << uint(i)
	} else {
		f.seenPast64[i-64] = true
	}
}

// Object is an object that is being read into a struct.
type Object struct {
	// Name is the name of the current field.
	Name  string
	d     *Decoder
	frame *frame
}

// Object starts to read an object.
func (d *Decoder) Object(fields *Fields) Object { return Object{d: d, frame: d.openObject(fields)} }

// Next moves to the next field that is present or has a default, whose value the
// caller then reads. It returns false at the end of the object.
func (o *Object) Next() bool {
	o.Name = o.d.nextField(o.frame)
	return o.Name != ""
}

var noFields = NewFields(nil)

// EmptyObject reads an object that has no fields.
func (d *Decoder) EmptyObject() {
	if d.depth == 0 {
		d.repairEmptyList()
	}
	d.nextField(d.openObject(noFields))
}

// openObject returns a frame without fields if the next value is not an object.
func (d *Decoder) openObject(fields *Fields) *frame {
	f := d.open('{')
	if f == nil {
		return &d.frames[0]
	}
	f.fields, f.isSimple = fields, len(fields.list) <= 64
	if !f.isSimple {
		f.seenPast64 = make([]bool, len(fields.list)-64)
	}
	return f
}

// startsValue has the bytes that begin a JSON value other than null.
var startsValue = [256]bool{
	'"': true, '{': true, '[': true, 't': true, 'f': true, '-': true,
	'0': true, '1': true, '2': true, '3': true, '4': true, '5': true, '6': true, '7': true, '8': true, '9': true,
}

// nextField moves to the value of the next field and returns its name. At the end
// of the object it closes that and returns "".
//
// Finding fields is the largest part of decoding, so nextField itself handles only
// the two usual cases: a known key with a value, and the end of an object that
// lacks nothing. For all else it changes nothing, and calls nextFieldInGeneral.
func (d *Decoder) nextField(f *frame) string {
	text := d.text
	pos := skipSpace(text, d.pos)
	if !f.isSimple || uint(pos) >= uint(len(text)) {
		return d.nextFieldInGeneral(f)
	}
	switch c := text[pos]; {
	case c == ',' && f.count > 0:
		pos = skipSpace(text, pos+1)
	case c == '}' && f.fields.needed&^f.seen == 0 && f.nulls == 0:
		d.pos = pos + 1
		d.close(f)
		return ""
	case f.count > 0:
		return d.nextFieldInGeneral(f)
	}
	var head, tail uint64 // A word that the text is too short for stays zero, which no label has.
	if end := pos + 16; end <= len(text) {
		head, tail = jsonstring.Word(text[pos:end]), jsonstring.Word(text[pos:end][8:])
	} else if end := pos + 8; end <= len(text) {
		head = jsonstring.Word(text[pos:end])
	}
	label := f.fields.findLabel(head, tail)
	if label == nil || len(label.text) > 16 && !strings.HasPrefix(text[pos:], label.text) {
		return d.nextFieldInGeneral(f)
	}
	pos = skipSpace(text, pos+len(label.text))
	bit := uint64(1) << (label.index & 63)
	if f.seen&bit != 0 || uint(pos) >= uint(len(text)) || !startsValue[text[pos]] {
		return d.nextFieldInGeneral(f)
	}
	d.pos = pos
	f.field = label.index + 1
	f.seen |= bit
	f.count++
	return label.name
}

// nextFieldInGeneral is nextField for any input. It repairs and refuses keys, and
// after the closing brace it goes through the absent fields.
func (d *Decoder) nextFieldInGeneral(f *frame) string {
	if f.fields == nil {
		return ""
	}
	if f.inDefault {
		d.endDefault(f)
	}
	for !f.ended && d.nextElement(&f.count, '}') {
		if d.enterMember(f) {
			return f.name()
		}
	}
	if !f.ended {
		f.ended, f.field = true, 0
	}
	if d.nextAbsentField(f) {
		return f.name()
	}
	f.count -= int(f.nulls)
	d.close(f)
	return ""
}

// enterMember reads a member's key, and reports whether the caller has a value to
// read. If not, it has dealt with the whole member.
func (d *Decoder) enterMember(f *frame) bool {
	i := d.findField(f)
	if i < 0 {
		return false
	}
	f.field = i + 1
	if f.hasSeen(i) {
		d.repeatedKey()
		return false
	}
	f.markSeen(i)
	field := &f.fields.list[i]
	if field.Required || field.Nullable || d.peekValue() != 'n' || !d.readLiteral("null") {
		return true
	}
	d.repair("must be left out, not null")
	f.nulls++
	return d.beginDefault(f, field)
}

// findField reads a key and returns the index of its field. For any other key it
// deals with the whole member, and returns -1.
func (d *Decoder) findField(f *frame) int {
	key := d.readKey()
	if f.isVariant && spell.SameName(key, f.tag.key) {
		d.readTag(f, key)
		return -1
	}
	if i, ok := f.fields.index[key]; ok {
		return i
	}
	if i := f.fields.findMisspelt(key); i >= 0 {
		f.field = i + 1
		d.misspeltKey(key)
		return i
	}
	d.unknownKey(f, key)
	return -1
}

func (d *Decoder) repeatedKey() {
	d.fault("is given more than once")
	d.skip()
}

func (d *Decoder) misspeltKey(key string) {
	if len(d.repairs) < maxRemarks {
		d.repair("must not be written ", spell.Quote(key))
	}
}

func (d *Decoder) unknownKey(f *frame, key string) {
	d.setKey(f, key)
	if d.depth == 1 && isWrapperKey(key) {
		d.wrapper.key = key
	}
	names := f.fields.names
	switch nearest := spell.Nearest(key, names); {
	case nearest != "":
		d.fault(`is not a known field; did you mean "`, nearest, `"?`)
	case len(names) > 0:
		d.fault("is not a known field; expected ", spell.OneOf(names, true))
	case f.isVariant:
		d.fault("is not a known field; ", spell.Quote(f.tag.variant), " has no other fields")
	default:
		d.fault("is not a known field; there are none")
	}
	d.skip()
}
