package lint_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/internal/lint"
	"github.com/toolgen/toolgen/internal/testmodule"
)

// In the source, «RULE» marks each line on which that rule must report, and no other may.
func TestRules(t *testing.T) {
	source := testmodule.Read(t, "testdata/tools.go.txt")
	source = strings.Replace(source, "A LONG TEXT", strings.Repeat("It goes on and on. ", 200), 2)
	marker := regexp.MustCompile(`«(.*?)»`)
	var want, got []string
	for i, line := range strings.Split(source, "\n") {
		for _, match := range marker.FindAllStringSubmatch(line, -1) {
			want = append(want, fmt.Sprint(i+1, " ", match[1]))
		}
	}
	testmodule.Enter(t)
	testmodule.AddLibrary(t, "package lib\n\ntype Login struct{ Parts []struct{ Host, Password string } }\n")
	testmodule.Write(t, "tools.go", marker.ReplaceAllString(source, ""))
	result, err := generator.Generate(t.Context(), generator.Config{})
	require.NoError(t, err)
	require.Empty(t, result.Diagnostics)
	var messages strings.Builder
	for _, finding := range result.Lint() {
		got = append(got, fmt.Sprint(finding.Position.Line, " ", finding.Rule))
		fmt.Fprintln(&messages, finding.Message)
	}
	assert.Equal(t, want, got)
	assert.Contains(t, messages.String(), "mentions cancel_ordr, but there is no such tool; did you mean cancel_order?")
	assert.Contains(t, messages.String(), "mentions SearchOrders, which the model knows only as search_orders")
	assert.Contains(t, messages.String(), "the model reads result.Parts[].Password of fallback")
	for _, rule := range lint.Rules {
		assert.Contains(t, source, "«"+rule.Name+"»")
	}
}
