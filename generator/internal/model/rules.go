package model

import (
	"go/token"
	"go/types"
)

// This file has what the rules of validate and binding tags add to the model, besides
// the constraints that keywords could also state.

// Rules is the part of a [Type] that only such a tag sets.
type Rules struct {
	OrZero  bool // The zero value is accepted, although the constraints refuse it.
	NotNull bool // A Nullable must have a value.
	// ValueChecks look at the Go value once it has been read.
	ValueChecks []ValueCheck

	// Dives means that the package's validator goes into the elements.
	Dives bool
	// RunsValidator is set on a struct that is given to the package's validator. Only a struct that the validator does
	// not reach from an outer struct needs that.
	RunsValidator bool
	// UnreadTags has the tags inside a value that is unmarshaled as a whole, all of which are left to the validator.
	UnreadTags []string
}

// ValueCheck is a call to a method of codec.Decoder that takes a value's address.
type ValueCheck struct {
	Method    string
	Arguments []string // Go constants, which follow the address.
	Note      string   // What the description says of it, if anything.
}

// NotZero is the check for the rule required, where no constraint can state it.
const NotZero = "NotZero"

// Leftover is a rule that the decoder does not enforce.
type Leftover struct {
	Pos token.Position
	Tag string // The key of its tag, such as binding.
	// Subject names the rule in a message, as in "the rule gtfield=Low".
	Subject string
	// Recorded is the rule's text in the contract, as in "High: omitempty,gtfield=Low".
	Recorded string
	// Problem is set if no validator could enforce the rule either. It says why, and what to do.
	Problem string
}

// Validator is the function that //toolgen:package validator= names.
type Validator struct {
	Object  types.Object
	Members []string // The selectors that lead from Object to the function.
	// Tag is the struct tag that the validator must read. It is empty if generated code need not, or cannot, test that.
	Tag          string
	NameTags     []string          // The tags that give a field's wire name.
	UnseenFields []string          // The fields that a model does not know of, each as Type.Field.
	Renamed      map[string]string // The name that name= gives to each Type.Field.
}
