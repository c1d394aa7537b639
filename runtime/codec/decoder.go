package codec

import (
	"sync"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
)

const (
	maxBytes   = 16 << 20
	maxDepth   = 128
	maxRemarks = 20
	// maxQuoting bounds containers inside strings inside strings. Each level is
	// a copy, so without a bound the work would not be linear.
	maxQuoting = 4
	// maxPooled is the most memory worth keeping between calls.
	maxPooled = 1 << 20
)

// Decoder reads one call's arguments. Before each read it stands on the first
// byte of a value.
type Decoder struct {
	source
	state
	suspended       []source // The texts around a default or a quoted value.
	faults, repairs []runtime.Remark
	otherToken      string   // The token, if it is not a part of the text.
	buffer          []byte   // Holds a string while its escapes are undone.
	digests         []uint64 // The first few items of each open unique list.
	transcript      []byte   // The JSON of the value that As is reading.

	gaps   [gapSlots]gap          // They outlast the call.
	frames [maxDepth + 1]frame    // frames[0] is outside the root, and never has fields.
	tags   [maxDepth + 1]unionTag // For the frames that are tagged.
}

// state is what changes with most reads. It holds no pointers, since storing
// those is slow while the garbage collector runs.
type state struct {
	depth int

	from, to  int     // Where the token is in the text; to is 0 if it is not there.
	ascii     bool    // The token is a string in the text, and is ASCII.
	float     float64 // The last number, for the checks of its bounds.
	precision int     // Of that number: 32 or 64 bits, or 0 if it is kept as written.
	size      int     // The number of items in the last container.

	limitNext bool // The list about to open has a limit.
	limit     int  // The most items that it may have.

	rangeFault int  // How many faults there were after the last integer out of range.
	implied    int  // Levels of absent structs, read only for their defaults.
	quoting    int  // Levels of containers inside strings.
	overgrown  bool // A list was given far more room than it needed.
	halted     bool // Nothing more will be read.
	mended     bool // The syntax repair has had its one turn.
	unwrapped  bool // An outer "arguments" key has been removed.
	inKey      bool // The value being read is a map's key.
	entered    bool // The container about to open is inside a string.
	tagged     bool // The object about to open is a variant of a union.
	dryRun     bool // The values are only recorded, and no method of the user is called.
	large      bool // The input is too large for the decoder to be used again.

	watch
}

// token returns the last scalar: a string's content, or a literal as written.
func (d *Decoder) token() string {
	if d.to == 0 {
		return d.otherToken
	}
	return d.text[d.from:d.to]
}

func (d *Decoder) setToken(text string) { d.otherToken, d.to, d.ascii = text, 0, false }

// source is a text and a position in it.
type source struct {
	text string
	pos  int
	ends map[int32]int32 // Where long values end, by where they start.
}

// frame is an open object or list.
type frame struct {
	progress

	// These are set before they are used, which spares each new frame from
	// clearing them.
	start     int // Where a list's first item begins.
	limit     int // The most items that a list may have.
	fields    *Fields
	key       string              // The current member's key, if that is not a field's name.
	seenLater []bool              // Which of the fields past the first 64 have been read.
	later     map[uint64]struct{} // The digests of a unique list's items past the first few.
}

// progress is the part of a frame that starts afresh with each container.
type progress struct {
	closer byte
	quoted bool // The container is inside a string.
	count  int  // The items begun so far.

	faulty int32 // The last item with a fault in it.
	unread int32 // The last item that could not be read.
	object
	watched
}

// item returns a number, not zero, that tells the current item from the others.
func (f *frame) item() int32 {
	if f.ended {
		return int32(-1 - f.next) // An absent field.
	}
	return int32(1 + f.count)
}

// name returns the key of an object's current member.
func (f *frame) name() string {
	if f.next > 0 {
		return f.fields.list[f.next-1].Name
	}
	return f.key
}

var decoders = sync.Pool{New: func() any { return new(Decoder) }}

func newDecoder() *Decoder { return decoders.Get().(*Decoder) }

// finish checks that nothing follows the value, and gives up the decoder.
func (d *Decoder) finish() (repairs, faults []runtime.Remark) {
	if d.pos = skipSpace(d.text, d.pos); d.pos < len(d.text) {
		d.reject("the JSON is not valid: expected nothing after the value at " + spell.Quote(d.text[d.pos:]))
	}
	repairs, faults = d.repairs, d.faults
	if d.large || cap(d.buffer)+cap(d.transcript) > maxPooled {
		return repairs, faults // Its buffers, and the keys in its frames, would keep that memory.
	}
	d.state, d.text = state{}, ""
	if repairs != nil || faults != nil || d.ends != nil || d.otherToken != "" {
		d.repairs, d.faults, d.ends, d.otherToken, d.suspended = nil, nil, nil, "", nil
		d.frames[0].progress = progress{}
	}
	decoders.Put(d)
	return repairs, faults
}

