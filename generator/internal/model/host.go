package model

import (
	"go/types"
	"slices"
	"strings"
)

// Filled is a field or a parameter that the host sets, because it has from=.
type Filled struct {
	IsSetter bool // Selector ends in a method that takes the value.
	Selector Selector
	From     *HostFunc
	Varies   bool // The value is no identity, so a paused call may resume with another.

	// The fields below come from the rules in the field's tag.
	Name     string // The field's Go name, for the host's messages.
	Required bool   // The value must not be zero.
	Rules    *Type  // If Rules is set, the value's JSON must be valid for that type.
}

// GoName returns the name of the field in Go.
func (f Filled) GoName() string {
	name := f.Selector[len(f.Selector)-1].Name
	if f.IsSetter {
		return strings.TrimPrefix(name, "Set")
	}
	return name
}

// HostFunc is a function that gives a value from a context.
type HostFunc struct {
	Object  types.Object // A function, or a variable that holds one.
	Name    string       // The name as the user would write it, which is unique in the package.
	Failure Failure
}

// Failure is how a [HostFunc] says that it has no value.
type Failure int

// The ways to fail.
const (
	NeverFails Failure = iota
	FailsWithError
	FailsWithFalse
)

// HasFilled reports whether the host fills a field of t, at any depth. The Validate method of such a type runs only
// after the field is filled.
func (t *Type) HasFilled() bool {
	if t.Kind == Ref {
		return t.Decl.HasFilled
	}
	return t.Object != nil && len(t.Filled) > 0 || slices.ContainsFunc(t.Children(), (*Type).HasFilled)
}
