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

// Difference looks for a shortest text that one valid expression matches and another does not.
// It runs both on every text at once: a position is the instructions that each has
// reached, and characters that neither tells apart count as one.
func Difference(matching, failing string) (text string, found bool, err error) {
	programs := [2]*syntax.Prog{program(matching), program(failing)}
	type position struct {
		text    string
		threads [2]threads
	}
	alphabet, seen, steps := representatives(programs[:]), map[string]bool{}, 0
	for queue := []position{{}}; len(queue) > 0; queue = queue[1:] {
		s, last := queue[0], rune(-1)
		if s.text != "" {
			last, _ = utf8.DecodeLastRuneInString(s.text)
		}
		if s.threads[0].step(programs[0], last, -1).matched && !s.threads[1].step(programs[1], last, -1).matched {
			return s.text, true, nil
		}
		for _, r := range alphabet {
			next := [2]threads{s.threads[0].step(programs[0], last, r), s.threads[1].step(programs[1], last, r)}
			if steps += 10 + len(next[0].pending) + len(next[1].pending); steps > maxSteps {
				return "", false, ErrUndecided
			}
			// An assertion such as \b or ^ also depends on the kind of the last character.
			if key := fmt.Sprint(next, syntax.EmptyOpContext(r, -1)); !seen[key] && !next[1].matched {
				seen[key], queue = true, append(queue, position{s.text + string(r), next})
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

// step returns the threads after the next character. At either end of the string, the character is -1.
func (t threads) step(program *syntax.Prog, last, next rune) threads {
	if t.matched {
		return t
	}
	var after threads
	from := append(slices.Clone(t.pending), uint32(program.Start)) // A match may begin anywhere.
	for _, pc := range reach(program, from, syntax.EmptyOpContext(last, next)) {
		if inst := &program.Inst[pc]; inst.Op == syntax.InstMatch {
			return threads{matched: true}
		} else if next >= 0 && inst.MatchRune(next) {
			after.pending = append(after.pending, inst.Out)
		}
	}
	slices.Sort(after.pending)
	after.pending = slices.Compact(after.pending)
	return after
}

// representatives returns one character for each set of those that the programs treat
// alike, with letters and digits first so that an example is easy to read.
func representatives(programs []*syntax.Prog) (alphabet []rune) {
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
	candidates = append(candidates, ':', '[', '`', '{', '\v') // These follow the characters that assertions know.
	tried, classes := map[rune]bool{}, map[string]bool{}
	for _, r := range candidates {
		if tried[r] || !utf8.ValidRune(r) {
			continue
		}
		class := []byte{byte(syntax.EmptyOpContext(r, -1))}
		for _, inst := range instructions {
			class = append(class, byte(min(inst.MatchRunePos(r), 0)))
		}
		if tried[r] = true; !classes[string(class)] {
			classes[string(class)], alphabet = true, append(alphabet, r)
		}
	}
	return alphabet
}
