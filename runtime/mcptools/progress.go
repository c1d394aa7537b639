package mcptools

import (
	"context"
	"crypto/rand"
	"math"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// ForwardProgress is receiving middleware for a client. It reports a remote tool's progress to whoever called the tool,
// as if the tool had called [runtime.ReportProgress]. The client's own handler still gets each notification.
//
//	client.AddReceivingMiddleware(mcptools.ForwardProgress)
func ForwardProgress(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if report, _ := request.GetParams().(*mcp.ProgressNotificationParams); report != nil {
			token, _ := report.ProgressToken.(string)
			if relay, ok := remoteCalls.Load(token); ok {
				relay.(*progressRelay).report(runtime.Progress{Done: report.Progress, Total: report.Total, Message: report.Message})
			}
		}
		return next(ctx, method, request)
	}
}

// remoteCalls holds the *progressRelay of each remote call that is running, by its
// progress token.
var remoteCalls sync.Map

// receiveProgress returns the token for a remote call. Until stop is called,
// [ForwardProgress] reports that call's progress to ctx.
func receiveProgress(ctx context.Context) (token string, stop func()) {
	token = rand.Text()
	relay := newProgressRelay(func(progress runtime.Progress) { runtime.ReportProgress(ctx, progress) })
	remoteCalls.Store(token, relay)
	return token, func() {
		remoteCalls.Delete(token)
		relay.stop()
	}
}

// sendProgress sends a served tool's reports to a client that asked for them, until
// stop is called.
func sendProgress(ctx context.Context, request *mcp.CallToolRequest) (_ context.Context, stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return ctx, func() {}
	}
	relay := newProgressRelay(func(progress runtime.Progress) {
		// A report that cannot be delivered is no reason to stop the tool.
		_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: token, Progress: progress.Done, Total: progress.Total, Message: progress.Message,
		})
	})
	return runtime.WithProgress(ctx, relay.report), relay.stop
}

// progressRelay passes on the reports of one call as the protocol wants them: each
// figure above the last, and none once the call has ended.
type progressRelay struct {
	mu   sync.Mutex
	last float64
	send func(runtime.Progress)
}

func newProgressRelay(send func(runtime.Progress)) *progressRelay {
	return &progressRelay{last: math.Inf(-1), send: send}
}

func (r *progressRelay) report(progress runtime.Progress) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if progress.Done > r.last {
		r.last = progress.Done
		r.send(progress)
	}
}

func (r *progressRelay) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last = math.Inf(1)
}
