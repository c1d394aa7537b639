package runtime

import (
	"cmp"
	"context"
	"slices"

	"github.com/toolgen/toolgen/internal/toolname"
)

// Toolset is a fixed list of tools. It is safe for concurrent use, and its
// methods return new sets. A nil Toolset is empty.
type Toolset struct {
	tools  []*tool
	names  []string
	byName map[string]*tool
	// stranger answers for unknown names, so that middleware sees those calls too.
	stranger tool
}

// tool is a definition with everything that has been wrapped around it.
type tool struct {
	Definition
	bind       BindFunc
	bindName   string // The name that bind knows, before any prefix.
	exact      bool
	policies   []Policy
	middleware []Middleware // Innermost first.
}

// Binding is a decoded call, ready to run.
type Binding interface {
	// Args returns the decoded arguments.
	Args() any
	// Run runs the tool on those arguments.
	Run(ctx context.Context) (text string, media []Media, err error)
}

// BindFunc decodes and validates the arguments of the named tool, with no side
// effects. It returns the repairs it made, or the faults that it found.
type BindFunc func(name, arguments string) (binding Binding, repairs, faults []Remark)

// NewToolset makes a set of tools that were not generated, such as those of
// another service. Names must be unique and match ^[A-Za-z_][A-Za-z0-9_-]{0,63}$.
func NewToolset(definitions []Definition, bind BindFunc) (*Toolset, error) {
	tools := make([]*tool, len(definitions))
	for i, definition := range definitions {
		tools[i] = &tool{Definition: definition, bind: bind, bindName: definition.Name}
	}
	return newToolset(tools, tool{}).checked()
}

// Merge returns the tools of all the sets, each with the policies and the
// middleware that it had. Two tools with one name are an error.
func Merge(sets ...*Toolset) (*Toolset, error) {
	var tools []*tool
	for _, set := range sets {
		tools = append(tools, set.orEmpty().tools...)
	}
	return newToolset(tools, tool{}).checked()
}

func newToolset(tools []*tool, stranger tool) *Toolset {
	set := &Toolset{tools: tools, byName: make(map[string]*tool, len(tools)), stranger: stranger}
	for _, t := range tools {
		set.names, set.byName[t.Name] = append(set.names, t.Name), t
	}
	return set
}

func (s *Toolset) checked() (*Toolset, error) {
	if err := toolname.Check(s.names); err != nil {
		return nil, err
	}
	return s, nil
}

var emptyToolset Toolset

func (s *Toolset) orEmpty() *Toolset { return cmp.Or(s, &emptyToolset) }

// Definitions returns the tools' definitions, always in the same order.
func (s *Toolset) Definitions() []Definition {
	definitions := make([]Definition, len(s.orEmpty().tools))
	for i := range definitions {
		definitions[i] = s.tools[i].Definition
	}
	return definitions
}

// Filter returns the tools that keep accepts. The others cannot be called.
func (s *Toolset) Filter(keep func(Definition) bool) *Toolset {
	s = s.orEmpty()
	kept := slices.DeleteFunc(slices.Clone(s.tools), func(t *tool) bool { return !keep(t.Definition) })
	return newToolset(kept, s.stranger)
}

// Prefix returns the tools with prefix before each name. It fails if that makes
// a name illegal. Policies and middleware see the name that the tool had when
// they were added, so a prefix cannot defeat them.
func (s *Toolset) Prefix(prefix string) (*Toolset, error) {
	return s.change(func(t *tool) { t.Name = prefix + t.Name }).checked()
}

// Exact returns the tools, refusing every call that would need a repair.
func (s *Toolset) Exact() *Toolset {
	return s.change(func(t *tool) { t.exact = true })
}

// WithPolicy returns the tools with policy consulted on every valid call, after
// any policies that they already have.
func (s *Toolset) WithPolicy(policy Policy) *Toolset {
	return s.change(func(t *tool) {
		definition := t.Definition
		t.policies = append(slices.Clip(t.policies), func(ctx context.Context, call BoundCall) Decision {
			return policy(ctx, call.as(definition))
		})
	})
}

// WithMiddleware returns the tools with middleware around every call, outside
// any middleware that they already have.
func (s *Toolset) WithMiddleware(middleware Middleware) *Toolset {
	return s.change(func(t *tool) {
		definition := t.Definition
		t.middleware = append(slices.Clip(t.middleware), func(ctx context.Context, call BoundCall, next Next) Result {
			return middleware(ctx, call.as(definition), next)
		})
	})
}

// change returns a copy of the set with edit applied to each tool.
func (s *Toolset) change(edit func(*tool)) *Toolset {
	s = s.orEmpty()
	tools := make([]*tool, len(s.tools))
	for i, t := range s.tools {
		tools[i] = new(*t)
		edit(tools[i])
	}
	stranger := s.stranger
	edit(&stranger)
	return newToolset(tools, tool{middleware: stranger.middleware})
}
