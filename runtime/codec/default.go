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
	d.reserveDefault(field.Name, text)
	d.pushInput(text)
	d.usedDefault, f.inDefault, f.isSimple = true, true, false
	return true
}

// maxWrittenDefaults is how many bytes the defaults may add to a call's effective arguments. People read those, and
// they go back to the model.
const maxWrittenDefaults = 1 << 20

// reserveDefault accounts for a default, which a long list of {} would otherwise repeat without limit.
func (d *Decoder) reserveDefault(name, text string) {
	d.reserve(len(text))
	if d.recordDepth > 0 {
		d.reserve(len(`"":,`) + len(name))
	}
	if d.dryRun && len(d.recorded) > d.textSize+maxWrittenDefaults {
		d.halt()
	}
}

func (d *Decoder) endDefault(f *frame) {
	if f.inAbsent {
		d.absentDepth--
	}
	f.inDefault, f.inAbsent = false, false
	d.popInput()
}
