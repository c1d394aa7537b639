package runtime

import (
	"context"
	"errors"
	"time"
)

// RunCalls answers the calls of one turn in a loop of your own. It passes them to dispatch, such as
// [Toolset.Dispatch], one at a time, and returns a result for each, cut to the default limits of a [Loop].
//
// If a tool aborts or ctx ends, the remaining calls do not run, and the results come back together with the error. If
// there are more calls than a turn may have, none runs, there are no results, and the error matches [ErrCallLimit].
func RunCalls(ctx context.Context, calls []Call, dispatch func(context.Context, Call) Result) ([]Result, error) {
	var defaults Loop
	if err := defaults.checkCallCount(Message{Calls: calls}); err != nil {
		return nil, err
	}
	jobs := make([]job, len(calls))
	for i, call := range calls {
		jobs[i] = job{call: call, tool: &emptyToolset.unknown}
	}
	r := newRunner(defaults, jobs, func(ctx context.Context, j *job, result *Result) {
		defer catchResult(result)
		if j.refusal != nil || ctx.Err() != nil {
			j.finish(ctx, result) // It only words the refusal.
		} else {
			*result = dispatch(ctx, j.call)
		}
	})
	err := r.runAll(ctx)
	defaults.cutTurn(r.results, r.whole)
	return r.results, err
}

// runner runs the calls of one turn in order, with neighbouring calls to parallel tools side by side. Each call has a
// goroutine of its own. Everything else, events included, happens on the goroutine that calls runAll.
type runner struct {
	loop   Loop
	jobs   []job
	finish func(context.Context, *job, *Result)

	// results is what the model would get. It is true at every event, so a run can be saved at any of them.
	results []Result
	whole   []Result // The results before any cut. A call that has not finished has no Outcome here.
	aborted error

	running  int
	finished chan finishedCall
	progress chan Event // Nil unless the loop is streaming.
}

type finishedCall struct {
	position int
	result   Result
	took     time.Duration
}

// The results of a call when the run stops before it starts, and when it stops before the call has finished.
var (
	notStarted  = errorResult(NotRun, errStopped)
	notFinished = errorResult(Interrupted, errStopped)
)

func newRunner(loop Loop, jobs []job, finish func(context.Context, *job, *Result)) *runner {
	r := &runner{
		loop:     loop,
		jobs:     jobs,
		finish:   finish,
		results:  make([]Result, len(jobs)),
		whole:    make([]Result, len(jobs)),
		finished: make(chan finishedCall, len(jobs)),
	}
	if loop.emit != nil {
		r.progress = make(chan Event)
	}
	for i := range jobs {
		switch j := &jobs[i]; {
		case j.supplied != nil && len(j.tool.middleware) == 0:
			r.show(i, *j.supplied)
		case j.supplied != nil:
			r.show(i, notFinished) // The model must not read the result before middleware has.
		case j.refusal != nil:
			r.show(i, errorResult(NotRun, j.refusal))
		default:
			r.show(i, notStarted)
		}
	}
	return r
}

// show sets what the model would get for a call if the run stopped now.
func (r *runner) show(position int, result Result) {
	perResult, _, binary := r.loop.resultLimits()
	r.results[position] = cutResult(result, perResult, &binary)
}

// record gives a call its result. A call that has one before runAll does not run.
func (r *runner) record(position int, result Result) {
	r.whole[position] = result
	r.show(position, result)
}

// runAll returns once every call has its result, with an error if a tool aborted or ctx ended. No tool outlives it: if
// the handling of an event panics, it cancels the tools that are running and waits for them.
func (r *runner) runAll(ctx context.Context) error {
	toolsCtx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		for range r.running {
			<-r.finished
		}
	}()
	width := limit(r.loop.MaxParallel, defaultMaxParallel)
	for i := range r.jobs {
		if r.whole[i].Outcome != "" {
			continue
		}
		if i > 0 && r.jobs[i-1].tool.Parallel && r.jobs[i].tool.Parallel {
			r.waitForAllBut(ctx, width-1)
		} else {
			r.waitForAllBut(ctx, 0)
		}
		r.start(toolsCtx, i)
	}
	r.waitForAllBut(ctx, 0)
	return withContextError(ctx, r.aborted)
}

func (r *runner) start(ctx context.Context, position int) {
	j := &r.jobs[position]
	if j.refusal == nil && j.supplied == nil {
		if r.aborted != nil {
			j.refusal = errAfterAbort
		} else {
			r.show(position, notFinished)
		}
	}
	r.loop.send(Event{Kind: CallStarted, Position: position, Call: j.call})
	if r.progress != nil {
		ctx = r.withProgressEvents(ctx, position)
	}
	// If the tool ends its goroutine, as runtime.Goexit does, the result that is shown now stands.
	call := finishedCall{position: position, result: r.results[position]}
	r.running++
	go func() {
		start := time.Now()
		defer func() {
			call.took = time.Since(start)
			r.finished <- call
		}()
		var result Result
		r.finish(ctx, j, &result)
		call.result = result
	}()
}

// withProgressEvents makes the reports of a call's tool into events. Whoever listened in ctx still hears them.
func (r *runner) withProgressEvents(ctx context.Context, position int) context.Context {
	return WithProgress(ctx, func(progress Progress) {
		ReportProgress(ctx, progress)
		select {
		case r.progress <- Event{Kind: CallProgress, Position: position, Call: r.jobs[position].call, Progress: progress}:
		case <-ctx.Done():
		}
	})
}

// waitForAllBut handles what the running calls report, until at most n of them are left.
func (r *runner) waitForAllBut(ctx context.Context, n int) {
	for r.running > n || len(r.finished) > 0 {
		select {
		case event := <-r.progress:
			if r.whole[event.Position].Outcome == "" { // A goroutine of the tool may report after the tool has returned.
				r.loop.send(event)
			}
		case done := <-r.finished:
			r.running--
			r.record(done.position, done.result)
			if r.aborted == nil && errors.Is(done.result.Err, ErrAborted) {
				r.aborted = done.result.Err
			}
			call := r.jobs[done.position].call
			logCall(ctx, r.loop.Logger, call, done.result, done.took)
			r.loop.send(Event{Kind: CallFinished, Position: done.position, Call: call, Result: done.result})
		}
	}
}
