package runtime

import (
	"context"
	"encoding/json"

	"github.com/toolgen/toolgen/runtime/internal/host"
)

// BindFunc decodes and validates the arguments of the named tool, with no side effects. It returns the repairs that it
// made, or the faults that it found.
type BindFunc func(name, arguments string) (binding Binding, repairs, faults []Remark)

// Binding is a decoded call, ready to run. Generated code implements it; you need it only with [NewToolset].
type Binding interface {
	// Args returns the decoded arguments.
	Args() any
	// Run runs the tool on those arguments.
	Run(ctx context.Context) (text string, media []Media, err error)
}

// The interfaces below are what the bindings of toolgen's own packages can do besides.

// effectiveBinding knows what its tool gets once defaults and repairs are applied.
type effectiveBinding interface {
	EffectiveArguments(arguments string) json.RawMessage
}

// envelopeBinding is a binding that can take its arguments out of a {"name", "arguments"} envelope. It does not know
// the prefix of its tool's name, so it cannot tell whether the envelope names that tool.
type envelopeBinding interface {
	// EnvelopeName returns the name in the envelope, or "" if there was none.
	EnvelopeName() string
}

// hostBinding has arguments that the host supplies through from= functions, or vouches for through check= functions.
type hostBinding interface {
	// Fill calls those functions, and runs the validation that waits for them. It takes the text that was bound.
	Fill(ctx context.Context, arguments string) (faults []Remark, err error)
	// Filled returns the values that Fill has used.
	Filled() []host.Value
	// Identity returns the values that say whom the call is for, also if its arguments are not valid.
	Identity(ctx context.Context) []host.Value
}

// valueBinding can pass on the Go value that its tool returns.
type valueBinding interface {
	OnReturn(listen func(any))
}

// searchBinding is a search for tools. It is given the tools to search each time that it runs, because its toolset may
// have been merged, renamed or filtered since it was made.
type searchBinding interface {
	Search(ctx context.Context, deferred, all []Definition) (text string, found []string, err error)
}

// effectiveArguments returns the arguments as the tool gets them, and true. If the binding cannot tell, it returns them
// as they were sent, and false.
func effectiveArguments(binding Binding, sent string) (string, bool) {
	if binding, ok := binding.(effectiveBinding); ok {
		return string(binding.EffectiveArguments(sent)), true
	}
	return sent, false
}
