package runtime

import (
	"context"
	"fmt"
)

// BoundCall is a call with its tool and its decoded arguments.
type BoundCall struct {
	// Call is the call as sent, but with the name that Tool has.
	Call Call
	// Tool is the zero value if the name is unknown.
	Tool Definition
	// Args points to the value that the tool will run on: its argument struct,
	// or the generated struct of its plain parameters. Middleware gets nil for
	// a call that will not run.
	Args any
}

// as returns the call under the definition that its tool had earlier.
func (c BoundCall) as(definition Definition) BoundCall {
	if c.Tool = definition; definition.Name != "" {
		c.Call.Name = definition.Name
	}
	return c
}

// Policy decides whether a valid call may run. A [Loop] asks about all of a
// turn's calls before it runs any, and again after a pause, so a policy should
// have no side effects.
type Policy func(ctx context.Context, call BoundCall) Decision

// Decision is a policy's answer. Of several, the strongest holds: [Decline],
// then [Hold], then [Approve], then [Allow]. The zero value is Allow.
type Decision struct {
	verdict verdict
	reason  string
}

type verdict int

const (
	allowed verdict = iota
	approved
	held
	declined
)

// Allow raises no objection. A tool marked approve still needs a yes.
func Allow() Decision { return Decision{} }

// Approve is the yes that a tool marked approve needs.
func Approve() Decision { return Decision{verdict: approved} }

// Hold keeps the call waiting until someone approves it. The reason is for that person.
func Hold(reason string) Decision { return Decision{held, reason} }

// Decline refuses the call. The model reads the reason.
func Decline(reason string) Decision { return Decision{declined, reason} }

func declinedError(reason string) error {
	if reason == "" {
		return ErrDeclined
	}
	return fmt.Errorf("%w: %s", ErrDeclined, reason)
}

// decide refuses a valid call that is declined or lacks its approval.
func (j *job) decide(ctx context.Context) {
	defer catch(&j.refusal)
	call := j.bound()
	var strongest Decision
	for _, policy := range j.tool.policies {
		if decision := policy(ctx, call); decision.verdict > strongest.verdict {
			strongest = decision
		}
	}
	needsYes := strongest.verdict == held || strongest.verdict == allowed && j.tool.Approve
	if strongest.verdict == declined {
		j.refusal = declinedError(strongest.reason)
	} else if needsYes && !j.approved {
		j.refusal = &ApprovalError{Call: call, Reason: strongest.reason}
	}
}
