package runtime

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/internal/toolname"
	"github.com/toolgen/toolgen/runtime/internal/callctx"
)

// Dispatch decodes and validates a call, consults the policies, and runs the
// tool. Whatever goes wrong, a panic included, becomes a result that the model
// can read. A call that needs approval is refused with an [ApprovalError].
func (s *Toolset) Dispatch(ctx context.Context, call Call) (result Result) {
	s.dispatch(ctx, &call, false, &result)
	return result
}

// DispatchApproved is [Toolset.Dispatch] for a call that someone has said yes
// to. A policy can still decline it.
func (s *Toolset) DispatchApproved(ctx context.Context, call Call) (result Result) {
	s.dispatch(ctx, &call, true, &result)
	return result
}

// dispatch and what it calls pass pointers, since copying calls and results from
// one function to the next is a large part of the cost.
func (s *Toolset) dispatch(ctx context.Context, call *Call, approved bool, result *Result) {
	var j job
	j.call.ID, j.call.Name, j.call.Arguments, j.call.Key, j.approved = call.ID, call.Name, call.Arguments, call.Key, approved
	s.prepare(ctx, &j)
	j.finish(ctx, result)
}

// job is one call on its way to a result.
type job struct {
	call     Call
	approved bool
	tool     *tool
	binding  Binding
	repairs  []Remark
	refusal  error // Why the tool will not run.
}

func (j *job) bound() BoundCall {
	call := BoundCall{Call: j.call}.as(j.tool.Definition)
	if j.refusal == nil {
		call.Args = j.binding.Args()
	}
	return call
}

// prepare binds the call and consults the policies, without running anything.
func (s *Toolset) prepare(ctx context.Context, j *job) {
	s.bind(j)
	if j.refusal == nil && (j.tool.Approve || len(j.tool.policies) > 0) {
		j.decide(ctx)
	}
}

// bind finds the tool and decodes the arguments.
func (s *Toolset) bind(j *job) {
	defer catch(&j.refusal)
	if j.tool = s.find(j.call.Name); j.tool.Name == "" {
		hint := toolname.Hint(j.call.Name, s.orEmpty().names)
		j.refusal = fmt.Errorf("%w %s; %s", ErrUnknownTool, spell.Quote(j.call.Name), hint)
		return
	}
	var faults []Remark
	j.binding, j.repairs, faults = j.tool.bind(j.tool.bindName, j.call.Arguments)
	if j.call.Name != j.tool.Name {
		j.repairs = firstRemarks([]Remark{{Message: fmt.Sprintf("the tool's name must be %q", j.tool.Name)}}, j.repairs)
	}
	if j.tool.exact {
		faults = firstRemarks(faults, j.repairs)
	}
	if len(faults) > 0 {
		j.refusal = &ArgumentsError{Tool: j.tool.Name, Faults: faults}
	}
}

func firstRemarks(a, b []Remark) []Remark { return slices.Concat(a, b)[:min(len(a)+len(b), 20)] }

// find returns the tool that a model means by name, or else the stranger.
func (s *Toolset) find(name string) *tool {
	s = s.orEmpty()
	if len(s.names) <= 8 { // Comparing a few names is quicker than hashing one.
		if i := slices.Index(s.names, name); i >= 0 {
			return s.tools[i]
		}
	} else if t, ok := s.byName[name]; ok {
		return t
	}
	return cmp.Or(s.byName[toolname.Bare(name)], &s.stranger)
}

// finish runs a prepared call, or reports its refusal, inside any middleware.
func (j *job) finish(ctx context.Context, result *Result) {
	if len(j.tool.middleware) > 0 {
		*result = j.runInMiddleware(ctx)
	} else {
		j.run(ctx, result)
	}
}

func (j *job) run(ctx context.Context, result *Result) {
	if j.refusal != nil || ctx.Err() != nil {
		*result = errorResult(NotRun, cmp.Or(j.refusal, ctx.Err()))
		return
	}
	defer catchResult(result)
	if j.tool.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, j.tool.Timeout)
		defer cancel()
	}
	space := j.binding
	if len(j.tool.middleware) > 0 {
		space = nil // Middleware may run the tool again.
	}
	if text, media, err := j.binding.Run(callctx.With(ctx, (*callctx.Call)(&j.call), space)); err != nil {
		*result = toolFailure(ctx, err)
	} else {
		result.Content, result.Media, result.Outcome, result.Err = text, media, Succeeded, nil
	}
	result.Repairs = j.repairs
}
