package runtime_test

import (
	"bytes"
	"go/build"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPackageStaysSmall(t *testing.T) {
	files, err := filepath.Glob("*.go")
	require.NoError(t, err)
	require.Contains(t, files, "loop.go")
	lines := 0
	for _, file := range files {
		if !strings.HasSuffix(file, "_test.go") {
			source, err := os.ReadFile(file)
			require.NoError(t, err)
			lines += bytes.Count(source, []byte("\n"))
		}
	}
	assert.LessOrEqual(t, lines, 1500)
}

func TestOnlyTheStandardLibraryIsImported(t *testing.T) {
	const root = "github.com/toolgen/toolgen/runtime"
	var visit func(dir string)
	visit = func(dir string) {
		pkg, err := build.ImportDir(dir, 0)
		require.NoError(t, err)
		for _, path := range pkg.Imports {
			if below, ours := strings.CutPrefix(path, root); ours {
				visit("." + below)
			} else {
				first, _, _ := strings.Cut(path, "/")
				assert.NotContains(t, first, ".", "%s imports %s", dir, path)
			}
		}
	}
	visit(".")
	visit("tooltest")
}
