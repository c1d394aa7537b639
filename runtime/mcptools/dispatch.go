package mcptools

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// dispatch returns a call's result, or else the question that must be answered first. A call that needs approval
// comes here twice, the second time with the user's answer. The tools must come from [withQuestions], so that their
// middleware sees such a call only once.
func (a *approver) dispatch(
	ctx context.Context, tools *runtime.Toolset, call *servedCall,
) (result runtime.Result, question *mcp.CallToolResult) {
	if answer := answerIn(call.request); answer != nil {
		return a.dispatchAnswered(ctx, tools, call, answer), nil
	}
	var whyNotAsked error
	ask := func(needed *runtime.ApprovalError) (asked bool) {
		question, whyNotAsked = a.ask(ctx, call, needed)
		return question != nil
	}
	result = tools.Dispatch(context.WithValue(ctx, askKey{}, ask), call.Call)
	if whyNotAsked != nil {
		result.Content += fmt.Sprintf("\nNobody was asked, because %v.", whyNotAsked)
		result.Err = errors.Join(result.Err, whyNotAsked)
	}
	return result, question
}

// dispatchAnswered runs a call if the answer to its question is a valid yes, and declines it otherwise.
func (a *approver) dispatchAnswered(
	ctx context.Context, tools *runtime.Toolset, served *servedCall, answer *mcp.ElicitResult,
) runtime.Result {
	call := served.Call
	approved, err := a.redeem(ctx, served, answer)
	if err != nil {
		call.ID, call.Key = rand.Text(), "" // The client may have made the ticket up, and middleware logs the id.
	}
	result := tools.WithPolicy(func(_ context.Context, call runtime.BoundCall) runtime.Decision {
		if err == nil {
			err = a.confirm(approved, call)
		}
		if err != nil {
			return runtime.Decline(err.Error())
		}
		return runtime.Allow()
	}).DispatchApproved(ctx, call)
	cause := errors.Unwrap(err)
	if errors.Is(cause, runtime.ErrHostChanged) {
		cause = a.hostChange(approved, served)
	}
	if cause != nil { // The model has read only the masked text.
		result.Err = errors.Join(result.Err, cause)
	}
	return result
}

type (
	// askKey is the context key of the function that asks the user.
	askKey struct{}
	// peekKey marks a context in which the tools' own middleware is skipped.
	peekKey struct{}
)

// withQuestions wraps the tools so that their middleware does not see a call while the user is asked about it.
func withQuestions(tools *runtime.Toolset) *runtime.Toolset {
	return tools.WithMiddleware(stopIfPeeking).WithMiddleware(askIfNeeded)
}

// askIfNeeded finds out why a call is refused, without running the tools' own middleware. If the call lacks only an
// approval and the user can be asked, that middleware does not run at all.
func askIfNeeded(ctx context.Context, call runtime.BoundCall, next runtime.Next) runtime.Result {
	ask, mayAsk := ctx.Value(askKey{}).(func(*runtime.ApprovalError) bool)
	if isRefused := call.Args == nil; isRefused && mayAsk {
		refusal := next(context.WithValue(ctx, peekKey{}, true))
		if needed, ok := errors.AsType[*runtime.ApprovalError](refusal.Err); ok && ask(needed) {
			return refusal
		}
	}
	return next(ctx)
}

// stopIfPeeking answers a peek with an empty result, which the runtime fills in with the call's refusal.
func stopIfPeeking(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
	if ctx.Value(peekKey{}) != nil {
		return runtime.Result{}
	}
	return next(ctx)
}
