package resolve

import (
	"slices"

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
// optional.
func (r *Resolver) requireChecked(tools []*model.Tool) {
	for _, field := range r.hostFields(tools) {
		if mustBeGiven(field) && field.Oneof == "" {
			field.Required = true
		}
		if field.Type.Kind == model.Nullable && !field.SaysOptional && (isChecked(field.Type) || isObject(field.Type)) {
			field.Type.NotNull = true
		}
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
		return true
	case mayBeNil(t):
		return field.Required && isObject(t)
	default:
		return isObject(t) && slices.ContainsFunc(t.Underlying().Fields, mustBeGiven)
	}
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
