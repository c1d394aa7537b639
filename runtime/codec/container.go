package codec

// This file opens, steps through and closes lists and objects of every kind.

// frame is an open object or list.
type frame struct {
	progress

	// Each of these is set before it is used, so a new frame need not clear them.
	fields     *Fields
	key        string              // key is the current member's key, if that is not a field's name.
	tag        unionTag            // tag is set if the object is a variant.
	seenPast64 []bool              // seenPast64 tells which fields after the first 64 have been read.
	moreHashes map[uint64]struct{} // moreHashes has the hashes of a unique list's later items.
	start      int                 // A list's first item begins here.
	limit      int                 // limit is the most items or members that a list or map may have.
}

// progress is the part of a frame that is zero when its container opens.
type progress struct {
	count    int  // count is the number of items or members begun so far.
	closer   byte // closer is the closing bracket.
	inString bool // The container is inside a string.

	// These are the last element with a fault in it and the last one that could
	// not be read, as numbered by frame.element.
	lastFaulty, lastUnreadable int32

	structProgress
	hashProgress
}

// element returns a number, never zero, that tells the current item or member
// from the others in its container.
func (f *frame) element() int32 {
	if f.ended {
		return int32(-1 - f.field) // The member is an absent field.
	}
	return int32(1 + f.count)
}

// name returns the key of an object's current member.
func (f *frame) name() string {
	if f.field > 0 {
		return f.fields.list[f.field-1].Name
	}
	return f.key
}

// setKey names the current member of f, which is not one of a struct's fields.
func (d *Decoder) setKey(f *frame, key string) {
	f.key, f.field = key, 0
	d.holdsReferences = true
}

// closerOf returns the bracket that closes opener. In ASCII each is two after it.
func closerOf(opener byte) byte { return opener + 2 }

// open starts to read the container that begins with opener. If the next value
// is something else, it records a fault and returns nil.
func (d *Decoder) open(opener byte) *frame {
	if d.peek() != opener && !d.enterString(opener, "") {
		d.next = nextContainer{}
		return nil
	}
	if d.depth == maxDepth {
		d.rejectTooDeep()
		return nil
	}
	if d.observers > 0 {
		d.record(string(opener))
	}
	return d.pushFrame(closerOf(opener))
}

// enterString deals with a value that does not begin with opener. If it is a
// string that holds such a container, the decoder moves to that container and
// enterString returns true. Otherwise it records a fault, in which detail ends the
// description of what was wanted.
func (d *Decoder) enterString(opener byte, detail string) bool {
	want := "an array"
	if opener == '{' {
		want = "an object"
	}
	start := d.pos
	if d.peekValue() == '"' && d.stringDepth < maxStringDepth {
		if text, ok := containerIn(d.readString(), opener); ok {
			d.repair("must be ", want, ", not a string that holds one")
			d.pushInput(text)
			d.stringDepth++
			d.next.inString = true
			return !d.halted
		}
		d.seek(start)
	}
	d.wrongType(want + detail)
	return false
}

// containerIn returns text as JSON if it is one whole container that begins with
// opener, written as JSON or as Python prints it.
func containerIn(text string, opener byte) (container string, ok bool) {
	if first := skipSpace(text, 0); first == len(text) || text[first] != opener {
		return "", false
	}
	text, _ = fixSyntax(text) // This leaves valid JSON as it is.
	return text, isJSON(text)
}

// pushFrame reads an opening bracket. The depth must be below maxDepth.
func (d *Decoder) pushFrame(closer byte) *frame {
	d.depth++
	d.pos++
	f := &d.frames[d.depth]
	f.progress = progress{}
	f.closer, f.inString, f.isVariant = closer, d.next.inString, d.next.isVariant
	d.next = nextContainer{}
	return f
}

// close ends a container whose closing bracket has been read.
func (d *Decoder) close(f *frame) {
	d.popFrame(f)
	if d.observers > 0 {
		d.observeClose(f)
	}
}

func (d *Decoder) popFrame(f *frame) {
	d.depth--
	d.size = f.count
	if f.inString {
		d.stringDepth--
		d.popInput()
	}
}

// nextElement moves to a container's next item or member, and adds it to count.
// At the end it reads the closing bracket and returns false.
func (d *Decoder) nextElement(count *int, closer byte) bool {
	text := d.text
	pos := skipSpace(text, d.pos)
	isSeparated := *count == 0
	if uint(pos) < uint(len(text)) {
		switch c := text[pos]; {
		case c == ',' && !isSeparated:
			pos, isSeparated = skipSpace(text, pos+1), true
		case c == closer:
			d.pos = pos + 1
			return false
		}
	}
	if isSeparated && uint(pos) < uint(len(text)) && text[pos] != closer {
		d.pos = pos
		*count++
		return true
	}
	if d.repairSyntax() {
		return d.nextElement(count, closer)
	}
	d.rejectSyntax(pos, `expected "," and another item, or "`+string(closer)+`"`)
	return false
}
