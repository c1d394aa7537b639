package codec_test

import (
	"context"
	"encoding/json"
	"errors"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec/internal/fixture"
)

var (
	echoTools = fixture.NewEchoTools()
	tools     = must(runtime.Merge(echoTools, fixture.NewTools()))
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func dispatch(tool, arguments string) runtime.Result {
	return tools.Dispatch(context.Background(), runtime.Call{Name: tool, Arguments: arguments})
}

// received returns the value that a valid call gives its tool.
func received[T any](t *testing.T, tool, arguments string) T {
	t.Helper()
	var args any
	spy := tools.WithMiddleware(func(ctx context.Context, call runtime.BoundCall, next runtime.Next) runtime.Result {
		args = call.Args
		return next(ctx)
	})
	require.NoError(t, spy.Dispatch(t.Context(), runtime.Call{Name: tool, Arguments: arguments}).Err)
	require.IsType(t, new(T), args)
	return *args.(*T)
}

func lines(remarks []runtime.Remark) (text []string) {
	for _, remark := range remarks {
		text = append(text, remark.String())
	}
	return text
}

// faults returns why a call's arguments were refused, or nil.
func faults(result runtime.Result) []string {
	if refusal, ok := errors.AsType[*runtime.ArgumentsError](result.Err); ok {
		return lines(refusal.Faults)
	}
	return nil
}

// refusal is a call with all its faults, one to a line.
type refusal struct{ tool, arguments, faults string }

func assertRefused(t *testing.T, cases []refusal) {
	t.Helper()
	for _, c := range cases {
		result := dispatch(c.tool, c.arguments)
		assert.Equal(t, runtime.NotRun, result.Outcome, "%s %.200q", c.tool, c.arguments)
		assert.Equal(t, c.faults, strings.Join(faults(result), "\n"), "%s %.200q", c.tool, c.arguments)
	}
}

// acceptance is a valid call and its result. An empty result stands for the arguments.
type acceptance struct{ tool, arguments, result string }

func assertAccepted(t *testing.T, cases []acceptance) {
	t.Helper()
	for _, c := range cases {
		if c.result == "" {
			c.result = c.arguments
		}
		result := dispatch(c.tool, c.arguments)
		assert.Equal(t, c.result, result.Content, "%s %.200q", c.tool, c.arguments)
		assert.Empty(t, result.Repairs, "%s %.200q", c.tool, c.arguments)
	}
}

// parse reads JSON with its numbers as written.
func parse(text string) any { return must(jsonschema.UnmarshalJSON(strings.NewReader(text))) }

// marshal is encoding/json without the escapes for HTML.
func marshal(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func rational(number json.Number) *big.Rat {
	value, _ := new(big.Rat).SetString(string(number))
	return value
}

// compile returns the independent validator of a schema, with formats asserted.
func compile(schema json.RawMessage) *jsonschema.Schema {
	const id = "urn:test:schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.AssertFormat()
	compiler.AssertContent()
	if err := compiler.AddResource(id, parse(string(schema))); err != nil {
		panic(err)
	}
	return compiler.MustCompile(id)
}

// subject is a tool that returns its arguments, with its schemas.
type subject struct {
	name               string
	schema             map[string]any
	parameters, output *jsonschema.Schema
}

func newSubject(tool runtime.Definition) subject {
	schema := parse(string(tool.Parameters)).(map[string]any)
	return subject{tool.Name, schema, compile(tool.Parameters), compile(tool.Output)}
}

// validate is the validator's word on arguments, except for two forms that it
// refuses although their RFCs allow them: an escape in the host of a URI, and a
// backslash inside the quotes of an email address.
func (s subject) validate(arguments any) error {
	err := s.parameters.Validate(arguments)
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok && s.name == "formats" {
		if !slices.ContainsFunc(
			invalid.Causes,
			func(cause *jsonschema.ValidationError) bool { return !allowedByRFC.MatchString(cause.Error()) },
		) {
			return nil
		}
	}
	return err
}

var allowedByRFC = regexp.MustCompile(
	`invalid URL escape "%[[:xdigit:]]{2}"$|backslash and quote are not allowed within quoted local part$`,
)

var subjects = sync.OnceValue(func() (all []subject) {
	for _, tool := range echoTools.Definitions() {
		all = append(all, newSubject(tool))
	}
	return all
})
