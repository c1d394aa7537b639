package codec

import "strings"

// skipSpace returns the position of the first byte from pos that is not JSON
// white space.
func skipSpace(text string, pos int) int {
	const spaces = 1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\r'
	for uint(pos) < uint(len(text)) && text[pos] <= ' ' && uint64(spaces)>>(text[pos]&63)&1 != 0 {
		pos++
	}
	return pos
}

// literal reads word if it comes next.
func (d *Decoder) literal(word string) bool {
	if !strings.HasPrefix(d.text[d.pos:], word) {
		return false
	}
	d.pos += len(word)
	return true
}

// atKey reports whether a key comes next, and refuses the call if not.
func (d *Decoder) atKey() bool {
	if d.peek() == '"' || d.lead() == '"' {
		return true
	}
	d.malformed(d.pos, "expected a key in double quotes")
	return false
}

// colon moves from the end of a key to its value.
func (d *Decoder) colon() {
	if d.pos = skipSpace(d.text, d.pos); d.peek() != ':' {
		d.malformed(d.pos, `expected ":"`)
		return
	}
	d.pos = skipSpace(d.text, d.pos+1)
}

// readKey returns a member's key and moves to its value.
func (d *Decoder) readKey() string {
	if !d.atKey() {
		return ""
	}
	key := d.readString()
	d.colon()
	return key
}

// skip passes over one value, checking only its syntax.
func (d *Decoder) skip() { d.skipAt(d.depth, false) }

// worthRemembering is the length from which a value is cheaper to look up than
// to skip again.
const worthRemembering = 64

// skipAt is skip for a value inside depth containers. If remember is set, it
// notes where the long members of objects end.
func (d *Decoder) skipAt(depth int, remember bool) {
	switch first := d.lead(); first {
	case '"':
		d.scanString()
	case '{', '[':
		if depth == maxDepth {
			d.tooDeep()
			return
		}
		d.pos++
		for count := 0; d.more(&count, first+2); {
			if first == '{' && d.atKey() {
				d.scanString()
				d.colon()
			}
			start := d.pos
			d.skipAt(depth+1, remember)
			if remember && first == '{' && d.pos-start >= worthRemembering {
				if d.ends == nil {
					d.ends = map[int32]int32{}
				}
				d.ends[int32(start)] = int32(d.pos)
			}
		}
	default:
		d.skipScalar()
	}
}

func (d *Decoder) skipScalar() {
	if _, end := scanNumber(d.text, d.pos); end > d.pos {
		d.pos = end
	} else if !d.literal("true") && !d.literal("false") && !d.literal("null") {
		d.malformed(d.pos, "expected a value")
	}
}
