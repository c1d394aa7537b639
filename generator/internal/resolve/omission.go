package resolve

import (
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file keeps the model from escaping from= or check= by leaving a value out.

func needsHost(t *model.Type) bool { return t.HasFilled() || t.HasChecks() }

// hostFields returns the fields of the tools' arguments that have from= or check= somewhere inside.
func (r *Resolver) hostFields(tools []*model.Tool) (fields []*model.Field) {
	if len(r.hostFuncs) == 0 {
		return nil
	}
	model.Walk(func(t *model.Type) bool {
		if t.Object != nil && needsHost(t) {
			fields = append(fields, t.Fields...)
		}
		return needsHost(t)
	}, argumentsOf(tools)...)
	return slices.DeleteFunc(fields, func(field *model.Field) bool { return !needsHost(field.Type) })
}

// requireChecked makes each checked argument required, together with each struct around it, unless the argument has a
// default or the keyword optional. Without that keyword, the model cannot send null or an empty list for it either.
func (r *Resolver) requireChecked(tools []*model.Tool) {
	for _, field := range r.hostFields(tools) {
		if mustBeGiven(field) && field.Oneof == "" {
			field.Required = true
		}
		for t := field.Type; t != nil && !field.SaysOptional; t = t.Elem {
			if t.Kind == model.Nullable && needsHost(t) && (isChecked(t) || isObject(t)) {
				t.NotNull = true
			}
			r.refuseEmpty(t)
		}
	}
}

// refuseEmpty makes a list or a map of checked values need an item, unless it has a minimum or an empty default. An
// empty filter has nothing to check, and often means "all". A list of objects may be empty, as at the leaves of a tree.
func (r *Resolver) refuseEmpty(t *model.Type) {
	keyword := map[model.Kind]string{model.List: "minItems", model.Map: "minProperties"}[t.Kind]
	if keyword == "" || t.Constraint(keyword) != nil || t.Default != nil && len(t.Default.JSON) == len("[]") {
		return
	}
	if isChecked(t.Key) || isChecked(t.Elem) && !isObject(t.Elem) {
		r.apply(t, annotation.List{{Key: keyword, Value: "1", HasValue: true}})
	}
}

// isChecked reports whether t's own value has a check=, or the items or the keys that it holds.
func isChecked(t *model.Type) bool {
	return t != nil && (len(t.Checks) > 0 || isChecked(t.Elem) || isChecked(t.Key))
}

// isObject reports whether t is a struct or a union, or points to one.
func isObject(t *model.Type) bool {
	kind := t.Underlying().Kind
	return kind == model.Struct || kind == model.Union
}

// mayBeNil reports whether a value of t can be absent in Go, with nothing in it to fill or to check.
func mayBeNil(t *model.Type) bool {
	return t.Kind == model.Pointer || t.Kind == model.Nullable || t.Underlying().Kind == model.Union
}

// mustBeGiven reports whether leaving a field out would escape a check=, or would take away a required pointer that has
// from= or check= inside.
func mustBeGiven(field *model.Field) bool {
	switch t := field.Type; {
	case field.SaysOptional || t.Unwrapped().Default != nil || !needsHost(t):
		return false
	case isChecked(t):
		return field.Required || !mayBeNil(t) || !holdsItself(field) // No call could end a chain of required parents.
	case mayBeNil(t):
		return field.Required && isObject(t)
	default:
		return isObject(t) && slices.ContainsFunc(t.Underlying().Fields, mustBeGiven)
	}
}

// holdsItself reports whether a field occurs again inside its own value.
func holdsItself(field *model.Field) bool {
	return field.Type.Holds(func(t *model.Type) bool { return t.Object != nil && slices.Contains(t.Fields, field) })
}

// reportOmissible reports each value that the model could leave out together with its from= or check=, unless its
// keywords say that this is meant.
func (r *Resolver) reportOmissible(tools []*model.Tool) {
	for _, field := range r.hostFields(tools) {
		t, keyword := field.Type, "check="
		if t.HasFilled() {
			keyword = "from="
		}
		switch {
		case field.SaysOptional || !mayBeNil(t) && field.Oneof == "" || !isChecked(t) && !isObject(t):
		case t.TakesNull():
			r.ErrorAt(field.Pos, "the model could send null for %s, and so escape its %s; "+
				"remove nullable and mark it required, or mark it optional if the tool is safe without it", field.Name, keyword)
		case !field.Required && t.Unwrapped().Default == nil:
			r.ErrorAt(field.Pos, "the model could leave out %s, and so escape its %s; "+
				"mark it required, or optional if the tool is safe without it", field.Name, keyword)
		}
	}
}
