package jsonstring

import (
	"slices"
	"sync"
)

// UTF-8 is checked by a DFA that takes one shift for each byte and no branch,
// where utf8.ValidString mispredicts at each change of script. A state is a bit
// position, and transitions[c] has at that position the state that follows it.
const (
	invalid uint64 = iota * stateBits // It is zero, so a transition that is not listed leads here.
	atBoundary
	needsOne // This state and the next two wait for that many continuation bytes.
	needsTwo
	needsThree
	afterE0 // After these four first bytes, the second has a narrower range.
	afterED
	afterF0
	afterF4

	stateBits = 6
	stateMask = 1<<stateBits - 1
)

// transitions has the well-formed byte sequences of RFC 3629, section 4, less the
// control characters.
var transitions = func() (table [256]uint64) {
	for _, t := range []struct {
		from        uint64
		first, last int
		to          uint64
	}{
		{atBoundary, 0x20, 0x7f, atBoundary},
		{atBoundary, 0xc2, 0xdf, needsOne},
		{atBoundary, 0xe0, 0xe0, afterE0},
		{atBoundary, 0xe1, 0xec, needsTwo},
		{atBoundary, 0xed, 0xed, afterED},
		{atBoundary, 0xee, 0xef, needsTwo},
		{atBoundary, 0xf0, 0xf0, afterF0},
		{atBoundary, 0xf1, 0xf3, needsThree},
		{atBoundary, 0xf4, 0xf4, afterF4},
		{needsOne, 0x80, 0xbf, atBoundary},
		{needsTwo, 0x80, 0xbf, needsOne},
		{needsThree, 0x80, 0xbf, needsTwo},
		{afterE0, 0xa0, 0xbf, needsOne},
		{afterED, 0x80, 0x9f, needsOne},
		{afterF0, 0x90, 0xbf, needsTwo},
		{afterF4, 0x80, 0x8f, needsTwo},
	} {
		for c := t.first; c <= t.last; c++ {
			table[c] |= t.to << t.from
		}
	}
	return table
}()

// IsText reports whether text is UTF-8 and has no control character below U+0020,
// as is required of what stands between the quotes of a JSON string.
func IsText(text string) bool {
	// The DFA takes a chunk at a time, so that the rest of a text with only a few
	// characters outside ASCII can be skipped more quickly.
	const chunkSize = 1024
	state := atBoundary
	for text != "" && state != invalid {
		if state == atBoundary {
			text = trimASCII(text)
		}
		size := min(len(text), chunkSize)
		state, text = advance(state, text[:size]), text[size:]
	}
	return state == atBoundary
}

// trimASCII removes blocks of printable ASCII from the start of text.
func trimASCII(text string) string {
	const spaces = lowBits * ' '
	for len(text) >= 32 {
		a, b, c, d := Word(text), Word(text[8:]), Word(text[16:]), Word(text[24:])
		if ((a-spaces)|(b-spaces)|(c-spaces)|(d-spaces)|a|b|c|d)&highBits != 0 {
			break
		}
		text = text[32:]
	}
	return text
}

// advance returns the state of the DFA after it reads text.
func advance(state uint64, text string) uint64 {
	// A program that meets only short texts never builds the table of pairs.
	if len(text) > 64 {
		pairs := pairTransitions()
		for ; len(text) >= 16; text = text[16:] {
			state = pairs.advanceFour(state, text[0:4])
			state = pairs.advanceFour(state, text[4:8])
			state = pairs.advanceFour(state, text[8:12])
			state = pairs.advanceFour(state, text[12:16])
		}
	}
	for i := range len(text) {
		state = transitions[text[i]] >> (state & stateMask)
	}
	return state & stateMask
}

// pairTable has the transitions for two bytes at once. Each shift must wait for
// the one before it, so half as many of them check a long text twice as fast.
type pairTable struct {
	rows  [256]uint64    // rows has the few distinct values that pairs have.
	rowOf [1 << 16]uint8 // rowOf gives the row of a pair, whose first byte is the low one.
}

func (t *pairTable) advanceFour(state uint64, text string) uint64 {
	state = t.rows[t.rowOf[uint16(text[0])|uint16(text[1])<<8]] >> (state & stateMask)
	return t.rows[t.rowOf[uint16(text[2])|uint16(text[3])<<8]] >> (state & stateMask)
}

var pairTransitions = sync.OnceValue(func() *pairTable {
	table := new(pairTable)
	var rows []uint64
	for pair := range table.rowOf {
		first, second := transitions[pair&0xff], transitions[pair>>8]
		var row uint64
		for state := atBoundary; state <= afterF4; state += stateBits {
			between := first >> state & stateMask
			row |= second >> between & stateMask << state
		}
		if !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
		table.rowOf[pair] = uint8(slices.Index(rows, row))
	}
	copy(table.rows[:], rows)
	return table
})
