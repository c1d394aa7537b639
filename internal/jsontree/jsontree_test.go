package jsontree_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/internal/jsontree"
)

func Example() {
	value, _ := jsontree.Parse([]byte(`{"type": "number", "title": "Price", "maximum": 1.50}`))
	schema := value.(*jsontree.Object)
	schema.Delete("title")
	schema.Set("description", "A "+jsontree.Get[string](schema, "type")+" < 2.")
	fmt.Println(jsontree.Text(schema))
	// Output: {"type":"number","maximum":1.50,"description":"A number < 2."}
}

func TestParseAndText(t *testing.T) {
	for input, want := range map[string]string{
		`{"z": 1e400, "a": [ ], "m": { }}`:    `{"z":1e400,"a":[],"m":{}}`,
		`[null, true, 18446744073709551617]`:  `[null,true,18446744073709551617]`,
		`{"a": 1, "b": 2, "a": 3}`:            `{"a":3,"b":2}`,
		`"\u003cp\u003e \u017elu\u0165\n\"x"`: `"<p> žluť\n\"x"`,
	} {
		value, err := jsontree.Parse([]byte(input))
		require.NoError(t, err)
		assert.Equal(t, want, jsontree.Text(value))
	}
}

func TestFormat(t *testing.T) {
	inner := jsontree.With("list", []jsontree.Value{1, "a\u200b\n"}).
		Set("none", jsontree.Multiline{Value: []jsontree.Value{}})
	value := jsontree.With("a", jsontree.Multiline{Value: inner}).Set("b", true)
	assert.Equal(t, `{"a": {
	"list": [1, "a\u200b\n"],
	"none": []
}, "b": true}`, jsontree.Format(value))
	assert.NotContains(t, jsontree.Text(value), " ")
}

func TestParseRefuses(t *testing.T) {
	for _, input := range []string{``, `{`, `{} {}`, `{"a" 1}`, `[1,]`} {
		_, err := jsontree.Parse([]byte(input))
		assert.ErrorAs(t, err, new(*json.SyntaxError), input)
	}
	nested := func(depth int) []byte { return []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	_, err := jsontree.Parse(nested(jsontree.MaxDepth))
	require.NoError(t, err)
	_, err = jsontree.Parse(nested(jsontree.MaxDepth + 1))
	assert.ErrorIs(t, err, jsontree.ErrTooDeep)
}

func TestEditsLeaveACloneAlone(t *testing.T) {
	object := jsontree.With("a", 1).Set("b", nil).Set("c", []string{"x"})
	clone := object.Clone()
	assert.Equal(t, 1, object.Delete("a"))
	assert.Nil(t, object.Delete("absent"))
	object.Set("b", true).Set("a", json.RawMessage(`{ }`))
	assert.Equal(t, `{"b":true,"c":["x"],"a":{}}`, jsontree.Text(object))
	assert.Equal(t, `{"a":1,"b":null,"c":["x"]}`, jsontree.Text(clone))
	assert.True(t, clone.Has("b"))
}

func TestNilObjectReadsAsEmpty(t *testing.T) {
	var object *jsontree.Object
	assert.Empty(t, object.Keys())
	assert.Empty(t, jsontree.Get[string](jsontree.Get[*jsontree.Object](object, "a"), "b"))
	assert.Equal(t, `{}`, jsontree.Text(object))
}

func FuzzTextKeepsTheValue(f *testing.F) {
	f.Add(`{"a":[1,2.50,{"b":null}],"a":"\ud83d\ude00 \ud83d"}`)
	f.Fuzz(func(t *testing.T, input string) {
		value, err := jsontree.Parse([]byte(input))
		var want, got any
		if err != nil || json.Unmarshal([]byte(input), &want) != nil {
			return
		}
		require.NoError(t, json.Unmarshal([]byte(jsontree.Text(value)), &got))
		assert.Equal(t, want, got)
	})
}
