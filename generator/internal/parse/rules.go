package parse

import (
	"cmp"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/rules"
)

// This file gives the validate and binding tags of a struct's fields to package rules,
// and works out which fields they make required.

// skippedTags has a bit for each of rules.Tags that is turned off around a type.
type skippedTags uint8

// with returns the tags that are turned off inside a field.
func (s skippedTags) with(tag reflect.StructTag) skippedTags {
	for i, key := range rules.Tags {
		if tag.Get(key) == rules.Skip {
			s |= 1 << i
		}
	}
	return s
}

// ruleTags returns the tags of a field that hold rules.
func (p *parser) ruleTags(field goField, skipped skippedTags, u useSite) (tags []rules.Tag) {
	if u.result || p.options.validator == noValidator {
		return nil
	}
	for i, key := range rules.Tags {
		text := field.tag.Get(key)
		if skipped.with(field.tag)&(1<<i) != 0 || text == "" && !isMalformed(field.tag, key) {
			continue
		}
		pos := u.pos // In another module, the user's own field is the place to act.
		if p.isUserCode(field) {
			pos = p.tagPos(field, key)
		}
		if text == "" {
			p.errorf(pos, "the %s tag is malformed, so Go ignores it; quote its value, and put a space between tags", key)
		} else {
			tags = append(tags, rules.Tag{Key: key, Text: text, Pos: p.position(pos)})
		}
	}
	return tags
}

// tagPos returns where one key of a field's tag stands.
func (p *parser) tagPos(field goField, key string) token.Pos {
	site := p.program.Site(field.Var)
	if i := strings.Index(" "+string(field.tag), " "+key+":"); i >= 0 && site.Tag.IsValid() {
		return site.Tag + token.Pos(len("`")+i)
	}
	return cmp.Or(site.Tag, site.Pos)
}

// fieldRules is what the tags of one field say of leaving it out.
type fieldRules struct {
	rules.Presence
	optional token.Pos // Where a keyword says that it may be left out, if one does.
}

// applyRules applies the tags of a visible member to its field.
func (p *parser) applyRules(object *model.Object, field *model.Field, m member, u useSite) {
	all := p.fieldRules[field]
	for _, tag := range p.ruleTags(m.goField(), m.skipped, u) {
		effect := rules.Apply(field.Type, tag)
		p.addLeftovers(object, m, effect.Leftovers)
		all.RefusesZero = all.RefusesZero || effect.RefusesZero
		all.SkipsZero = all.SkipsZero || effect.SkipsZero
		if effect.IsOptional && !m.annotations.has("required") {
			field.Required = false
		}
		p.checkRuled(field.Type)
	}
	p.fieldRules[field] = all
}

// noteArgument records a field or a parameter, for [parser.requireByRules].
func (p *parser) noteArgument(field *model.Field, a annotations) {
	optional, _ := a.find("optional")
	p.fieldRules[field] = fieldRules{optional: optional.pos}
}

// checkRuled makes the checks that keywords would have got, for a type and its elements.
func (p *parser) checkRuled(t *model.Type) {
	for ; t != nil; t = t.Elem {
		if len(t.Constraints) > 0 {
			limited := t
			p.deferred = append(p.deferred, func() { p.checkBounds(limited) })
		}
		if len(t.Enum) > 0 {
			delete(p.unknownEnums, t)
		}
	}
}

// addLeftovers keeps the rules of a member that the decoder does not enforce, unless it
// comes through an embedded struct whose Validate method answers for them.
func (p *parser) addLeftovers(object *model.Object, m member, leftovers []model.Leftover) {
	if slices.ContainsFunc(m.path[:len(m.path)-1], func(embedded *types.Var) bool {
		pointee, _ := deref(embedded.Type())
		return declaresMethod(pointee, "Validate")
	}) {
		return
	}
	for _, leftover := range leftovers {
		leftover.Subject += " in the " + leftover.Tag + " tag of " + m.field().Name()
		object.Leftovers = append(object.Leftovers, leftover)
	}
}

// checkOtherRules reads the tags of the fields that are not arguments: the embedded
// structs, and the fields that the model cannot set.
func (p *parser) checkOtherRules(object *model.Object, t types.Type, visible, embedded []member, u useSite) {
	for _, holder := range append([]member{{skipped: u.skipped}}, embedded...) {
		holderType := t
		if len(holder.path) > 0 {
			holderType, _ = deref(holder.field().Type())
		}
		for i, field := range goFields(holderType) {
			m := member{path: append(slices.Clip(holder.path), field.Var), index: append(slices.Clip(holder.index), i)}
			isSame := func(other member) bool { return slices.Equal(other.index, m.index) }
			switch tags := p.ruleTags(field, holder.skipped, u); {
			case slices.ContainsFunc(embedded, isSame):
				p.addLeftovers(object, m, embeddedLeftovers(field, tags))
			case field.Exported() && !slices.ContainsFunc(visible, isSame):
				p.hideFromValidator(holderType, field)
				for _, tag := range tags {
					if !p.isFromHost(field) {
						p.addLeftovers(object, m, rules.OnZero(field.Type(), tag))
					}
				}
			}
		}
	}
}

// embeddedLeftovers returns the rules on an embedded struct that have an effect of their own.
func embeddedLeftovers(field goField, tags []rules.Tag) (all []model.Leftover) {
	for _, tag := range tags {
		isRequired, leftovers := rules.OnAny(tag)
		if _, isPointer := deref(field.Type()); isPointer && isRequired {
			leftovers = append(leftovers, model.Leftover{Pos: tag.Pos, Tag: tag.Key, Subject: "the rule required"})
		}
		all = append(all, leftovers...)
	}
	return all
}

// applyFilledRules applies the tags of a field that the host fills.
func (p *parser) applyFilledRules(object *model.Object, filled *model.Filled, m member, field goField, u useSite) {
	filled.Name = field.Name()
	for _, tag := range p.ruleTags(field, u.skipped, u) {
		isRequired, leftovers := rules.OnAny(tag)
		if plain := cmp.Or(filled.Rules, plainType(field.Type())); plain != nil && len(leftovers) > 0 {
			// If the decoder can enforce more than required, it enforces that too.
			if fewer := rules.Apply(plain, tag).Leftovers; len(fewer) < len(leftovers) {
				filled.Rules, leftovers, isRequired = plain, fewer, false
			}
		}
		filled.Required = filled.Required || isRequired
		p.addLeftovers(object, m, leftovers)
	}
}

// plainType returns a type that reads the JSON of t, if t is made of basic types,
// pointers and slices that encoding/json writes in the usual way. Otherwise it returns nil.
func plainType(t types.Type) *model.Type {
	if marshalerOf(t) != "" || wellKnown[qualifiedName(t)] != model.Invalid || containsItself(t) {
		return nil
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		if kind := basicKind(t); kind != model.Invalid {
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
func (p *parser) requireByRules() {
	z := zeroValues{rules: p.fieldRules, refused: map[*model.Field]bool{}}
	for field, own := range p.fieldRules {
		for t := field.Type; t != nil; t = t.Elem {
			if z.breaksInnerRule(t) && (t != field.Type || !own.SkipsZero) {
				t.OrNull = false // Null would give the zero value too.
			}
		}
		if !z.refusesAbsence(field) {
			continue
		}
		if field.Required = true; own.optional.IsValid() {
			p.errorf(own.optional, "%s cannot be optional, since its zero value breaks a rule of a validate or binding tag; "+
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
	z.refused[field] = own.RefusesZero || z.breaksInnerRule(field.Type) && (!own.SkipsZero || field.Member().HasDefaults)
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
