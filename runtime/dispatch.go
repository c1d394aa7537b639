package runtime

import (
	"context"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/internal/toolname"
)

// Dispatch decodes and validates a call, consults the policies, and runs the tool. Whatever goes wrong, a panic
// included, becomes a result that the model can read. A call that needs approval is refused with an [ApprovalError].
func (s *Toolset) Dispatch(ctx context.Context, call Call) (result Result) {
	j := job{set: s, call: call}
	j.check(ctx)
	j.finish(ctx, &result)
	return result
}

// DispatchApproved is [Toolset.Dispatch] for a call that someone has said yes to. A policy can still decline it. The
// tool runs on call.Arguments, so that is where an approver's corrections go.
func (s *Toolset) DispatchApproved(ctx context.Context, call Call) (result Result) {
	j := job{set: s, call: call, approved: true}
	j.check(ctx)
	j.finish(ctx, &result)
	return result
}

// Check does all that [Toolset.Dispatch] does before the policies: it finds the tool, decodes, repairs and validates
// the arguments, and calls the from= and check= functions. No policy, middleware or tool runs. The error is the one
// that Dispatch would put in [Result.Err].
func (s *Toolset) Check(ctx context.Context, call Call) (BoundCall, error) {
	j := job{set: s, call: call}
	err := j.decode()
	if err == nil {
		err = j.fill(ctx)
	}
	if err != nil {
		return BoundCall{}, err
	}
	return j.boundCall(), nil
}

// job is one call on its way to a result. It is first checked, which runs no tool, and then finished.
type job struct {
	set      *Toolset
	call     Call
	approved bool
	supplied *Result // A result from elsewhere, which takes the place of running the tool.

	// Checking sets these.
	tool      *tool
	binding   Binding
	repairs   []Remark
	rewritten bool            // The tool runs on other arguments than the model sent.
	filledIn  context.Context // The context that the from= and check= functions got, once they have been called.
	refusal   error           // Why the tool will not run.
}

// check binds the call, lets the host fill and check its arguments, and consults the policies.
func (j *job) check(ctx context.Context) {
	defer catch(&j.refusal)
	j.refusal = j.bind()
	if j.refusal == nil && j.needsHost() {
		j.refusal = j.fill(ctx)
	}
	if j.refusal == nil && j.tool.isGuarded() {
		j.refusal = j.consultPolicies(ctx)
	}
}

// decode binds the call and does nothing more. It is for looking at a call that is not about to run.
func (j *job) decode() (err error) {
	defer catch(&err)
	return j.bind()
}

// bind finds the tool, and decodes and validates the arguments.
func (j *job) bind() error {
	j.tool = j.set.find(j.call.Name)
	if !j.tool.exists() {
		hint := toolname.Hint(j.call.Name, j.set.orEmpty().names)
		return fmt.Errorf("%w %s; %s", ErrUnknownTool, spell.Quote(j.call.Name), hint)
	}
	var faults []Remark
	j.binding, j.repairs, faults = j.tool.bind(j.tool.bindName, j.call.Arguments)
	if len(j.repairs) > 0 {
		j.rewritten = true
		faults = joinRemarks(j.checkEnvelope(), faults)
	}
	if j.call.Name != j.tool.Name {
		renamed := Remark{Message: fmt.Sprintf("the tool's name must be %q", j.tool.Name)}
		j.repairs = joinRemarks([]Remark{renamed}, j.repairs)
	}
	if j.tool.exact {
		faults = joinRemarks(faults, j.repairs)
	}
	if len(faults) == 0 && len(j.tool.restrictions) > 0 {
		faults = j.checkRestrictions()
	}
	return j.argumentsError(faults)
}

// checkEnvelope returns a fault if the arguments came in an envelope that names another tool.
func (j *job) checkEnvelope() []Remark {
	binding, ok := j.binding.(envelopeBinding)
	if !ok || binding.EnvelopeName() == "" || binding.EnvelopeName() == j.tool.Name {
		return nil
	}
	return []Remark{{Path: "name", Message: "names another tool than the one that was called; send only the arguments"}}
}

func joinRemarks(a, b []Remark) []Remark {
	all := slices.Concat(a, b)
	return all[:min(len(all), spell.MaxRemarks)]
}

// needsHost reports whether the call's tool has from= or check= functions.
func (j *job) needsHost() bool {
	_, ok := j.binding.(hostBinding)
	return ok
}

// fill has the host set and check its part of the arguments, if it has one.
func (j *job) fill(ctx context.Context) (err error) {
	binding, ok := j.binding.(hostBinding)
	if !ok {
		return nil
	}
	defer catch(&err)
	inCall := withCall(ctx, &j.call)
	j.filledIn = inCall
	faults, err := binding.Fill(inCall, j.call.Arguments)
	if key := inCall.key.Load(); key != nil {
		j.call.Key = *key // The tool must get the idempotency key that a from= function got.
	}
	if err != nil {
		return &fillError{err}
	}
	return j.argumentsError(faults)
}

// argumentsError returns an error if the arguments have any faults.
func (j *job) argumentsError(faults []Remark) error {
	if len(faults) == 0 {
		return nil
	}
	return &ArgumentsError{Tool: j.tool.Name, Faults: faults}
}

// boundCall returns the call as policies, middleware and approvers see it.
func (j *job) boundCall() BoundCall {
	call := BoundCall{Call: j.call, filledIn: j.filledIn}.withTool(j.tool.Definition)
	if j.refusal == nil && j.binding != nil {
		call.Args, call.binding = j.binding.Args(), j.binding
	}
	return call
}

// finish runs a checked call, or reports its refusal, inside any middleware. It writes through a pointer because a
// Result is large enough for each copy to show in the time of a small call.
func (j *job) finish(ctx context.Context, result *Result) {
	defer catchResult(result)
	if len(j.tool.middleware) > 0 {
		*result = j.runInMiddleware(ctx)
	} else {
		j.run(withCall(ctx, &j.call), result)
	}
	if j.refusal != nil {
		result.Invalid = isInvalidCall(j.refusal)
	} else if j.rewritten && j.binding != nil && result.Outcome != NotRun {
		result.Arguments, _ = effectiveArguments(j.binding, j.call.Arguments)
	}
}

// run runs the tool, unless the call is refused or already has its result.
func (j *job) run(ctx context.Context, result *Result) {
	switch {
	case j.supplied != nil:
		*result = *j.supplied
		return
	case j.refusal != nil:
		*result = errorResult(NotRun, j.refusal)
		return
	case ctx.Err() != nil:
		*result = errorResult(NotRun, ctx.Err())
		return
	}
	if j.tool.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, j.tool.Timeout)
		defer cancel()
	}
	var err error
	if search, ok := j.binding.(searchBinding); ok {
		result.Content, result.Found, err = search.Search(ctx, j.set.deferred, j.set.Definitions())
	} else {
		result.Content, result.Media, err = j.binding.Run(ctx)
	}
	result.Outcome = Succeeded
	if err != nil {
		*result = toolFailure(ctx, err)
	}
	result.Repairs = j.repairs
}
