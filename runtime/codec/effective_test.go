package codec_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

func TestEffectiveArguments(t *testing.T) {
	fields := codec.NewFields([]codec.Field{{Name: "a"}, {Name: "b", Default: "2"}})
	var binding runtime.Binding
	set := codec.NewToolset(func(d *codec.Decoder, _ string) runtime.Binding {
		binding = codec.Bind(d, func(d *codec.Decoder, _ *int) {
			for obj := d.Object(fields); obj.Next(); {
				d.Int(0, 9)
			}
		}, func(context.Context, *codec.Encoder, *int) error { return nil })
		return binding
	}, runtime.Definition{Name: "tool"})
	const sent = `{"arguments": {'A': "1"}}`
	assert.NoError(t, set.Dispatch(t.Context(), runtime.Call{Name: "tool", Arguments: sent}).Err)
	effective := binding.(interface{ EffectiveArguments(string) json.RawMessage }).EffectiveArguments(sent)
	assert.Equal(t, `{"a":1,"b":2}`, string(effective))
}