// Check lets read read one JSON value, and returns its faults. Whatever would
// need a repair is a fault.
func Check(value string, read func(*Decoder)) []runtime.Remark {
	d := newDecoder()
	d.text, d.pos, d.mended, d.unwrapped = value, skipSpace(value, 0), true, true
	read(d)
	repairs, faults := d.finish()
	return append(faults, repairs...)
}

// wellFormed reports whether text is exactly one JSON value.
func wellFormed(text string) bool {
	return len(Check(text, (*Decoder).skip)) == 0
}

// peek returns the next byte, or 0 at the end.
func (d *Decoder) peek() byte {
	if uint(d.pos) < uint(len(d.text)) {
		return d.text[d.pos]
	}
	return 0
}

// lead returns the first byte of the next value, after any repair of its syntax.
func (d *Decoder) lead() byte {
	switch d.peek() {
	case '\'', 'T', 'F', 'N':
		d.mend()
	}
	return d.peek()
}

// seek moves to a position that was reached before.
func (d *Decoder) seek(pos int) {
	if !d.halted {
		d.pos = pos
	}
}

// divert makes the decoder read text until resume is called.
func (d *Decoder) divert(text string) {
	if !d.halted {
		d.suspended = append(d.suspended, d.source)
		d.source = source{text: text, pos: skipSpace(text, 0)}
		d.setToken("")
	}
}

func (d *Decoder) resume() {
	if !d.halted {
		last := len(d.suspended) - 1
		d.source, d.suspended[last] = d.suspended[last], source{}
		d.suspended = d.suspended[:last]
		d.setToken("")
	}
}

// halt makes every later read fail silently, so that generated code runs to its
// end without checking for errors.
func (d *Decoder) halt() {
	d.halted, d.source = true, source{}
	d.setToken("")
}

// open starts to read the container that begins with opener, or returns nil.
func (d *Decoder) open(opener byte) *frame {
	if d.peek() != opener && !d.enter(opener, "") {
		return nil
	}
	if d.watchers > 0 {
		d.watchOpen(opener)
	}
	return d.push(opener)
}

// enter deals with a value that does not begin with opener. It reports whether
// that is a string that holds such a container, which the decoder then stands on.
// If it is not, detail ends the description of what was wanted.
func (d *Decoder) enter(opener byte, detail string) bool {
	want := "an array"
	if opener == '{' {
		want = "an object"
	}
	start := d.pos
	if d.lead() == '"' && d.quoting < maxQuoting {
		text := d.readString()
		if first := skipSpace(text, 0); first < len(text) && text[first] == opener && wellFormed(text) {
			d.repair("must be ", want, ", not a string that holds one")
			d.divert(text)
			d.quoting++
			d.entered = true
			return !d.halted
		}
		d.seek(start)
	}
	d.mismatch(want + detail)
	return false
}

func (d *Decoder) push(opener byte) *frame {
	if d.depth == maxDepth {
		d.tooDeep()
		return nil
	}
	return d.begin(opener + 2) // In ASCII, each closer is two after its opener.
}

func (d *Decoder) begin(closer byte) *frame {
	d.depth++
	d.pos++
	f := &d.frames[d.depth]
	f.progress = progress{}
	f.closer, f.quoted, d.entered = closer, d.entered, false
	return f
}

// close ends a container whose closing bracket has been read.
func (d *Decoder) close(f *frame) {
	d.pop(f)
	if d.watchers > 0 {
		d.watchClose(f)
	}
}

func (d *Decoder) pop(f *frame) {
	d.depth--
	d.size = f.count
	if f.quoted {
		d.quoting--
		d.resume()
	}
}

// more moves to the next item of a container and counts it. At the end, it
// reads the closer and returns false.
func (d *Decoder) more(count *int, closer byte) bool {
	text := d.text
	pos := skipSpace(text, d.pos)
	separated := *count == 0
	if uint(pos) < uint(len(text)) {
		switch c := text[pos]; {
		case c == ',' && !separated:
			pos, separated = skipSpace(text, pos+1), true
		case c == closer:
			d.pos = pos + 1
			return false
		}
	}
	if separated && uint(pos) < uint(len(text)) && text[pos] != closer {
		d.pos = pos
		*count++
		return true
	}
	if d.mend() {
		return d.more(count, closer)
	}
	d.malformed(pos, `expected "," and another item, or "`+string(closer)+`"`)
	return false
}
