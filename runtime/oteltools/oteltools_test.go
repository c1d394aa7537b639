package oteltools_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/codes"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/forecast"
	"github.com/toolgen/toolgen/runtime/oteltools"
)

var prague = runtime.Call{ID: "call_1", Name: "get_weather", Arguments: `{"city":"Prague"}`}

// traced dispatches one call, and returns its span with the span's attributes.
func traced(
	ctx context.Context,
	t *testing.T,
	tools *runtime.Toolset,
	options oteltools.Options,
	call runtime.Call,
) (sdktrace.ReadOnlySpan, map[string]string) {
	recorder := tracetest.NewSpanRecorder()
	options.TracerProvider = sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(recorder))
	tools.WithMiddleware(oteltools.Middleware(options)).Dispatch(ctx, call)
	require.Len(t, recorder.Ended(), 1)
	span, attributes := recorder.Ended()[0], map[string]string{}
	for _, attribute := range span.Attributes() {
		attributes[string(attribute.Key)] = attribute.Value.AsString()
	}
	return span, attributes
}

func TestSpanFollowsTheConventions(t *testing.T) {
	ctx, parent := sdktrace.NewTracerProvider().Tracer("test").Start(t.Context(), "request")
	defer parent.End()
	var inside trace.SpanContext
	tools := forecast.NewTools().
		WithMiddleware(func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
			inside = trace.SpanContextFromContext(ctx)
			return next(ctx)
		})
	span, attributes := traced(ctx, t, tools, oteltools.Options{}, prague)
	assert.Equal(t, "execute_tool get_weather", span.Name())
	assert.Equal(t, trace.SpanKindInternal, span.SpanKind())
	assert.Equal(t, parent.SpanContext(), span.Parent())
	assert.Equal(t, span.SpanContext(), inside)
	assert.Equal(t, map[string]string{
		"gen_ai.operation.name":   "execute_tool",
		"gen_ai.tool.name":        "get_weather",
		"gen_ai.tool.type":        "function",
		"gen_ai.tool.call.id":     "call_1",
		"gen_ai.tool.description": tools.Definitions()[0].Description,
		"toolgen.outcome":         "succeeded",
	}, attributes)
}

func TestContentOnRequest(t *testing.T) {
	tools := forecast.NewTools()
	_, attributes := traced(t.Context(), t, tools, oteltools.Options{RecordResults: true}, prague)
	assert.Contains(t, attributes["gen_ai.tool.call.result"], "light rain")
	assert.NotContains(t, attributes, "gen_ai.tool.call.arguments")

	broken := runtime.Call{Name: "get_weather", Arguments: "{\"city\":\"\xff\"}"}
	span, attributes := traced(
		t.Context(),
		t,
		tools,
		oteltools.Options{RecordArguments: true, RecordResults: true},
		broken,
	)
	assert.Equal(t, "{\"city\":\"\uFFFD\"}", attributes["gen_ai.tool.call.arguments"])
	assert.NotContains(t, attributes, "gen_ai.tool.call.result")
	assert.Contains(t, span.Status().Description, "invalid arguments")
}

// ending returns tools whose calls all end like this.
func ending(outcome runtime.Outcome, err error) *runtime.Toolset {
	return forecast.NewTools().WithMiddleware(func(context.Context, runtime.BoundCall, runtime.Next) runtime.Result {
		return runtime.Result{Outcome: outcome, Err: err}
	})
}

func TestSuspendedCallIsNoFailure(t *testing.T) {
	tools := ending(runtime.Suspended, runtime.Suspend("secret"))
	span, attributes := traced(t.Context(), t, tools, oteltools.Options{RecordResults: true}, prague)
	assert.Equal(t, codes.Unset, span.Status().Code)
	assert.Equal(t, "suspended", attributes["toolgen.outcome"])
	assert.NotContains(t, attributes, "error.type")
	assert.NotContains(t, attributes, "gen_ai.tool.call.result")
}

func TestFailuresHaveATypeAndNoContent(t *testing.T) {
	plain := forecast.NewTools()
	deciding := func(decision runtime.Decision) *runtime.Toolset {
		return plain.WithPolicy(func(context.Context, runtime.BoundCall) runtime.Decision { return decision })
	}
	failing := func(cause func() error) *runtime.Toolset {
		return plain.WithMiddleware(func(context.Context, runtime.BoundCall, runtime.Next) runtime.Result {
			return runtime.Result{Content: "secret", Err: cause()}
		})
	}
	for want, c := range map[string]struct {
		tools     *runtime.Toolset
		arguments string
	}{
		"invalid_arguments": {plain, `{"secret":1}`},
		"tool_error":        {ending(runtime.Failed, errors.New("secret")), prague.Arguments},
		"unknown_tool":      {nil, prague.Arguments},
		"declined":          {deciding(runtime.Decline("secret")), prague.Arguments},
		"approval_required": {deciding(runtime.Hold("secret")), prague.Arguments},
		"panic":             {failing(func() error { panic("secret") }), prague.Arguments},
		"aborted":           {failing(func() error { return runtime.Abort(errors.New("secret")) }), prague.Arguments},
		"timeout":           {failing(func() error { return context.DeadlineExceeded }), prague.Arguments},
		"canceled":          {failing(func() error { return context.Canceled }), prague.Arguments},
	} {
		span, attributes := traced(
			t.Context(),
			t,
			c.tools,
			oteltools.Options{},
			runtime.Call{Name: prague.Name, Arguments: c.arguments},
		)
		assert.Equal(t, want, attributes["error.type"])
		assert.Equal(t, sdktrace.Status{Code: codes.Error}, span.Status())
		assert.NotContains(t, fmt.Sprint(attributes), "secret")
		assert.Empty(t, span.Events())
	}
}

func TestUnknownNameStaysOutOfTheSpanName(t *testing.T) {
	span, attributes := traced(t.Context(), t, forecast.NewTools(), oteltools.Options{}, runtime.Call{Name: "invented"})
	assert.Equal(t, "execute_tool", span.Name())
	assert.Equal(t, "invented", attributes["gen_ai.tool.name"])
}
