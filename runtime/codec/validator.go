package codec

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/toolgen/toolgen/runtime"
)

// Validator runs a package's own validator, and rewords the errors of
// go-playground/validator so that they use the names that the model knows.
type Validator struct {
	// Check validates the struct that it is given a pointer to.
	Check func(any) error
	// Tag is the struct tag that Check must read, if that is to be tested.
	Tag string
	// Names has the tags that give a field's wire name, in order of precedence.
	Names []string
	// Hidden has the fields that the model does not know of, each as Type.Field.
	Hidden []string

	readsTag atomic.Bool
}

// RunValidator gives the struct just read to the validator, if it is otherwise valid.
func (d *Decoder) RunValidator(v *Validator, address any) {
	if d.absentDepth > 0 || d.partial || !d.mayCallUser() {
		return
	}
	faults, ofHidden := v.run(address, d.path)
	if ofHidden != nil {
		faults = append(faults, runtime.Remark{Path: d.path(), Message: "a value that is not an argument breaks a rule"})
	}
	for _, fault := range faults {
		last := len(d.faults)
		if d.fault(fault.Message); len(d.faults) > last {
			d.faults[last].Path = fault.Path
		}
	}
}

// RunValidator gives a struct that has been filled to the validator, if it is otherwise
// valid. Only the host learns of a rule that one of its own values breaks.
func (f Filler) RunValidator(v *Validator, address any) {
	if f.isValid() {
		var faults []runtime.Remark
		faults, f.state.err = v.run(address, func() string { return f.path })
		f.state.faults = append(f.state.faults, faults[:min(len(faults), maxRemarks-len(f.state.faults))]...)
	}
}

// fieldError is what is needed of the validator's FieldError.
type fieldError interface {
	error
	StructNamespace() string
	Tag() string
	Param() string
}

// run returns the faults in a struct that stands at the given path, and apart from those
// an error about a hidden field.
func (v *Validator) run(address any, path func() string) (faults []runtime.Remark, ofHidden error) {
	v.mustReadTag()
	root := concrete(reflect.ValueOf(address))
	if !root.IsValid() {
		return nil, nil
	}
	err := v.Check(root.Addr().Interface())
	if err == nil {
		return nil, nil
	}
	failures := fieldErrors(err)
	if len(failures) == 0 {
		return []runtime.Remark{{Path: path(), Message: errorMessage(err)}}, nil
	}
	for _, failure := range failures[:min(len(failures), maxRemarks)] {
		namespace := strings.TrimPrefix(failure.StructNamespace(), root.Type().Name()+".")
		if at, holder, visible := v.locate(root, namespace, path()); visible {
			faults = append(faults, runtime.Remark{Path: at, Message: v.describe(failure, holder)})
		} else {
			ofHidden = failure
		}
	}
	return faults, ofHidden
}

// mustReadTag panics if the validator reads another tag than the rules are in, since it
// would then accept anything.
func (v *Validator) mustReadTag() {
	if v.Tag == "" || v.readsTag.Load() {
		return
	}
	required := reflect.StructTag(v.Tag + `:"required"`)
	field := reflect.StructField{Name: "Probe", Type: reflect.TypeFor[int](), Tag: required}
	if v.Check(reflect.New(reflect.StructOf([]reflect.StructField{field})).Interface()) == nil {
		panic(fmt.Sprintf("the package's validator does not read %s tags; call its SetTagName(%[1]q)", v.Tag))
	}
	v.readsTag.Store(true)
}

// concrete follows pointers and interfaces. It returns the zero Value if one is nil.
func concrete(value reflect.Value) reflect.Value {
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
func (v *Validator) locate(value reflect.Value, rest, path string) (_ string, holder reflect.Type, visible bool) {
	for rest != "" {
		value = concrete(value)
		if value.IsValid() && value.CanInterface() {
			if nullable, ok := value.Interface().(interface{ ValidatorValue() any }); ok {
				value = concrete(reflect.ValueOf(nullable.ValidatorValue()))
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
			if typeName, _, _ := strings.Cut(holder.Name(), "["); slices.Contains(v.Hidden, typeName+"."+step) {
				return "", nil, false
			}
			if name := v.wireName(field); name != "" {
				path = Filler{path: path}.Field(name).path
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
			path = Filler{path: path}.Field(step[1 : len(step)-1]).path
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
func (v *Validator) wireName(field reflect.StructField) string {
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
func (v *Validator) describe(failure fieldError, holder reflect.Type) string {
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
