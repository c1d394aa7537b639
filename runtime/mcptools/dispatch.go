package mcptools

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// callID returns a random id for a call, since JSON-RPC ids repeat from one client to the next. A call that comes back
// with an answer has the id that it was asked about under; it runs only if its ticket proves to be ours.
func callID(request *mcp.CallToolRequest) string {
	_, isAnswered := answerIn(request)
	if t, ok := parseTicket(request.Params.RequestState); ok && isAnswered {
		return t.callID
	}
	return rand.Text()
}

// dispatch returns a call's result, or else the question that must be answered first. A call that needs approval
// comes here twice, the second time with the user's answer. The tools, which are from [withQuestions], show the call
// to their middleware once, when it has its result.
func (a *approver) dispatch(
	ctx context.Context, tools *runtime.Toolset, request *mcp.CallToolRequest, call runtime.Call, watched *watchedCall,
) (result runtime.Result, question *mcp.CallToolResult) {
	if answer, ok := answerIn(request); ok {
		return a.dispatchAnswered(ctx, tools, request, call, answer, watched), nil
	}
	var whyNotAsked error
	ask := func(needed *runtime.ApprovalError) (asked bool) {
		question, whyNotAsked = a.ask(ctx, request, call, needed, watched)
		return question != nil
	}
	result = tools.Dispatch(context.WithValue(ctx, askKey{}, ask), call)
	if whyNotAsked != nil {
		result.Content += fmt.Sprintf("\nNobody was asked, because %v.", whyNotAsked)
		result.Err = errors.Join(result.Err, whyNotAsked)
	}
	return result, question
}

// dispatchAnswered runs a call if the answer to its question is a valid yes, and declines it otherwise.
func (a *approver) dispatchAnswered(
	ctx context.Context, tools *runtime.Toolset, request *mcp.CallToolRequest, call runtime.Call,
	answer *mcp.ElicitResult, watched *watchedCall,
) runtime.Result {
	approved, err := a.redeem(ctx, request, call, answer)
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
		cause = a.hostChange(approved, watched)
	}
	if cause != nil { // It is for the host alone.
		result.Err = errors.Join(result.Err, cause)
	}
	return result
}

type (
	// askKey leads to the function that puts the question.
	askKey struct{}
	// peekKey marks a context in which the tools' own middleware is skipped.
	peekKey struct{}
)

// withQuestions returns the tools with a call kept from their middleware while the user is asked about it.
func withQuestions(tools *runtime.Toolset) *runtime.Toolset {
	return tools.WithMiddleware(stopIfPeeking).WithMiddleware(askIfNeeded)
}

// askIfNeeded peeks at why a call is refused. If the call only lacks a yes and the user can be asked, it goes no
// further.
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
