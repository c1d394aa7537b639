package rules

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// Presence is what the rules say of a field that is left out, and so has its zero value.
type Presence struct {
	RefusesZero bool // The zero value, or nil, breaks a rule.
	SkipsZero   bool // The zero value is exempt from the later rules, and from those inside it.
	IsOptional  bool // A rule is about the field's absence, so the model may leave it out.

	isRequired bool // The rule required stands before any omitempty.
}

// zeroKind is the kind of zero value that a type has.
type zeroKind int

const (
	plain      zeroKind = iota // A number or a struct. Limits see it as 0.
	nilList                    // A nil slice or map. Limits see its length.
	text                       // The empty string.
	nilPointer                 // A nil pointer or interface. It fails whichever rule is first, unless that is omitempty.
	null                       // The null of a nullable type, which only required refuses.
)

// zeroKindOf returns the kind of zero value of a Go type that is not a nullable one.
func zeroKindOf(t types.Type) zeroKind {
	switch t := t.Underlying().(type) {
	case *types.Pointer, *types.Interface:
		return nilPointer
	case *types.Slice, *types.Map:
		return nilList
	case *types.Basic:
		if t.Info()&types.IsString != 0 {
			return text
		}
	}
	return plain
}

// presenceOf works out what the validator would do with a zero value under these rules.
func presenceOf(rules []rule, zero zeroKind) Presence {
	var p Presence
	for i, r := range rules {
		definition, known := table[r.name]
		switch {
		case r.name == "omitempty", r.name == "omitzero", r.name == "omitnil" && zero != plain && zero != text:
			p.SkipsZero, p.IsOptional = true, true
			return p
		case r.name == "dive":
			p.RefusesZero = p.RefusesZero || zero == nilPointer && i == 0
			return p
		case !known:
			// These decide by other fields whether this one is needed.
			p.IsOptional = p.IsOptional || strings.HasPrefix(r.name, "required_") || strings.HasPrefix(r.name, "excluded_")
		case r.name == "required":
			p.RefusesZero, p.isRequired = true, true
		case zero == nilPointer, zero == text && !definition.passesZero(r.parameter, ""),
			(zero == plain || zero == nilList) && !definition.passesZero(r.parameter, "0"):
			p.RefusesZero = true
		}
	}
	return p
}

// OnZero returns the rules that a field does not meet, or may not, if nothing ever sets it.
func OnZero(t types.Type, tag Tag) []model.Leftover {
	a := &applier{tag: tag}
	rules := parse(tag.Text)
	if presenceOf(rules, zeroKindOf(t)).RefusesZero {
		return []model.Leftover{{
			Pos: tag.Pos, Tag: tag.Key, Subject: "a rule",
			Problem: "refuses the zero value, and the model cannot set this field; have the host fill it with from=",
		}}
	}
	for _, r := range rules {
		if slices.Contains([]string{"omitempty", "omitzero", "omitnil", "dive"}, r.name) {
			break
		}
		if _, known := table[r.name]; !known {
			a.leave(r, errLeftOver)
		}
	}
	return a.leftovers
}

// OnAny reads the tag of a value that nothing is known about. Only required can be
// enforced there.
func OnAny(tag Tag) (isRequired bool, leftovers []model.Leftover) {
	a := &applier{tag: tag}
	rules := parse(tag.Text)
	for _, r := range rules {
		if !slices.Contains([]string{"required", "omitempty", "omitnil"}, r.name) {
			a.leave(r, errLeftOver)
		}
	}
	return presenceOf(rules, plain).isRequired, a.leftovers
}
