package codec

// A default is read just as the model's value would be, so each call gets a fresh
// copy of it, and the generated code needs no second way to build a value.

// defaultsMode says which defaults a decoder applies.
type defaultsMode uint8

const (
	allDefaults defaultsMode = iota
	// directDefaults leaves out the defaults inside structs that are absent.
	directDefaults
	noDefaults
)

// nextAbsentField reports the missing required fields up to the next absent field
// that has a default, and moves to that default. It returns false if none is left.
func (d *Decoder) nextAbsentField(f *frame) bool {
	for f.field < len(f.fields.list) && !d.halted {
		i := f.field
		f.field++
		if f.hasSeen(i) {
			continue
		}
		field := &f.fields.list[i]
		if d.beginDefault(f, field) {
			return true
		}
		if field.Required && d.absentDepth == 0 {
			d.fault("is required")
		}
	}
	return false
}

// beginDefault moves to a field's default, and reports whether it has one.
func (d *Decoder) beginDefault(f *frame, field *Field) bool {
	text := field.Default
	switch {
	case text != "" && d.defaults != noDefaults:
	case field.HasDefaults && d.defaults == allDefaults && (!field.Required || d.absentDepth > 0):
		text = "{}"
		d.absentDepth++
		f.inAbsent = true
	default:
		return false
	}
	// A long list of {} would otherwise repeat a long default without limit.
	d.reserve(len(text))
	d.pushInput(text)
	d.usedDefault, f.inDefault, f.isSimple = true, true, false
	return true
}

func (d *Decoder) endDefault(f *frame) {
	if f.inAbsent {
		d.absentDepth--
	}
	f.inDefault, f.inAbsent = false, false
	d.popInput()
}
