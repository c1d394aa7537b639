package runtime

import (
	"context"
	"sync"
)

// Progress is how far a tool has got.
type Progress struct {
	Done    float64 // Rises with each report.
	Total   float64 // Zero if unknown.
	Message string
}

type progressKey struct{}

// WithProgress returns a context in which [ReportProgress] calls listen.
func WithProgress(ctx context.Context, listen func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, listen)
}

// ReportProgress tells the caller of a tool, such as [Loop.Stream] or an MCP client, how far the tool has got. It does
// nothing if nobody listens.
func ReportProgress(ctx context.Context, progress Progress) {
	if listen, ok := ctx.Value(progressKey{}).(func(Progress)); ok {
		listen(progress)
	}
}

// maxUnreadReports is how many reports of one call wait for the reader of a stream.
const maxUnreadReports = 16

// progressQueue holds the reports of a turn's calls until they are read. Adding a report never waits for the reader.
type progressQueue struct {
	mu      sync.Mutex
	unread  [][]Progress  // For each position in the turn.
	arrived chan struct{} // Has a value once a report has been added.
}

func newProgressQueue(calls int) *progressQueue {
	return &progressQueue{unread: make([][]Progress, calls), arrived: make(chan struct{}, 1)}
}

// add queues a report. If too many are unread, it replaces the latest.
func (q *progressQueue) add(position int, progress Progress) {
	q.mu.Lock()
	defer q.mu.Unlock()
	unread := q.unread[position]
	q.unread[position] = append(unread[:min(len(unread), maxUnreadReports-1)], progress)
	select {
	case q.arrived <- struct{}{}:
	default:
	}
}

// take removes and returns the unread reports of a call.
func (q *progressQueue) take(position int) []Progress {
	q.mu.Lock()
	defer q.mu.Unlock()
	unread := q.unread[position]
	q.unread[position] = nil
	return unread
}
