package scope

import (
	"go/token"
	"go/types"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
)

// Target is the declaration that a directive names.
type Target struct {
	Name    string // As written.
	Pos     token.Pos
	Obj     types.Object
	Members []string // The selectors that follow Obj's name.
}

// TargetOf resolves the first word of a directive, and returns the settings after it.
// The placeholder stands for that word in a message.
func (s *Scope) TargetOf(d annotation.Directive, placeholder string) (t Target, rest []annotation.Setting, ok bool) {
	settings, whole := d.Settings(s.Log)
	if len(settings) == 0 || settings[0].HasValue {
		if whole {
			s.Errorf(d.Pos, "//toolgen:%s names nothing; write //toolgen:%[1]s %s first", d.Name, placeholder)
		}
		return t, nil, false
	}
	t = Target{Name: settings[0].Key, Pos: settings[0].Pos}
	if strings.Contains(t.Name, "[") {
		remedy := "leave them out, since keywords hold for every instance"
		if d.Name == "use" {
			remedy = "for a method, " + AliasRemedy
		}
		s.Errorf(t.Pos, "%s has type arguments; %s", t.Name, remedy)
		return t, nil, false
	}
	var err error
	// Go's own way to name a method, as in pkg.(*T).M, means the same.
	name := strings.NewReplacer("(", "", ")", "", "*", "").Replace(t.Name)
	if t.Obj, t.Members, err = s.Pkg.Lookup(name, t.Pos); err != nil {
		s.Errorf(t.Pos, "%s matches nothing: %v", t.Name, err)
	}
	return t, settings[1:], err == nil && whole
}

// AliasRemedy says how a method of a generic type becomes a tool.
const AliasRemedy = "declare an alias such as type Users = Store[User], and write //toolgen:use Users.Method"
