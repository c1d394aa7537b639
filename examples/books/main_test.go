package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/internal/demo"
	"github.com/toolgen/toolgen/runtime"
)

func TestWithNothingConfigured(t *testing.T) {
	for _, name := range demo.OpenAIVariables {
		t.Setenv(name, "")
	}
	var out strings.Builder
	require.NoError(t, run(t.Context(), nil, &out))
	assert.Contains(t, out.String(), `call:   search_gutenberg_books {"search_terms":["James","Joyce"]}`)
	assert.Contains(t, out.String(), "I found: Ulysses; Dubliners.")
}

func TestSearch(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/books/" || r.URL.Query().Get("search") != "Čapek R&D" {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		fmt.Fprint(
			w,
			`{"count":1,"results":[{"id":7,"title":"R.U.R.",
				"authors":[{"name":"Čapek, Karel","birth_year":1890}],"formats":{}}]}`,
		)
	}))
	defer server.Close()
	tools := NewTools(&Gutendex{BaseURL: server.URL + "/", HTTP: server.Client()})
	for arguments, want := range map[string]string{
		`{"search_terms":["Čapek","R&D"]}`: `[{"id":7,"title":"R.U.R.","authors":[{"name":"Čapek, Karel"}]}]`,
		`{"search_terms":["other"]}`:       "Error: the catalogue answered 503 Service Unavailable",
		`{"search_terms":[]}`:              "the tool did not run",
	} {
		assert.Contains(
			t,
			tools.Dispatch(t.Context(), runtime.Call{Name: ToolSearchGutenbergBooks, Arguments: arguments}).Content,
			want,
		)
	}
}
