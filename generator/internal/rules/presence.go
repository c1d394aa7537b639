package rules

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// absence is what the rules say of a field that is left out, and so has its zero value.
type absence struct {
	refusesZero bool // The zero value, or nil, breaks a rule.
	skipsZero   bool // The zero value is exempt from the later rules, and from those inside it.
	isOptional  bool // A rule is about the field's absence, so the model may leave it out.

	isRequired bool // The rule required stands before any omitempty.
}

// zeroKind is the kind of zero value that a type has.
type zeroKind int

const (
	plain      zeroKind = iota // A number or a struct. Limits see it as 0.
	nilList                    // A nil slice or map. Limits see its length.
	text                       // The empty string.
	nilPointer                 // A nil pointer or interface. It fails whichever rule is first, unless that is omitempty.
	null                       // The null of a nullable type where no validator runs. Only required refuses it.
)

// nullKind returns what the null of a nullable type is to the rules of a tag. The validator sees a nil pointer in it.
func (tag Tag) nullKind() zeroKind {
	if tag.HasValidator {
		return nilPointer
	}
	return null
}

// zeroKindOf returns the kind of zero value that a Go type has under a tag.
func zeroKindOf(t types.Type, tag Tag) zeroKind {
	if gotype.WellKnown[gotype.QualifiedName(t)] == model.Nullable {
		return tag.nullKind()
	}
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

// absenceOf works out what the validator would do with a zero value under these rules.
func absenceOf(rules []rule, zero zeroKind) absence {
	var p absence
	for _, r := range rules {
		switch {
		case r.name == "omitempty", r.name == "omitzero", r.name == "omitnil" && zero != plain && zero != text:
			p.skipsZero, p.isOptional = true, true
			return p
		case r.name == "dive", r.name == "structonly", r.name == "nostructlevel":
			p.refusesZero = p.refusesZero || zero == nilPointer && r == rules[0]
			return p
		case strings.HasPrefix(r.name, "required_"), strings.HasPrefix(r.name, "excluded_"):
			p.isOptional = true // Other fields decide whether this one is needed.
		case r.name == "required":
			p.refusesZero, p.isRequired = true, true
		case r.name == "omitnil", r.name == "skip_unless", r.name == "isdefault", zero == null:
		case zero == nilPointer || !passesZero(r, zero):
			p.refusesZero = true
		}
	}
	return p
}

// passesZero reports whether a rule accepts a zero value that is not nil, or may do so for some values of other
// fields. A rule that is not known is taken to refuse zero, since an optional field has omitempty by convention.
func passesZero(r rule, zero zeroKind) bool {
	if strings.Contains(r.text, "|") {
		alternatives := parse(strings.ReplaceAll(r.text, "|", ","))
		return slices.ContainsFunc(alternatives, func(r rule) bool { return passesZero(r, zero) })
	}
	printed := "0"
	if zero == text {
		printed = ""
	}
	if definition, known := table[r.name]; known {
		return definition.passesZero(r.parameter, printed)
	}
	namesZero := r.parameter == printed || zero != text && (r.parameter == "false" || sign(r.parameter) == 0)
	switch r.name {
	case "eq", "eq_ignore_case":
		return namesZero
	case "ne", "ne_ignore_case":
		return !namesZero
	case "noneof", "noneofci":
		return !isChoice(r.parameter, printed)
	case "boolean", "number", "numeric", "latitude", "longitude":
		return zero != text
	case "isdefault", "ascii", "printascii", "multibyte", "url_encoded", "unix_addr",
		"excludes", "excludesall", "excludesrune", "startsnotwith", "endsnotwith":
		return true
	}
	return strings.HasSuffix(r.name, "field") || strings.HasPrefix(r.name, "field")
}

// leftoversIfUnset returns the rules that a field breaks, or may break, if it keeps its zero value.
func leftoversIfUnset(t types.Type, tag Tag) []model.Leftover {
	a := &applier{tag: tag}
	rules := parse(tag.Text)
	if absenceOf(rules, zeroKindOf(t, tag)).refusesZero {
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

// readOnUnknown reads the tag of a value whose type is not resolved. The decoder can enforce only the rule required
// there.
func readOnUnknown(tag Tag) (isRequired bool, leftovers []model.Leftover) {
	a := &applier{tag: tag}
	rules := parse(tag.Text)
	for _, r := range rules {
		if !slices.Contains([]string{"required", "omitempty", "omitnil"}, r.name) {
			a.leave(r, errLeftOver)
		}
	}
	return absenceOf(rules, plain).isRequired, a.leftovers
}
