package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/toolgen/toolgen/runtime"
)

// Activities are the loop's two steps. Each takes a run and returns the next, so
// a retry starts from the same run as the attempt that failed.
type Activities struct{ loop runtime.Loop }

// NewActivities returns the activities for a worker to register. A retry of
// [Activities.Answer] repeats all the calls of a turn, so every tool with an
// effect must use [runtime.IdempotencyKey].
func NewActivities(model runtime.Model, tools *runtime.Toolset) *Activities {
	// The run travels in Temporal's payloads, which hold 2 MB.
	return &Activities{runtime.Loop{Model: model, Tools: tools, Claims: workflowClaims{}, MaxResultBytes: 16 << 10}}
}

// workflowClaims grants every claim. A claim keeps two copies of a run from both
// resuming; here the workflow has the only copy and resumes it once, so a second
// claim can only be a retry. A store that refused it would strand the run whenever
// a worker died after claiming.
type workflowClaims struct{}

func (workflowClaims) Claim(context.Context, string) error { return nil }

// Ask makes one request to the model. Its calls get their keys here, so Temporal
// has recorded each key before any tool sees it.
func (a *Activities) Ask(ctx context.Context, run runtime.Run) (runtime.Run, error) {
	defer heartbeat(ctx)()
	err := a.loop.Ask(ctx, &run)
	if permanent(err) {
		err = temporal.NewNonRetryableApplicationError(err.Error(), "ModelStopped", nil)
	}
	return run, err
}

// permanent reports an error that the same request would meet again.
func permanent(err error) bool {
	if service, ok := errors.AsType[*runtime.ServiceError](err); ok {
		return !service.Temporary
	}
	stops := []error{
		runtime.ErrStepLimit, runtime.ErrRepeatLimit, runtime.ErrTokenLimit, runtime.ErrRefused, runtime.ErrCutOff,
	}
	return slices.ContainsFunc(stops, func(stop error) bool { return errors.Is(err, stop) })
}

// Answered is the run after [Activities.Answer], and the calls that it waits on.
type Answered struct {
	Run     runtime.Run
	Pending []Pending
}

// Answer runs the calls of the model's turn and lists those that wait for approval or for their result.
func (a *Activities) Answer(ctx context.Context, run runtime.Run) (Answered, error) {
	defer heartbeat(ctx)()
	// A pause is a result. Temporal drops the result of an activity that fails.
	if err := a.loop.Answer(ctx, &run); !errors.Is(err, runtime.ErrPaused) {
		return Answered{Run: run}, err
	}
	answered := Answered{Run: run}
	for _, call := range a.loop.Pending(&run) {
		if call.Err != nil {
			return Answered{}, call.Err
		}
		answered.Pending = append(answered.Pending,
			Pending{Key: call.Call.Key, Tool: call.Call.Name, Arguments: call.JSON(), Suspended: call.Suspended})
	}
	return answered, nil
}

// heartbeat tells Temporal that the worker is alive, until stop is called.
func heartbeat(ctx context.Context) (stop func()) {
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for ticks := time.Tick(heartbeatTimeout / 10); ; {
			select {
			case <-ticks:
				activity.RecordHeartbeat(ctx)
			case <-done:
				return
			}
		}
	}()
	return func() {
		close(done)
		<-stopped
	}
}
