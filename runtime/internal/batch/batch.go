// Package batch runs a list of tasks in order, with neighbouring parallel ones
// side by side.
package batch

import (
	"context"
	"time"
)

// Task is one piece of work. Only Work runs on another goroutine, so Before and
// After need no locks.
type Task struct {
	Parallel bool
	Before   func()
	Work     func(context.Context)
	After    func(took time.Duration) // Also if Work ended its goroutine.
}

// Run runs the tasks, at most width at once, or any number if width is negative.
// No task outlives it: if a Before or an After panics, Run cancels the context
// of those that are working and waits for them.
func Run(ctx context.Context, width int, tasks []Task) {
	if width < 0 {
		width = len(tasks)
	}
	done, running := make(chan func(), len(tasks)), 0
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		for range running {
			<-done
		}
	}()
	waitForAllBut := func(n int) {
		for running > n || len(done) > 0 {
			running--
			after := <-done
			after()
		}
	}
	for i, task := range tasks {
		if task.Parallel && i > 0 && tasks[i-1].Parallel {
			waitForAllBut(width - 1)
		} else {
			waitForAllBut(0)
		}
		task.Before()
		running++
		go func() {
			start := time.Now()
			defer func() {
				took := time.Since(start)
				done <- func() { task.After(took) }
			}()
			task.Work(ctx)
		}()
	}
	waitForAllBut(0)
}
