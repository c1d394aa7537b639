// Package validation rewords the errors of go-playground/validator, so that they use
// the names that the model knows.
package validation

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
)

// Vocabulary says what the model calls the fields of a struct.
type Vocabulary struct {
	// Names has the tags that give a field's wire name, in order of precedence.
	Names []string
	// Hidden has the fields that the model does not know of, each as Type.Field.
	Hidden []string
	// Renamed has the names that name= gives to fields, which are written the same way.
	Renamed map[string]string
	// FieldPath returns the path of a field, or of a map's entry, inside the value at path.
	FieldPath func(path, name string) string
}

// fieldError is what is needed of the validator's FieldError.
type fieldError interface {
	error
	StructNamespace() string
	Tag() string
	Param() string
}

// Faults returns the faults that err reports in the struct root, which stands at path.
// A failure of a hidden field is returned apart from those. Both results are nil if err
// is not the validator's list of failures.
func (v Vocabulary) Faults(err error, root reflect.Value, path string) (faults []runtime.Remark, ofHidden error) {
	failures := fieldErrors(err)
	for _, failure := range failures[:min(len(failures), spell.MaxRemarks)] {
		namespace := strings.TrimPrefix(failure.StructNamespace(), root.Type().Name()+".")
		if at, holder, visible := v.locate(root, namespace, path); visible {
			faults = append(faults, runtime.Remark{Path: at, Message: v.describe(failure, holder)})
		} else {
			ofHidden = failure
		}
	}
	return faults, ofHidden
}

// Concrete follows pointers and interfaces. It returns the zero Value if one is nil.
func Concrete(value reflect.Value) reflect.Value {
	for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	return value
}

// fieldErrors returns the members of a ValidationErrors, which err is or wraps.
func fieldErrors(err error) (failures []fieldError) {
	for ; err != nil && failures == nil; err = errors.Unwrap(err) {
		if list := reflect.ValueOf(err); list.Kind() == reflect.Slice {
			for _, item := range list.Seq2() {
				if failure, ok := item.Interface().(fieldError); ok {
					failures = append(failures, failure)
				}
			}
		}
	}
	return failures
}

// locate follows a path of Go names, such as Lines[2].SKU, and adds its wire names to
// path. It also returns the last struct on the way. Where it cannot go on, the path so
// far has to do.
func (v Vocabulary) locate(value reflect.Value, rest, path string) (_ string, holder reflect.Type, visible bool) {
	for rest != "" {
		value = Concrete(value)
		if value.IsValid() && value.CanInterface() {
			if nullable, ok := value.Interface().(interface{ ValidatorValue() any }); ok {
				value = Concrete(reflect.ValueOf(nullable.ValidatorValue()))
			}
		}
		var step string
		switch value.Kind() {
		case reflect.Struct:
			step, holder = rest[:strings.IndexAny(rest+".", ".[")], value.Type()
			field, found := holder.FieldByName(step)
			if !found {
				return path, holder, true
			}
			typeName, _, _ := strings.Cut(holder.Name(), "[")
			if slices.Contains(v.Hidden, typeName+"."+step) {
				return "", nil, false
			}
			if name := cmp.Or(v.Renamed[typeName+"."+step], v.wireName(field)); name != "" {
				path = v.FieldPath(path, name)
			}
			value, _ = value.FieldByIndexErr(field.Index) // Behind a nil pointer there is no more to follow.
		case reflect.Slice, reflect.Array:
			step = rest[:strings.IndexByte(rest, ']')+1]
			i, err := strconv.Atoi(strings.Trim(step, "[]"))
			if err != nil || i >= value.Len() {
				return path, holder, true
			}
			path, value = path+step, value.Index(i)
		case reflect.Map:
			if step, value = entryAt(value, rest); step == "" {
				return path, holder, true
			}
			path = v.FieldPath(path, step[1:len(step)-1])
		default:
			return path, holder, true
		}
		rest = strings.TrimPrefix(rest[len(step):], ".")
	}
	return path, holder, true
}

// entryAt returns the entry of a map that a path starts with, and its key in brackets.
// A key may itself hold a bracket, so the longest one that fits is taken.
func entryAt(entries reflect.Value, path string) (step string, entry reflect.Value) {
	for key, value := range entries.Seq2() {
		if text := fmt.Sprintf("[%v]", key); len(text) > len(step) && strings.HasPrefix(path, text) {
			step, entry = text, value
		}
	}
	return step, entry
}

// wireName returns a field's name, or "" for an embedded struct whose fields stand in its place.
func (v Vocabulary) wireName(field reflect.StructField) string {
	name := ""
	for _, key := range v.Names {
		if tag, ok := field.Tag.Lookup(key); ok {
			name, _, _ = strings.Cut(tag, ",")
			break
		}
	}
	held := field.Type
	if held.Kind() == reflect.Pointer {
		held = held.Elem()
	}
	if field.Anonymous && held.Kind() == reflect.Struct {
		return name
	}
	return cmp.Or(name, field.Name)
}

// comparisons words the rules that compare two fields, which are the commonest.
var comparisons = map[string]string{
	"eqfield": "equal to", "nefield": "different from",
	"gtfield": "greater than", "gtefield": "at least", "ltfield": "less than", "ltefield": "at most",
}

var (
	// namesFields matches a rule whose parameter has the Go names of other fields.
	namesFields = regexp.MustCompile(`field|^(required|excluded|skip)_|^unique`)
	goPath      = regexp.MustCompile(`\p{Lu}[\pL\pN_.]*`)
)

// describe words a rule that a field of holder has broken.
func (v Vocabulary) describe(failure fieldError, holder reflect.Type) string {
	rule := failure.Tag() // That of alternatives has their parameters in it.
	if failure.Param() != "" && !strings.Contains(rule, "=") {
		rule += "=" + failure.Param()
	}
	if holder != nil && namesFields.MatchString(rule) {
		rule = goPath.ReplaceAllStringFunc(rule, func(name string) string {
			wire, _, visible := v.locate(reflect.Zero(holder), name, "")
			if !visible {
				return "another value"
			}
			return cmp.Or(wire, name)
		})
	}
	if relation, ok := comparisons[failure.Tag()]; ok {
		return "must be " + relation + " " + strings.TrimPrefix(rule, failure.Tag()+"=")
	}
	return "must meet the rule " + rule
}
