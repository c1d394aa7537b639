package rules

import (
	"cmp"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file applies the validate and binding tags of a struct's fields, and works out which fields they make required.

// Skipped has a bit for each of [tagKeys] that is turned off around a type.
type Skipped uint8

// with returns the tags that are turned off inside a field.
func (s Skipped) with(tag reflect.StructTag) Skipped {
	for i, key := range tagKeys {
		if tag.Get(key) == skipTag {
			s |= 1 << i
		}
	}
	return s
}

// ruleTags returns the tags of a field that hold rules.
func (c *Checker) ruleTags(field gotype.Field, skipped Skipped, usePos token.Pos) (tags []Tag) {
	if c.options.Validator == annotation.NoValidator {
		return nil
	}
	for i, key := range tagKeys {
		text := field.Tag.Get(key)
		if skipped.with(field.Tag)&(1<<i) != 0 || text == "" && !annotation.IsMalformed(field.Tag, key) {
			continue
		}
		pos := usePos // In another module, the user's own field is the place to act.
		if c.IsUserCode(field) {
			pos = c.TagPos(field, key)
		}
		if text == "" {
			c.Errorf(pos, "the %s tag is malformed, so Go ignores it; quote its value, and put a space between tags", key)
		} else {
			tags = append(tags, Tag{Key: key, Text: text, Pos: c.Position(pos), HasValidator: c.validator != nil})
		}
	}
	return tags
}

// fieldRules is what the tags of one field say of leaving it out.
type fieldRules struct {
	absence
	optional token.Pos // Where a keyword says that it may be left out, if one does.
}

// ApplyVisible applies the tags of a visible member to its field, and reports whether there were any. The struct is
// used at pos. If isRequired, a keyword requires the field.
func (c *Checker) ApplyVisible(
	object *model.Object, field *model.Field, m Member, isRequired bool, pos token.Pos,
) bool {
	all, tags := c.fieldRules[field], c.ruleTags(m.Field(), m.Skipped, pos)
	for _, tag := range tags {
		ifAbsent, leftovers := applyTag(field.Type, tag)
		addLeftovers(object, m, leftovers)
		all.refusesZero = all.refusesZero || ifAbsent.refusesZero
		all.skipsZero = all.skipsZero || ifAbsent.skipsZero
		if ifAbsent.isOptional && !isRequired {
			field.Required = false
		}
	}
	c.fieldRules[field] = all
	return len(tags) > 0
}

// NoteArgument records a field or a parameter, which its rules may make required.
func (c *Checker) NoteArgument(field *model.Field, a annotation.List) {
	optional, _ := a.Find("optional")
	c.fieldRules[field] = fieldRules{optional: optional.Pos}
}

// addLeftovers keeps the rules of a member that the decoder does not enforce.
func addLeftovers(object *model.Object, m Member, leftovers []model.Leftover) {
	for _, leftover := range leftovers {
		leftover.Recorded = recorded(m.Field(), leftover)
		leftover.Subject += " in the " + leftover.Tag + " tag of " + m.Field().Name()
		object.Leftovers = append(object.Leftovers, leftover)
	}
}

// ApplyOthers reads the tags of the fields that are not arguments: the embedded
// structs, and the fields that the model cannot set.
func (c *Checker) ApplyOthers(object *model.Object, s Struct) {
	for _, holder := range append([]Member{{Skipped: s.Skipped}}, s.Embedded...) {
		holderType := s.Type
		if len(holder.Path) > 0 {
			holderType, _ = gotype.Deref(holder.Field().Type())
		}
		for i, field := range gotype.Fields(holderType) {
			m := holder.Into(i, field)
			switch tags := c.ruleTags(field, holder.Skipped, s.Pos); {
			case slices.ContainsFunc(s.Embedded, m.IsSame):
				addLeftovers(object, m, embeddedLeftovers(field, tags))
			case slices.ContainsFunc(s.Visible, m.IsSame):
				c.showToValidator(holderType, s.Visible[slices.IndexFunc(s.Visible, m.IsSame)])
			case field.Exported():
				c.unseenFields[field.Var] = validatorName(holderType, field)
				for _, tag := range tags {
					if !s.IsFromHost(field) {
						addLeftovers(object, m, leftoversIfUnset(field.Type(), tag))
					}
				}
			}
		}
	}
}

// embeddedLeftovers returns the rules on an embedded struct that have an effect of their own.
func embeddedLeftovers(field gotype.Field, tags []Tag) (all []model.Leftover) {
	for _, tag := range tags {
		isRequired, leftovers := readOnUnknown(tag)
		if _, isPointer := gotype.Deref(field.Type()); isPointer && isRequired {
			leftovers = append(leftovers, model.Leftover{Pos: tag.Pos, Tag: tag.Key, Subject: "the rule required"})
		}
		all = append(all, leftovers...)
	}
	return all
}

// ApplyFilled applies the tags of a field that the host fills.
func (c *Checker) ApplyFilled(object *model.Object, filled *model.Filled, m Member, pos token.Pos) {
	field := m.Field()
	filled.Name = field.Name()
	for _, tag := range c.ruleTags(field, m.Skipped, pos) {
		isRequired, leftovers := readOnUnknown(tag)
		if plain := cmp.Or(filled.Rules, plainType(field.Type())); plain != nil && len(leftovers) > 0 {
			// The value goes through the decoder only if that enforces more rules than required alone.
			if _, fewer := applyTag(plain, tag); len(fewer) < len(leftovers) {
				filled.Rules, leftovers, isRequired = plain, fewer, false
			}
		}
		filled.Required = filled.Required || isRequired
		addLeftovers(object, m, leftovers)
	}
}

// plainType returns a type that reads the JSON of t, if t is made of basic types,
// pointers and slices that encoding/json writes in the usual way. Otherwise it returns nil.
func plainType(t types.Type) *model.Type {
	if gotype.MarshalerOf(t) != "" || gotype.WellKnown[gotype.QualifiedName(t)] != model.Invalid ||
		gotype.ContainsItself(t) {
		return nil
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		if kind := gotype.BasicKind(t); kind != model.Invalid {
			return &model.Type{Kind: kind, Go: t}
		}
	case *types.Pointer:
		if elem := plainType(t.Elem()); elem != nil {
			return &model.Type{Kind: model.Pointer, Go: types.NewPointer(elem.Go), Elem: elem, OrNull: true}
		}
	case *types.Slice:
		if elem := plainType(t.Elem()); elem != nil && elem.Basic() != types.Uint8 {
			return &model.Type{Kind: model.List, Go: types.NewSlice(elem.Go), Elem: elem, OrNull: true}
		}
	}
	return nil
}

// requireByRules makes each field required whose absence would break a rule, its own or
// one inside it. It waits until every type is complete, since a struct may be recursive.
func (c *Checker) requireByRules() {
	z := zeroValues{rules: c.fieldRules, refused: map[*model.Field]bool{}}
	for field, own := range c.fieldRules {
		for t := field.Type; t != nil; t = t.Elem {
			if z.breaksInnerRule(t) && (t != field.Type || !own.skipsZero) {
				t.OrNull = false // Null would give the zero value too.
			}
		}
		if !z.refusesAbsence(field) {
			continue
		}
		if field.Required = true; own.optional.IsValid() {
			c.Errorf(own.optional, "%s cannot be optional, since its zero value breaks a rule of a validate or binding tag; "+
				"give it a default, make it a pointer, or put omitempty first in its tag", field.Name)
		}
	}
}

// zeroValues finds out whether zero values break rules. It keeps its answers, since many
// ways may lead to one struct.
type zeroValues struct {
	rules   map[*model.Field]fieldRules
	refused map[*model.Field]bool
}

func (z zeroValues) refusesAbsence(field *model.Field) bool {
	if answer, known := z.refused[field]; known || field.Type.Unwrapped().Default != nil {
		return answer
	}
	z.refused[field] = false // This ends the search in a struct that holds itself, which does not compile.
	own := z.rules[field]
	// Defaults make an absent struct differ from zero, so that omitempty does not pass over it.
	z.refused[field] = own.refusesZero || z.breaksInnerRule(field.Type) && (!own.skipsZero || field.Member().HasDefaults)
	return z.refused[field]
}

// breaksInnerRule reports whether t is a struct, or an array of them, that cannot be empty.
func (z zeroValues) breaksInnerRule(t *model.Type) bool {
	for t.Kind == model.Array && t.Len > 0 {
		t = t.Elem
	}
	object := t.Underlying().Object
	return t == t.Unwrapped() && object != nil && slices.ContainsFunc(object.Fields, z.refusesAbsence)
}

// SkippedInside returns the tags that are turned off inside a member.
func (c *Checker) SkippedInside(m Member) Skipped {
	if c.options.Validator == annotation.NoValidator {
		return 0
	}
	return m.Skipped.with(m.Tag)
}

// Struct is a struct in the arguments, with its members.
type Struct struct {
	Type              types.Type
	Pos               token.Pos // Where it is used.
	Skipped           Skipped   // The tags that are turned off around it.
	Visible, Embedded []Member
	IsFromHost        func(gotype.Field) bool
}
