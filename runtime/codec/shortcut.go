package codec

// Finding the next field is the largest part of decoding, so there are two shortcuts
// through anyNextField, for the members and the ends about which there is nothing
// to say.

// gap is the text that last lay between one field's value and the next field's:
// a comma, spaces and a key. A model that wrote it once mostly writes it again.
type gap struct {
	words, masks [2]uint64
	after, id    uint32 // Of the field that it followed, and of the one that it led to.
	size, next   int32  // Its length, and one more than that field's index.
	bit          uint64 // That field's.
	name         string
}

const (
	maxGap   = 16
	gapSlots = 256
)

// startsValue has the bytes that begin a value other than null.
var startsValue = [256]bool{
	'"': true, '{': true, '[': true, 't': true, 'f': true, '-': true,
	'0': true, '1': true, '2': true, '3': true, '4': true, '5': true, '6': true, '7': true, '8': true, '9': true,
}

// nextField does what anyNextField does, but first tries the gap that followed the
// same field last time, and the end of an object that lacks nothing.
func (d *Decoder) nextField(f *frame) string {
	if text, pos := d.text, d.pos; uint(pos)+maxGap < uint(len(text)) {
		ahead, g := text[pos:pos+maxGap+1], &d.gaps[f.after%gapSlots]
		// Each is zero if the gap fits, so that one branch tests all three.
		otherText := (word(ahead)&g.masks[0] ^ g.words[0]) | (word(ahead[8:])&g.masks[1] ^ g.words[1])
		otherPlace, repeated := uint64(g.after^f.after), f.seen&g.bit
		inUse := uint32(g.size-1) < maxGap
		if otherText|otherPlace|repeated == 0 && inUse && startsValue[ahead[g.size]] {
			d.pos, f.next, f.after = pos+int(g.size), int(g.next), g.id
			f.seen |= g.bit
			f.count++
			return g.name
		}
	}
	if d.peek() == '}' && f.after != 0 && f.fields.needed&^f.seen == 0 && f.nulls == 0 {
		d.pos++
		d.close(f)
		return ""
	}
	return d.searchField(f)
}

// searchField compares the text with each field's label. Models mostly keep to the
// schema's order, so it starts at the next field.
func (d *Decoder) searchField(f *frame) string {
	if f.after == 0 {
		return d.anyNextField(f)
	}
	text, pos := d.text, d.pos
	if f.count > 0 {
		if d.peek() != ',' {
			return d.anyNextField(f)
		}
		pos++
	}
	if pos = skipSpace(text, pos); uint(pos)+8 > uint(len(text)) {
		return d.anyNextField(f)
	}
	head, list, i := word(text[pos:pos+8]), f.fields.list, f.next
search:
	for tries := len(list); tries > 0; tries, i = tries-1, i+1 {
		if uint(i) >= uint(len(list)) {
			i = 0
		}
		field := &list[i]
		end := pos + len(field.label)
		if head&field.mask != field.head || uint(end) >= uint(len(text)) {
			continue
		}
		for label := field.label; len(label) > 8; label = label[:len(label)-8] {
			if at := pos + len(label); word(text[at-8:at]) != word(label[len(label)-8:]) {
				continue search
			}
		}
		end = skipSpace(text, end)
		bit := uint64(1) << (i & 63)
		if f.seen&bit != 0 || uint(end) >= uint(len(text)) || !startsValue[text[end]] {
			break
		}
		d.rememberGap(f, end, i)
		d.pos, f.next, f.after = end, i+1, f.fields.id+uint32(i)+1
		f.seen |= bit
		f.count++
		return field.Name
	}
	return d.anyNextField(f)
}

// rememberGap notes that the text up to end led to the value of this field.
func (d *Decoder) rememberGap(f *frame, end, field int) {
	size := end - d.pos
	if size > maxGap || d.pos+maxGap > len(d.text) {
		return
	}
	masks := [2]uint64{1<<(8*size) - 1, 1<<(8*max(size-8, 0)) - 1}
	d.gaps[f.after%gapSlots] = gap{
		words: [2]uint64{word(d.text[d.pos:]) & masks[0], word(d.text[d.pos+8:]) & masks[1]}, masks: masks,
		after: f.after, id: f.fields.id + uint32(field) + 1, size: int32(size), next: int32(field) + 1,
		bit: 1 << field, name: f.fields.names[field],
	}
}
