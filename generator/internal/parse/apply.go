package parse

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// apply puts annotations on one use of an argument's type. A keyword that the
// type already has, from its declaration, is replaced.
func (p *parser) apply(t *model.Type, a annotations) {
	inner := t.Unwrapped()
	if inner.Kind == model.Invalid {
		return
	}
	for i, s := range a {
		k, target := model.FindKeyword(s.key), inner
		if k.Fits != nil {
			if target = p.fit(inner, k, s); target == nil {
				continue
			}
		}
		first := !a[:i].has(s.key)
		switch {
		case k.IsConstraint():
			p.constrain(target, k, s)
		case s.key == "enum" && first:
			p.applyEnum(target, a.all("enum"))
			delete(p.unknownEnums, target)
		case s.key == "open":
			target.Enum, target.EnumIsImplied = nil, false
			delete(p.unknownEnums, target)
		case s.key == "default" && first:
			p.applyDefault(t, a.all("default"))
		case s.key == "example":
			p.applyExample(t, s, first)
		case s.key == "description":
			inner.Describe(s.value)
		case s.key == "title":
			inner.Title = s.value
		case s.key == "nullable":
			t.OrNull = t.OrNull || !t.TakesNull()
		case s.key == "type" && s.value != t.JSONType():
			p.errorf(s.pos, "type=%s is not the JSON type of %s; remove it, or say which Go type its JSON has with as=",
				s.value, p.typeString(t.Go))
		}
	}
}

// fit returns the type that a keyword applies to: t, or the elements of a list. If the keyword
// fits neither, that is an error and fit returns nil.
func (p *parser) fit(t *model.Type, k *model.Keyword, s setting) *model.Type {
	target := t
	for k.Fits.OnElements && (target.Kind == model.List || target.Kind == model.Array) {
		target = target.Elem.Unwrapped()
	}
	if kind := target.Underlying().Kind; k.Fits.Has(kind) {
		return target
	} else if kind == model.Invalid {
		return nil
	}
	hint := "remove it"
	for _, other := range model.Keywords {
		// The same limit may exist for this type, as minItems does for minLength.
		if k.Limit != 0 && other.Limit == k.Limit && other.Fits.Has(t.Underlying().Kind) {
			hint = "did you mean " + other.Name + "?"
		}
	}
	if libraryTexts[qualifiedName(t.Go)].isNumber() {
		hint = "it travels as a string, so limit it with pattern= or in a Validate method"
	}
	if t.Kind == model.Map && k.Fits.OnElements {
		hint = "to limit a map's keys or values, put it on a named type for them"
	}
	p.errorf(s.pos, "%s is for %s and does not fit %s; %s", s.key, k.Fits.Name, p.typeString(t.Go), hint)
	return nil
}

// constrain adds a constraint to t, or replaces the one of the same keyword.
func (p *parser) constrain(t *model.Type, k *model.Keyword, s setting) {
	c := model.Constraint{Keyword: k, Literal: model.Literal{JSON: constraintJSON(k, s.value), Pos: p.position(s.pos)}}
	_, hasUnit := model.ParseDuration(s.value)
	switch {
	case c.IsBound() && hasUnit != (t.Kind == model.Duration):
		p.errorf(s.pos, "%s=%s does not fit %s; give a duration's bound with its unit, as in 90s, and a number's without",
			s.key, s.value, p.typeString(t.Go))
		return
	case c.IsBound() && t.Kind == model.Number && !survivesFloat(c.Literal):
		p.errorf(s.pos, "%s=%s has too many digits to be enforced exactly on %s; "+
			"round it to 15 digits, or use an integer type", s.key, s.value, p.typeString(t.Go))
		return
	case t.Kind == model.Ref && (t.Decl.Body.Constraint(s.key) != nil || s.key == "uniqueItems"):
		p.errorf(s.pos, "%s cannot be changed for one use of %s; give it on the type alone", s.key, p.typeString(t.Go))
		return
	case s.key == "format" && t.Kind == model.Time && s.value != "date" && s.value != "date-time",
		s.key == "format" && t.Kind == model.Duration && s.value != "duration":
		p.errorf(s.pos, "format=%s does not fit %s; remove it, or use a string", s.value, p.typeString(t.Go))
		return
	}
	if len(t.Constraints) == 0 {
		p.deferred = append(p.deferred, func() { p.checkBounds(t) })
	}
	if earlier := t.Constraint(s.key); earlier != nil {
		*earlier = c
	} else {
		t.Constraints = append(t.Constraints, c)
	}
}

