package adapter

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// Answer serves hand-written loops. It runs the calls of the turn that reader
// holds, in order, and returns the turn and its results, or nothing if the turn
// is the model's answer. If a tool aborts or ctx ends, the remaining calls do not
// run, and the turns come back with the error.
func Answer(ctx context.Context, reader Reader, target Target, dispatch func(context.Context, runtime.Call) runtime.Result) ([]Turn, error) {
	target.Provider = "the service that replied"
	message, err := finish(reader, target.Provider)
	switch {
	case err != nil:
		return nil, err
	case len(message.Calls) > 0:
	case message.Unfinished:
		return target.Tidy([]runtime.Message{message})
	case strings.TrimSpace(message.Text) == "":
		return nil, &runtime.TurnError{Err: runtime.ErrEmptyTurn}
	default:
		return nil, nil
	}
	var aborted error
	results := make([]runtime.Result, len(message.Calls))
	for i := range message.Calls {
		call := &message.Calls[i]
		if id := reader.State().ID; id != "" {
			// The content counts too, since some servers reuse response ids.
			call.Key = digest(id, i, call.ID+" "+call.Name+" "+call.Arguments)
		} else if call.ID == "" {
			call.Key = rand.Text()
		}
		if aborted != nil {
			results[i] = NotRun(errors.New("an earlier call ended the run"))
		} else if results[i] = dispatch(ctx, *call); errors.Is(results[i].Err, runtime.ErrAborted) {
			aborted = results[i].Err
		}
	}
	turns, err := target.Tidy([]runtime.Message{message, {Role: runtime.RoleTool, Results: results}})
	return turns, cmp.Or(err, aborted, ctx.Err())
}

// NotRun returns the result of a call that was not dispatched.
func NotRun(why error) runtime.Result {
	return runtime.Result{Content: "Error: " + why.Error() + "\nThe tool did not run.", Outcome: runtime.NotRun, Err: why}
}
