package codec

import (
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec/internal/validation"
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
	// Renamed has the names that name= gives to fields, which are written the same way.
	Renamed map[string]string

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

// run returns the faults in a struct that stands at the given path. A rule that a hidden field breaks is returned
// apart, as ofHidden, since the model must not read it.
func (v *Validator) run(address any, path func() string) (faults []runtime.Remark, ofHidden error) {
	v.mustReadTag()
	root := validation.Concrete(reflect.ValueOf(address))
	if !root.IsValid() {
		return nil, nil
	}
	err := v.Check(root.Addr().Interface())
	if err == nil {
		return nil, nil
	}
	words := validation.Vocabulary{Names: v.Names, Hidden: v.Hidden, Renamed: v.Renamed, FieldPath: fieldPath}
	if faults, ofHidden = words.Faults(err, root, path()); len(faults) == 0 && ofHidden == nil {
		faults = []runtime.Remark{{Path: path(), Message: errorMessage(err)}}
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
