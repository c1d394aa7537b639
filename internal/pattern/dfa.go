package pattern

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// Package regexp takes longer over a short code than the decoder takes over a
// whole call, so ASCII text goes through a DFA built from the same compiled program.

type state struct {
	next    [utf8.RuneSelf]uint16
	accepts bool // Text that ends here has a match.
}

const maxStates = 1024

// buildTable does the subset construction: each state stands for the set of
// instructions that the program could be at.
func buildTable(program *syntax.Prog) []state {
	if len(program.Inst) > maxStates || slices.ContainsFunc(program.Inst, func(inst syntax.Inst) bool {
		return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^(syntax.EmptyBeginText|syntax.EmptyEndText) != 0
	}) {
		return nil
	}
	start := uint32(program.Start)
	sets, numbers := [][]uint32{{start}}, map[string]uint16{}
	var states []state
	for n := 0; n < len(sets); n++ {
		if n == maxStates {
			return nil
		}
		var context syntax.EmptyOp
		if n == 0 {
			context = syntax.EmptyBeginText
		}
		current := state{accepts: slices.ContainsFunc(reach(program, sets[n], syntax.EmptyEndText), func(pc uint32) bool {
			return program.Inst[pc].Op == syntax.InstMatch
		})}
		reached := reach(program, sets[n], context)
		var previous []uint32
		for c := range current.next {
			set := advance(program, reached, rune(c))
			if c > 0 && slices.Equal(set, previous) {
				current.next[c] = current.next[c-1]
				continue
			}
			key := fmt.Sprint(set)
			if numbers[key] == 0 {
				numbers[key], sets = uint16(len(sets)), append(sets, set)
			}
			current.next[c], previous = numbers[key], set
		}
		states = append(states, current)
	}
	return states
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
		if stack = stack[:len(stack)-1]; visited[pc] {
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
