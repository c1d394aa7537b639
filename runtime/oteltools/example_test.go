package oteltools_test

import (
	"context"
	"fmt"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/forecast"
	"github.com/toolgen/toolgen/runtime/oteltools"
)

func ExampleMiddleware() {
	recorder := tracetest.NewSpanRecorder()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(recorder))

	tools := forecast.NewTools().WithMiddleware(oteltools.Middleware(oteltools.Options{
		TracerProvider: provider,
	}))

	tools.Dispatch(context.Background(), runtime.Call{Name: "get_weather", Arguments: `{"city": "Prague"}`})
	tools.Dispatch(context.Background(), runtime.Call{Name: "get_weather", Arguments: `{}`})
	for _, span := range recorder.Ended() {
		fmt.Println(span.Name(), span.Status().Code)
	}
	// Output:
	// execute_tool get_weather Unset
	// execute_tool get_weather Error
}
