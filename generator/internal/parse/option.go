package parse

import (
	"go/token"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// option is a row in the table of what a directive takes. T is what it configures.
type option[T any] struct {
	name  string
	takes string // What stands for its value in the help, or "" for a flag.
	set   func(target *T, value string) error
	help  string
}

// setOptions applies settings to target by the table, and reports those that are
// wrong. It returns the position of each option that was given.
func setOptions[T any](p *parser, table []option[T], target *T, settings []setting) map[string]token.Pos {
	var names []string
	for _, o := range table {
		names = append(names, o.name)
	}
	given := map[string]token.Pos{}
	for _, s := range settings {
		switch i := slices.Index(names, s.key); {
		case i < 0:
			p.errorf(s.pos, "unknown option %q; %s", s.key, suggest(s.key, names, unknownHint(s, "options")))
		case given[s.key].IsValid():
			p.errorf(s.pos, "%s is given twice; remove one", s.key)
		default:
			given[s.key] = s.pos
			if problem := table[i].check(s); problem != "" {
				p.errorf(s.pos, "%s", problem)
			} else if err := table[i].set(target, s.value); err != nil {
				p.errorf(s.pos, "%v", err)
			}
		}
	}
	return given
}

func (o option[T]) check(s setting) string {
	if o.takes == "" {
		return checkValue(s, model.NoValue, "")
	}
	return checkValue(s, model.TextValue, o.takes)
}
