package codec

import (
	"github.com/toolgen/toolgen/internal/spell"
)

// object is the part of a frame that only a struct's object uses.
type object struct {
	next      int    // One more than the index of the current field; 0 for any other member.
	seen      uint64 // Which of the first 64 fields have been read.
	nulls     int32  // Members that count as absent.
	after     uint32 // The id of the last field or of the start; 0 if no shortcut may be taken.
	ended     bool   // The closing brace has been read.
	inDefault bool   // The current value is not from the input.
	implies   bool   // It stands for an absent struct.
	tagged    bool   // The object is a variant of a union.
}

func (f *frame) has(i int) bool {
	if i < 64 {
		return f.seen&(1<<uint(i)) != 0
	}
	return f.seenLater[i-64]
}

func (f *frame) mark(i int) {
	if i < 64 {
		f.seen |= 1 << uint(i)
	} else {
		f.seenLater[i-64] = true
	}
}

// Object is an object that is being read.
type Object struct {
	Name  string // Of the current field.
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

// openObject returns a frame without fields if the value is not an object.
func (d *Decoder) openObject(fields *Fields) *frame {
	var f *frame
	if d.peek() == '{' && d.watchers == 0 && d.depth < maxDepth {
		f = d.begin('}')
	} else if f = d.open('{'); f == nil {
		return &d.frames[0]
	}
	if f.fields != fields {
		f.fields = fields
	}
	f.tagged, d.tagged, f.after = d.tagged, false, fields.id
	if len(fields.list) > 64 {
		f.seenLater, f.after = make([]bool, len(fields.list)-64), 0
	}
	return f
}

// anyNextField moves to the value of the next field and returns its name, or else
// ends the object and returns "".
func (d *Decoder) anyNextField(f *frame) string {
	if f.fields == nil {
		return ""
	}
	if f.after = 0; f.inDefault {
		d.endDefault(f)
	}
	for !f.ended {
		if !d.more(&f.count, '}') {
			f.ended, f.next = true, 0
			break
		}
		i := d.findField(f)
		if i < 0 {
			continue
		}
		if f.next = i + 1; f.has(i) {
			d.repeatedKey()
			continue
		}
		f.mark(i)
		field := &f.fields.list[i]
		if field.Required || field.Nullable || d.lead() != 'n' || !d.literal("null") {
			if len(f.fields.list) <= 64 {
				f.after = f.fields.id + uint32(f.next)
			}
			return field.Name
		}
		d.repair("must be left out, not null")
		if f.nulls++; d.beginDefault(f, field) {
			return field.Name
		}
	}
	if d.nextAbsent(f) {
		return f.name()
	}
	f.count -= int(f.nulls)
	d.close(f)
	return ""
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
	if f.tagged && SameName(key, d.tags[d.depth].key) {
		d.readTag(f, key)
		return -1
	}
	if i, ok := f.fields.index[key]; ok {
		return i
	}
	if i := f.fields.nearly(key); i >= 0 {
		f.next = i + 1
		d.misspeltKey(key)
		return i
	}
	if f.key, f.next = key, 0; !d.unwrapArguments(f) {
		d.unknownKey(f)
	}
	return -1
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
	case len(names) > 0:
		d.fault("is not a known field; expected ", oneOf(names, true))
	case f.tagged:
		d.fault("is not a known field; ", spell.Quote(d.tags[d.depth].variant), " has no other fields")
	default:
		d.fault("is not a known field; there are none")
	}
	d.skip()
}
