package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/toolgen/toolgen/internal/toolname"
	"github.com/toolgen/toolgen/runtime/internal/parameters"
)

// Definition describes a tool. Its schemas are shared, so do not modify them.
type Definition struct {
	Name        string
	Title       string // A name for people; may be empty.
	Description string
	Parameters  json.RawMessage // The JSON Schema of the arguments.
	Output      json.RawMessage // The JSON Schema of the result; nil unless the result is JSON.

	ReadOnly    bool          // The tool changes nothing.
	Idempotent  bool          // A repeated call has no further effect.
	Destructive bool          // The tool may overwrite or delete.
	Additive    bool          // The tool never overwrites or deletes; the option is destructive=false.
	ClosedWorld bool          // The tool stays within one system; the option is openWorld=false.
	Approve     bool          // Each call needs an explicit yes.
	Parallel    bool          // Calls may run beside those of other parallel tools.
	Deferred    bool          // A loop offers the tool only after a search has found it; see [Toolset.Defer].
	Timeout     time.Duration // The deadline on the tool's context; zero for none.
}

// Toolset is a fixed list of tools. It is safe for concurrent use, and its methods return new sets. A nil Toolset is
// empty.
type Toolset struct {
	tools     []*tool
	names     []string
	positions map[string]int
	deferred  []Definition
	// unknown stands in for a name that no tool has, so that middleware sees those calls too.
	unknown tool
}

// tool is a definition together with everything that has been wrapped around it.
type tool struct {
	Definition
	bind     BindFunc
	bindName string             // The name that bind knows, which has no prefix.
	declared *parameters.Schema // The parameters as they were before any Narrow.

	exact        bool
	restrictions []parameters.Restriction
	policies     []Policy
	middleware   []Middleware // The innermost comes first.
}

func newTool(definition Definition, bind BindFunc) *tool {
	return &tool{
		Definition: definition,
		bind:       bind,
		bindName:   definition.Name,
		declared:   parameters.New(definition.Parameters),
	}
}

// exists reports whether t is a real tool, and not the stand-in for unknown names.
func (t *tool) exists() bool { return t.Name != "" }

// isGuarded reports whether a valid call of the tool can be held or declined.
func (t *tool) isGuarded() bool { return t.Approve || len(t.policies) > 0 }

// NewToolset makes a set of tools that were not generated, such as those of another service. Names must be unique and
// match ^[A-Za-z_][A-Za-z0-9_-]{0,63}$.
func NewToolset(definitions []Definition, bind BindFunc) (*Toolset, error) {
	if bind == nil && len(definitions) > 0 {
		return nil, errors.New("a toolset needs a BindFunc to decode its calls")
	}
	tools := make([]*tool, len(definitions))
	for i, definition := range definitions {
		tools[i] = newTool(definition, bind)
	}
	return newToolset(tools, tool{}).checkNames()
}

func newToolset(tools []*tool, unknown tool) *Toolset {
	set := &Toolset{
		tools:     tools,
		names:     make([]string, len(tools)),
		positions: make(map[string]int, len(tools)),
		unknown:   unknown,
	}
	for i, t := range tools {
		set.names[i] = t.Name
		set.positions[t.Name] = i
		if t.Deferred {
			set.deferred = append(set.deferred, t.Definition)
		}
	}
	set.deferred = slices.Clip(set.deferred)
	return set
}

func (s *Toolset) checkNames() (*Toolset, error) {
	if err := toolname.Check(s.names); err != nil {
		return nil, err
	}
	return s, nil
}

var emptyToolset Toolset

func (s *Toolset) orEmpty() *Toolset {
	if s == nil {
		return &emptyToolset
	}
	return s
}

// Definitions returns the tools' definitions, always in the same order.
func (s *Toolset) Definitions() []Definition {
	s = s.orEmpty()
	definitions := make([]Definition, len(s.tools))
	for i, t := range s.tools {
		definitions[i] = t.Definition
	}
	return definitions
}

// find returns the tool that a model means by name, or else the stand-in for unknown names.
func (s *Toolset) find(name string) *tool {
	s = s.orEmpty()
	if i, ok := s.positions[name]; ok {
		return s.tools[i]
	}
	if i, ok := s.positions[toolname.Bare(name)]; ok {
		return s.tools[i]
	}
	return &s.unknown
}

// Merge returns the tools of all the sets, each with the policies and the middleware that it had. Two tools with one
// name are an error.
func Merge(sets ...*Toolset) (*Toolset, error) {
	var tools []*tool
	for _, set := range sets {
		tools = append(tools, set.orEmpty().tools...)
	}
	return newToolset(tools, tool{}).checkNames()
}

// Filter returns the tools that keep accepts. The others cannot be called.
func (s *Toolset) Filter(keep func(Definition) bool) *Toolset {
	s = s.orEmpty()
	kept := slices.DeleteFunc(slices.Clone(s.tools), func(t *tool) bool { return !keep(t.Definition) })
	return newToolset(kept, s.unknown)
}

// Prefix returns the tools with prefix before each name. It fails if that makes a name illegal. Policies and
// middleware see the name that the tool had when they were added, so a prefix cannot defeat them.
func (s *Toolset) Prefix(prefix string) (*Toolset, error) {
	return s.change(func(t *tool) { t.Name = prefix + t.Name }).checkNames()
}

// Exact returns the tools, refusing every call that would need a repair.
func (s *Toolset) Exact() *Toolset {
	return s.change(func(t *tool) { t.exact = true })
}

// WithPolicy returns the tools with policy consulted on every valid call, after any policies that they already have.
func (s *Toolset) WithPolicy(policy Policy) *Toolset {
	return s.change(func(t *tool) {
		definition := t.Definition
		t.policies = append(slices.Clip(t.policies), func(ctx context.Context, call BoundCall) Decision {
			return policy(ctx, call.withTool(definition))
		})
	})
}

// WithMiddleware returns the tools with middleware around every call, outside any middleware that they already have.
func (s *Toolset) WithMiddleware(middleware Middleware) *Toolset {
	wrap := func(t *tool) {
		definition := t.Definition
		t.middleware = append(slices.Clip(t.middleware), func(ctx context.Context, call BoundCall, next Next) Result {
			return middleware(ctx, call.withTool(definition), next)
		})
	}
	wrapped := s.change(wrap)
	wrap(&wrapped.unknown)
	return wrapped
}

// change returns a copy of the set, with edit applied to a copy of each tool.
func (s *Toolset) change(edit func(*tool)) *Toolset {
	s = s.orEmpty()
	tools := make([]*tool, len(s.tools))
	for i, t := range s.tools {
		tools[i] = new(*t)
		edit(tools[i])
	}
	return newToolset(tools, s.unknown)
}
