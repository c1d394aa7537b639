package runtime

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime/internal/digest"
	"github.com/toolgen/toolgen/runtime/internal/ledger"
)

// Pending is a call that waits for approval. Settle it by its Call.Key, with
// [Run.Approve], [Run.Decline] or [Run.Supply], then call [Loop.Continue].
type Pending struct {
	BoundCall
	Reason string // As given to [Hold]; may be empty.
	Err    error  // Why it can no longer run, such as [ErrToolChanged]. Args is then nil.
}

// Pending returns the calls that a paused run waits on, with decoded arguments.
func (l Loop) Pending(run *Run) (pending []Pending) {
	t := cmp.Or(run.turn, new(turn))
	for i, entry := range t.Entries {
		if changed := l.checkTool(t, i); changed != nil || entry.Status == ledger.Held {
			j := job{call: t.Message.Calls[i]}
			l.Tools.bind(&j)
			j.refusal = cmp.Or(changed, j.refusal)
			pending = append(pending, Pending{j.bound(), entry.Reason, j.refusal})
		}
	}
	return pending
}

// checkTool reports a call that may yet run, whose tool is not the one it was.
func (l Loop) checkTool(t *turn, position int) error {
	call, entry := t.Message.Calls[position], t.Entries[position]
	if entry.Status.Final() || entry.Schema == l.schemaHash(call) {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrToolChanged, spell.Quote(call.Name))
}

func (l Loop) schemaHash(call Call) string {
	tool := l.Tools.find(call.Name)
	return digest.Of(tool.Name, string(tool.Parameters))
}

// Approve says yes to the pending call with this key, and to no other. It fails
// if the call was not held, or is already settled.
func (r *Run) Approve(key string) error {
	return cmp.Or(r.turn, new(turn)).Settle(key, ledger.Approved, "", nil)
}

// Decline says no to the pending call with this key. The model reads the reason.
// It can take back a yes, and is itself final.
func (r *Run) Decline(key, reason string) error {
	return cmp.Or(r.turn, new(turn)).Settle(key, ledger.Declined, reason, nil)
}

// Supply gives the result of the pending call with this key, for work that was
// done elsewhere: the output, or the error if that is not nil. The tool does
// not run. Like [Run.Decline], it can replace a yes, and is final.
func (r *Run) Supply(key string, output Output, err error) error {
	result := Result{Content: output.Text, Media: output.Media, Outcome: Succeeded}
	if err != nil {
		result = errorResult(Failed, err)
	}
	return cmp.Or(r.turn, new(turn)).Settle(key, ledger.Supplied, "", &result)
}

// Abandon closes an open turn without running it or claiming it, and records the
// outcome of each call as unknown. It is for a run whose claim was taken by a
// process that then died, which nothing else can continue.
func (r *Run) Abandon() {
	if r.turn != nil {
		results := slices.Repeat([]Result{errorResult(Interrupted, errStopped)}, len(r.turn.Entries))
		r.Messages, r.turn = slices.Concat(r.Messages, []Message{r.turn.Message, {Role: RoleTool, Results: results}}), nil
	}
}

// Claimer lets one of all the copies of a paused run resume.
type Claimer interface {
	// Claim records id, atomically. It returns nil the first time, and
	// [ErrClaimed] ever after. An id is 32 hexadecimal digits.
	Claim(ctx context.Context, id string) error
}

// DirClaimer is a [Claimer] for processes that share a directory, named by the
// string. Each claim is an empty file, which must outlive the saved run.
type DirClaimer string

// Claim creates the file for id, unless it exists.
func (dir DirClaimer) Claim(_ context.Context, id string) error {
	return ledger.ClaimFile(string(dir), id)
}
