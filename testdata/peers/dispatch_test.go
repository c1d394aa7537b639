package peers

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/bytedance/sonic"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/go-playground/validator/v10"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/testdata/peers/many"
)

// A contender takes a call from its arguments to the text of its result.
type contender struct {
	name string
	call func(ctx context.Context, arguments string) (string, error)
}

func dispatcher(tools *runtime.Toolset, name string) func(context.Context, string) (string, error) {
	return func(ctx context.Context, arguments string) (string, error) {
		result := tools.Dispatch(ctx, runtime.Call{ID: "call_1", Name: name, Arguments: arguments})
		return result.Content, result.Err
	}
}

func definition(name string) runtime.Definition {
	definitions := NewTools().Definitions()
	return definitions[slices.IndexFunc(definitions, func(d runtime.Definition) bool { return d.Name == name })]
}

func contenders[A, R any](b *testing.B, name string, function func(context.Context, A) (R, error)) []contender {
	eino, err := utils.InferTool(name, "A tool.", function)
	require.NoError(b, err)

	rules := validator.New(validator.WithRequiredStructEnabled())
	rules.SetTagName("check")

	document, err := jsonschema.UnmarshalJSON(strings.NewReader(string(definition(name).Parameters)))
	require.NoError(b, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(b, compiler.AddResource("tool.json", document))
	schema := compiler.MustCompile("tool.json")

	return []contender{
		{"toolgen", dispatcher(NewTools(), name)},
		{"eino", func(ctx context.Context, arguments string) (string, error) { return eino.InvokableRun(ctx, arguments) }},
		{"sonic+validator", func(ctx context.Context, arguments string) (string, error) {
			var args A
			if err := sonic.UnmarshalString(arguments, &args); err != nil {
				return "", err
			}
			if err := rules.Struct(&args); err != nil {
				return "", err
			}
			result, err := function(ctx, args)
			if err != nil {
				return "", err
			}
			return sonic.MarshalString(result)
		}},
		{"santhosh+json", func(ctx context.Context, arguments string) (string, error) {
			value, err := jsonschema.UnmarshalJSON(strings.NewReader(arguments))
			if err != nil {
				return "", err
			}
			var args A
			if err := errors.Join(schema.Validate(value), json.Unmarshal([]byte(arguments), &args)); err != nil {
				return "", err
			}
			result, err := function(ctx, args)
			if err != nil {
				return "", err
			}
			text, err := json.Marshal(result)
			return string(text), err
		}},
	}
}

// compare times every contender on arguments, which are the JSON of args.
func compare[A, R any](b *testing.B, input, tool string, function func(context.Context, A) (R, error), args A, arguments string) {
	want, err := function(b.Context(), args)
	require.NoError(b, err)
	for _, c := range contenders(b, tool, function) {
		b.Run("input="+input+"/with="+c.name, func(b *testing.B) {
			got, err := c.call(b.Context(), arguments)
			require.NoError(b, err)
			require.JSONEq(b, compact(b, want), got)
			measure(b, c.call, arguments)
		})
	}
}

func measure(b *testing.B, call func(context.Context, string) (string, error), arguments string) {
	ctx := context.Background()
	b.ReportAllocs()
	for b.Loop() {
		_, _ = call(ctx, arguments) // The caller has checked the result.
	}
}

var (
	query                  = Query{City: "San Francisco", Units: "celsius"}
	smallOrder, largeOrder = newOrder(3), newOrder(220)
)

func BenchmarkStructured(b *testing.B) {
	compare(b, "40B", ToolWeather, Weather, query, compact(b, query))
	compare(b, "40B-spaced", ToolWeather, Weather, query, spaced(b, query))
	compare(b, "450B", ToolPlace, Place, smallOrder, compact(b, smallOrder))
	compare(b, "450B-spaced", ToolPlace, Place, smallOrder, spaced(b, smallOrder))
	compare(b, "20KB", ToolPlace, Place, largeOrder, compact(b, largeOrder))
	compare(b, "20KB-spaced", ToolPlace, Place, largeOrder, spaced(b, largeOrder))
}

func BenchmarkText(b *testing.B) {
	code, russian, kanji := File{"server.go", sourceCode(b)}, File{"ru.txt", cyrillic}, File{"ja.txt", japanese}
	compare(b, "source-64KB", ToolSave, Save, code, compact(b, code))
	compare(b, "cyrillic-escaped", ToolSave, Save, russian, escaped(compact(b, russian)))
	compare(b, "japanese-escaped", ToolSave, Save, kanji, escaped(compact(b, kanji)))
	compare(b, "cyrillic-raw", ToolSave, Save, russian, compact(b, russian))
	compare(b, "japanese-raw", ToolSave, Save, kanji, compact(b, kanji))
}

// In this one the cost of santhosh+json is that of encoding/json.
func BenchmarkResult(b *testing.B) {
	compare(b, "1000-rows", ToolRows, Rows, Page{1000}, `{"limit":1000}`)
}

func BenchmarkSlip(b *testing.B) {
	tools := NewTools()
	for _, input := range []struct{ name, tool, valid, value, wrong, key, misspelt string }{
		{"40B", ToolWeather, compact(b, query), "celsius", "kelvins", `"units"`, `"Units"`},
		{"450B", ToolPlace, compact(b, smallOrder), "11000", "1100x", `"ship_to"`, `"shipTo"`},
		{"20KB", ToolPlace, compact(b, largeOrder), "11000", "1100x", `"quantity"`, `"Quantity"`},
	} {
		for _, c := range []struct {
			name, arguments   string
			refused, repaired bool
		}{
			{"valid", input.valid, false, false},
			{"wrong-value", strings.Replace(input.valid, input.value, input.wrong, 1), true, false},
			{"cut-off", input.valid[:len(input.valid)-1], true, false},
			{"misspelt-keys", strings.ReplaceAll(input.valid, input.key, input.misspelt), false, true},
			{"single-quotes", strings.ReplaceAll(input.valid, `"`, `'`), false, true},
			{"encoded-twice", compact(b, input.valid), false, true},
		} {
			b.Run("input="+input.name+"/with="+c.name, func(b *testing.B) {
				result := tools.Dispatch(b.Context(), runtime.Call{Name: input.tool, Arguments: c.arguments})
				require.Equal(b, c.refused, result.Err != nil, result.Content)
				require.Equal(b, c.repaired, len(result.Repairs) > 0)
				measure(b, dispatcher(tools, input.tool), c.arguments)
			})
		}
	}
}

func BenchmarkLookup(b *testing.B) {
	for _, c := range [][2]string{{"first", many.ToolEcho001}, {"last", many.ToolEcho128}} {
		b.Run("input=128-tools/with="+c[0], func(b *testing.B) {
			call := dispatcher(many.NewTools(), c[1])
			got, err := call(b.Context(), `{"text":"hello"}`)
			require.NoError(b, err)
			require.Equal(b, "hello", got)
			measure(b, call, `{"text":"hello"}`)
		})
	}
}
