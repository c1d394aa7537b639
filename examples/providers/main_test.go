package main

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachAPIWithNothingConfigured(t *testing.T) {
	for name, api := range apis {
		for _, variable := range api.variables {
			t.Setenv(variable, "")
		}
		for _, stream := range []string{"-stream=false", "-stream"} {
			var out strings.Builder
			require.NoError(t, run(t.Context(), []string{"-api", name, stream, "Ankara or Prague?"}, &out))
			assert.Regexp(t, `(?s)a scripted server on loopback.*\nAnkara: sunny.* Prague: light rain`, out.String(), name)
		}
	}
}

func TestUnknownAPI(t *testing.T) {
	require.ErrorContains(t, run(t.Context(), []string{"-api", "other"}, io.Discard), "-api must be")
}
