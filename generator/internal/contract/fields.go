package contract

import (
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/spell"
)

// addFields records the fields of a struct: first those that the model sees, and then the others.
func (r *recorder) addFields(v *Value, holder *model.Type) {
	object, isMessage := holder.Object, holder.Go != nil && library.IsMessage(holder.Go)
	for _, field := range object.Fields {
		t, mayBeOmitted := field.Type, field.OmitZero || field.OmitEmpty && (isMessage || canBeEmpty(field.Type.Go))
		if r.isResult && mayBeOmitted && t.Kind == model.Pointer {
			t = t.Elem // A nil pointer is left out, so the field is never null.
		}
		value := r.value(t)
		if r.isResult && mayBeOmitted && t.OrNull {
			value.Nullable = false // So is a nil list or map.
		}
		value.Name, value.Oneof, value.KeptIn = field.Name, field.Oneof, keptIn(object, field)
		value.Required = field.Required || r.isResult && !mayBeOmitted && !field.Selector.HasPointer()
		// A message's names are from its descriptor, and its selectors may be calls.
		if n := len(field.Selector); n > 0 && !isMessage && field.Name != "" {
			if name := field.Selector[n-1].Name; !spell.SameName(name, field.Name) {
				value.GoField = name
			}
		}
		value.UncheckedIfAbsent = field.CheckedIfGiven()
		v.Fields = append(v.Fields, value)
	}
	v.Fields = append(v.Fields, r.hiddenFields(object)...)
	v.Keep = object.IsKept && object.Inlined == nil
	addValidation(v, object)
	for _, inlined := range object.Inlined {
		inner, body := new(Value), inlined.Type.Underlying()
		if r.addDemands(inner, inlined.Type); body != inlined.Type {
			r.addDemands(inner, body)
		}
		addValidation(inner, body.Object)
		for _, method := range inner.Methods {
			v.Methods = append(v.Methods, goPath(inlined.Selector)+"."+method)
		}
		for name, limit := range inner.Limits {
			v.limit(name, string(limit))
		}
		v.Rules, v.Checks = append(v.Rules, inner.Rules...), append(v.Checks, inner.Checks...)
	}
}

// canBeEmpty reports whether omitempty has any effect on a type.
func canBeEmpty(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return false
	case *types.Array:
		return t.Len() == 0
	}
	return true
}

// addValidation records the Validate methods of a struct's embedded values, and the rules left to the validator.
func addValidation(v *Value, object *model.Object) {
	for _, embedded := range object.Validators {
		v.Methods = append(v.Methods, goPath(append(slices.Clip(embedded), model.Step{Name: "Validate"})))
	}
	for _, rule := range object.Leftovers {
		v.Rules = append(v.Rules, rule.Recorded)
	}
}

// keptIn returns the inline parameter whose keep= has chosen a field, or "".
func keptIn(object *model.Object, field *model.Field) string {
	for _, inlined := range object.Inlined {
		if name := inlined.Selector[0].Name; inlined.Type.Underlying().IsKept && field.Selector[0].Name == name {
			return model.Unexported(name)
		}
	}
	return ""
}

// hiddenFields returns the fields that are out of the model's reach. One that the host fills may be deep inside a
// hidden struct, where it has no name on the wire, so it goes by its Go name unless that matches a hidden field's.
func (r *recorder) hiddenFields(object *model.Object) (fields []*Value) {
	for _, hidden := range object.Hidden {
		fields = append(fields, &Value{Name: hidden.Name, Hidden: hidden.Reason})
	}
	for _, filled := range object.Filled {
		field := &Value{Name: goPath(filled.Selector), From: filled.From.Name, Varies: filled.Varies}
		field.Rules = r.hostRules(filled)
		isSame := func(other *Value) bool {
			return strings.HasPrefix(other.Hidden, "from=") && spell.SameName(other.Name, filled.GoName())
		}
		if i := slices.IndexFunc(fields, isSame); i >= 0 {
			field.Name, fields[i] = fields[i].Name, field
		} else {
			fields = append(fields, field)
		}
	}
	return fields
}

// hostRules returns what a field's tags demand of the value that the host gives it.
func (r *recorder) hostRules(filled model.Filled) (rules []string) {
	if filled.Required {
		rules = append(rules, "required")
	}
	if filled.Rules == nil {
		return rules
	}
	demands := new(Value)
	filled.Rules.Walk(func(t *model.Type) bool {
		r.addDemands(demands, t)
		for _, value := range t.Enum {
			rules = append(rules, "enum="+value.JSON)
		}
		return true
	})
	for _, name := range slices.Sorted(maps.Keys(demands.Limits)) {
		rules = append(rules, name+"="+string(demands.Limits[name]))
	}
	return rules
}

func goPath(selector model.Selector) string {
	names := make([]string, len(selector))
	for i, step := range selector {
		names[i] = step.Name
	}
	return strings.Join(names, ".")
}
