package codec

import "github.com/toolgen/toolgen/internal/spell"

// unionTag is the member that says which variant of a union an object is.
type unionTag struct {
	key, variant string
	isRead       bool
}

// Variant looks in the next object for the member named tag, and returns its
// value, which is one of variants. The caller then reads the object as that
// variant. If there is no such member, Variant skips the object and returns "".
func (d *Decoder) Variant(tag string, variants ...string) string {
	if d.peek() != '{' && !d.enterString('{', " whose "+spell.Quote(tag)+" is "+spell.OneOf(variants, true)) {
		return ""
	}
	if d.depth == maxDepth {
		d.rejectTooDeep()
		return ""
	}
	start := d.pos
	f := d.pushFrame('}')
	d.setKey(f, tag)
	variant := ""
	if d.seekMember(tag) {
		// The observers see the tag later, in its place among the members.
		paused := d.pauseObservers()
		variant = d.Enum(variants...)
		d.observation = paused
	} else {
		d.fault("is required, and must be ", spell.OneOf(variants, true))
	}
	d.seek(start)
	if variant == "" {
		d.skipAt(d.depth-1, false)
		d.popFrame(f)
		return ""
	}
	// The caller opens the same frame again, and stays in any string around it.
	d.depth--
	f.tag = unionTag{key: tag, variant: variant}
	d.next.inString, d.next.isVariant = f.inString, true
	return variant
}

// seekMember moves to the value of the open object's member with this key. It
// remembers where the values that it skips end. Otherwise nested unions with their
// tags last would be scanned once for each level.
func (d *Decoder) seekMember(key string) bool {
	for count := 0; d.nextElement(&count, '}'); {
		if name := d.readKey(); name == key || spell.SameName(name, key) {
			return true
		}
		if end, ok := d.valueEnds[int32(d.pos)]; ok {
			d.pos = int(end)
		} else {
			d.skipAt(d.depth, true)
		}
	}
	return false
}

// readTag reads the tag, which Variant has checked, in its place in the object.
func (d *Decoder) readTag(f *frame, key string) {
	d.setKey(f, f.tag.key)
	if f.tag.isRead {
		d.repeatedKey()
		return
	}
	f.tag.isRead = true
	if key != f.tag.key {
		d.misspeltKey(key)
	}
	if d.readToken("a string") {
		d.observeString(f.tag.variant)
	}
}
