package generator_test

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

func TestEachPackageImportsOnlyThoseAboveItInTheArchitecture(t *testing.T) {
	page, err := os.ReadFile("../docs/architecture.md")
	require.NoError(t, err)
	var order []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|").FindAllStringSubmatch(string(page), -1) {
		order = append(order, row[1])
	}

	all, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports}, "./internal/...")
	require.NoError(t, err)
	require.NotEmpty(t, all)
	for _, pkg := range all {
		require.Contains(t, order, pkg.Name)
		above := order[:slices.Index(order, pkg.Name)]
		for imported := range pkg.Imports {
			if strings.Contains(imported, "/generator/internal/") {
				assert.Contains(t, above, path.Base(imported), "imported by %s", pkg.Name)
			}
		}
	}
}
