package runtime

import (
	"context"
	"fmt"
)

// Policy decides whether a valid call may run. A [Loop] asks about all of a turn's calls before it runs any, and again
// after a pause or when it calls from= or check= functions again. So a policy should have no side effects.
type Policy func(ctx context.Context, call BoundCall) Decision

// Decision is a policy's answer. Of several, the strongest holds: [Decline], then [Hold], then [Approve], then [Allow].
// The zero value is Allow.
type Decision struct {
	verdict verdict
	reason  string
}

// verdict is the kind of a decision. A greater one is stronger.
type verdict int

const (
	verdictAllow verdict = iota
	verdictApprove
	verdictHold
	verdictDecline
)

// Allow raises no objection. A tool marked approve still needs a yes.
func Allow() Decision { return Decision{} }

// Approve is the yes that a tool marked approve needs.
func Approve() Decision { return Decision{verdict: verdictApprove} }

// Hold keeps the call waiting until someone approves it. The reason is for that person.
func Hold(reason string) Decision { return Decision{verdict: verdictHold, reason: reason} }

// Decline refuses the call. The model reads the reason.
func Decline(reason string) Decision { return Decision{verdict: verdictDecline, reason: reason} }

// consultPolicies returns an error if a valid call is declined, or lacks the approval that it needs.
func (j *job) consultPolicies(ctx context.Context) (err error) {
	defer catch(&err)
	call := j.boundCall()
	var strongest Decision
	for _, policy := range j.tool.policies {
		if decision := policy(ctx, call); decision.verdict > strongest.verdict {
			strongest = decision
		}
	}
	needsYes := strongest.verdict == verdictHold || strongest.verdict == verdictAllow && j.tool.Approve
	switch {
	case strongest.verdict == verdictDecline:
		return declinedError(strongest.reason)
	case needsYes && !j.approved:
		return &ApprovalError{Call: call, Reason: strongest.reason}
	}
	return nil
}

func declinedError(reason string) error {
	if reason == "" {
		return ErrDeclined
	}
	return fmt.Errorf("%w: %s", ErrDeclined, reason)
}
