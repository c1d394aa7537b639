package diff_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/internal/testmodule"
)

// In the source of these cases, «old→new» marks an edit, and each line that starts with
// "//!" is a change that must be reported.
func TestChanges(t *testing.T) {
	source := testmodule.Read(t, "testdata/changes.go.txt")
	edits := regexp.MustCompile(`«([^→]*)→([^»]*)»`)
	var want []string
	for line := range strings.Lines(source) {
		if change, ok := strings.CutPrefix(strings.TrimSpace(line), "//! "); ok {
			want = append(want, change)
		}
	}
	report := edit(t, edits.ReplaceAllString(source, "$1"), edits.ReplaceAllString(source, "$2"))
	got := lines(report.Changes)
	slices.Sort(want)
	slices.Sort(got)
	assert.Equal(t, strings.Join(want, "\n"), strings.Join(got, "\n"))
	assert.Empty(t, report.Notes)
}
