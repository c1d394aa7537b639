package annotation

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/report"
)

// option is a row in the table of what a directive takes. T is what it configures.
type option[T any] struct {
	name  string
	takes string // The value's placeholder in the help: "" for a plain flag, or deniable.
	set   func(target *T, value string) error
	help  string
}

// deniable is the placeholder of a flag for which false differs from absent. Such a flag stands alone, or has the value
// true or false.
const deniable = "[=false]"

// SetOptions applies settings to target by the table, and reports those that are
// wrong. It returns the position of each option that was given.
func SetOptions[T any](log *report.Log, table []option[T], target *T, settings []Setting) map[string]token.Pos {
	var names []string
	for _, o := range table {
		names = append(names, o.name)
	}
	given := map[string]token.Pos{}
	for _, s := range settings {
		switch i := slices.Index(names, s.Key); {
		case i < 0:
			log.Errorf(s.Pos, "unknown option %q; %s", s.Key, report.Suggest(s.Key, names, unknownHint(s, "options")))
		case given[s.Key].IsValid():
			log.Errorf(s.Pos, "%s is given twice; remove one", s.Key)
		default:
			given[s.Key] = s.Pos
			if problem := table[i].check(s); problem != "" {
				log.Errorf(s.Pos, "%s", problem)
			} else if err := table[i].set(target, s.Value); err != nil {
				log.Errorf(s.Pos, "%v", err)
			}
		}
	}
	return given
}

func (o option[T]) check(s Setting) string {
	switch {
	case o.takes == "":
		return CheckValue(s, model.NoValue, "")
	case o.takes == deniable && s.HasValue && s.Value != "true" && s.Value != "false":
		return fmt.Sprintf("%s=%s is neither true nor false; write %[1]s alone, or %[1]s=false", s.Key, s.Value)
	case o.takes == deniable:
		return ""
	}
	return CheckValue(s, model.TextValue, o.takes)
}
