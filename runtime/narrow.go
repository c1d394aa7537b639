package runtime

import (
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime/internal/parameters"
)

// Narrow returns the tools with one string argument limited to values, such as the projects of the signed-in user.
// The model sees them in the schema, and a call is refused if the tool would get any other, even through a default. The
// argument becomes required, unless it has a default that is allowed, and so do the objects around it. None of them
// can be null.
//
// The path is the argument's wire name, with dots for nested fields, and passes through lists: "items.project". If the
// argument already has an enum, only the values that are in both remain. When none remains, the tool is left out.
//
// Narrow is cheap enough to call for each request, and a paused run can resume with other values.
func (s *Toolset) Narrow(tool, path string, values ...string) (*Toolset, error) {
	s = s.orEmpty()
	position, ok := s.positions[tool]
	if !ok {
		return nil, fmt.Errorf("narrowing %q: %w", tool, ErrUnknownTool)
	}
	narrowed := *s.tools[position]
	schema, restriction, err := narrowed.declared.Narrow(narrowed.restrictions, path, values)
	if err != nil {
		return nil, fmt.Errorf("narrowing %q: %w", tool, err)
	}
	if len(restriction.Values) == 0 {
		return s.Filter(func(other Definition) bool { return other.Name != tool }), nil
	}
	narrowed.Parameters = schema
	narrowed.restrictions = slices.Concat(narrowed.restrictions, []parameters.Restriction{restriction})
	tools := slices.Clone(s.tools)
	tools[position] = &narrowed
	return newToolset(tools, s.unknown), nil
}

// checkRestrictions returns a fault for each value of a bound call that Narrow does not allow.
func (j *job) checkRestrictions() []Remark {
	arguments, canonical := effectiveArguments(j.binding, j.call.Arguments)
	var faults []Remark
	for _, restriction := range j.tool.restrictions {
		restriction.Check(arguments, canonical, func(path, message string) {
			if len(faults) < spell.MaxRemarks {
				faults = append(faults, Remark{Path: path, Message: message})
			}
		})
	}
	return faults
}
