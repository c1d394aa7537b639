package runtime

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/toolgen/toolgen/internal/spell"
)

// LogCalls returns middleware that logs calls as [Loop.Logger] does, for tools
// that run outside a [Loop].
func LogCalls(logger *slog.Logger) Middleware {
	return func(ctx context.Context, call BoundCall, next Next) Result {
		start := time.Now()
		result := next(ctx)
		logCall(ctx, logger, call.Call, result, time.Since(start))
		return result
	}
}

func logStep(ctx context.Context, logger *slog.Logger, step, calls int, usage Usage) {
	if logger != nil {
		logger.InfoContext(ctx, "model step",
			"step", step, "calls", calls, "input_tokens", usage.Input, "output_tokens", usage.Output)
	}
}

// logCall keeps errors out of the Info record, since they quote arguments.
func logCall(ctx context.Context, logger *slog.Logger, call Call, result Result, took time.Duration) {
	if logger == nil {
		return
	}
	logger = logger.With("tool", spell.Short(call.Name), "id", call.ID)
	logger.InfoContext(ctx, "tool call", "outcome", string(result.Outcome), "duration", took)
	logger.DebugContext(ctx, "tool call content",
		"arguments", call.Arguments, "result", result.Content, "error", result.Err)
	if panicked, ok := errors.AsType[*PanicError](result.Err); ok {
		logger.ErrorContext(ctx, "tool call panicked", "error", panicked, "stack", string(panicked.Stack))
	}
}
