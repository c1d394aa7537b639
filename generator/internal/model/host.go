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

	// These are from the rules in a field's tag.
	Name     string // In Go, for the host's messages.
	Required bool   // The value must not be zero.
	Rules    *Type  // If it is set, the value's JSON must be valid for it.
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
	Name    string       // As the user would write it. No two in a package share one.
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

// HasFilled reports whether the host fills a field of t, at any depth. The Validate
// method of such a type waits until that is done.
func (t *Type) HasFilled() bool {
	if t.Kind == Ref {
		return t.Decl.HasFilled
	}
	return t.Object != nil && len(t.Filled) > 0 || slices.ContainsFunc(t.Children(), (*Type).HasFilled)
}
