package codec_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

type parcel struct {
	weight int64
	stops  [40]string //nolint:unused // They make a copy of the value costly.
}

// parcelTools has one tool in several forms: as it is generated, and as "silent", which does not pass its value on.
func parcelTools() *runtime.Toolset {
	weigh := func(_ context.Context, e *codec.Encoder, _ *struct{}) error {
		result := parcel{weight: 7}
		codec.Returned(e, result)
		e.Int(result.weight)
		return nil
	}
	return codec.NewToolset(func(d *codec.Decoder, name string) runtime.Binding {
		switch name {
		case "silent":
			return codec.Bind(d, codec.NoArguments, func(_ context.Context, e *codec.Encoder, _ *struct{}) error {
				e.Int(7)
				return nil
			})
		case "method":
			method := func(ctx context.Context, e *codec.Encoder, _ int, args *struct{}) error { return weigh(ctx, e, args) }
			return codec.WithHost(codec.BindMethod(d, 0, codec.NoArguments, method), codec.Host[struct{}]{})
		}
		return codec.Bind(d, codec.NoArguments, weigh)
	}, runtime.Definition{Name: "function"}, runtime.Definition{Name: "method"}, runtime.Definition{Name: "silent"})
}

func TestEventHasTheValueOfACallThatSucceeded(t *testing.T) {
	values := func(tools *runtime.Toolset) (all []any) {
		turn := tooltest.Call("function", `{}`).AndCall("silent", `{}`).AndCall("method", `{}`).AndCall("function", `7`)
		loop := runtime.Loop{Model: tooltest.Script(turn, tooltest.Say("Done.")), Tools: tools}
		for event, err := range loop.Stream(t.Context(), new(runtime.Run), runtime.User("Weigh it.")) {
			if require.NoError(t, err); event.Kind == runtime.CallFinished {
				all = append(all, event.Value)
			}
		}
		return all
	}
	assert.Equal(t, []any{parcel{weight: 7}, nil, parcel{weight: 7}, nil}, values(parcelTools()))

	withhold := func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
		next(ctx)
		return runtime.Result{Err: errors.New("withheld")}
	}
	assert.Equal(t, make([]any, 4), values(parcelTools().WithMiddleware(withhold)))
}

// BenchmarkReturned shows that passing on a tool's value costs Dispatch nothing.
func BenchmarkReturned(b *testing.B) {
	tools := parcelTools()
	for _, name := range []string{"silent", "function"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				tools.Dispatch(b.Context(), runtime.Call{Name: name, Arguments: `{}`})
			}
		})
	}
}
