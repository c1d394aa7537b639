package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/internal/demo"
	"github.com/toolgen/toolgen/examples/internal/scripted"
)

func TestWithNothingConfigured(t *testing.T) {
	for _, name := range demo.OpenAIVariables {
		t.Setenv(name, "")
	}
	for question, answer := range map[string]string{
		"":                                 "Prague: light rain, 5 degrees celsius",
		"How hot is Ankara in Fahrenheit?": "Ankara: sunny, 77 degrees fahrenheit",
		"Какая погода в Иркутске?": "Иркутск: snow, -15 degrees celsius",
		"Is it raining in Atlantis?": `I could not find out: there is no sample data for "Atlantis"; ` +
			`the known cities are Ankara, Irkutsk`,
	} {
		for _, stream := range []string{"-stream=false", "-stream"} {
			var out strings.Builder
			require.NoError(t, run(t.Context(), []string{stream, question}, &out))
			want := `(?s)a scripted server on loopback.*\ncall:   get_weather \{"city":.*\nresult: .*\n` + answer
			assert.Regexp(t, want, out.String())
		}
	}
}

func TestWithAnEndpoint(t *testing.T) {
	server := scripted.Serve(func(request scripted.Request) scripted.Turn {
		return scripted.Turn{Text: request.Body.Get("model").Str + " was asked: " + request.Question}
	})
	defer server.Close()
	var out strings.Builder
	require.NoError(t, run(t.Context(), []string{"-base-url", server.URL, "-model", "m", "Any", "rain?"}, &out))
	assert.Equal(t, "m was asked: Any rain?\n", out.String())
}
