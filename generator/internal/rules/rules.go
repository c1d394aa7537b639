// Package rules reads validate and binding tags as go-playground/validator v10 does,
// and turns their rules into the model's constraints. The rules that it knows are the
// rows of one table. It returns all others as leftovers, for the user's own validator,
// so that none is dropped.
package rules

import (
	"errors"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// tagKeys has the keys of the tags that hold rules: the validator's own, and gin's.
var tagKeys = []string{"validate", "binding"}

// skipTag is the tag that turns validation off for a field and all that is inside it.
const skipTag = "-"

// definition is what one rule means.
type definition struct {
	// apply adds the rule to a value's type.
	apply func(v *value, parameter string) error
	// passesZero reports whether the rule accepts a zero value, whose text is "" or "0".
	passesZero func(parameter, zero string) bool
}

// table has the rules that the decoder enforces, besides those that say where the
// others apply: omitempty, omitnil, dive, keys and endkeys.
var table = map[string]definition{
	"required": {(*value).require, never},
	"min":      limit(model.AtLeast),
	"gte":      limit(model.AtLeast),
	"gt":       limit(model.Above),
	"max":      limit(model.AtMost),
	"lte":      limit(model.AtMost),
	"lt":       limit(model.Below),
	"len":      limit(model.AtLeast, model.AtMost),
	"oneof":    {(*value).oneOf, isChoice},
	"email":    format("email", "EmailAddress"),
	"url":      format("uri", "AbsoluteURL"),
	"uuid":     format("uuid", "Format"),
	"unique":   {(*value).unique, always},
}

func always(_, _ string) bool { return true }
func never(_, _ string) bool  { return false }

// errLeftOver says that only the validator itself can enforce a rule.
var errLeftOver = errors.New("the rule is left for the validator")

// rule is one of the parts of a tag that commas separate.
type rule struct {
	text, name, parameter string
}

// unescape undoes the validator's way of writing a comma or a bar in a parameter.
var unescape = strings.NewReplacer("0x2C", ",", "0x7C", "|")

// parse splits a tag into its rules.
func parse(tag string) []rule {
	var rules []rule
	for text := range strings.SplitSeq(tag, ",") {
		name, parameter, _ := strings.Cut(text, "=")
		if strings.Contains(text, "|") {
			name = text // Alternatives are one rule, which is not in the table.
		}
		rules = append(rules, rule{text, name, unescape.Replace(parameter)})
	}
	return rules
}

// cut returns the rules before and after the first one with this name.
func cut(rules []rule, name string) (before, after []rule, found bool) {
	if i := slices.IndexFunc(rules, func(r rule) bool { return r.name == name }); i >= 0 {
		return rules[:i], rules[i+1:], true
	}
	return rules, nil, false
}

// Tag is a field's validate or binding tag.
type Tag struct {
	Key, Text string
	Pos       token.Position
	// HasValidator means that the package names a validator, which checks the value again in its own way.
	HasValidator bool
}

// applyTag adds the rules of a tag to one use of a type. Where the type is limited already, the tighter limit holds. It
// returns what the rules say of leaving the field out, and the rules that the decoder does not enforce.
func applyTag(t *model.Type, tag Tag) (absence, []model.Leftover) {
	a := &applier{tag: tag}
	ifAbsent := a.apply(t, parse(tag.Text))
	return ifAbsent, a.leftovers
}

// applier goes through one tag.
type applier struct {
	tag       Tag
	leftovers []model.Leftover
}

// leave records a rule that the decoder will not enforce, and why.
func (a *applier) leave(r rule, err error) {
	leftover := model.Leftover{Pos: a.tag.Pos, Tag: a.tag.Key, Subject: "the rule " + r.text}
	if r.name == "" || strings.TrimSpace(r.name) != r.name {
		leftover.Subject, leftover.Problem = "a rule", "is empty or has a space around it; write one comma between rules"
	} else if !errors.Is(err, errLeftOver) {
		leftover.Problem = err.Error()
	}
	a.leftovers = append(a.leftovers, leftover)
}

// apply adds the rules for a value, and then those for its elements.
func (a *applier) apply(t *model.Type, rules []rule) absence {
	v := newValue(t, a.tag)
	if v.Kind == model.Invalid {
		return absence{} // Its mistake has been reported.
	}
	ifAbsent := absenceOf(rules, v.zeroKind())
	acceptedZero := v.keywordsAcceptZero()
	own, inside, dives := cut(rules, "dive")
	if _, _, isUnique := cut(own, "unique"); isUnique && t.Kind == model.Array && t.Len > 1 && !ifAbsent.skipsZero {
		ifAbsent.refusesZero = true // The elements of an array that is left out are all equal.
	}
	// The rule required goes last, since the others may have ruled out zero by then.
	for _, r := range own {
		if r.name != "required" {
			a.applyRule(v, r)
		}
		if slices.Contains(stopRules, r.name) {
			dives = false
			break
		}
	}
	if ifAbsent.isRequired {
		a.applyRule(v, rule{text: "required", name: "required"})
	}
	v.decideZero(ifAbsent, acceptedZero)
	if dives && a.dive(v, inside).refusesZero && v.Kind == model.Array && !ifAbsent.skipsZero {
		ifAbsent.refusesZero = true // An array that is left out still has its elements.
	}
	return ifAbsent
}

// stopRules has the rules outside the table that can make the validator skip the rest of a tag. That rest must then be
// left to the validator too.
var stopRules = []string{"omitzero", "structonly", "nostructlevel"}

func (a *applier) applyRule(v *value, r rule) {
	switch definition, known := table[r.name]; {
	case r.name == "omitempty":
		v.skipsZero = !v.isIndirect()
	case r.name == "omitnil":
		// It only affects presence.
	case !known || v.hasValidatorValue():
		a.leave(r, errLeftOver)
	default:
		if err := definition.apply(v, r.parameter); err != nil {
			a.leave(r, err)
		}
	}
}

// dive applies the rules after dive to the elements of a list or a map, and any between
// keys and endkeys to the map's keys.
func (a *applier) dive(v *value, rules []rule) absence {
	dive := rule{text: "dive", name: "dive"}
	switch kind := v.Underlying().Kind; {
	case v.hasValidatorValue() || v.Kind == model.As || v.Kind == model.Any || v.Kind == model.Bytes:
		a.leave(dive, errLeftOver)
	case kind != model.List && kind != model.Array && kind != model.Map:
		a.leave(dive, errors.New("is for lists and maps; remove it, since the rules inside a struct hold without it"))
	case v.Kind == model.Ref: // All uses of a recursive type share its elements.
		if len(rules) > 0 {
			a.leave(dive, errLeftOver)
		}
	case len(rules) > 0 && rules[0].name == "keys" && kind != model.Map:
		a.leave(rules[0], errors.New("is for maps; remove it"))
	default:
		if len(rules) > 0 && rules[0].name == "keys" {
			var ofKeys []rule
			ofKeys, rules, _ = cut(rules[1:], "endkeys")
			a.apply(v.Key, ofKeys)
		}
		v.Dives = true
		return a.apply(v.Elem, rules)
	}
	return absence{}
}
