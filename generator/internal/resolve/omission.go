package resolve

import (
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file keeps the model from escaping from= or check= by leaving a value out.

// hostFields returns the fields of the tools' arguments that have from= or check= somewhere inside.
func (r *Resolver) hostFields(tools []*model.Tool) (fields []*model.Field) {
	if len(r.hostFuncs) == 0 {
		return nil
	}
	needsHost := func(t *model.Type) bool { return t.HasFilled() || t.HasChecks() }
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

// requireChecked makes each checked argument required, unless it has a default or says optional.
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

// mustBeGiven reports whether leaving a field out would give the tool a checked value that the model did not choose.
func mustBeGiven(field *model.Field) bool {
	t := field.Type
	if field.SaysOptional || t.Unwrapped().Default != nil {
		return false
	}
	isHeldByValue := t.Kind != model.Pointer && t.Kind != model.Nullable && t.Underlying().Kind == model.Struct
	return isChecked(t) || isHeldByValue && t.HasChecks() && slices.ContainsFunc(t.Underlying().Fields, mustBeGiven)
}

// reportOmissible reports each value that the model could leave out together with its from= or check=, unless its
// keywords say that this is meant.
func (r *Resolver) reportOmissible(tools []*model.Tool) {
	for _, field := range r.hostFields(tools) {
		t, keyword := field.Type, "check="
		if t.HasFilled() {
			keyword = "from="
		}
		mayBeNil := t.Kind == model.Pointer || t.Kind == model.Nullable || t.Underlying().Kind == model.Union ||
			field.Oneof != ""
		switch {
		case field.SaysOptional || !mayBeNil || !isChecked(t) && !isObject(t):
		case t.TakesNull():
			r.ErrorAt(field.Pos, "the model could send null for %s, and so escape its %s; "+
				"remove nullable and mark it required, or mark it optional if the tool is safe without it", field.Name, keyword)
		case !field.Required && t.Unwrapped().Default == nil:
			r.ErrorAt(field.Pos, "the model could leave out %s, and so escape its %s; "+
				"mark it required, or optional if the tool is safe without it", field.Name, keyword)
		}
	}
}