// constraintJSON returns a keyword's value, which checkValue has accepted, as JSON.
func constraintJSON(k *model.Keyword, value string) string {
	switch k.Takes {
	case model.NoValue:
		return "true"
	case model.CountValue:
		n, _ := parseCount(value)
		return strconv.Itoa(n)
	case model.BoundValue, model.DivisorValue:
		if _, hasUnit := model.ParseDuration(value); !hasUnit {
			return value
		}
	default:
	}
	return model.Quote(value)
}

// survivesFloat reports whether a number is unchanged by conversion to a float64 and back
// to text. That text is what the decoder compares a json.Number with.
func survivesFloat(number model.Literal) bool {
	nearest, _ := number.Rat().Float64()
	return model.Literal{JSON: strconv.FormatFloat(nearest, 'e', -1, 64)}.Rat().Cmp(number.Rat()) == 0
}

// literal returns a keyword's value as JSON for t.
func (p *parser) literal(t *model.Type, s setting) (model.Literal, bool) {
	value := model.Literal{JSON: model.Quote(s.value), Pos: p.position(s.pos)}
	var compact bytes.Buffer
	switch kind := t.JSONType(); {
	case kind == "string":
	case json.Compact(&compact, []byte(s.value)) == nil:
		value.JSON = compact.String()
	case kind != "":
		p.errorf(s.pos, "the %s %s is not JSON; write a JSON %s, inside Go quotes if it has spaces", s.key, s.value, kind)
		return value, false
	}
	return value, true
}

// isItem reports whether a tag gives one item of a list, as invopop reads it.
func isItem(t *model.Type, s setting) bool {
	kind := t.Unwrapped().Kind
	return s.fromTag && (kind == model.List || kind == model.Array) && !strings.HasPrefix(s.value, "[")
}

func (p *parser) applyDefault(t *model.Type, given annotations) {
	target, listed := t, isItem(t, given[0])
	if listed {
		target = t.Unwrapped().Elem
	} else if len(given) > 1 {
		p.errorf(given[1].pos, "default is given twice; remove one")
	}
	var items []string
	for _, s := range given {
		item, ok := p.literal(target, s)
		if !ok {
			return
		}
		items = append(items, item.JSON)
	}
	value := &model.Literal{JSON: items[0], Pos: p.position(given[0].pos)}
	if listed {
		value.JSON = "[" + strings.Join(items, ",") + "]"
	}
	t.Unwrapped().Default = value
	p.deferValueChecks(t)
}

func (p *parser) applyExample(t *model.Type, s setting, first bool) {
	if isItem(t, s) {
		t = t.Unwrapped().Elem
	}
	if inner := t.Unwrapped(); first {
		inner.Examples = nil
	}
	if value, ok := p.literal(t, s); ok {
		t.Unwrapped().Examples = append(t.Unwrapped().Examples, value)
		p.deferValueChecks(t)
	}
}

// applyEnum limits t to the given values, or for a bare enum to its constants.
func (p *parser) applyEnum(t *model.Type, given annotations) {
	t.EnumIsImplied = false
	if !given[0].hasValue && len(given) == 1 {
		if constants := p.constants(t); len(constants) > 0 {
			t.Enum = constants
		} else if len(t.Enum) == 0 {
			p.errorf(given[0].pos, "%s has no constants that are written as they are; list the values, as in enum=a enum=b",
				p.typeString(t.Go))
		}
		return
	}
	// The values are checked against the type as it was, so that they can only narrow it.
	before := *t
	before.Quoted, t.Enum = false, nil
	for _, s := range given {
		if !s.hasValue {
			p.errorf(s.pos, "enum without a value stands for the type's constants; use either that or enum=VALUE")
			continue
		}
		value, ok := p.literal(&before, s)
		if !ok || slices.ContainsFunc(t.Enum, func(v model.EnumValue) bool { return v.JSON == value.JSON }) {
			continue
		}
		entry := model.EnumValue{JSON: value.JSON}
		if i := slices.IndexFunc(before.Enum, func(v model.EnumValue) bool { return v.JSON == value.JSON }); i >= 0 {
			entry = before.Enum[i]
		}
		t.Enum = append(t.Enum, entry)
		p.deferred = append(p.deferred, func() {
			before.Constraints = t.Constraints
			p.checkLiteral("enum value", &before, value)
		})
	}
}
