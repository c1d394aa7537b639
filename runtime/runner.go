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
	r := newRunner(defaults, jobs, func(ctx context.Context, _ int, j job) (result Result, _ any) {
		defer catchResult(&result)
		if j.refusal == nil && ctx.Err() == nil {
			return dispatch(ctx, j.call), nil
		}
		j.finish(ctx, &result) // It only words the refusal.
		return result, nil
	})
	err := r.runAll(ctx)
	defaults.cutTurn(r.results, r.results)
	return r.results, err
}

// runner runs the calls of one turn in order, with neighbouring calls to parallel tools side by side. Each call has a
// goroutine of its own. Everything else, events included, happens on the goroutine that calls runAll.
type runner struct {
	loop    Loop
	jobs    []job
	finish  finishFunc
	changed func(position int) // Is called when a result has changed, before the event that says so.

	results   []Result // What is true of each call now, before any cut.
	concluded []bool   // The result is the call's last.
	left      int      // How many calls are not concluded.
	aborted   error

	running  int
	finished chan finishedCall
	progress *progressQueue // Nil unless the loop is streaming.
}

// finishFunc takes a call to its result. It also returns the tool's Go value, if anyone wants that.
type finishFunc func(ctx context.Context, position int, j job) (Result, any)

type finishedCall struct {
	position int
	result   Result
	value    any
	took     time.Duration
}

// The results of a call when the run stops before it starts, and when it stops before the call has finished.
var (
	notStarted  = errorResult(NotRun, errStopped)
	notFinished = errorResult(Interrupted, errStopped)
)

func newRunner(loop Loop, jobs []job, finish finishFunc) *runner {
	r := &runner{
		loop:      loop,
		jobs:      jobs,
		finish:    finish,
		changed:   func(int) {},
		results:   make([]Result, len(jobs)),
		concluded: make([]bool, len(jobs)),
		left:      len(jobs),
		finished:  make(chan finishedCall, len(jobs)),
	}
	if loop.emit != nil {
		r.progress = newProgressQueue(len(jobs))
	}
	for i := range jobs {
		switch j := &jobs[i]; {
		case j.supplied != nil:
			r.results[i] = *j.supplied
		case j.refusal != nil:
			r.results[i] = errorResult(NotRun, j.refusal)
		default:
			r.results[i] = notStarted
		}
	}
	return r
}

// conclude gives a call its last result. A call that has one before runAll does not run.
func (r *runner) conclude(position int, result Result) {
	r.results[position], r.concluded[position] = result, true
	r.left--
	r.changed(position)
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
		if r.concluded[i] {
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
			r.results[position] = notFinished
			r.changed(position)
		}
	}
	r.loop.send(Event{Kind: CallStarted, Position: position, Call: j.call})
	if r.progress != nil {
		ctx = r.withProgressEvents(ctx, position)
	}
	// If the tool ends its goroutine, as runtime.Goexit does, its present result stands.
	call := finishedCall{position: position, result: r.results[position]}
	r.running++
	go func() {
		start := time.Now()
		defer func() {
			call.took = time.Since(start)
			r.finished <- call
		}()
		call.result, call.value = r.finish(ctx, position, *j)
	}()
}

// withProgressEvents makes the reports of a call's tool into events. Whoever listened in ctx still hears them.
func (r *runner) withProgressEvents(ctx context.Context, position int) context.Context {
	return WithProgress(ctx, func(progress Progress) {
		ReportProgress(ctx, progress)
		r.progress.add(position, progress)
	})
}

// waitForAllBut handles what the running calls report, until at most n of them are left.
func (r *runner) waitForAllBut(ctx context.Context, n int) {
	var reported <-chan struct{}
	if r.progress != nil {
		reported = r.progress.arrived
	}
	for r.running > n || len(r.finished) > 0 {
		select {
		case <-reported:
			for position := range r.jobs {
				if !r.concluded[position] { // A goroutine of the tool may report after the tool has returned.
					r.sendProgress(position)
				}
			}
		case done := <-r.finished:
			r.running--
			r.conclude(done.position, done.result)
			if r.aborted == nil && errors.Is(done.result.Err, ErrAborted) {
				r.aborted = done.result.Err
			}
			call := r.jobs[done.position].call
			logCall(ctx, r.loop.Logger, call, done.result, done.took)
			r.sendProgress(done.position)
			r.loop.send(Event{Kind: CallFinished, Position: done.position, Call: call, Result: done.result, Value: done.value})
		}
	}
}

// sendProgress sends the unread reports of a call.
func (r *runner) sendProgress(position int) {
	if r.progress == nil {
		return
	}
	for _, progress := range r.progress.take(position) {
		r.loop.send(Event{Kind: CallProgress, Position: position, Call: r.jobs[position].call, Progress: progress})
	}
}
