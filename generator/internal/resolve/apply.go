package resolve

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/constraint"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
)

// apply puts annotations on one use of an argument's type. A keyword that the
// type already has, from its declaration, is replaced.
func (r *Resolver) apply(t *model.Type, a annotation.List) {
	inner := t.Unwrapped()
	if inner.Kind == model.Invalid {
		return
	}
	for i, s := range a {
		k, target := model.FindKeyword(s.Key), inner
		if k.Fits != nil {
			if target = r.fit(inner, k, s); target == nil {
				continue
			}
		}
		first := !a[:i].Has(s.Key)
		switch {
		case k.IsConstraint():
			r.constrain(target, k, s)
		case s.Key == "enum" && first:
			r.applyEnum(target, a.All("enum"))
			delete(r.unknownEnums, target)
		case s.Key == "open":
			target.Enum, target.EnumIsImplied = nil, false
			delete(r.unknownEnums, target)
		case s.Key == "default" && first:
			r.applyDefault(t, a.All("default"))
		case s.Key == "example":
			r.applyExample(t, s, first)
		case s.Key == "check":
			r.applyCheck(t, s)
		case s.Key == "varies":
			r.Errorf(s.Pos, "varies has no effect without from=; add that, or remove it")
		case s.Key == "description":
			inner.Describe(s.Value)
		case s.Key == "title":
			inner.Title = s.Value
		case s.Key == "nullable":
			t.OrNull = t.OrNull || !t.TakesNull()
		case s.Key == "type" && s.Value != t.JSONType():
			r.Errorf(s.Pos, "type=%s is not the JSON type of %s; remove it, or say which Go type its JSON has with as=",
				s.Value, r.TypeString(t.Go))
		}
	}
}

// fit returns the type that a keyword applies to: t, or the elements of a list. If the keyword
// fits neither, that is an error and fit returns nil.
func (r *Resolver) fit(t *model.Type, k *model.Keyword, s annotation.Setting) *model.Type {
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
	if library.IsNumberText(t.Go) {
		hint = "it travels as a string, so limit it with pattern= or in a Validate method"
	}
	if t.Kind == model.Map && k.Fits.OnElements {
		hint = "to limit a map's keys or values, put it on a named type for them"
	}
	r.Errorf(s.Pos, "%s is for %s and does not fit %s; %s", s.Key, k.Fits.Name, r.TypeString(t.Go), hint)
	return nil
}

// constrain adds a constraint to t, and has its limits checked once they are all known.
func (r *Resolver) constrain(t *model.Type, k *model.Keyword, s annotation.Setting) {
	isFirst := len(t.Constraints) == 0
	constraint.Add(r.Log, t, r.TypeString(t.Go), k, s)
	if isFirst && len(t.Constraints) > 0 {
		r.Later(func() { constraint.CheckBounds(r.Log, t) })
	}
}

// literal returns a keyword's value as JSON for t.
func (r *Resolver) literal(t *model.Type, s annotation.Setting) (model.Literal, bool) {
	value := model.Literal{JSON: model.Quote(s.Value), Pos: r.Position(s.Pos)}
	var compact bytes.Buffer
	switch kind := t.JSONType(); {
	case kind == "string":
	case json.Compact(&compact, []byte(s.Value)) == nil:
		value.JSON = compact.String()
	case kind != "":
		r.Errorf(s.Pos, "the %s %s is not JSON; write a JSON %s, inside Go quotes if it has spaces", s.Key, s.Value, kind)
		return value, false
	}
	return value, true
}

// isItem reports whether a tag gives one item of a list, as invopop reads it.
func isItem(t *model.Type, s annotation.Setting) bool {
	kind := t.Unwrapped().Kind
	return s.FromTag && (kind == model.List || kind == model.Array) && !strings.HasPrefix(s.Value, "[")
}

func (r *Resolver) applyDefault(t *model.Type, given annotation.List) {
	target, listed := t, isItem(t, given[0])
	if listed {
		target = t.Unwrapped().Elem
	} else if len(given) > 1 {
		r.Errorf(given[1].Pos, "default is given twice; remove one")
	}
	var items []string
	for _, s := range given {
		item, ok := r.literal(target, s)
		if !ok {
			return
		}
		items = append(items, item.JSON)
	}
	value := &model.Literal{JSON: items[0], Pos: r.Position(given[0].Pos)}
	if listed {
		value.JSON = "[" + strings.Join(items, ",") + "]"
	}
	t.Unwrapped().Default = value
	r.deferValueChecks(t)
}

func (r *Resolver) applyExample(t *model.Type, s annotation.Setting, first bool) {
	if isItem(t, s) {
		t = t.Unwrapped().Elem
	}
	if inner := t.Unwrapped(); first {
		inner.Examples = nil
	}
	if value, ok := r.literal(t, s); ok {
		t.Unwrapped().Examples = append(t.Unwrapped().Examples, value)
		r.deferValueChecks(t)
	}
}

// applyEnum limits t to the given values, or for a bare enum to its constants.
func (r *Resolver) applyEnum(t *model.Type, given annotation.List) {
	t.EnumIsImplied = false
	if !given[0].HasValue && len(given) == 1 {
		if constants := r.constants(t); len(constants) > 0 {
			t.Enum = constants
		} else if len(t.Enum) == 0 {
			r.Errorf(given[0].Pos, "%s has no constants that are written as they are; list the values, as in enum=a enum=b",
				r.TypeString(t.Go))
		}
		return
	}
	// The values are checked against the type as it was, so that they can only narrow it.
	before := *t
	before.Quoted, t.Enum = false, nil
	for _, s := range given {
		if !s.HasValue {
			r.Errorf(s.Pos, "enum without a value stands for the type's constants; use either that or enum=VALUE")
			continue
		}
		value, ok := r.literal(&before, s)
		if !ok || slices.ContainsFunc(t.Enum, func(v model.EnumValue) bool { return v.JSON == value.JSON }) {
			continue
		}
		entry := model.EnumValue{JSON: value.JSON}
		if i := slices.IndexFunc(before.Enum, func(v model.EnumValue) bool { return v.JSON == value.JSON }); i >= 0 {
			entry = before.Enum[i]
		}
		t.Enum = append(t.Enum, entry)
		r.Later(func() {
			before.Constraints = t.Constraints
			r.checkLiteral("enum value", &before, value)
		})
	}
}

// deferValueChecks checks t's default and examples once all its keywords are known.
func (r *Resolver) deferValueChecks(t *model.Type) {
	r.Later(func() {
		inner := t.Unwrapped()
		if inner.Default != nil {
			r.checkLiteral("default", t, *inner.Default)
		}
		for _, example := range inner.Examples {
			r.checkLiteral("example", t, example)
		}
	})
}

func (r *Resolver) checkLiteral(what string, t *model.Type, value model.Literal) {
	if faults := plan.Check(t, value.JSON); len(faults) > 0 {
		r.ErrorAt(value.Pos, "the %s %s breaks its own schema (%s); change one of them", what, value.JSON, faults[0])
	}
}

// checkAfterRules checks the limits that validator rules have put on a type and its elements, as if keywords had set
// them.
func (r *Resolver) checkAfterRules(t *model.Type) {
	for ; t != nil; t = t.Elem {
		if len(t.Constraints) > 0 {
			limited := t
			r.Later(func() { constraint.CheckBounds(r.Log, limited) })
		}
		if len(t.Enum) > 0 {
			delete(r.unknownEnums, t)
		}
	}
}
