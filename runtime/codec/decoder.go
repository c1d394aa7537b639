package codec

import (
	"sync"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
)

// maxPooledBytes is the largest buffer that is worth keeping between calls.
const maxPooledBytes = 1 << 20

// Decoder reads one call's arguments. Before each read it stands on the first
// byte of a value.
type Decoder struct {
	input
	state

	// tokenText is the token, if that is not a part of the input.
	tokenText string
	// outerInputs are the texts to return to after a default or a quoted value.
	outerInputs     []input
	faults, repairs []runtime.Remark
	wrapper         wrapper

	unescaped []byte   // unescaped holds a string while its escapes are undone.
	hashes    []uint64 // hashes belong to the first few items of each open unique list.
	recorded  []byte   // recorded is the JSON of the value that is being recorded.

	// frames has the open containers from index 1. Index 0 stands for what is
	// outside the root, and is never opened.
	frames [maxDepth + 1]frame
}

// input is a JSON text and a position in it.
type input struct {
	text string
	pos  int
	// valueEnds gives the end of long values that were skipped, by their start.
	valueEnds map[int32]int32
}

// state is the part of a decoder that is zero at the start of a call.
type state struct {
	depth  int  // depth counts the open containers.
	halted bool // Nothing more will be read.
	settings

	// These describe the value just read, for the checks that follow it.
	tokenStart int // tokenStart is where the token is in the input, or -1 if tokenText has it.
	tokenSize  int
	isASCII    bool    // The token is known to be ASCII.
	float      float64 // float is the value of a number.
	precision  int     // The number has 32 or 64 bits, or 0 if it is kept as written.
	size       int     // size counts a container's items or members.
	// rangeFault is the length of faults after the last integer that was out of range.
	rangeFault int

	next nextContainer

	absentDepth     int  // absentDepth counts the open structs that are absent, and read only for their defaults.
	stringDepth     int  // stringDepth counts the open containers that are inside a string.
	syntaxIsFinal   bool // The syntax of the input has been repaired, or must not be.
	usedDefault     bool // A default has been read.
	inKey           bool // The value being read is a map's key.
	inMessage       bool // The value being read is part of a protobuf message.
	capacityMisled  bool // A list was given far more room than it needed.
	holdsReferences bool // A frame holds a key or a map, which must not outlive the call.

	observation
	budget
}

// settings change how a call is read.
type settings struct {
	// dryRun is set when arguments that were already accepted are read again. No
	// method of the user's types is called then.
	dryRun bool
	// partial is set when the start of an answer is read for display. No number of
	// faults halts the decoder then, and no Validate method is called.
	partial  bool
	defaults defaultsMode
}

// nextContainer is what is known of a container before it is opened.
type nextContainer struct {
	limit     int // limit is the most items or members that it may have, if hasLimit is set.
	hasLimit  bool
	unique    bool // The list must not repeat an item.
	inString  bool // The container is inside a string.
	isVariant bool // The container is a variant of a union.
}

var decoders = sync.Pool{New: func() any { return new(Decoder) }}

func newDecoder() *Decoder { return decoders.Get().(*Decoder) }

// finish checks that nothing follows the value, and returns the decoder to the pool.
func (d *Decoder) finish() (repairs, faults []runtime.Remark) {
	d.expectEnd()
	repairs, faults = d.repairs, d.faults
	if cap(d.unescaped)+cap(d.recorded) <= maxPooledBytes {
		d.reset()
		decoders.Put(d)
	}
	return repairs, faults
}

func (d *Decoder) expectEnd() {
	if d.pos = skipSpace(d.text, d.pos); d.pos < len(d.text) {
		d.rejectCall("the JSON is not valid: expected nothing after the value at " + spell.Quote(d.text[d.pos:]))
	}
}

// reset forgets the call. Only the capacity of the buffers stays.
func (d *Decoder) reset() {
	if d.holdsReferences {
		// Frames are opened in order, so the first unused one ends the used ones.
		for i := 1; i < len(d.frames) && d.frames[i].closer != 0; i++ {
			d.frames[i] = frame{}
		}
	}
	d.frames[0].progress = progress{}
	d.input, d.state, d.tokenText = input{}, state{}, ""
	d.outerInputs, d.faults, d.repairs, d.wrapper = d.outerInputs[:0], nil, nil, wrapper{}
	d.hashes, d.recorded = d.hashes[:0], d.recorded[:0]
}

// Check calls read on one JSON value, and returns the value's faults. Whatever
// would need a repair is a fault.
func Check(value string, read func(*Decoder)) []runtime.Remark {
	d := newDecoder()
	d.text, d.pos, d.syntaxIsFinal = value, skipSpace(value, 0), true
	d.setBudget(len(value))
	read(d)
	repairs, faults := d.finish()
	return append(faults, repairs...)
}

// isJSON reports whether text is exactly one JSON value.
func isJSON(text string) bool {
	return len(Check(text, (*Decoder).skip)) == 0
}

// token returns the last scalar: a string's content, or a literal as written.
func (d *Decoder) token() string {
	if d.tokenStart < 0 {
		return d.tokenText
	}
	return d.text[d.tokenStart : d.tokenStart+d.tokenSize]
}

func (d *Decoder) setToken(text string) {
	d.tokenText, d.tokenStart, d.tokenSize, d.isASCII = text, -1, len(text), false
}

// markToken is setToken for a part of the input that is ASCII. It stores offsets,
// because storing a string costs a write barrier while the garbage collector runs.
func (d *Decoder) markToken(start, end int) {
	d.tokenStart, d.tokenSize, d.isASCII = start, end-start, true
}

// peek returns the next byte, or 0 at the end.
func (d *Decoder) peek() byte {
	if uint(d.pos) < uint(len(d.text)) {
		return d.text[d.pos]
	}
	return 0
}

// peekValue returns the first byte of the next value. If that value is written as
// in Python, it first repairs the syntax.
func (d *Decoder) peekValue() byte {
	switch d.peek() {
	case '\'', 'T', 'F', 'N':
		d.repairSyntax()
	}
	return d.peek()
}

// seek moves to a position that was reached before.
func (d *Decoder) seek(pos int) {
	if !d.halted {
		d.pos = pos
	}
}

// pushInput makes the decoder read text until popInput is called.
func (d *Decoder) pushInput(text string) {
	if !d.halted {
		d.outerInputs = append(d.outerInputs, d.input)
		d.input = input{text: text, pos: skipSpace(text, 0)}
		d.setToken("")
	}
}

func (d *Decoder) popInput() {
	if !d.halted {
		last := len(d.outerInputs) - 1
		d.input = d.outerInputs[last]
		d.outerInputs[last] = input{}
		d.outerInputs = d.outerInputs[:last]
		d.setToken("")
	}
}

// halt makes every later read fail silently, so that generated code runs to its
// end without checking for errors.
func (d *Decoder) halt() {
	d.halted, d.input = true, input{}
	clear(d.outerInputs)
	d.setToken("")
}
