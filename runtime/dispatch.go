package runtime

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/spell"
)

// Dispatch decodes and validates a call, consults the policies, and runs the
// tool. Whatever goes wrong, a panic included, becomes a result that the model
// can read. A call that needs approval is refused with an [ApprovalError].
func (s *Toolset) Dispatch(ctx context.Context, call Call) Result {
	j := job{call: call}
	s.prepare(ctx, &j)
	return j.finish(ctx)
}

// DispatchApproved is [Toolset.Dispatch] for a call that someone has said yes
// to. A policy can still decline it.
func (s *Toolset) DispatchApproved(ctx context.Context, call Call) Result {
	j := job{call: call, approved: true}
	s.prepare(ctx, &j)
	return j.finish(ctx)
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
	if s.bind(j); j.refusal == nil && (j.tool.Approve || len(j.tool.policies) > 0) {
		j.decide(ctx)
	}
}

// bind finds the tool and decodes the arguments.
func (s *Toolset) bind(j *job) {
	defer j.refuseOnPanic()
	if j.tool = s.find(j.call.Name); j.tool.bind == nil {
		j.refusal = s.unknown(j.call.Name)
		return
	}
	var faults []Remark
	j.binding, j.repairs, faults = j.tool.bind(j.tool.bindName, j.call.Arguments)
	if j.call.Name != j.tool.Name {
		j.repairs = append(j.repairs, Remark{Message: fmt.Sprintf("the tool's name must be %q", j.tool.Name)})
	}
	if j.tool.exact {
		faults = append(faults, j.repairs...)
	}
	if len(faults) > 0 {
		j.refusal = &ArgumentsError{Tool: j.tool.Name, Faults: faults}
	}
}

func (j *job) refuseOnPanic() {
	if value := recover(); value != nil {
		j.refusal = &PanicError{value, debug.Stack()}
	}
}

// find returns the named tool, allowing for the markup that some chat templates
// leak into a name.
func (s *Toolset) find(name string) *tool {
	s = s.orEmpty()
	if t, ok := s.byName[name]; ok {
		return t
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "functions."), "<|")
	if t, ok := s.byName[name]; ok {
		return t
	}
	return &s.stranger
}

func (s *Toolset) unknown(name string) error {
	var names []string
	for _, t := range s.orEmpty().tools {
		names = append(names, t.Name)
	}
	hint := "call only the tools that you were given"
	if nearest := spell.Nearest(name, names); nearest != "" {
		hint = fmt.Sprintf("did you mean %q?", nearest)
	} else if len(names) > 0 && len(names) <= 20 {
		hint = "the tools are " + strings.Join(names, ", ")
	}
	return fmt.Errorf("%w %s; %s", ErrUnknownTool, spell.Quote(name), hint)
}

// decide refuses a valid call that is declined or lacks its approval.
func (j *job) decide(ctx context.Context) {
	defer j.refuseOnPanic()
	call := j.bound()
	var strongest Decision
	for _, policy := range j.tool.policies {
		if decision := policy(ctx, call); decision.verdict > strongest.verdict {
			strongest = decision
		}
	}
	needsYes := strongest.verdict == asked || strongest.verdict == allowed && j.tool.Approve
	if strongest.verdict == declined {
		j.refusal = declinedError(strongest.reason)
	} else if needsYes && !j.approved {
		j.refusal = &ApprovalError{Call: call, Reason: strongest.reason}
	}
}

// finish runs a prepared call, or reports its refusal, inside the middleware.
func (j *job) finish(ctx context.Context) Result {
	if len(j.tool.middleware) == 0 {
		return j.run(ctx)
	}
	result := j.runInMiddleware(ctx)
	if j.refusal != nil && (result.Outcome != NotRun || result.Err == nil) {
		return notRun(j.refusal)
	}
	if result.Outcome == "" { // The middleware answered by itself.
		if result.Outcome = Succeeded; result.Err != nil {
			result.Outcome = Failed
		}
	}
	return result
}

// runInMiddleware takes a copy, so that calls without middleware keep their job
// off the heap.
func (j job) runInMiddleware(ctx context.Context) (result Result) {
	defer recoverInto(&result)
	call, next := j.bound(), Next(j.run)
	for _, middleware := range j.tool.middleware {
		inner := next
		next = func(ctx context.Context) Result { return middleware(ctx, call, inner) }
	}
	return next(ctx)
}

func (j *job) run(ctx context.Context) (result Result) {
	defer recoverInto(&result)
	if j.refusal != nil {
		return notRun(j.refusal)
	}
	if ctx.Err() != nil {
		return notRun(ctx.Err())
	}
	if j.tool.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, j.tool.Timeout)
		defer cancel()
	}
	output, err := j.binding.Run(withCall(ctx, j.call))
	switch {
	case err == nil:
		return Result{Content: output.Text, Media: output.Media, Outcome: Succeeded, Repairs: j.repairs}
	case ctx.Err() != nil:
		result = interrupted(ctx.Err().Error(), errors.Join(err, ctx.Err()))
	default:
		result = failed(err)
	}
	result.Repairs = j.repairs
	return result
}

func recoverInto(result *Result) {
	if value := recover(); value != nil {
		*result = interrupted(internalError, &PanicError{value, debug.Stack()})
	}
}
