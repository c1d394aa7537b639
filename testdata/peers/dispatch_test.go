package peers

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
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

// compare times every contender on the same calls, after checking each result.
func compare[A, R any](b *testing.B, input, tool string, run func(context.Context, A) (R, error), calls []sample[A]) {
	for _, c := range contenders(b, tool, run) {
		b.Run("input="+input+"/with="+c.name, func(b *testing.B) {
			for _, call := range calls {
				want, err := run(b.Context(), call.args)
				require.NoError(b, err)
				got, err := c.call(b.Context(), call.text)
				require.NoError(b, err)
				require.Equal(b, compact(b, want), got)
			}
			measure(b, c.call, texts(calls)...)
		})
	}
}

func texts[A any](calls []sample[A]) []string {
	all := make([]string, len(calls))
	for i, call := range calls {
		all[i] = call.text
	}
	return all
}

// measure times call on each of the texts in turn. The caller has checked the results.
func measure(b *testing.B, call func(context.Context, string) (string, error), texts ...string) {
	ctx, next := context.Background(), 0
	b.ReportAllocs()
	for b.Loop() {
		_, _ = call(ctx, texts[next])
		if next++; next == len(texts) {
			next = 0
		}
	}
}

func BenchmarkStructured(b *testing.B) { compareStructured(b, oneOrder) }

func BenchmarkShuffled(b *testing.B) { compareStructured(b, shuffled) }

func compareStructured(b *testing.B, order keyOrder) {
	compare(b, "40B", ToolWeather, Weather, samplesIn(b, order, newQuery))
	compare(b, "500B", ToolPlace, Place, samplesIn(b, order, ordersOf(3)))
	compare(b, "20KB", ToolPlace, Place, samplesIn(b, order, ordersOf(200)))
}

func BenchmarkText(b *testing.B) {
	compare(b, "source-16KB", ToolSave, Save, samples(b, sourceFiles(b, 16<<10)))
	for _, language := range []struct {
		name   string
		pieces []string
	}{{"russian", russian}, {"japanese", japanese}} {
		paragraphs := samples(b, proseFiles(language.pieces, 8<<10, true))
		compare(b, language.name+"-8KB", ToolSave, Save, paragraphs)
		compare(b, language.name+"-8KB-escaped", ToolSave, Save, escaped(paragraphs))
		compare(b, language.name+"-2KB-one-line", ToolSave, Save, samples(b, proseFiles(language.pieces, 2<<10, false)))
	}
}

// In this one the cost of santhosh+json is that of encoding/json.
func BenchmarkResult(b *testing.B) {
	pages := samples(b, func(random *rand.Rand) Page { return Page{900 + random.IntN(100)} })
	compare(b, "1000-rows", ToolRows, Rows, pages[:16])
}

// BenchmarkSlip times calls that are refused or repaired, beside valid ones.
func BenchmarkSlip(b *testing.B) {
	tools := NewTools()
	replacing := func(old, wrong string) func(string) string {
		return func(text string) string { return strings.ReplaceAll(text, old, wrong) }
	}
	for _, input := range []struct {
		name  string
		items int
	}{{"500B", 3}, {"20KB", 200}} {
		valid := texts(samples(b, ordersOf(input.items)))
		for _, c := range []struct {
			name              string
			spoil             func(string) string
			refused, repaired bool
		}{
			{"valid", strings.Clone, false, false},
			{"unknown-key", replacing(`"zip"`, `"postcode"`), true, false},
			{"cut-off", func(text string) string { return text[:len(text)-1] }, true, false},
			{"misspelt-keys", replacing(`"quantity"`, `"Quantity"`), false, true},
			{"single-quotes", replacing(`"`, `'`), false, true},
			{"encoded-twice", func(text string) string { return compact(b, text) }, false, true},
		} {
			b.Run("input="+input.name+"/with="+c.name, func(b *testing.B) {
				var spoiled []string
				for _, text := range valid {
					text = c.spoil(text)
					result := tools.Dispatch(b.Context(), runtime.Call{Name: ToolPlace, Arguments: text})
					require.Equal(b, c.refused, result.Err != nil, result.Content)
					require.Equal(b, c.repaired, len(result.Repairs) > 0)
					spoiled = append(spoiled, text)
				}
				measure(b, dispatcher(tools, ToolPlace), spoiled...)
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
