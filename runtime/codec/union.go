package codec

import "github.com/toolgen/toolgen/internal/spell"

// unionTag is the member that says which variant of a union an object is.
type unionTag struct {
	key, variant string
	read         bool
}

// Variant looks in the next object for the member named tag, and returns its
// value, which is one of variants. The caller then reads the object as that
// variant. If there is no such member, Variant skips the object and returns "".
func (d *Decoder) Variant(tag string, variants ...string) string {
	if d.peek() != '{' && !d.enter('{', " whose "+spell.Quote(tag)+" is "+oneOf(variants, true)) {
		return ""
	}
	start := d.pos
	f := d.push('{')
	if f == nil {
		return ""
	}
	f.key = tag
	variant, found := "", d.seekMember(tag)
	if found {
		// The tag is read again with the object, and is watched then.
		watchers := d.watchers
		d.watchers = 0
		variant = d.Enum(variants...)
		d.watchers = watchers
	} else {
		d.fault("is required, and must be ", oneOf(variants, true))
	}
	d.seek(start)
	if variant == "" {
		d.skipAt(d.depth-1, false)
		d.pop(f)
		return ""
	}
	d.depth--
	d.tags[d.depth+1] = unionTag{key: tag, variant: variant}
	d.entered, d.tagged = f.quoted, true
	return variant
}

// seekMember moves to the value of the open object's member with this key. It
// remembers what it skips: otherwise nested unions with their tags last would
// be scanned once for each level.
func (d *Decoder) seekMember(key string) bool {
	for count := 0; d.more(&count, '}'); {
		if name := d.readKey(); name == key || SameName(name, key) {
			return true
		}
		if end, ok := d.ends[int32(d.pos)]; ok {
			d.pos = int(end)
		} else {
			d.skipAt(d.depth, true)
		}
	}
	return false
}

// readTag reads the tag, which Variant has checked, in its place in the object.
func (d *Decoder) readTag(f *frame, key string) {
	tag := &d.tags[d.depth]
	if f.key, f.next = tag.key, 0; tag.read {
		d.repeatedKey()
		return
	}
	if tag.read = true; key != tag.key {
		d.misspeltKey(key)
	}
	if d.readToken("a string") && d.watchers > 0 {
		d.watchString(tag.variant)
	}
}
