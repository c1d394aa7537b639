package codec

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Pattern is a regular expression that a string must have a match of.
//
// Package regexp takes longer over a short code than the decoder takes over a
// whole call, so ASCII text goes through a table built from the same compiled
// program. Everything else is left to regexp.
type Pattern struct {
	expression string
	once       sync.Once
	regexp     *regexp.Regexp
	states     []patternState // Nil if the expression has no small table.
}

type patternState struct {
	next    [utf8.RuneSelf]uint16
	accepts bool // Text that ends here has a match.
}

const maxStates = 1024

// NewPattern returns the pattern of an expression, which is compiled on first use.
// Its syntax is that of package regexp, with the escapes \uXXXX and \cX as well,
// and \s, \S and the dot mean what they do in JSON Schema.
func NewPattern(expression string) *Pattern { return &Pattern{expression: expression} }

// String returns the expression.
func (p *Pattern) String() string { return p.expression }

// Err says why the expression is not valid. Such a pattern must not be used.
func (p *Pattern) Err() error {
	_, err := regexp.Compile(goSyntax(p.expression))
	if invalid, ok := errors.AsType[*syntax.Error](err); ok && !strings.Contains(p.expression, invalid.Expr) {
		invalid.Expr = p.expression // Quote what the user wrote.
	}
	return err
}

func (p *Pattern) matches(text string) bool {
	p.once.Do(p.compile)
	states := p.states
	if states == nil || text == "" {
		return p.regexp.MatchString(text)
	}
	state := &states[0]
	for i := range len(text) {
		c := text[i]
		if c >= utf8.RuneSelf {
			return p.regexp.MatchString(text)
		}
		state = &states[state.next[c]]
	}
	return state.accepts
}

func (p *Pattern) compile() {
	expression := goSyntax(p.expression)
	p.regexp = regexp.MustCompile(expression)
	parsed, _ := syntax.Parse(expression, syntax.Perl) // Neither step can fail now.
	program, _ := syntax.Compile(parsed.Simplify())
	p.states = buildTable(program)
}

// buildTable does the subset construction: each state stands for the set of
// instructions that the program could be at.
func buildTable(program *syntax.Prog) []patternState {
	if len(program.Inst) > maxStates || slices.ContainsFunc(program.Inst, func(inst syntax.Inst) bool {
		return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^(syntax.EmptyBeginText|syntax.EmptyEndText) != 0
	}) {
		return nil
	}
	start := uint32(program.Start)
	sets, numbers := [][]uint32{{start}}, map[string]uint16{}
	var states []patternState
	for n := 0; n < len(sets); n++ {
		if n == maxStates {
			return nil
		}
		var context syntax.EmptyOp
		if n == 0 {
			context = syntax.EmptyBeginText
		}
		state := patternState{accepts: slices.ContainsFunc(reach(program, sets[n], syntax.EmptyEndText), func(pc uint32) bool {
			return program.Inst[pc].Op == syntax.InstMatch
		})}
		reached := reach(program, sets[n], context)
		var previous []uint32
		for c := range state.next {
			set := advance(program, reached, rune(c))
			if c > 0 && slices.Equal(set, previous) {
				state.next[c] = state.next[c-1]
				continue
			}
			key := fmt.Sprint(set)
			if numbers[key] == 0 {
				numbers[key], sets = uint16(len(sets)), append(sets, set)
			}
			state.next[c], previous = numbers[key], set
		}
		states = append(states, state)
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
