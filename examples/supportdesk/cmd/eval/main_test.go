package main

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/internal/scripted"
)

func clearEnvironment(t *testing.T) {
	for _, api := range apis {
		t.Setenv(api.baseURL, "")
		for _, key := range api.keys {
			t.Setenv(key, "")
		}
	}
}

func TestEveryCaseCanPassOnEachAPI(t *testing.T) {
	clearEnvironment(t)
	for name := range apis {
		var out, progress strings.Builder
		require.NoError(t, run(t.Context(), []string{"-api", name, "-trials", "2"}, &out, &progress), out.String())
		assert.Contains(t, out.String(), "a scripted server on loopback")
		assert.Contains(t, out.String(), "40 of 40 trials passed, with 4000 input and 800 output tokens.")
		assert.Equal(t, 40, strings.Count(progress.String(), "passed=true"))
	}
}

func TestAnEndpointThatChoosesBadlyFails(t *testing.T) {
	clearEnvironment(t)
	server := scripted.Serve(func(request scripted.Request) scripted.Turn {
		assert.Regexp(t, `(?i)"max_?(output_?)?tokens":77\b`, request.Body.Raw)
		return scripted.Turn{Calls: []scripted.Call{{ID: "a", Name: "refund", Arguments: `{"order_id":1042,"cents":12}`}}}
	})
	defer server.Close()
	for name := range apis {
		var out strings.Builder
		args := []string{"-api", name, "-base-url", server.URL, "-max-tokens", "77", "REFUND"}
		require.EqualError(t, run(t.Context(), args, &out, io.Discard), "6 of 6 trials failed")
		assert.Contains(t, out.String(), "want no call\n  3× refund {")
		assert.Contains(t, out.String(), "- reason: ")
		assert.NotContains(t, out.String(), "scripted server")
	}
}

func TestAnErrorOfTheServiceIsNoReport(t *testing.T) {
	clearEnvironment(t)
	server := scripted.Serve(func(scripted.Request) scripted.Turn { return scripted.Turn{End: scripted.Rejected} })
	defer server.Close()
	var out strings.Builder
	require.ErrorContains(t, run(t.Context(), []string{"-base-url", server.URL}, &out, io.Discard), scripted.ErrorMessage)
	assert.Empty(t, out.String())
}

func TestBadFlags(t *testing.T) {
	clearEnvironment(t)
	require.ErrorContains(t, run(t.Context(), []string{"-api", "other"}, io.Discard, io.Discard), "-api must be")
	require.ErrorContains(t, run(t.Context(), []string{"zebra"}, io.Discard, io.Discard), "no case has")
}
