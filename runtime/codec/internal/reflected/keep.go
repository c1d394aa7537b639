package reflected

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Only generated code knows what keep= leaves out. So a type that has the keyword, itself or on a field, is not written
// by reflection at all, and the result fails.

// keepMark stands in the list of hidden fields, in place of a field's name, for a type with keep=.
const keepMark = "*"

// hasKeep reports whether t has keep= on itself or on a field.
func (w *Writer) hasKeep(t reflect.Type) bool {
	if slices.ContainsFunc(listedNames(t), func(name string) bool { return w.withKeep[name] }) {
		return true
	}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if tag := "," + field.Tag.Get("jsonschema"); strings.Contains(tag, ",keep=") || strings.Contains(tag, ", keep=") {
				return true
			}
		}
	}
	return false
}

// embedsKeep reports whether one of the members of the struct t comes through an embedded type with keep=.
func (w *Writer) embedsKeep(t reflect.Type, members []structMember) bool {
	for _, m := range members {
		for depth := 1; depth < len(m.index) && !m.hidden; depth++ {
			if w.hasKeep(pointee(t.FieldByIndex(m.index[:depth]).Type)) {
				return true
			}
		}
	}
	return false
}

func errKeep(t reflect.Type) error {
	return fmt.Errorf("keep= cannot be applied to a %s inside an interface, so the tool must declare that type", t)
}
