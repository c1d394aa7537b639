package pattern

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// Package regexp needs about 100 ns to match a zip code, which is a tenth of a whole
// call of 500 bytes. So ASCII text goes through a DFA that is built from the same
// compiled program. That assumes the DFA is small and needs no word boundaries or
// line anchors; all other patterns and texts are left to package regexp.

// state is a state of the DFA, which is a slice of them that starts at index 0.
type state struct {
	next    [utf8.RuneSelf]uint16
	accepts bool // Text that ends here has a match.
}

const maxStates = 1024

// buildTable does the subset construction, in which each state stands for the set of
// instructions that the program could be at. It returns nil if there is no small DFA.
func buildTable(program *syntax.Prog) []state {
	if len(program.Inst) > maxStates || slices.ContainsFunc(program.Inst, needsContext) {
		return nil
	}
	sets := [][]uint32{{uint32(program.Start)}}
	indexes := map[string]uint16{} // It gives each later set's index, by its printed form.
	var states []state
	for n := 0; n < len(sets); n++ {
		if n == maxStates {
			return nil
		}
		var context syntax.EmptyOp
		if n == 0 {
			context = syntax.EmptyBeginText
		}
		current := state{accepts: matchesAtEnd(program, sets[n])}
		reached := reach(program, sets[n], context)
		var previous []uint32
		for c := range current.next {
			set := advance(program, reached, rune(c))
			if c > 0 && slices.Equal(set, previous) {
				current.next[c] = current.next[c-1]
				continue
			}
			key := fmt.Sprint(set)
			if indexes[key] == 0 {
				indexes[key] = uint16(len(sets))
				sets = append(sets, set)
			}
			current.next[c], previous = indexes[key], set
		}
		states = append(states, current)
	}
	return states
}

// needsContext reports whether an instruction looks at the characters around it.
func needsContext(inst syntax.Inst) bool {
	const textAnchors = syntax.EmptyBeginText | syntax.EmptyEndText
	return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^textAnchors != 0
}

// matchesAtEnd reports whether the program has a match if the text ends at one of from.
func matchesAtEnd(program *syntax.Prog, from []uint32) bool {
	return slices.ContainsFunc(reach(program, from, syntax.EmptyEndText), func(pc uint32) bool {
		return program.Inst[pc].Op == syntax.InstMatch
	})
}

// advance returns where the program can be after it reads c at one of from.
func advance(program *syntax.Prog, from []uint32, c rune) []uint32 {
	set := []uint32{uint32(program.Start)} // A match may begin anywhere.
	for _, pc := range from {
		if inst := &program.Inst[pc]; inst.Op == syntax.InstMatch {
			return []uint32{pc} // What follows a match does not matter.
		} else if inst.MatchRune(c) {
			set = append(set, inst.Out)
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// reach follows the instructions that read nothing, and returns the others.
func reach(program *syntax.Prog, from []uint32, context syntax.EmptyOp) (reached []uint32) {
	visited := make([]bool, len(program.Inst))
	for stack := slices.Clone(from); len(stack) > 0; {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if visited[pc] {
			continue
		}
		visited[pc] = true
		switch inst := &program.Inst[pc]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				stack = append(stack, inst.Out)
			}
		case syntax.InstFail:
		default:
			reached = append(reached, pc)
		}
	}
	return reached
}
