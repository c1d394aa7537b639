// Package oteltools traces tool calls with OpenTelemetry. Use it to see each call, with its duration and outcome, in
// your application's traces.
//
// [Middleware] gives each call an execute_tool span, as the semantic conventions
// for generative AI describe it:
//
//	tools := NewTools().WithMiddleware(oteltools.Middleware(oteltools.Options{}))
//
// It wraps the toolset, so it sees calls from the loop, from a loop of your own
// and from MCP. Arguments, results and the text of errors stay out of the spans
// unless [Options] asks for them.
package oteltools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen/toolgen/runtime"
)

const (
	scope      = "github.com/toolgen/toolgen/runtime/oteltools"
	outcomeKey = attribute.Key("toolgen.outcome")
)

// Options configures [Middleware]. The zero value records no content.
type Options struct {
	// TracerProvider makes the spans. Nil means the global provider.
	TracerProvider trace.TracerProvider
	// RecordArguments adds the arguments, as the model sent them.
	RecordArguments bool
	// RecordResults adds what the model reads: a result as an attribute, and an
	// error, which may quote the arguments, as the description of the status.
	RecordResults bool
}

// Middleware returns middleware that puts each call in a span, refused calls
// too. Spans that the tool starts from its context are children of that one.
func Middleware(options Options) runtime.Middleware {
	provider := options.TracerProvider
	if provider == nil {
		provider = otel.GetTracerProvider()
	}
	tracer := provider.Tracer(scope, trace.WithSchemaURL(semconv.SchemaURL))
	return func(ctx context.Context, call runtime.BoundCall, next runtime.Next) runtime.Result {
		// An unknown tool adds no name, so a model cannot invent span names.
		name := strings.TrimSpace("execute_tool " + call.Tool.Name)
		ctx, span := tracer.Start(ctx, name,
			trace.WithSpanKind(trace.SpanKindInternal), trace.WithAttributes(options.describe(call)...))
		defer span.End()
		result := next(ctx)
		options.record(span, result)
		return result
	}
}

// describe returns the attributes that are known before the call runs.
func (o Options) describe(call runtime.BoundCall) []attribute.KeyValue {
	attributes := []attribute.KeyValue{
		semconv.GenAIOperationNameExecuteTool,
		semconv.GenAIToolName(identifier(cmp.Or(call.Tool.Name, call.Call.Name))),
		semconv.GenAIToolType("function"),
	}
	if call.Call.ID != "" {
		attributes = append(attributes, semconv.GenAIToolCallID(identifier(call.Call.ID)))
	}
	if call.Tool.Description != "" {
		attributes = append(attributes, semconv.GenAIToolDescription(exportable(call.Tool.Description)))
	}
	if o.RecordArguments {
		attributes = append(attributes, semconv.GenAIToolCallArgumentsKey.String(exportable(call.Call.Arguments)))
	}
	return attributes
}

// record adds what became of the call to its span.
func (o Options) record(span trace.Span, result runtime.Result) {
	content := ""
	if o.RecordResults && span.IsRecording() {
		content = exportable(result.Content)
	}
	span.SetAttributes(outcomeKey.String(string(result.Outcome)))
	switch {
	case result.Outcome == runtime.Suspended: // It has neither failed nor a result yet.
	case result.Outcome != runtime.Succeeded:
		span.SetAttributes(semconv.ErrorTypeKey.String(errorType(result)))
		span.SetStatus(codes.Error, content)
	case o.RecordResults:
		span.SetAttributes(semconv.GenAIToolCallResultKey.String(content))
	}
}

// errorType names the kind of a failure, from a short fixed list.
func errorType(result runtime.Result) string {
	// A tool that ran may return another call's refusal, which is then its own error.
	err, refused := result.Err, result.Outcome == runtime.NotRun
	switch {
	case is[*runtime.PanicError](err):
		return "panic"
	case refused && errors.Is(err, runtime.ErrUnknownTool):
		return "unknown_tool"
	case refused && is[*runtime.ArgumentsError](err):
		return "invalid_arguments"
	case refused && is[*runtime.ApprovalError](err):
		return "approval_required"
	case refused && errors.Is(err, runtime.ErrDeclined):
		return "declined"
	case errors.Is(err, runtime.ErrAborted):
		return "aborted"
	case errors.Is(err, context.DeadlineExceeded):
		return "timeout"
	case errors.Is(err, context.Canceled):
		return "canceled"
	case refused:
		return semconv.ErrorTypeOther.Value.AsString()
	}
	return "tool_error"
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// identifier bounds a name or an id that came from the model.
func identifier(text string) string { return exportable(fmt.Sprintf("%.128s", text)) }

// exportable repairs invalid UTF-8, for which OTLP would drop a whole batch of spans.
func exportable(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
