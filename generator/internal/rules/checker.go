package rules

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/scope"
)

// Checker applies the rules in the tags of one package's arguments, and sees to it that each is enforced.
type Checker struct {
	*scope.Scope
	options    annotation.PackageOptions
	validator  *model.Validator // Nil unless validator= names one.
	fieldRules map[*model.Field]fieldRules
	searches   []*gotype.Search // One for each of Tags.
}

// NewChecker returns the checker of a package, and reports a validator= that names no validator.
func NewChecker(s *scope.Scope, options annotation.PackageOptions) *Checker {
	c := &Checker{Scope: s, options: options, fieldRules: map[*model.Field]fieldRules{}, searches: ruleSearches()}
	c.resolveValidator()
	return c
}

// Member is a struct's field, found directly or through embedded structs.
type Member struct {
	Path    []*types.Var // The embedded fields that lead to it, then the field.
	Index   []int        // The same, by position.
	Tag     reflect.StructTag
	Skipped Skipped // The tags that it, or a field around it, has turned off.
}

// Into returns the member for field, which has index i in the struct that m is or holds.
func (m Member) Into(i int, field gotype.Field) Member {
	return Member{append(slices.Clip(m.Path), field.Var), append(slices.Clip(m.Index), i), field.Tag, m.Skipped}
}

// Field returns the field itself.
func (m Member) Field() gotype.Field { return gotype.Field{Var: m.Path[len(m.Path)-1], Tag: m.Tag} }

// IsSame reports whether two members of one struct are the same field.
func (m Member) IsSame(other Member) bool { return slices.Equal(m.Index, other.Index) }
