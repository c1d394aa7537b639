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
	// seenFields has the fields that some tool takes as arguments. unseenFields has the fields that some tool does not,
	// with the validator's names for them.
	seenFields   map[*types.Var]bool
	unseenFields map[*types.Var]string
	searches     []*gotype.Search // One for each of tagKeys.
}

// NewChecker returns the checker of a package, and reports a validator= that names no validator.
func NewChecker(s *scope.Scope, options annotation.PackageOptions) *Checker {
	c := &Checker{Scope: s, options: options, fieldRules: map[*model.Field]fieldRules{}, searches: ruleSearches()}
	c.seenFields, c.unseenFields = map[*types.Var]bool{}, map[*types.Var]string{}
	c.resolveValidator()
	return c
}

// Member is a struct's field, found directly or through embedded structs.
type Member struct {
	Path    []*types.Var // The embedded fields that lead to it, then the field.
	Index   []int        // The same, by position.
	Tag     reflect.StructTag
	Renamed string  // What name= calls it, if anything.
	Skipped Skipped // The tags that it, or a field around it, has turned off.
}

// Into returns the member for field, which has index i in the struct that m is or holds.
func (m Member) Into(i int, field gotype.Field) Member {
	path, index := append(slices.Clip(m.Path), field.Var), append(slices.Clip(m.Index), i)
	return Member{Path: path, Index: index, Tag: field.Tag, Skipped: m.Skipped}
}

// Field returns the field itself.
func (m Member) Field() gotype.Field { return gotype.Field{Var: m.Path[len(m.Path)-1], Tag: m.Tag} }

// IsSame reports whether two members of one struct are the same field.
func (m Member) IsSame(other Member) bool { return slices.Equal(m.Index, other.Index) }
