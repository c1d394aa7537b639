package codec

import "strings"

// This file reads JSON's syntax, without regard to any type.

var isSpace = [256]bool{' ': true, '\t': true, '\n': true, '\r': true}

// skipSpace returns the position of the first byte from pos that is not JSON
// white space.
func skipSpace(text string, pos int) int {
	for uint(pos) < uint(len(text)) && isSpace[text[pos]] {
		pos++
	}
	return pos
}

// readLiteral reads literal if it comes next.
func (d *Decoder) readLiteral(literal string) bool {
	if !strings.HasPrefix(d.text[d.pos:], literal) {
		return false
	}
	d.pos += len(literal)
	return true
}

// expectKey reports whether a key comes next, and refuses the call if not.
func (d *Decoder) expectKey() bool {
	if d.atString() {
		return true
	}
	d.rejectSyntax(d.pos, "expected a key in double quotes")
	return false
}

// skipColon moves from the end of a key to its value.
func (d *Decoder) skipColon() {
	d.pos = skipSpace(d.text, d.pos)
	if d.peek() != ':' {
		d.rejectSyntax(d.pos, `expected ":"`)
		return
	}
	d.pos = skipSpace(d.text, d.pos+1)
}

// readKey returns a member's key and moves to its value.
func (d *Decoder) readKey() string {
	if !d.expectKey() {
		return ""
	}
	key := d.readString()
	d.skipColon()
	return key
}

// skipKey moves to a member's value.
func (d *Decoder) skipKey() {
	if d.expectKey() {
		d.scanString()
		d.skipColon()
	}
}

// readRaw returns the text of the next value, and checks only its syntax.
func (d *Decoder) readRaw() string {
	start := d.pos
	d.skip()
	if d.halted {
		return ""
	}
	return d.text[start:d.pos]
}

// skip passes over one value, and checks only its syntax.
func (d *Decoder) skip() { d.skipAt(d.depth, false) }

// minRememberedBytes is the length from which a value is cheaper to look up than
// to skip again.
const minRememberedBytes = 64

// skipAt is skip for a value inside depth containers. If remember is set, it notes
// in valueEnds where the long members of objects end.
func (d *Decoder) skipAt(depth int, remember bool) {
	switch first := d.peekValue(); first {
	case '"':
		d.scanString()
	case '{', '[':
		if depth == maxDepth {
			d.rejectTooDeep()
			return
		}
		d.pos++
		for count := 0; d.nextElement(&count, closerOf(first)); {
			if first == '{' {
				d.skipKey()
			}
			start := d.pos
			d.skipAt(depth+1, remember)
			if remember && first == '{' && d.pos-start >= minRememberedBytes {
				d.rememberEnd(start)
			}
		}
	default:
		d.skipScalar()
	}
}

func (d *Decoder) rememberEnd(start int) {
	if d.valueEnds == nil {
		d.valueEnds = map[int32]int32{}
	}
	d.valueEnds[int32(start)] = int32(d.pos)
}

func (d *Decoder) skipScalar() {
	if _, end := scanNumber(d.text, d.pos); end > d.pos {
		d.pos = end
	} else if !d.readLiteral("true") && !d.readLiteral("false") && !d.readLiteral("null") {
		d.rejectSyntax(d.pos, "expected a value")
	}
}
