package codec

import (
	"iter"

	"github.com/toolgen/toolgen/runtime/internal/spell"
)

// object is the part of a frame that only a struct's object uses.
type object struct {
	next      int    // One more than the index of the current field; 0 for any other member.
	seen      uint64 // Which of the first 64 fields have been read.
	nulls     int32  // Members that count as absent.
	unusual   bool   // One of the next two is set, or there are over 64 fields.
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

// Object reads an object. It yields the name of each field that is present or
// has a default, and the loop's body reads that field's value.
func (d *Decoder) Object(fields *Fields) iter.Seq[string] {
	return func(yield func(string) bool) {
		for f := d.openObject(fields); ; {
			if name := d.nextField(f); name == "" || !yield(name) {
				return
			}
		}
	}
}

func (d *Decoder) openObject(fields *Fields) *frame {
	var f *frame
	if d.peek() == '{' && d.watchers == 0 && d.depth < maxDepth {
		f = d.begin('}')
	} else if f = d.open('{'); f == nil {
		return nil
	}
	if f.fields != fields {
		f.fields = fields
	}
	f.tagged, d.tagged = d.tagged, false
	if len(fields.list) > 64 {
		f.seenLater, f.unusual = make([]bool, len(fields.list)-64), true
	}
	return f
}

// anyNextField moves to the value of the next field and returns its name, or else
// ends the object and returns "".
func (d *Decoder) anyNextField(f *frame) string {
	if f == nil {
		return ""
	}
	if f.inDefault {
		d.endDefault(f)
	}
	for !f.ended {
		if !d.more(&f.count, '}') {
			f.ended, f.unusual, f.next = true, true, 0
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
	f.inDefault, f.unusual = true, true
	return true
}

func (d *Decoder) endDefault(f *frame) {
	if f.implies {
		d.implied--
	}
	f.inDefault, f.implies, f.unusual = false, false, f.ended || len(f.fields.list) > 64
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
