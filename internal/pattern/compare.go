package pattern

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// ErrUndecided is the error of [Difference] for expressions that are too intricate to compare.
var ErrUndecided = errors.New("the patterns are too intricate to compare")

// maxSteps bounds the search, whose states can be exponential in a pattern's length.
const maxSteps = 2_000_000

// stepOverhead is the cost of trying one character, in steps, besides that of its instructions.
const stepOverhead = 10

// noCharacter stands for what is before the start of a text, and after its end.
const noCharacter rune = -1

// Difference looks for a shortest text that the first of two valid expressions matches and the second does not. It is a
// breadth-first search over the pairs of states that the two can be in after reading the same text.
func Difference(matching, failing string) (text string, found bool, err error) {
	type position struct {
		text          string
		first, second threads
	}
	first, second := program(matching), program(failing)
	alphabet, seen, steps := representatives(first, second), map[string]bool{}, 0
	for queue := []position{{}}; len(queue) > 0; queue = queue[1:] {
		at, last := queue[0], noCharacter
		if at.text != "" {
			last, _ = utf8.DecodeLastRuneInString(at.text)
		}
		if at.first.step(first, last, noCharacter).matched && !at.second.step(second, last, noCharacter).matched {
			return at.text, true, nil
		}
		for _, r := range alphabet {
			nextFirst, nextSecond := at.first.step(first, last, r), at.second.step(second, last, r)
			steps += stepOverhead + len(nextFirst.pending) + len(nextSecond.pending)
			if steps > maxSteps {
				return "", false, ErrUndecided
			}
			// An assertion such as \b or ^ also depends on the kind of the last character.
			key := fmt.Sprint(nextFirst, nextSecond, syntax.EmptyOpContext(r, noCharacter))
			if !seen[key] && !nextSecond.matched {
				seen[key] = true
				queue = append(queue, position{at.text + string(r), nextFirst, nextSecond})
			}
		}
	}
	return "", false, nil
}

// threads is how far a program has got in a string.
type threads struct {
	matched bool
	pending []uint32 // The instructions that follow the last character.
}

// step returns the threads after the next character, given the last one.
func (t threads) step(program *syntax.Prog, last, next rune) threads {
	if t.matched {
		return t
	}
	var after threads
	from := append(slices.Clone(t.pending), uint32(program.Start)) // A match may begin anywhere.
	for _, pc := range reach(program, from, syntax.EmptyOpContext(last, next)) {
		if inst := &program.Inst[pc]; inst.Op == syntax.InstMatch {
			return threads{matched: true}
		} else if next != noCharacter && inst.MatchRune(next) {
			after.pending = append(after.pending, inst.Out)
		}
	}
	slices.Sort(after.pending)
	after.pending = slices.Compact(after.pending)
	return after
}

// representatives returns one character for each set of those that the programs treat
// alike, with letters and digits first so that an example is easy to read.
func representatives(programs ...*syntax.Prog) (alphabet []rune) {
	candidates := []rune("a0A_ \n\x00\ue000")
	var instructions []*syntax.Inst
	for _, program := range programs {
		for i, inst := range program.Inst {
			for _, r := range inst.Rune {
				// A range of characters starts at one of these, as does each case of a letter.
				candidates = append(candidates, r, r+1, unicode.SimpleFold(r), unicode.SimpleFold(unicode.SimpleFold(r)))
			}
			if len(inst.Rune) > 0 {
				instructions = append(instructions, &program.Inst[i])
			}
		}
	}
	// Each of these comes right after a range of word characters, or after the newline.
	candidates = append(candidates, ':', '[', '`', '{', '\v')
	tried, classes := map[rune]bool{}, map[string]bool{}
	for _, r := range candidates {
		if tried[r] || !utf8.ValidRune(r) {
			continue
		}
		tried[r] = true
		// Its class says which assertions hold after it, and which instructions match it.
		class := []byte{byte(syntax.EmptyOpContext(r, noCharacter))}
		for _, inst := range instructions {
			class = append(class, byte(min(inst.MatchRunePos(r), 0)))
		}
		if !classes[string(class)] {
			classes[string(class)] = true
			alphabet = append(alphabet, r)
		}
	}
	return alphabet
}
