package rules

import (
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file has the rule required on a struct, which refuses one whose fields are all zero. The validator does so only
// with the option WithRequiredStructEnabled. Its authors recommend that option, and a tool must not run on a value that
// the validator may refuse.

// isStruct reports whether t is a struct, and not a pointer to one.
func isStruct(t *model.Type) bool { return t == t.Unwrapped() && t.Underlying().Kind == model.Struct }

// finishRequiredStructs puts the rule into the schema of each required struct, or takes the rule off a struct that
// cannot be zero. It must run after every type is complete.
func (c *Checker) finishRequiredStructs() {
	z := zeroValues{rules: c.fieldRules, refused: map[*model.Field]bool{}}
	isNotZero := func(check model.ValueCheck) bool { return check.Method == model.NotZero }
	isRequired := func(field *model.Field) bool { return field.Required }
	for field := range c.fieldRules {
		for t := field.Type; t != nil; t = t.Elem {
			if !isStruct(t) || !slices.ContainsFunc(t.ValueChecks, isNotZero) {
				continue
			}
			switch body := t.Underlying(); {
			case z.breaksInnerRule(t) || t.HasFilled() || len(body.Fields) == 0:
				t.ValueChecks = slices.DeleteFunc(t.ValueChecks, isNotZero)
			case !body.HasDefaults() && !slices.ContainsFunc(body.Fields, isRequired) && body.Constraint("minProperties") == nil:
				newValue(t, Tag{Pos: field.Pos}).tighten("minProperties", "1")
			}
		}
	}
}
