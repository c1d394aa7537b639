package model

import (
	"go/types"
	"slices"
)

// HostCheck is a check= function, by which the host vouches for a value that the model chose.
type HostCheck struct {
	Object    types.Object    // A function, a variable that holds one, or a method.
	Name      string          // As the user would write it, such as Bank.Owns.
	Receiver  *types.TypeName // Nil unless it is a method.
	ByPointer bool            // The method has a pointer receiver.

	Takes     types.Type // The type of the function's second parameter.
	ByAddress bool       // The function takes a pointer to the value.
}

// HasChecks reports whether t, or a value at any depth inside it, has a check= function.
func (t *Type) HasChecks() bool {
	switch {
	case len(t.Checks) > 0:
		return true
	case t.Kind == Ref:
		return t.Decl.HasChecks
	case t.Object != nil && slices.ContainsFunc(t.Inlined, func(i Inlined) bool { return len(i.Type.Checks) > 0 }):
		return true
	}
	return slices.ContainsFunc(t.Children(), (*Type).HasChecks)
}

// CheckedIfGiven reports whether the check= functions in a field run only if the model gives the field.
func (f *Field) CheckedIfGiven() bool {
	return f.SaysOptional && f.Type.Unwrapped().Default == nil && f.Type.HasChecks()
}

// AllChecks returns the check= functions of t and of every value inside it.
func (t *Type) AllChecks() (checks []*HostCheck) {
	t.Walk(func(t *Type) bool {
		checks = append(checks, t.Checks...)
		if t.Object != nil {
			for _, inlined := range t.Inlined {
				checks = append(checks, inlined.Type.Checks...)
			}
		}
		return t.HasChecks()
	})
	return checks
}
