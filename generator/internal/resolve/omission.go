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
	seen := map[*model.Type]bool{}
	for _, tool := range tools {
		if tool.Args == nil {
			continue
		}
		tool.Args.Walk(func(t *model.Type) bool {
			if seen[t] || !needsHost(t) {
				return false
			}
			if seen[t] = true; t.Object != nil {
				fields = append(fields, t.Fields...)
			}
			return true
		})
	}
	return slices.DeleteFunc(fields, func(field *model.Field) bool { return !needsHost(field.Type) })
}

// requireChecked makes each checked argument required, and each struct around it, unless it has a default or says
// optional. Without that keyword, the model cannot send null or an empty list in its place either.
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

// refuseEmpty gives a list or a map of checked values at least one, unless it has a minimum or an empty default. An
// empty filter has nothing to check, and often means all. A list of objects may be empty, as the leaves of a tree are.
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
func holdsItself(field *model.Field) (found bool) {
	field.Type.Walk(func(t *model.Type) bool {
		found = found || t.Object != nil && slices.Contains(t.Fields, field)
		return !found
	})
	return found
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
