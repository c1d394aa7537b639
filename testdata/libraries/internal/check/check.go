// Package check calls tools for the tests of this module, and has an independent
// validator judge each call and each result by the tool's schemas.
package check

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

// Runs calls a tool that must succeed, and returns what the model reads. The call
// must be valid for the tool's schema exactly if it needed no repair.
func Runs(t testing.TB, tools *runtime.Toolset, name, arguments string) string {
	t.Helper()
	result := tools.Dispatch(t.Context(), runtime.Call{Name: name, Arguments: arguments})
	require.NoError(t, result.Err, arguments)

	definitions := tools.Definitions()
	definition := definitions[slices.IndexFunc(definitions, func(d runtime.Definition) bool { return d.Name == name })]
	verdict := validate(t, definition.Parameters, arguments)
	require.Equal(t, len(result.Repairs) == 0, verdict == nil, "%s\n%v\n%v", arguments, result.Repairs, verdict)
	if definition.Output != nil {
		require.NoError(t, validate(t, definition.Output, result.Content), result.Content)
	}
	return result.Content
}

// Refused calls a tool that must not run, and returns what the model reads.
func Refused(t testing.TB, tools *runtime.Toolset, name, arguments string) string {
	t.Helper()
	result := tools.Dispatch(t.Context(), runtime.Call{Name: name, Arguments: arguments})
	require.Equal(t, runtime.NotRun, result.Outcome, "%.200s", arguments)
	return result.Content
}

// compiled has each *jsonschema.Schema that has been needed, by its text.
var compiled sync.Map

func validate(t testing.TB, schema json.RawMessage, value string) error {
	if _, ok := compiled.Load(string(schema)); !ok {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
		require.NoError(t, err)
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		require.NoError(t, compiler.AddResource("mem:schema", document))
		compiled.Store(string(schema), compiler.MustCompile("mem:schema"))
	}
	instance, err := jsonschema.UnmarshalJSON(strings.NewReader(value))
	require.NoError(t, err, value)
	validator, _ := compiled.Load(string(schema))
	return validator.(*jsonschema.Schema).Validate(instance)
}
